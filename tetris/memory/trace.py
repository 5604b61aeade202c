"""Record the steps of a board, or of all the boards of a script."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields as dataclass_fields
from functools import partial
from typing import Any

from tetris.calls import NEW, QUERIES, Boards, Call
from tetris.memory import fields
from tetris.memory.step import Observation, Step
from tetris.memory.svg import sheet, titled
from tetris.memory.terminal import describe
from tetris.styled import plain

JSON_VERSION = 1
_READ_ONLY = (*QUERIES, "print", "cell", "copy")
_NOTEBOOK_STEPS = 12


class Trace:
    """Stands in for a board, and records a step for each call that can change it.

    >>> from tetris import Tetris
    >>> trace = Trace(Tetris(4))
    >>> trace.add_piece("I", 0, 3)
    >>> trace.steps[-1].allocated
    (Array(name='data[3]', size=4),)
    """

    def __init__(self, board: object) -> None:
        fields.require_board(board)
        self.board: Any = board
        self.steps = [Observation().finish(board, Call(NEW, (fields.field(board, "width"),)))]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "board":
            raise AttributeError(name)
        member = getattr(self.board, name)
        if name in _READ_ONLY or not callable(member):
            return member
        return partial(self._record, name, member)

    def _record(self, name: str, method: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        observation = Observation(self.board)
        try:
            result = method(*args, **named)
            call = Call(name, args + tuple(_Keyword(*each) for each in named.items()))
            self.steps.append(observation.finish(self.board, call))
        finally:
            observation.abandon()  # or a traceback would keep the arrays alive
        return result

    def __str__(self) -> str:
        return "\n\n".join(plain(describe(step, n)) for n, step in enumerate(self.steps))

    def __repr__(self) -> str:
        return f"<Trace of {self.board!r}, {len(self.steps)} steps>"

    def to_json(self) -> str:
        return "".join(json_pieces(self.steps))

    def to_svg(self) -> str:
        """A sheet of every step."""
        return sheet(titled(enumerate(self.steps)))

    def to_html(self) -> str:
        """The stepper: one page that needs no other file."""
        from tetris.memory.stepper import Place, page

        lines = [step.call for step in self.steps]
        places = [Place(number, 0, len(text)) for number, text in enumerate(lines, 1)]
        return page("trace", lines, list(zip(self.steps, places, strict=True)))

    def _repr_svg_(self) -> str:
        return sheet(titled(list(enumerate(self.steps))[-_NOTEBOOK_STEPS:]))


class _Keyword:
    """Shows as `name=value` among a call's arguments."""

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value

    def __repr__(self) -> str:
        return f"{self.name}={self.value!r}"

    def __int__(self) -> int:
        return int(self.value)


class TracedBoards(Boards):
    """Named boards that queue a step for each call that can change one."""

    def __init__(self) -> None:
        self._queue: list[Step] = []

    def perform(self, call: Call) -> Any:
        if call.method in QUERIES:
            return super().perform(call)
        observation = Observation(self.get(call.board))
        result = super().perform(call)
        self._queue.append(observation.finish(self[call.board], call))
        return result

    def take_steps(self) -> list[Step]:
        steps, self._queue = self._queue, []
        return steps


def json_pieces(steps: Iterable[Step]) -> Iterator[str]:
    """The JSON document, a step to a line, without holding the steps."""
    names = [each.name for each in dataclass_fields(Step) if not each.name.startswith("_")]
    yield f'{{"version": {JSON_VERSION}, "steps": ['
    for index, step in enumerate(steps):
        record = {name: getattr(step, name) for name in names}
        text = json.dumps(record, default=lambda array: {"name": array.name, "size": array.size})
        yield f"{',' if index else ''}\n  {text}"
    yield "\n]}\n"
