"""Count the steps of a call, and stop one that takes too many."""

from types import FrameType
from typing import Any

from tetris.homework.runner.python.guest.wire import OutOfSteps, Wire


class StepCounter:
    """`on_call` and `on_step` are trace functions, as `sys.settrace` takes them.

    An endless loop takes millions of steps, so they are counted in a closure: a method is slower.
    """

    def __init__(self, wire: Wire) -> None:
        steps = most = 0

        def start(limit: int) -> None:
            nonlocal steps, most
            steps, most = 0, limit

        def on_step(frame: FrameType, event: str, _: object) -> Any:
            nonlocal steps
            steps += 1
            if steps >= most:
                raise OutOfSteps
            return on_step

        def taken() -> int:
            return steps

        self.start, self.on_step, self.taken, self._wire = start, on_step, taken, wire

    def on_call(self, frame: FrameType, event: str, _: object) -> Any:
        """Only the student's own lines are steps."""
        is_theirs = self._wire.name_of(frame.f_code.co_filename)
        return self.on_step(frame, event, None) if is_theirs else None
