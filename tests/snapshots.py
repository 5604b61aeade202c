"""Snapshots from a short notation, so that the model and the judge are tested with no process."""

from tetris.memory.model.snapshot import Array, Snapshot, Status
from tetris.script.calls import Call

STATES = {"!": Status.FREED, "?": Status.WILD}


def board(columns, heights=None, *, outer=(90, 91), width=None):
    """`-` is null, `.` air, `!` dangling and `?` unset. `OO@7` is array 7; the default is c + 1."""
    arrays, words = {}, columns.split()
    for c, word in enumerate(words):
        cells, _, identity = word.replace(".", " ").partition("@")
        if cells in STATES:
            arrays[c] = Array(int(identity or 0), 0, 0, "", STATES[cells])
        elif cells != "-":
            arrays[c] = Array(int(identity or c + 1), len(cells), len(cells), cells, site=c + 100)
    heights = heights or [len(arrays[c].cells) if c in arrays else 0 for c in range(len(words))]
    return Snapshot(
        len(words) if width is None else width,
        Array(outer[0], len(heights), len(heights)),
        Array(outer[1], len(words), len(words)),
        {c: height for c, height in enumerate(heights) if height != 0},
        arrays,
    )


def call(text, name="t"):
    if "," in text:
        piece, rotation, column = text.split(",")
        return Call("add_piece", (piece, int(rotation), int(column)), name)
    return Call({"F": "remove_full_rows"}.get(text, text), (), name)
