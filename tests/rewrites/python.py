"""Rewrites of a Python board. A board takes at most one of each group, in the groups' order."""

import re

from tests.rewrites.work import COMMENTS, LAYOUTS

MAIN = "tetris.py"
FIELDS = ("width", "heights", "data")
CLASS = r"(?m)^class Tetris.*:\n"
TABLE = r"(?ms)^([A-Z]+) = (\{.*?^\})\n"


def above_the_class(work, text):
    work.sub(r"(?m)^(?:@.*\n)*class Tetris\b", lambda found: f"{text}\n\n{found[0]}", MAIN)


def as_member(work, text):
    indented = "".join(f"    {line}\n" for line in text.splitlines())
    work.sub(CLASS, lambda found: found[0] + indented, MAIN)


def in_add_piece(work, statement):
    work.sub(r"def add_piece.*\n", lambda found: f"{found[0]}        {statement}\n", MAIN)


def table_from(getter, definition, file="", contents=""):
    """`{0}` is the table's name, and `{1}` its value."""

    def rewrite(work):
        name, value = re.search(TABLE, work.files[MAIN]).groups()
        work.sub(rf"\b{name}\[", f"{getter.format(name)}[", MAIN)
        work.sub(TABLE, lambda _: f"{definition.format(name, value)}\n", MAIN)
        if file:
            work.files[file] = contents.format(name, value)

    return rewrite


TABLES = {
    "a cached table": table_from("table()", "import functools\n@functools.cache\ndef table():\n    return {1}"),
    "a table that is filled late": table_from("table()", "_kept = {{}}\ndef table():\n    _kept or _kept.update({1})\n    return _kept"),
    "a table in a module": table_from("{0}", "from shapes import {0}", "shapes.py", "{0} = {1}\n"),
    "a table in a package": table_from("pieces.table.{0}", "import pieces.table", "pieces/table.py", "{0} = {1}\n"),
    "a table from a star": table_from("{0}", "from constants import *", "constants.py", "{0} = {1}\n"),
    "a table in a data file": table_from("{0}", "import ast, pathlib\n{0} = ast.literal_eval(pathlib.Path(__file__).with_name('table.txt').read_text())", "table.txt", "{1}"),
    "a frozen table": table_from("{0}", "import types\n{0} = types.MappingProxyType({1})"),
}  # fmt: skip

ARRAY = """import ctypes
class Array:
    def __init__(self, items):
        self._size = len(items)
        self._slots = {storage}
    def __len__(self):
        return self._size
    def __getitem__(self, index):
        if isinstance(index, slice):
            return Array(self._slots[index])
        if not 0 <= index < self._size:
            raise {error}("no such index")
        return self._slots[index]
    def __setitem__(self, index, item):
        self._slots[index] = item
    def __add__(self, more):
        return Array(self._slots[:] + more)
"""
REPEATED = r'(\[(?:0|None|" ")\] \* (?:\(.*\)|[\w.]+))'


def wrapped(error, storage="items[:]"):
    def rewrite(work):
        work.sub(REPEATED, r"Array(\1)", MAIN)
        above_the_class(work, ARRAY.format(error=error, storage=storage))

    return rewrite


def with_ctypes_data(work):
    work.sub(r"(?m)(data = )(.*None.*|self\.data\[: .*)$", r"\1pointers(\2)", MAIN)
    work.sub(r"self\.data \+", "self.data[:] +", MAIN)
    above_the_class(work, "import ctypes\ndef pointers(items):\n    return (ctypes.py_object * len(items))(*items)")  # fmt: skip


def with_arrays_of_characters(work):
    work.sub(r'\[" "\] \*', 'array(CODE, " ") *', MAIN)
    above_the_class(work, 'from array import array, typecodes\nCODE = "w" if "w" in typecodes else "u"')  # fmt: skip


# These need a board that uses plain loops.
ARRAYS = {
    "an array class that asserts": wrapped("AssertionError"),
    "an array class with an error of its own": wrapped("RuntimeError"),
    "an array class on ctypes": wrapped("ValueError", "(ctypes.py_object * len(items))(*items)"),
    "data in ctypes": with_ctypes_data,
    "arrays of characters": with_arrays_of_characters,
}


def named(prefix):
    def rewrite(work):
        work.sub(r"\._?(width|heights|data)\b", rf".{prefix}\1", MAIN)
        work.field_prefix = "_Tetris__" if prefix == "__" else prefix

    return rewrite


NAMES = {"public fields": named(""), "protected fields": named("_"), "mangled fields": named("__")}


def spellings(work):
    return [work.field_prefix.removeprefix("_Tetris") + name for name in FIELDS]


def as_a_dataclass(work):
    as_member(work, "".join(f"{name}: object\n" for name in spellings(work)))
    work.sub(
        CLASS, r"import dataclasses\n@dataclasses.dataclass(init=False, slots=True)\n\g<0>", MAIN
    )


def with_properties(work):
    for name, stored in zip(FIELDS, spellings(work), strict=True):
        public = name if name != stored else f"{name}_now"
        as_member(work, f"{public} = property(lambda self: copy.deepcopy(self.{stored}))")
    work.prepend("import copy")


def member(text, top=""):
    def rewrite(work):
        as_member(work, text)
        above_the_class(work, top)

    return rewrite


MEMBERS = {
    "slots": lambda work: as_member(work, f"__slots__ = {(*spellings(work), '__weakref__')}"),
    "a dataclass": as_a_dataclass,
    "properties": with_properties,
    "special methods": member("def __len__(self):\n    return 0\ndef __eq__(self, other):\n    raise TypeError\ndef __repr__(self):\n    return f'<{self.get_width()}>'"),
    "a finalizer": member("def __del__(self):\n    Tetris.freed = True"),
    "a class's own list of boards": member("alive = weakref.WeakSet()\ndef __new__(cls, *_):\n    cls.alive.add(board := super().__new__(cls))\n    return board", "import weakref"),
    "a strict __getattr__": member("def __getattr__(self, name):\n    raise AttributeError(f'a board has no {name}')"),
}  # fmt: skip


def doing(statement, top=""):
    def rewrite(work):
        in_add_piece(work, statement)
        above_the_class(work, top)

    return rewrite


def decorated(work):
    work.sub(r"    def (?=add_|remove_)", r"    @counted\n\g<0>", MAIN)
    above_the_class(work, "def counted(method):\n    calls = []\n    def wrapper(self, *args):\n        calls.append(args)\n        return method(self, *args)\n    return wrapper")  # fmt: skip


HABITS = {
    "logging": doing("log.debug('drop %s on %s', piece, self.get_width())", "import logging\nlogging.basicConfig(level=logging.INFO)\nlog = logging.getLogger(__name__)"),
    "a count of drops": doing("DROPS[piece] += 1", "import collections\nDROPS = collections.Counter()"),
    "an enum": doing("piece = Piece[piece].name", "import enum\nPiece = enum.Enum('Piece', list('IOTZSLJ'))"),
    "a late import": doing("import operator; position = operator.index(position)"),
    "an optional library": doing("pass", "try:\n    import colorama\nexcept ImportError:\n    colorama = None"),
    "a decorator": decorated,
    "garbage in a cycle": doing("ring = [self]; ring.append(ring)"),
}  # fmt: skip


def in_a_base(name, bases, top=""):
    def rewrite(work):
        above_the_class(work, top)
        work.sub(r"class Tetris\b", f"class {name}({bases})", MAIN)
        work.append(f"class Tetris({name}):\n    __slots__ = ()")
        work.field_prefix = work.field_prefix.replace("Tetris", name.lstrip("_"))

    return rewrite


BASES = {
    "a base class": in_a_base("Board", ""),
    "an abstract base": in_a_base("_Grid", "abc.ABC", "import abc"),
    "a generic base": in_a_base("Base", "typing.Generic[typing.AnyStr]", "import typing"),
}


def handed_in_as(name):
    def rewrite(work):
        work.append("from tetris import Tetris\nassert Tetris(2).get_width() == 2")
        work.renamed[MAIN] = name

    return rewrite


def beside(files):
    return lambda work: work.beside.update({name: text.encode() for name, text in files.items()})


TESTS = {
    "tests at the bottom": lambda work: work.append("t = Tetris(4)\nt.add_piece('O', 0, 0)\nprint(t.get_max_height())"),
    "a main guard": lambda work: work.append("if __name__ == '__main__':\n    Tetris(int(input('Width? ')))"),
    "unittest": lambda work: work.append("import unittest\nclass Test(unittest.TestCase):\n    board = Tetris(3)"),
    "it imports itself": lambda work: work.append("from tetris import Tetris"),
    "it imports itself under another name": handed_in_as("hw3.py"),
    "test files": beside({"test_tetris.py": "import pytest\nfrom tetris import Tetris\n", "main.py": "from tetris import *\ninput()\n"}),
    "a scratch file that is broken": beside({"scratch.py": "def f(:\n", ".idea/misc.xml": "<a/>", "__pycache__/tetris.cpython-311.pyc": "\0"}),
}  # fmt: skip


def saved_as(encoding):
    def rewrite(work):
        for name in (name for name in work.files if name.endswith(".py")):
            work.prepend(f'TITLE = "{COMMENTS[encoding]}"  # {COMMENTS[encoding]}', name)
        work.encoding = encoding

    return rewrite


ENCODINGS = {encoding: saved_as(encoding) for encoding in COMMENTS}
GROUPS = (TABLES, ARRAYS, NAMES, MEMBERS, HABITS, BASES, TESTS, ENCODINGS, LAYOUTS)
