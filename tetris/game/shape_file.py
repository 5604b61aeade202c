"""Read shapes from TOML."""

import os
import re
from collections.abc import Set
from typing import Any

from tetris.errors import FormatError, quoted
from tetris.files.reader import as_typed, opened, toml_table
from tetris.game.shapes import COLOURS, Shape, ShapeList, rotations_of, squares_of
from tetris.pieces import MAX_SIDE, Picture

VERSION = 1
MAX_SHAPES, MAX_ORIENTATIONS, MAX_BYTES = 50, 16, 2**20


def load_shapes(path: str | os.PathLike[str]) -> ShapeList:
    """The shapes in a TOML file, for `Game(shapes=...)`."""
    with opened(os.fspath(path), MAX_BYTES) as source:
        text = as_typed("\n".join(source.lines()))
    try:
        return parse_shapes(text)
    except FormatError as error:
        raise FormatError(f"{source.name}: {error}") from None


def parse_shapes(text: str) -> ShapeList:
    table = _lower_keys(toml_table(text), {"version", "in_play", "shape"}, "the file")
    if table.get("version", VERSION) != VERSION:
        raise FormatError(f"this release reads version {VERSION}, not {quoted(table['version'])}")
    entries = table.get("shape")
    if not (entries and isinstance(entries, list) and all(isinstance(e, dict) for e in entries)):
        raise FormatError("there are no shapes; start each with a line [[shape]]")
    if len(entries) > MAX_SHAPES:
        raise FormatError(f"a file may have {MAX_SHAPES} shapes, not {len(entries)}")
    in_play = table.get("in_play", len(entries))
    if type(in_play) is not int or not 0 <= in_play <= len(entries):
        raise FormatError(f"in_play must be 0 to {len(entries)}, not {quoted(in_play)}")
    return ShapeList(tuple(_shape(entry, n) for n, entry in enumerate(entries, 1)), in_play)


def _lower_keys(table: dict[str, Any], allowed: Set[str], owner: str) -> dict[str, Any]:
    lowered = {key.lower().replace("color", "colour"): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise FormatError(f"{owner} gives a key twice, in two spellings")
    for key in sorted(lowered.keys() - allowed):
        hint = "; put it above the first [[shape]]" if key in ("in_play", "version") else ""
        raise FormatError(f"{owner} takes {', '.join(sorted(allowed))}, not {quoted(key)}{hint}")
    return lowered


def _shape(entry: dict[str, Any], number: int) -> Shape:
    name = next((value for key, value in entry.items() if key.lower() == "name"), None)
    owner = f"shape {number if name is None else quoted(name)}"
    entry = _lower_keys(entry, {"name", "colour", "picture", "orientations"}, owner)
    colour = str(entry.get("colour", "white")).strip().lower().replace("gray", "grey")
    if colour not in COLOURS:
        raise FormatError(f"{owner}: the colours are {', '.join(COLOURS)}, not {quoted(colour)}")
    if ("picture" in entry) == ("orientations" in entry):
        raise FormatError(f"{owner} needs either a picture or a list of orientations")
    if "picture" in entry:
        orientations = rotations_of(_picture(entry["picture"], owner))
    else:
        drawn = entry["orientations"]
        if not (isinstance(drawn, list) and 1 <= len(drawn) <= MAX_ORIENTATIONS):
            raise FormatError(
                f"{owner}: orientations is a list of 1 to {MAX_ORIENTATIONS} pictures"
            )
        orientations = tuple(
            squares_of(_picture(each, f"{owner}, orientation {n},"))
            for n, each in enumerate(drawn, 1)
        )
    return Shape(str(number if name is None else name), colour, orientations)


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
