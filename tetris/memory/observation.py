"""Find what one call does to a live Python board, from snapshots before and after it."""

from tetris.doubling import DoublingTetris
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import Snapshot
from tetris.memory.observer import Observer, let_go
from tetris.script.calls import Call


class Observation:
    """Watches one call on a live board. Make it before the call, and `finish` it after."""

    def __init__(self, board: object = None, original: object = None) -> None:
        self._observer = Observer()
        self._before = Snapshot() if board is None else self._snapshot(board)
        self._original = None if original is None else self._snapshot(original)
        self._observer.take_unseen()

    def finish(self, board: object, call: Call) -> Change:
        after = self._snapshot(board)
        unfreed = let_go(self._observer.take_unseen())
        self.abandon()
        growth = board.GROWTH if isinstance(board, DoublingTetris) else None
        return Change(call, self._before, after, unfreed, self._original, growth)

    def abandon(self) -> None:
        self._observer.held.clear()

    def _snapshot(self, board: object) -> Snapshot:
        """Where a board means to have spare room, an array's `cells` are only those in use."""
        seen = self._observer.snapshot(board)
        if not isinstance(board, DoublingTetris):
            return seen
        in_use = {c: a._replace(cells=a.cells[: seen.height(c)]) for c, a in seen.columns.items()}
        return seen._replace(columns=in_use)


def observed(board: object, call: Call) -> Change:
    """Make a call on a board, and give what it did."""
    observation = Observation(board)
    getattr(board, call.method)(*call.args)
    return observation.finish(board, call)
