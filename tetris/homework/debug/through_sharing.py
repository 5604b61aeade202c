"""What a call does to a board that it was not made on, as after a shallow copy.

The judge stops at the copy, which is the mistake. One who plays on should see its harm too.
"""

from collections.abc import Iterator

from tetris.homework.judge.cases import Expected
from tetris.memory.model.layout import layout_mistakes
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Snapshot
from tetris.script.calls import DEFINITIONS, QUERIES, Call


class Bystanders:
    """Follows a game, and remembers which boards were changed by a call on another."""

    def __init__(self) -> None:
        self._changed_by: dict[str, Call] = {}

    def harm(self, expected: Expected, outcome: Outcome) -> Iterator[Mistake]:
        """That this call does to other boards, or suffers from an earlier one."""
        call = expected.call
        if outcome.after is None:
            return
        if call.method in DEFINITIONS and not call.is_self_assignment:
            self._changed_by.pop(call.board, None)
        for name, board in outcome.after.items():
            was = outcome.before.get(name, board)
            if name != call.board and board.contents() != was.contents():
                self._changed_by[name] = call
                if not reading_of_freed(board):  # that is flagged where it is freed
                    yield Mistake(Kind.SHARED_ARRAY, f"the other board, {name}, changes too")
        cause = self._changed_by.get(call.board)
        if cause and call.method in QUERIES and outcome.result != expected.result:
            yield _wrong_answer(outcome.result, expected.result, cause)


def reading_of_freed(board: Snapshot) -> Mistake | None:
    """What a print of the board would be guilty of."""
    freed = (each for each in layout_mistakes(board) if each.kind is Kind.USE_AFTER_FREE)
    return next(
        (Mistake(each.kind, f"it reads freed memory: {each.detail}") for each in freed), None
    )


def _wrong_answer(given: int | str | None, right: int | str | None, cause: Call) -> Mistake:
    wrong = f"it returns {given}, and should return {right}"
    if isinstance(right, str):
        wrong = "it prints the wrong squares"
    return Mistake(Kind.WRONG_RESULT, f"{wrong}: {cause.statement()} changed this board too")
