"""Put a right board into a student's fields, so that their next call starts from one."""

from collections.abc import Mapping, Sequence

from tetris.homework.runner.player import Player
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns, Snapshot, Snapshots
from tetris.script.calls import Method


class Repairer:
    """Writes boards into a class's fields, in the shape that its own code leaves them in."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._habits: Snapshots = {}
        self._constructs = True  # the constructor can be trusted to return

    def forget(self) -> None:
        self._habits = {}

    def study(self, outcome: Outcome) -> None:
        """Code that always keeps spare cells, such as a string's terminator, may rely on them."""
        grows = outcome.call.method in (Method.NEW, Method.ADD_PIECE)
        self._habits = (outcome.after if grows else None) or outcome.before

    def put_right(self, boards: Mapping[str, Columns]) -> bool:
        """In a new game, since a stray write may have spoilt the old one."""
        while True:
            self._player.begin()
            if all(self._put(name, columns) for name, columns in boards.items()):
                return True
            if not self._constructs:
                return False
            self._constructs = False

    def _put(self, name: str, columns: Columns) -> bool:
        arrays = _padded(columns, self._habits.get(name))
        return self._player.put(name, list(map(len, columns)), arrays, self._constructs)


def spare_cells(board: Snapshot) -> str:
    """The most cells that a column keeps above its height."""
    heights = ((array, board.height(column)) for column, array in board.columns.items())
    return max((a.cells[h:] for a, h in heights if h is not None), key=len, default="")


def _padded(columns: Columns, like: Snapshot | None) -> Sequence[str]:
    if not (like and (spare := spare_cells(like))):
        return columns
    pads_empty = len(like.columns) == like.width
    return [cells + spare if cells or pads_empty else "" for cells in columns]
