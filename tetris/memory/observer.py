"""Take snapshots of a live Python board, ours or a student's. The board reports nothing."""

import operator
import struct
import sys
from array import array
from collections.abc import Callable, Iterator
from itertools import compress, count, islice, repeat
from types import MemberDescriptorType
from typing import Any

from tetris.errors import wrong_type
from tetris.memory.model.snapshot import FIELDS, NOT_A_CELL, Array, Snapshot, Status

IMMUTABLE = (str, bytes, tuple)  # Python shares these freely, and no harm can come of it
_BUILT_IN = (list, array, bytearray, *IMMUTABLE)

# What the interpreter adds to an array's items differs by version, so it is measured.
_BYTEARRAY_OVERHEAD = bytearray(8).__alloc__() - 8
_LIST_OVERHEAD = sys.getsizeof([])
_POINTER_BYTES = struct.calcsize("P")


def spellings(board: object, name: str) -> Iterator[str]:
    """Python renames a private `__width` after the class that sets it, which may be a base."""
    yield from (name, f"_{name}")
    yield from (f"_{each.__name__.lstrip('_')}__{name}" for each in type(board).__mro__[:-1])


def attributes(thing: object) -> dict[str, Any]:
    """Those that it stores, in slots or not."""
    members = (pair for kind in type(thing).__mro__[:-1] for pair in vars(kind).items())
    slots = [name for name, member in members if isinstance(member, MemberDescriptorType)]
    stored = {name: getattr(thing, name) for name in slots if hasattr(thing, name)}
    return stored | dict(getattr(thing, "__dict__", {}))


def field(board: object, name: str) -> Any:
    """A field, with or without a leading underscore. None if the board has deleted it."""
    computed = None  # a property may give only a copy, so what is stored comes first
    for attribute in spellings(board, name):
        if isinstance(getattr(type(board), attribute, None), property):
            computed = computed or attribute
        elif hasattr(board, attribute):
            return getattr(board, attribute)
    return getattr(board, computed, None) if computed else None


def require_board(board: object) -> None:
    if any(field(board, name) is None for name in FIELDS) and field(board, "width") != 0:
        raise wrong_type("board", "an object with width, heights and data", board)


def entries(sequence: Any, most: int = sys.maxsize) -> Any:
    """Up to so many, in one of Python's own types.

    A student's array class may check each index, so it is never read past its length. An entry
    that it refuses to give, as `ctypes` does one that was never set, is None.
    """
    if type(sequence) in _BUILT_IN:
        return sequence if len(sequence) <= most else sequence[:most]
    size = min(len(sequence), most)
    if not hasattr(sequence, "__getitem__"):
        return list(islice(sequence, size))
    return [_entry(sequence, index) for index in range(size)]


def _entry(sequence: Any, index: int) -> Any:
    try:
        return sequence[index]
    except Exception:
        return None


def storage(sequence: Any) -> Any:
    """The array that holds the entries. A wrapper may outlive many, each of them reallocated."""
    if isinstance(sequence, _BUILT_IN) or not hasattr(sequence, "__len__"):
        return sequence
    arrays = (e for e in attributes(sequence).values() if isinstance(e, _BUILT_IN) or is_ctypes(e))
    inner = [each for each in arrays if len(each) == len(sequence)]
    return inner[0] if len(inner) == 1 else sequence


def is_ctypes(thing: object) -> bool:
    """Whether it is an array of that module's."""
    return hasattr(type(thing), "_length_")


def cells(column: Any, most: int = sys.maxsize) -> str:
    """A column of any usual type as a string, up to so many cells."""
    column = entries(column, most)
    if isinstance(column, bytes | bytearray):
        return column.decode("latin-1")
    if type(column) is array and column.typecode in ("u", "w"):
        return column.tounicode()
    try:
        text = "".join(column)
        if len(text) == len(column) and all(column):
            return text
    except TypeError:
        pass
    return "".join(map(_cell, column))


def _cell(value: Any) -> str:
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    elif hasattr(value, "__index__") and 0 <= value < 256:
        value = chr(value)
    return value if isinstance(value, str) and len(value) == 1 else NOT_A_CELL


def number(value: Any) -> int | None:
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    return operator.index(value) if hasattr(value, "__index__") else None


def capacity(sequence: Any) -> int:
    """How many items the interpreter has made room for."""
    if type(sequence) is list:
        return (sys.getsizeof(sequence) - _LIST_OVERHEAD) // _POINTER_BYTES
    if isinstance(sequence, bytearray):
        return max(0, sequence.__alloc__() - _BYTEARRAY_OVERHEAD)
    if type(sequence) is array:
        empty = array(sequence.typecode)
        return (sys.getsizeof(sequence) - sys.getsizeof(empty)) // sequence.itemsize
    return len(sequence)


class Observer:
    """Numbers the arrays that it sees. It holds each one, since a dead array's id is reused."""

    def __init__(self, first_number: int = 1, most_cells: int = sys.maxsize) -> None:
        self._most_cells = most_cells
        self.held: dict[int, tuple[int, Any]] = {}  # by id: the array's number, and the array
        self.seen: set[int] = set()
        self._numbers = count(first_number)

    def snapshot(self, board: object) -> Snapshot:
        heights, data = field(board, "heights"), field(board, "data")
        columns: dict[int, Array] = {}
        footprint = sys.getsizeof(board)
        met = set()
        for c, column in _filled(data, operator.is_not, None):
            columns[c] = seen = self.array_of(column, cells(column, self._most_cells))
            if seen.identity not in met:
                footprint += sys.getsizeof(column)
            elif seen.status is Status.VALUE:  # one string stands for several columns
                columns[c] = seen._replace(identity=-seen.identity * 2**20 - c)
            met.add(seen.identity)
        outer = [None if each is None else self.array_of(each) for each in (heights, data)]
        return Snapshot(
            number(field(board, "width")),
            outer[0],
            outer[1],
            {c: h if type(h) is int else number(h) for c, h in _filled(heights, operator.ne, 0)},
            columns,
            footprint + sum(sys.getsizeof(each) for each in (heights, data) if each is not None),
        )

    def array_of(self, sequence: Any, text: str = "") -> Array:
        key = id(sequence := storage(sequence))
        if key not in self.held:
            self.held[key] = next(self._numbers), sequence
        self.seen.add(key)
        status = Status.VALUE if isinstance(sequence, IMMUTABLE) else Status.LIVE
        return Array(self.held[key][0], len(sequence), capacity(sequence), text, status)

    def take_unseen(self) -> dict[int, Any]:
        """Stop holding the arrays that no snapshot has shown since the last time."""
        unseen = dict([self.held.pop(key) for key in self.held.keys() - self.seen])
        self.seen.clear()
        return unseen

    def hold(self, arrays: dict[int, Any]) -> None:
        """Take back arrays that `take_unseen` gave."""
        self.held |= {id(each): (identity, each) for identity, each in arrays.items()}


def _filled(sequence: Any, differs: Callable[[Any, Any], bool], empty: Any) -> Any:
    """The index and value of each entry that is not empty. A wide board is mostly empty."""
    if sequence is None:
        return ()
    items = entries(sequence)
    return [(c, items[c]) for c in compress(count(), map(differs, items, repeat(empty)))]


def let_go(arrays: dict[int, Any]) -> frozenset[int]:
    """Drop the arrays that only `arrays` holds. Returns the keys of those held elsewhere too."""
    left = None
    while left != len(arrays):  # an old `data` holds its columns until it has gone itself
        left = len(arrays)
        for key in list(arrays):
            pair: list[Any] = [arrays.pop(key), []]
            theirs, nobodys = map(sys.getrefcount, pair)
            if theirs > nobodys and not isinstance(pair[0], IMMUTABLE):
                arrays[key] = pair[0]
            del pair
    return frozenset(arrays)
