"""Read shapes from TOML."""

import os
import re
from typing import Any

from tetris.errors import FormatError, quoted
from tetris.files import toml_file
from tetris.files.toml_file import Schema, Table
from tetris.game.shapes import COLOURS, Shape, ShapeList, rotations_of, squares_of
from tetris.pieces import MAX_SIDE, Picture

MAX_SHAPES, MAX_ORIENTATIONS = 50, 16
_SCHEMA = Schema(
    version=1,
    keys=("version", "in_play", "shape"),
    first_table="[[shape]]",
    synonyms={"color": "colour"},
)


def load_shapes(path: str | os.PathLike[str]) -> ShapeList:
    """The shapes in a TOML file, for `Game(shapes=...)`."""
    return toml_file.load(os.fspath(path), parse_shapes)


def parse_shapes(text: str) -> ShapeList:
    table = toml_file.top_table(text, _SCHEMA)
    if not (entries := table.entries("shape")):
        raise FormatError("there are no shapes; start each with a line [[shape]]")
    if len(entries) > MAX_SHAPES:
        raise FormatError(f"a file may have {MAX_SHAPES} shapes, not {len(entries)}")
    in_play = toml_file.unquoted("in_play", table.values.get("in_play", len(entries)))
    if type(in_play) is not int or not 0 <= in_play <= len(entries):
        raise FormatError(f"in_play must be 0 to {len(entries)}, not {quoted(in_play)}")
    return ShapeList(tuple(_shape(entry, n) for n, entry in enumerate(entries, 1)), in_play)


def _shape(entry: dict[str, Any], number: int) -> Shape:
    name = next((value for key, value in entry.items() if key.lower() == "name"), number)
    owner = f"shape {quoted(name)}"
    given = Table(entry, owner, ("name", "colour", "picture", "orientations"), _SCHEMA).values
    colour = str(given.get("colour", "white")).strip().lower().replace("gray", "grey")
    if colour not in COLOURS:
        raise FormatError(f"{owner}: the colours are {', '.join(COLOURS)}, not {quoted(colour)}")
    if ("picture" in given) == ("orientations" in given):
        raise FormatError(f"{owner} needs either a picture or a list of orientations")
    if "picture" in given:
        return Shape(str(name), colour, rotations_of(_picture(given["picture"], owner)))
    drawn = given["orientations"]
    if not (isinstance(drawn, list) and 1 <= len(drawn) <= MAX_ORIENTATIONS):
        raise FormatError(f"{owner}: orientations is a list of 1 to {MAX_ORIENTATIONS} pictures")
    pictures = [_picture(each, f"{owner}, orientation {n},") for n, each in enumerate(drawn, 1)]
    return Shape(str(name), colour, tuple(map(squares_of, pictures)))


def _picture(drawn: Any, owner: str) -> Picture:
    if not isinstance(drawn, str):
        raise FormatError(f"{owner} must be drawn as text, with # for a square and . for a gap")
    rows = tuple(filter(None, map(str.strip, drawn.splitlines())))
    if odd := re.search("[^#.]", "".join(rows)):
        raise FormatError(f"{owner} is drawn with # for a square and . for a gap, not {odd[0]!r}")
    if "#" not in drawn:
        raise FormatError(f"{owner} is empty: draw at least one #")
    if len(lengths := sorted(set(map(len, rows)))) > 1:
        raise FormatError(
            f"{owner} is ragged: its rows are {lengths[0]} to {lengths[-1]} long; pad them with ."
        )
    if max(len(rows), lengths[0]) > MAX_SIDE:
        raise FormatError(
            f"{owner} is too large: {lengths[0]} by {len(rows)}; the limit is {MAX_SIDE} each way"
        )
    return rows
