"""Cases with known answers, in a short notation: `O,0,1` is a piece and `F` a row clear."""

import sys
from pathlib import Path

from tests.model import Model

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"

EVERY_PIECE = " ".join(f"{p},{90 * n},{5 * n}" for p in "IOTZSLJ" for n in range(4))

# Width and calls. `P` prints.
SCENARIOS = [
    (6, "P O,0,1 P I,90,2 I,0,4 O,0,3 P O,0,0 P F P"),
    (
        7,
        "I,90,3 O,0,4 O,0,0 O,0,0 O,0,5 O,0,3 P F I,0,2 P F P I,0,0 O,0,1 P F P "
        "I,0,6 O,0,1 O,0,4 P I,0,3 F P",
    ),
    (
        5,
        "I,90,1 O,0,0 P add_left_column P add_right_column P I,90,0 O,0,5 P "
        "remove_left_column P remove_right_column P remove_left_column P F P",
    ),
    (20, EVERY_PIECE + " P"),
]

# Width, calls, what the last call returns, and the columns: `.` is air and `-` is empty.
MISTAKES = {
    "air left on top": (4, "O,0,1 I,0,3 I,90,0 F", 1, "- OO OO IIII"),
    "air left on top of a floating square": (2, "Z,90,0 O,0,0 F", 3, "Z .Z"),
    "array does not shrink": (2, "T,90,0 F", 1, "- TT"),
    "rows with air removed": (2, "O,0,0 I,0,0 O,0,0 F", 4, "IIII -"),
    "wrong row removed": (3, "T,0,0 J,270,0 I,0,0 F", 2, "..IIII T .J"),
    "lands too high": (3, "T,90,1 J,180,0", None, "JJJ .TJ TTT"),
    "pieces do not nest": (2, "S,270,0 S,270,0", None, ".SSSS SSSS"),
    "overwrites a square": (2, "Z,90,0 T,90,0", None, "ZZ..T .ZZTTT"),
    "air never initialised": (3, "L,90,0", None, "LL .L .L"),
    "read past a shorter column": (2, "I,0,0 Z,90,0", None, "IIIIZZ .....ZZ"),
    "removed column never freed": (2, "O,0,0 remove_right_column", None, "OO"),
    "zero-length array for null": (1, "I,0,0 F", 4, "-"),
    "width change copies": (3, "O,0,0 add_right_column", None, "OO OO - -"),
}


def play(board, calls):
    """Make the calls, and return what the last one returns."""
    result = None
    for call in calls.split():
        if "," in call:
            piece, rotation, column = call.split(",")
            result = board.add_piece(piece, int(rotation), int(column))
        else:
            # Interned, or Python's method cache keeps each copy and the accounting counts it.
            method = sys.intern({"F": "remove_full_rows", "P": "print"}.get(call, call))
            result = getattr(board, method)()
    return result


def columns_of(board):
    return " ".join("-" if c is None else "".join(c).replace(" ", ".") for c in board.data)


def printed(width, calls=""):
    """What the model prints after the calls."""
    model = Model(width)
    play(model, calls)
    return model.printed()
