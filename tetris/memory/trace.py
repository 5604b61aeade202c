"""Record the steps of a live board."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tetris.arguments import integer
from tetris.files.styled import counted, plain
from tetris.memory.diagram.characters import describe
from tetris.memory.diagram.panels import sheet, titled
from tetris.memory.formats import json_pieces
from tetris.memory.model.recording import TracedCall
from tetris.memory.observation import Observation
from tetris.memory.observer import field, require_board
from tetris.memory.replay import Keyword, script_of
from tetris.memory.step import step_of
from tetris.memory.stepper.page import frame, page
from tetris.script.calls import READ_ONLY, Call, Method, Place

_OUR_QUERIES = ("cell", "columns", "rows", "moves", "landing_row", "piece_squares")
_READ_ONLY = (*READ_ONLY, Method.COPY, *_OUR_QUERIES)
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
        require_board(board)
        self.board: Any = board
        self.steps = [
            step_of(Observation().finish(board, Call(Method.NEW, (field(board, "width"),))))
        ]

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
            call = Call(name, args + tuple(Keyword(*each) for each in named.items()))
            self.steps.append(step_of(observation.finish(self.board, call)))
        finally:
            observation.abandon()  # or a traceback would keep the arrays alive
        return result

    def __str__(self) -> str:
        return "\n\n".join(plain(describe(traced, n)) for n, traced in self._numbered())

    def __repr__(self) -> str:
        return f"<Trace of {self.board!r}, {counted(len(self.steps), 'step')}>"

    def to_json(self) -> str:
        return "".join(json_pieces(self._numbered()))

    def to_script(self) -> str:
        """A script that makes the same calls, on a board named `t`.

        Raises FormatError if no script can, as after `place` or from a board that was not empty.
        """
        return script_of([step.change for step in self.steps], self.board)

    def to_svg(self) -> str:
        """A sheet of every step."""
        return sheet(titled(self._numbered()))

    def to_html(self) -> str:
        """The stepper: one page that needs no other file."""
        lines = [step.call for step in self.steps]
        trace = [
            TracedCall(step.change, Place(number, 0, len(step.call)))
            for number, step in enumerate(self.steps, 1)
        ]
        return page("trace", lines, trace)

    def in_notebook(self, height: int = 640) -> "Framed":
        """The stepper in a frame of its own, which takes none of a notebook's styles or keys."""
        return Framed(self.to_html(), integer(height, "height"))

    def _repr_svg_(self) -> str:
        return sheet(titled(self._numbered()[-_NOTEBOOK_STEPS:]))

    def _numbered(self) -> list[tuple[int, TracedCall]]:
        return [(number, TracedCall(step.change)) for number, step in enumerate(self.steps)]


class Framed:
    """A page that Jupyter shows in an isolated frame."""

    def __init__(self, html: str, height: int) -> None:
        self._html, self._height = html, height

    def _repr_html_(self) -> str:
        return frame(self._html, "Reallocation, step by step", self._height)

    def __repr__(self) -> str:
        return "<the stepper, for a notebook to show>"
