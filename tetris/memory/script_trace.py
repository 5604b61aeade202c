"""Record the steps of all the boards of a script."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from tetris.board import Tetris
from tetris.calls import QUERIES, Boards, Call, Place
from tetris.draw.page import stepper
from tetris.errors import FormatError
from tetris.heap.change import Change
from tetris.heap.observer import Observation
from tetris.reader import Source, as_typed
from tetris.script.player import play_for_boards


class TracedBoards(Boards):
    """Named boards that queue a change for each call that can make one."""

    def __init__(self, board_class: type[Tetris] = Tetris) -> None:
        super().__init__(board_class)
        self._queue: list[Change] = []

    def perform(self, call: Call) -> Any:
        if call.method in QUERIES:
            return super().perform(call)
        observation = Observation(self.get(call.board), self.get(call.original or ""))
        result = super().perform(call)
        self._queue.append(observation.finish(self[call.board], call))
        return result

    def take_changes(self) -> list[Change]:
        changes, self._queue = self._queue, []
        return changes


def changes_of(script: Source) -> Iterator[tuple[Change, Place]]:
    boards = TracedBoards()
    for script_line, (start, end) in play_for_boards(script, boards):
        for change in boards.take_changes():
            yield change, Place(script_line.number, start, end)


def selected(script: Source, wanted: int | None) -> Iterator[tuple[int, Change]]:
    """Every step, or one. Either way the whole script is played, so that its errors show."""
    last, found = 0, []
    for last, (change, _) in enumerate(changes_of(script)):
        if wanted is None:
            yield last, change
        elif wanted == last:
            found.append((last, change))
    _check_step(wanted or 0, last)
    yield from found


def _check_step(wanted: int, last: int) -> None:
    if not 0 <= wanted <= last:
        raise FormatError(f"this script has steps 0 to {last}, so there is no step {wanted}")


def page_of(script: Source, first: int | None) -> str:
    lines = [as_typed(text) for text in islice(script.lines(), stepper.MAX_LINES + 1)]
    stepper.check_length(0, len(lines))
    steps = list(islice(changes_of(script), stepper.MAX_STEPS + 1))
    stepper.check_length(len(steps), 0)
    _check_step(first or 0, len(steps) - 1)
    return stepper.page(Path(script.name).name, lines, steps, first or 0)
