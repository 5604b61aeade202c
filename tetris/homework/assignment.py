"""What an instructor sets, and the file in which they set it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import TypeAlias, TypeVar

from tetris.board import Tetris
from tetris.errors import FormatError, quoted
from tetris.files import toml_file
from tetris.files.toml_file import Schema, Table
from tetris.memory.model.mistake import Kind
from tetris.pieces import SHAPES, read_picture, with_pieces

# A warning alone costs no points.
_PENALISABLE = [kind for kind in Kind if kind is not Kind.COMPILER_WARNING]


class Language(StrEnum):
    """What a class is written in."""

    CPP = "cpp"
    PYTHON = "python"

    @property
    def spoken(self) -> str:
        return "C++" if self is Language.CPP else "Python"


class Edition(StrEnum):
    """The course has had two editions. They differ in how a board's life ends."""

    DESTROY = "destroy"
    DESTRUCTOR = "destructor"  # with clear and copying


class Area(StrEnum):
    """A part of the homework that has points of its own."""

    BASICS = "constructor and queries"
    ADD_PIECE = "add_piece"
    ROWS = "remove_full_rows"
    WIDTHS = "width changes"
    LIFETIME = "clear, copy and destroy"
    SIZES = "exact sizes"
    SAFETY = "memory safety"


POINTS = {
    Area.BASICS: 10,
    Area.ADD_PIECE: 25,
    Area.ROWS: 20,
    Area.WIDTHS: 15,
    Area.LIFETIME: 10,
    Area.SIZES: 10,
    Area.SAFETY: 10,
}
POINT_KEYS = {
    "queries": Area.BASICS,
    "add_piece": Area.ADD_PIECE,
    "remove_full_rows": Area.ROWS,
    "width": Area.WIDTHS,
    "lifetime": Area.LIFETIME,
    "exact_sizes": Area.SIZES,
    "memory_safety": Area.SAFETY,
}
_SETTINGS = ("version", "title", "language", "edition", "pieces", "extra_credit_pieces")
_SCHEMA = Schema(version=1, keys=(*_SETTINGS, "points", "penalties", "piece"))
_MAX_POINTS = 10_000

Pictures: TypeAlias = tuple[tuple[str, str], ...]  # each new piece's letter, and its picture
Choice = TypeVar("Choice", bound=StrEnum)


@dataclass(frozen=True)
class Assignment:
    """The homework's pieces, points and penalties. The defaults are the course's own."""

    title: str = "Dynamic Tetris Arrays"
    language: Language | None = None  # None takes either
    edition: Edition | None = None
    pieces: str = "".join(SHAPES)
    extra_credit_pieces: str = ""
    points: Mapping[Area, float] = field(default_factory=POINTS.copy)
    extra_credit: float = 0
    penalties: Mapping[Kind, float] = field(default_factory=dict)
    pictures: Pictures = ()

    @property
    def board_class(self) -> type[Tetris]:
        return _board_class(self.pictures)

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 6)

    @property
    def has_extra_credit(self) -> bool:
        return bool(self.extra_credit and self.extra_credit_pieces)

    def warnings(self) -> list[str]:
        found = []
        for letter, _ in self.pictures:
            if letter not in self.pieces + self.extra_credit_pieces:
                found.append(f"the piece {letter} is drawn, but `pieces` does not list it")
        if bool(self.extra_credit) != bool(self.extra_credit_pieces):
            found.append("extra credit needs both `extra_credit_pieces` and `points.extra_credit`")
        return found


@cache
def _board_class(pictures: Pictures) -> type[Tetris]:
    if not pictures:
        return Tetris
    return type("Tetris", (Tetris,), {"__slots__": (), "SHAPES": with_pieces(**dict(pictures))})


def load_assignment(path: str) -> Assignment:
    return toml_file.load(path, _assignment)


def _assignment(text: str) -> Assignment:
    given = toml_file.top_table(text, _SCHEMA)
    pictures = _pictures(given)
    known = {*SHAPES, *pictures}
    extra = _letters(given, "extra_credit_pieces", "", known)
    usual = "".join(letter for letter in SHAPES if letter not in extra)
    if not (pieces := _letters(given, "pieces", usual, known)):
        raise FormatError("`pieces` must list at least one piece")
    if both := [letter for letter in pieces if letter in extra]:
        raise FormatError(f"{both[0]} is in both `pieces` and `extra_credit_pieces`")
    points = _numbers(given, "points", [*POINT_KEYS, "extra_credit"])
    areas = {area: points.get(key, POINTS[area]) for key, area in POINT_KEYS.items()}
    if not any(areas.values()):
        raise FormatError("the points add up to 0")
    penalties = _numbers(given, "penalties", _PENALISABLE)
    return Assignment(
        title=given.text("title", Assignment.title),
        language=_choice(given, "language", Language),
        edition=_choice(given, "edition", Edition),
        pieces=pieces,
        extra_credit_pieces=extra,
        points=areas,
        extra_credit=points.get("extra_credit", 0),
        penalties={Kind(key): each for key, each in penalties.items()},
        pictures=tuple(pictures.items()),
    )


def _choice(table: Table, key: str, choices: type[Choice]) -> Choice | None:
    if key not in table.values:
        return None
    typed = table.text(key)
    value = typed.strip().lower().replace("c++", "cpp")
    if value not in list(choices):
        raise FormatError(f"`{key}` must be {' or '.join(choices)}, not {quoted(typed)}")
    return choices(value)


def _letters(table: Table, key: str, default: str, known: Collection[str]) -> str:
    letters = dict.fromkeys(re.sub(r"[\s,]", "", table.text(key, default).upper()))
    if unknown := [letter for letter in letters if letter not in known]:
        raise FormatError(f"`{key}` lists {unknown[0]!r}, which no [[piece]] draws")
    return "".join(letters)


def _numbers(table: Table, name: str, keys: Collection[str]) -> dict[str, float]:
    numbers = table.table(name, keys).values
    for key, value in numbers.items():
        toml_file.unquoted(f"{name}.{key}", value)
        if type(value) not in (int, float) or not 0 <= value <= _MAX_POINTS:
            raise FormatError(
                f"`{name}.{key}` must be a number from 0 to {_MAX_POINTS:,}, not {quoted(value)}"
            )
    return numbers


def _pictures(table: Table) -> dict[str, str]:
    pictures = {}
    for entry in table.entries("piece"):
        piece = Table(entry, "[[piece]]", ("letter", "picture"), _SCHEMA)
        letter = piece.text("letter").strip().upper()
        if letter in pictures:
            raise FormatError(f"the piece {letter} is drawn twice")
        rows = read_picture(letter, piece.text("picture"))
        pictures[letter] = "\n".join(rows).replace(letter, "#")
    return pictures
