"""How long a call may run: in steps, which are the same on any machine, and in seconds.

A step is a line of Python, or a run of C++ with no branch in it. The clock is for what steps do
not count, such as sleep. Counting slows Python down, so there a large board has only the clock.
"""

from collections.abc import Sequence

from tetris.memory.model.mistake import Cause, Kind, Mistake
from tetris.memory.model.snapshot import Snapshots
from tetris.script.calls import Call, Method

CALL_SECONDS = 4.0
COSTLY_WORK = 500_000  # in one call: its steps, and the cells of the boards that it leaves
_AGAIN_SECONDS = 0.3  # for a method that has hung before
_STEPS, _STEPS_ON_A_LARGE_BOARD = 20_000_000, 400_000_000
_STEPS_OF_PYTHON = 5_000_000
_STEPS_AFTER_A_HANG, _STEPS_AGAIN = 2_000_000, 100_000  # for other methods, and for that one
_STEPS_OF_ALLOCATING = 20_000  # for a method that has run out of memory: each may take much
_LARGE = 100  # rows or columns
_LONG = 60  # calls, which can make a board large


class TimeLimits:
    """Wears thin once a class has hung, so that one endless loop does not make a slow check."""

    def __init__(self, *, counts_quickly: bool) -> None:
        self._counts_quickly = counts_quickly
        self._hung: dict[str, Mistake] = {}  # how each method was first stopped
        self._most_steps, self._most_seconds = 0, 0.0  # of the calls that returned

    def note_stop(self, method: str, mistake: Mistake) -> Mistake:
        """What to report. A second try is cut short, perhaps before it can run out of memory."""
        first = self._hung.setdefault(method, mistake)
        return first if first.kind is Kind.MEMORY_LIMIT and mistake.kind is Kind.HANG else mistake

    def forgive_the_clock(self) -> None:
        by_the_clock = Kind.HANG, Cause.LIMIT
        self._hung = {k: e for k, e in self._hung.items() if (e.kind, e.cause) != by_the_clock}

    def note_return(self, steps: int, seconds: float, boards: Snapshots) -> None:
        self._most_seconds = max(self._most_seconds, seconds)
        if steps > self._most_steps and not _are_large(boards):
            self._most_steps = steps

    def seconds(self, method: str) -> float:
        if method in self._hung:
            return min(CALL_SECONDS, _AGAIN_SECONDS + 4 * self._most_seconds)
        return CALL_SECONDS

    def steps(self, calls: Sequence[Call], boards: Snapshots) -> int:
        """The limit for each of some calls that are sent at once. 0 is none."""
        has_hung = all(call.method in self._hung for call in calls)
        widths = [call.args[0] for call in calls if call.method == Method.NEW]
        if _are_large(boards) or max(widths, default=0) >= _LARGE or len(calls) > _LONG:
            most = _STEPS if has_hung else _STEPS_ON_A_LARGE_BOARD
            return most if self._counts_quickly else 0
        if not self._hung:
            return _STEPS if self._counts_quickly else _STEPS_OF_PYTHON
        if not has_hung:
            return _STEPS_AFTER_A_HANG + 4 * self._most_steps
        fills_memory = all(self._hung[call.method].kind is Kind.MEMORY_LIMIT for call in calls)
        return (_STEPS_OF_ALLOCATING if fills_memory else _STEPS_AGAIN) + 4 * self._most_steps


def _are_large(boards: Snapshots) -> bool:
    sizes = (size for board in boards.values() for size in (board.width, *board.heights.values()))
    return any((size or 0) >= _LARGE for size in sizes)
