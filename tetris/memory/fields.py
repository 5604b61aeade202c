"""Read the three fields of any board, ours or a student's."""

import struct
import sys
from array import array
from typing import Any, NamedTuple, TypeVar

from tetris.arguments import wrong_type

FIELDS = ("width", "heights", "data")
IMMUTABLE = (str, bytes, tuple)  # Python shares these freely, and no harm can come of it
NOT_A_CELL = "\0"

Key = TypeVar("Key")


class Snapshot(NamedTuple):
    """A board's values. It holds none of the board's arrays."""

    heights: tuple[int, ...] = ()
    columns: tuple[str | None, ...] = ()

    def column(self, index: int) -> str | None:
        return self.columns[index] if 0 <= index < len(self.columns) else None

    def full_rows(self) -> list[int]:
        rows = zip(*(column or "" for column in self.columns), strict=False)
        return [row for row, cells in enumerate(rows) if " " not in cells]


def field(board: object, name: str) -> Any:
    """A field, with or without a leading underscore. None if the board has deleted it."""
    for attribute in (name, f"_{name}", f"_{type(board).__name__}__{name}"):
        if hasattr(board, attribute):
            return getattr(board, attribute)
    return None


def require_board(board: object) -> None:
    if any(field(board, name) is None for name in FIELDS) and field(board, "width") != 0:
        raise wrong_type("board", "an object with width, heights and data", board)


def items(sequence: Any) -> list[Any]:
    return [] if sequence is None else list(sequence)


def cells(column: Any) -> str:
    """A column of any usual type as a string."""
    if isinstance(column, bytes | bytearray):
        return column.decode("latin-1")
    return "".join(map(_cell, column))


def _cell(value: Any) -> str:
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    elif hasattr(value, "__index__") and 0 <= value < 256:
        value = chr(value)
    return value if isinstance(value, str) and len(value) == 1 else NOT_A_CELL


def snapshot(board: object) -> Snapshot:
    columns = [None if c is None else cells(c) for c in items(field(board, "data"))]
    return Snapshot(tuple(map(int, items(field(board, "heights")))), tuple(columns))


def arrays(board: object) -> dict[str, Any]:
    """The board's real arrays, by name."""
    data = field(board, "data")
    named = {f"data[{c}]": column for c, column in enumerate(items(data))}
    named |= {"heights": field(board, "heights"), "data": data}
    return {name: each for name, each in named.items() if each is not None}


def capacity(sequence: Any) -> int:
    """How many items CPython has made room for."""
    if isinstance(sequence, bytearray):
        return max(0, sequence.__alloc__() - 1)  # less its terminator byte
    if type(sequence) is list:
        return (sys.getsizeof(sequence) - sys.getsizeof([])) // struct.calcsize("P")
    if type(sequence) is array:
        empty = array(sequence.typecode)
        return (sys.getsizeof(sequence) - sys.getsizeof(empty)) // sequence.itemsize
    return len(sequence)


def let_go(held: dict[Key, Any]) -> list[Key]:
    """Drop the arrays that only `held` holds. Returns the keys of those held elsewhere too."""
    count = None
    while count != len(held):  # an old `data` holds its columns until it has gone itself
        count = len(held)
        for key in list(held):
            pair: list[Any] = [held.pop(key), []]
            theirs, nobodys = map(sys.getrefcount, pair)
            if theirs > nobodys and not isinstance(pair[0], IMMUTABLE):
                held[key] = pair[0]
            del pair
    return list(held)
