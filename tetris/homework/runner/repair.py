"""Put a right board into a student's fields, so that their next call starts from one."""

import re
from collections.abc import Iterable, Mapping

from tetris.homework.runner.player import Player
from tetris.homework.runner.protocol import MOST_COLUMNS
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns, Snapshot
from tetris.script.calls import READ_ONLY, Method

_SQUARE = re.compile("[A-Z]")


class Repairer:
    """Writes boards into a class's fields, in the shape that its own code leaves them in.

    Code that always keeps spare cells, such as a string's terminator, may rely on them.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._new = Snapshot()  # as the constructor leaves a board
        self._drop: Outcome | None = None  # it shows what add_piece keeps above the squares
        self._has_seen_a_right_drop = False
        self._only_grown: set[str] = set()  # boards with no old squares among their spare cells
        self._constructs = True  # the constructor can be trusted to return

    def study(self, outcome: Outcome, *, is_right: bool) -> None:
        if outcome.after is None:
            return
        method, name = outcome.call.method, outcome.call.board
        if method == Method.NEW:
            self._new = outcome.after.get(name, Snapshot())
            self._only_grown.add(name)
        elif method == Method.ADD_PIECE:
            if name in self._only_grown and (is_right or not self._has_seen_a_right_drop):
                self._drop, self._has_seen_a_right_drop = outcome, is_right
        elif method not in READ_ONLY:
            self._only_grown.discard(name)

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
        self._only_grown.add(name)
        empty = _spare_cells(self._new, range(min(self._new.width or 0, MOST_COLUMNS)))
        spare = self._above_the_squares(empty)
        arrays = [cells + spare if cells else empty for cells in columns]
        return self._player.put(name, list(map(len, columns)), arrays, self._constructs)

    def _above_the_squares(self, if_unknown: str) -> str:
        if self._drop is None or self._drop.after is None:
            return if_unknown
        name = self._drop.call.board
        before, after = self._drop.before.get(name, Snapshot()), self._drop.after[name]
        grown = [c for c, array in after.columns.items() if array != before.columns.get(c)]
        return _spare_cells(after, grown) if grown else if_unknown


def _spare_cells(board: Snapshot, columns: Iterable[int]) -> str:
    """The most cells that one of these columns keeps above its height, if all of them keep some."""
    spares = [board.cells(column)[max(0, board.height(column) or 0) :] for column in columns]
    # A square up there is no habit. The height is too low.
    habits = [cells for cells in spares if not _SQUARE.search(cells)]
    return max(habits, key=len, default="") if all(spares) else ""
