"""What a call does to a board that it was not made on, as after a shallow copy.

The judge stops at the copy, which is the mistake. One who plays on should see its harm too.
"""

from collections.abc import Callable, Iterator

from tetris.homework.judge.cases import Expected
from tetris.memory.model.layout import layout_mistakes, shared_arrays
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Label, Snapshot
from tetris.script.calls import DEFINITIONS, QUERIES, Call


class Bystanders:
    """Follows a game, and remembers which boards were changed by a call on another."""

    def __init__(self, spoken: Callable[[Call], str]) -> None:
        self._spoken = spoken
        self._changed_by: dict[str, str] = {}

    def harm(self, expected: Expected, outcome: Outcome) -> Iterator[Mistake]:
        """What this call newly shares or does to other boards, or suffers from an earlier one."""
        call = expected.call
        if outcome.after is None:
            return
        if call.method in DEFINITIONS and not call.is_self_assignment:
            self._changed_by.pop(call.board, None)
        earlier = {each.detail for each in shared_arrays(outcome.before, smallest=1)}
        shared = shared_arrays(outcome.after, smallest=1)
        yield from [each for each in shared if each.detail not in earlier][:1]
        for name, board in outcome.after.items():
            was = outcome.before.get(name, board)
            if name != call.board and board.contents() != was.contents():
                self._changed_by[name] = self._spoken(call)
                if not reading_of_freed(board):  # that is flagged where it is freed
                    yield Mistake(Kind.SHARED_ARRAY, f"the other board, {name}, changes too")
        cause = self._changed_by.get(call.board)
        if cause and call.method in QUERIES and outcome.result != expected.result:
            wrong = f"it returns {outcome.result}, and should return {expected.result}"
            yield Mistake(Kind.WRONG_RESULT, f"{wrong}: {cause} changed this board too")


def reading_of_freed(board: Snapshot) -> Mistake | None:
    """What a print of the board would be guilty of."""
    found = (each for each in layout_mistakes(board) if each.kind is Kind.USE_AFTER_FREE)
    # An empty column's pointer is never followed.
    freed = (each for each in found if _is_read(each.label, board))
    return next(
        (Mistake(each.kind, f"it reads freed memory: {each.detail}") for each in freed), None
    )


def _is_read(label: Label | None, board: Snapshot) -> bool:
    return not label or label.column is None or bool(board.height(label.column))
