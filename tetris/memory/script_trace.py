"""Trace the calls on all the boards of a script."""

from collections.abc import Iterable, Iterator
from typing import Any

from tetris.board import Tetris
from tetris.doubling import DoublingTetris, Growth
from tetris.errors import FormatError, TetrisError
from tetris.files.reader import Source
from tetris.memory.model.recording import TracedCall
from tetris.memory.observation import Observation
from tetris.script.boards import Board, Boards, NamedBoards
from tetris.script.calls import QUERIES, Call
from tetris.script.player import Failure, play_for_boards

MAX_FACTOR, MAX_ADDED_CELLS = 100, 10_000


class Tracing(NamedBoards[Board]):
    """Named boards that queue each call that can change one."""

    def __init__(self) -> None:
        self.queue: list[TracedCall] = []

    def take_calls(self) -> list[TracedCall]:
        calls, self.queue = self.queue, []
        return calls

    def fail(self, failure: TetrisError) -> None:
        """An assertion is false, or a call has not returned."""
        raise failure


class TracedBoards(Boards, Tracing[Tetris]):
    """Our own boards, seen before and after each call."""

    def __init__(self, board_class: type[Tetris] = Tetris) -> None:
        Boards.__init__(self, board_class)
        Tracing.__init__(self)

    def perform(self, call: Call) -> Any:
        if call.method in QUERIES:
            return super().perform(call)
        observation = Observation(self.get(call.board), self.get(call.original or ""))
        result = super().perform(call)
        self.queue.append(TracedCall(observation.finish(self[call.board], call)))
        return result


def with_spare_room(board_class: type[Tetris], growth: Growth) -> type[Tetris]:
    """A board with the same pieces, whose columns grow by a rule."""
    if growth.factor > MAX_FACTOR or growth.added > MAX_ADDED_CELLS:
        raise FormatError(
            f"a trace allocates every spare cell, so its rule is at most x{MAX_FACTOR} or "
            f"+{MAX_ADDED_CELLS}; `tetris costs` takes larger ones"
        )
    own = {"__slots__": (), "SHAPES": board_class.SHAPES, "GROWTH": growth}
    return type("Tetris", (DoublingTetris,), own)


def traced_calls(script: Source, boards: Tracing[Any]) -> Iterator[TracedCall]:
    try:
        for line, extent in play_for_boards(script, boards):
            for traced in boards.take_calls():
                yield traced.at(line.place(extent), line.text[slice(*extent)])
    except Failure as failure:
        for traced in boards.take_calls():
            yield traced.at(failure.place, failure.statement)
        boards.fail(failure)


def selected(trace: Iterable[TracedCall], *wanted: int) -> Iterator[tuple[int, TracedCall]]:
    """The wanted steps, or else all. Either way the script is played whole, so its errors show."""
    last, found = 0, []
    for last, traced in enumerate(trace):
        if not wanted:
            yield last, traced
        elif last in wanted:
            found.append((last, traced))
    for step in wanted:
        check_step(step, last)
    yield from found


def check_step(wanted: int, last: int) -> None:
    if not 0 <= wanted <= last:
        raise FormatError(f"this script has steps 0 to {last}, so there is no step {wanted}")
