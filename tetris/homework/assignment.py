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
from tetris.homework.deductions import CAPS, ONLY_AN_ERROR, PENALTIES, Amount, Cap, Minimum
from tetris.memory.model.mistake import Kind
from tetris.pieces import SHAPES, read_picture, with_pieces
from tetris.script.calls import Spelling

FILE_NAME, VERSION = "assignment.toml", 2
# A warning alone costs no points.
_PENALISABLE: list[Kind | Minimum] = [
    *Minimum,
    *(kind for kind in Kind if kind is not Kind.COMPILER_WARNING),
]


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
_TEXTS = ("title", "handout_text", "site", "language", "edition", "pieces", "extra_credit_pieces")
_SCHEMA = Schema(VERSION, keys=("version", *_TEXTS, "points", "caps", "penalties", "piece"))
_MAX_POINTS = 10_000

Pictures: TypeAlias = tuple[tuple[str, str], ...]  # each new piece's letter, and its picture
Choice = TypeVar("Choice", bound=StrEnum)


@dataclass(frozen=True)
class Assignment:
    """The homework's pieces and its score. The defaults are those of a check with no file."""

    title: str = "Dynamic Tetris Arrays"
    handout_text: str = ""  # in Markdown
    site: str = ""  # the address at which the folder of `tetris site` is served
    language: Language | None = None  # None takes either
    edition: Edition | None = None
    pieces: str = "".join(SHAPES)
    extra_credit_pieces: str = ""
    points: Mapping[Area, float] = field(default_factory=POINTS.copy)
    extra_credit: float = 0
    caps: Mapping[Cap, Amount] = field(default_factory=lambda: CAPS)
    penalties: Mapping[Kind | Minimum, Amount] = field(default_factory=lambda: PENALTIES)
    pictures: Pictures = ()

    @property
    def board_class(self) -> type[Tetris]:
        return _board_class(self.pictures)

    @property
    def spelling(self) -> Spelling:
        """Of the calls on a handout or a worksheet. With no language set, it is C++."""
        return Spelling.PYTHON if self.language is Language.PYTHON else Spelling.CPP

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 6)

    @property
    def has_extra_credit(self) -> bool:
        return bool(self.extra_credit and self.extra_credit_pieces)

    @property
    def caps_in_points(self) -> dict[Cap, float]:
        """One that is as high as the total is off, and is left out."""
        caps = {cap: amount.points(self.total) for cap, amount in self.caps.items()}
        return {cap: most for cap, most in caps.items() if most < self.total}

    @property
    def penalties_in_points(self) -> dict[Kind | Minimum, float]:
        """One of 0 is off, and is left out."""
        return {
            key: amount.points(self.total)
            for key, amount in self.penalties.items()
            if amount.number or amount.is_on_at_0
        }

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
    points = given.table("points", [*POINT_KEYS, "extra_credit"]).values
    points = {key: _points(f"points.{key}", value) for key, value in points.items()}
    areas = {area: points.get(key, POINTS[area]) for key, area in POINT_KEYS.items()}
    if not any(areas.values()):
        raise FormatError("the points add up to 0")
    caps, penalties = _amounts(given, "caps", list(Cap)), _amounts(given, "penalties", _PENALISABLE)
    if ONLY_AN_ERROR in caps.values():
        raise FormatError('"error" is for [penalties]; a cap is points, or a share such as "50%"')
    if given.values.get("version") == 1:
        caps, penalties = _from_version_1(caps, penalties)
    return Assignment(
        title=given.text("title", Assignment.title),
        handout_text=given.text("handout_text"),
        site=_address(given, "site"),
        language=_choice(given, "language", Language),
        edition=_choice(given, "edition", Edition),
        pieces=pieces,
        extra_credit_pieces=extra,
        points=areas,
        extra_credit=points.get("extra_credit", 0),
        caps={**CAPS, **caps},
        penalties={**PENALTIES, **penalties},
        pictures=tuple(pictures.items()),
    )


def _from_version_1(
    caps: dict[Cap, Amount], penalties: dict[Kind | Minimum, Amount]
) -> tuple[dict[Cap, Amount], dict[Kind | Minimum, Amount]]:
    """Version 1 has no defaults, so each is turned off. Its penalty of 0 is our `"error"`."""
    listed = {key: each if each.number else ONLY_AN_ERROR for key, each in penalties.items()}
    return (
        dict.fromkeys(CAPS, Amount(100, is_percent=True)) | caps,
        dict.fromkeys(PENALTIES, Amount(0)) | listed,
    )


def _address(table: Table, key: str) -> str:
    """It becomes a link, so it must be able to do nothing but open a page."""
    typed = table.text(key).strip()
    if typed and not re.fullmatch(r"https?://[^\s/]\S*", typed, re.IGNORECASE):
        raise FormatError(
            f"`{key}` must be an address that starts with https:// or http:// and has no spaces, "
            f"not {quoted(typed)}"
        )
    return typed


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


def _points(key: str, value: object) -> float:
    number: float = toml_file.unquoted(key, value)
    if type(number) not in (int, float) or not 0 <= number <= _MAX_POINTS:
        raise FormatError(
            f"`{key}` must be a number from 0 to {_MAX_POINTS:,}, not {quoted(value)}"
        )
    return number


def _amounts(table: Table, name: str, keys: Collection[Choice]) -> dict[Choice, Amount]:
    named = {str(key): key for key in keys}
    given = table.table(name, keys).values
    return {named[key]: _amount(f"{name}.{key}", value) for key, value in given.items()}


def _amount(key: str, value: object) -> Amount:
    if not isinstance(value, str):
        return Amount(_points(key, value))
    if value.strip().lower() == "error":
        return ONLY_AN_ERROR
    found = re.fullmatch(r"\s*([0-9]+(?:\.[0-9]+)?)\s*%\s*", value)
    if not found or float(found[1]) > 100:
        raise FormatError(
            f'`{key}` must be from "0%" to "100%", or points without quotes, not {quoted(value)}'
        )
    return Amount(float(found[1]), is_percent=True)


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
