"""The file in which an instructor sets the homework."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import StrEnum
from functools import cache
from typing import Any, TypeAlias, TypeVar

from tetris.board import Tetris
from tetris.errors import FormatError, TetrisError, quoted
from tetris.files.reader import as_typed, opened, toml_table
from tetris.homework.judge.cases import Area
from tetris.homework.judge.score import POINTS
from tetris.homework.runner.edition import Ending
from tetris.homework.runner.files import Language
from tetris.memory.model.kinds import Kind
from tetris.pieces import SHAPES, read_picture, with_pieces

VERSION = 1
POINT_KEYS = {
    "queries": Area.BASICS,
    "add_piece": Area.ADD_PIECE,
    "remove_full_rows": Area.ROWS,
    "width": Area.WIDTHS,
    "lifetime": Area.LIFETIME,
    "exact_sizes": Area.SIZES,
    "memory_safety": Area.SAFETY,
}
_KEYS = (
    *("version", "title", "language", "edition", "pieces", "extra_credit_pieces"),
    *("points", "penalties", "piece"),
)
_MAX_BYTES, _MAX_POINTS = 2**20, 10_000

Pictures: TypeAlias = tuple[tuple[str, str], ...]  # each new piece's letter, and its picture
Choice = TypeVar("Choice", bound=StrEnum)


@dataclass(frozen=True)
class Assignment:
    title: str = "Dynamic Tetris Arrays"
    language: Language | None = None  # None takes either
    edition: Ending | None = None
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

    def warnings(self) -> list[str]:
        unused = [k for k, _ in self.pictures if k not in self.pieces + self.extra_credit_pieces]
        found = [f"the piece {letter} is drawn, but `pieces` does not list it" for letter in unused]
        if bool(self.extra_credit) != bool(self.extra_credit_pieces):
            found.append("extra credit needs both `extra_credit_pieces` and `points.extra_credit`")
        return found


@cache
def _board_class(pictures: Pictures) -> type[Tetris]:
    if not pictures:
        return Tetris
    return type("Tetris", (Tetris,), {"__slots__": (), "SHAPES": with_pieces(**dict(pictures))})


def load_assignment(path: str) -> Assignment:
    with opened(path, _MAX_BYTES) as source:
        text = as_typed("\n".join(source.lines()))
    try:
        return _assignment(toml_table(text))
    except TetrisError as error:
        raise FormatError(f"{path}: {error}") from None


def _assignment(given: dict[str, Any]) -> Assignment:
    if (version := given.get("version", given.get("VERSION", VERSION))) != VERSION or isinstance(
        version, bool
    ):
        raise FormatError(
            f"it has version {quoted(version)}, and this release reads version {VERSION}"
        )
    given, default = _table(given, "the file", _KEYS), Assignment()
    pictures = _pictures(given.get("piece", []))
    known = [*SHAPES, *(letter for letter in pictures if letter not in SHAPES)]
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
    return Assignment(
        _text(given, "title", default.title),
        _choice(given, "language", Language),
        _choice(given, "edition", Ending),
        pieces,
        extra,
        areas,
        points.get("extra_credit", 0),
        {Kind(key): each for key, each in _numbers(given, "penalties", list(Kind)).items()},
        tuple(pictures.items()),
    )


def _table(value: object, name: str, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise FormatError(f"{name} must be a table, not {quoted(value)}")
    lowered = {key.lower(): each for key, each in value.items()}
    if len(lowered) < len(value):
        raise FormatError(f"{name} gives a key twice, in two spellings")
    for key in lowered:
        if key not in keys:
            [nearest] = get_close_matches(key[:60], list(map(str, keys)), n=1, cutoff=0)
            hint = (
                "it belongs above the first table" if key in _KEYS else f"did you mean {nearest}?"
            )
            raise FormatError(f"{name} has no key {quoted(key)}; {hint}")
    return lowered


def _text(table: dict[str, Any], key: str, default: str) -> str:
    value = table.get(key, default)
    if not isinstance(value, str):
        raise FormatError(f"`{key}` must be text in quotes, not {quoted(value)}")
    return value


def _choice(table: dict[str, Any], key: str, choices: type[Choice]) -> Choice | None:
    if key not in table:
        return None
    value = _text(table, key, "").strip().lower().replace("c++", "cpp")
    if value not in list(choices):
        raise FormatError(f"`{key}` must be {' or '.join(choices)}, not {quoted(table[key])}")
    return choices(value)


def _letters(table: dict[str, Any], key: str, default: str, known: list[str]) -> str:
    letters = dict.fromkeys(re.sub(r"[\s,]", "", _text(table, key, default).upper()))
    if unknown := [letter for letter in letters if letter not in known]:
        raise FormatError(f"`{key}` lists {unknown[0]!r}, which no [[piece]] draws")
    return "".join(letters)


def _numbers(table: dict[str, Any], name: str, keys: Collection[str]) -> dict[str, float]:
    numbers = _table(table.get(name, {}), f"[{name}]", keys)
    for key, value in numbers.items():
        if type(value) not in (int, float) or math.isnan(value) or not 0 <= value <= _MAX_POINTS:
            raise FormatError(
                f"`{name}.{key}` must be a number from 0 to {_MAX_POINTS:,}, not {quoted(value)}"
            )
    return numbers


def _pictures(entries: object) -> dict[str, str]:
    if not isinstance(entries, list):
        raise FormatError("each piece goes under [[piece]], with two brackets")
    pictures = {}
    for entry in entries:
        entry = _table(entry, "[[piece]]", ("letter", "picture"))
        letter = _text(entry, "letter", "").strip().upper()
        if letter in pictures:
            raise FormatError(f"the piece {letter} is drawn twice")
        rows = read_picture(letter, _text(entry, "picture", ""))
        pictures[letter] = "\n".join(rows).replace(letter, "#")
    return pictures
