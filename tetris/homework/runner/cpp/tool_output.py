"""Read what compilers, linkers and symbolizers print: GNU's, LLVM's and Apple's."""

import posixpath
import re
from pathlib import Path

from tetris.homework.runner.index import Sources, source_line
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import Method

_UNDEFINED = re.compile(
    r"""undefined\ reference\ to\ [`'‘](.*)['’]     # GNU ld, gold
    | undefined\ symbol:\ (.*)                      # lld
    | ^\ +"?(.+?)"?,\ referenced\ from:             # Apple's ld64, and its successor
    """,
    re.VERBOSE | re.MULTILINE,
)
_DIAGNOSTIC = re.compile(
    r"(?P<include>In file included from )?(?P<file>[^:\n]+):(?P<line>\d+):"
    r"(?:\d+: (?:(?:fatal )?error: (?P<error>.*)|(?P<note>note: )))?"
)
_ERROR_LINE = re.compile(r"(?m)^.*(\berror\b|[Uu]ndefined|multiple definition).*")
_MANGLED_METHOD = re.compile(r"_+ZNK?6Tetris(?:(\d+)|(C\dERK?S_|C\d|D\d|aS))(.*)")
_MANGLED_SPECIAL = {"CE": "Tetris(Tetris", "C": "Tetris(", "D": "~Tetris(", "aS": "operator=("}
# How the methods that have no plain name begin.
_SPECIAL = {
    "Tetris(Tetris": Method.COPY,
    "operator=(": Method.ASSIGN,
    "~Tetris(": Method.DESTRUCTOR,
}


def undefined_symbols(said: str) -> list[str]:
    found = [next(filter(None, groups)) for groups in _UNDEFINED.findall(said)]
    return list(dict.fromkeys(map(_demangled, found)))


def _demangled(symbol: str) -> str:
    """Enough of a method's name to tell which it is."""
    if not (found := _MANGLED_METHOD.match(symbol)):
        return symbol
    if found[1]:
        return f"Tetris::{found[3][: int(found[1])]}("
    return "Tetris::" + _MANGLED_SPECIAL[re.sub(r"\d|RK?S_", "", found[2])]


def plain_name(symbol: str) -> str:
    """The word that a file must hold if it defines the symbol."""
    words = re.findall(r"[A-Za-z]\w*", re.sub(r"\[abi:\w+\]", "", symbol).partition("(")[0])
    return words[-1] if words else symbol


def undefined_methods(symbols: list[str]) -> list[str]:
    methods: list[str] = []
    for symbol in symbols:
        if found := re.match(r"(?:\w+::)*?Tetris::(.*)", symbol):
            rest = re.sub(r"\w+::", "", found[1])
            special = [name for sign, name in _SPECIAL.items() if rest.startswith(sign)]
            methods += special or [plain_name(symbol)]
    return methods


def lacks_a_hook(symbols: list[str]) -> bool:
    return any(re.match(r"_+(tsan|ubsan|sanitizer)", symbol) for symbol in symbols)


def has_duplicates(said: str) -> bool:
    return bool(re.search(r"multiple definition|duplicate symbol", said))


def in_their_terms(said: str, folder: Path) -> str:
    """With each path as it is within the submission."""
    start = re.escape(f"{folder}/")
    return re.sub(rf"{start}([^:\n]*)", lambda found: posixpath.normpath(found[1]), said)


def error_line(said: str) -> str:
    found = _ERROR_LINE.search(said)
    return (found[0] if found else said.partition("\n")[0])[:200]


def first_error(said: str, sources: Sources) -> tuple[str, SourceLine | None]:
    noise = r"In file inc| +from |collect2:|.*linker command failed"
    lines = [text for text in said.splitlines() if not re.match(noise, text)]
    first = next((n for n, text in enumerate(lines) if _ERROR_LINE.match(text)), 0)
    shown = "\n".join(text[:200] for text in lines[max(0, first - 1) :][:25])
    place = re.match(r"([^:]+):(\d+):", lines[first]) if lines else None
    return shown, source_line(sources, place[1], int(place[2])) if place else None


def errors(said: str, sources: Sources) -> list[tuple[SourceLine, str]]:
    """Clang's errors. One in a library is put at the line of theirs that leads to it."""
    found: list[tuple[SourceLine | None, str]] = []
    included_at, is_placed = None, True
    for text in said.splitlines():
        if not (line := _DIAGNOSTIC.match(text)):
            continue
        source = source_line(sources, line["file"], int(line["line"]))
        if line["error"]:
            found.append((source or included_at, line["error"]))
            is_placed = source is not None
        elif line["note"] and source and not is_placed:  # "in instantiation of ... requested here"
            found[-1], is_placed = (source, found[-1][1]), True
        included_at = (source or included_at) if line["include"] else None
    return [(source, message) for source, message in found if source]


def symbolized(text: str, sources: Sources) -> SourceLine | None:
    """One line from addr2line, `file:12 (discriminator 1)`, or from atos, `... (file:12)`."""
    found = re.search(r"\(in .*?\) \((.*):(\d+)\)$", text) or re.match(r"(.*):(\d+)", text)
    if not found:
        return None
    name = found[1]
    if "/" not in name and name not in sources:  # atos leaves out the folders
        name = next((each for each in sources if posixpath.basename(each) == name), name)
    return source_line(sources, name, int(found[2]))
