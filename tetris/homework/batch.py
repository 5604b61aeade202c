"""Check many submissions, one process for each core, so that none can spoil another."""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path

from tetris.homework.intake.downloads import Submission
from tetris.homework.judge.examination import blank_report, examine
from tetris.homework.judge.findings import Report
from tetris.homework.judge.settings import Settings
from tetris.homework.runner import process

_GRACE_SECONDS = 5


def check_all(
    submissions: Sequence[Submission], settings: Settings, scratch: Path
) -> Generator[tuple[int, Report], None, None]:
    """Each report with its submission's index, as soon as it is ready."""
    if len(submissions) == 1:
        yield 0, _guarded(submissions[0], settings, scratch)
        return
    waiting = deque(enumerate(submissions))
    idle: list[_Worker] = []
    busy: dict[int, tuple[_Worker, int]] = {}  # by the pipe on which each answers
    try:
        while waiting or busy:
            while waiting and len(busy) < _cores():
                worker = idle.pop() if idle else _Worker()
                index, submission = waiting.popleft()
                busy[worker.pipe] = worker, index
                worker.ask(submission, settings, scratch)
            for pipe in process.readable(list(busy), 1):
                worker, index = busy[pipe]
                if report := worker.answer():
                    idle.append(worker)
                else:
                    worker.stop()
                    problem = "its process ended; is there a limit on memory or processor time?"
                    report = blank_report(submissions[index], settings, problem)
                del busy[pipe]
                yield index, report
    finally:
        for worker in [*idle, *(worker for worker, _ in busy.values())]:
            worker.stop()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _guarded(submission: Submission, settings: Settings, scratch: Path) -> Report:
    try:
        return examine(submission, settings, scratch)
    except Exception as error:  # our own failure must cost nobody a point
        return blank_report(submission, settings, f"the checker itself failed: {error!r}")


class _Worker:
    def __init__(self) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = process.spawn(process.our_python(__name__), **pipes)
        assert self._process.stdin and self._process.stdout
        self.pipe = self._process.stdout.fileno()
        self._tasks = open(self._process.stdin.fileno(), "wb", closefd=False)  # noqa: SIM115
        self._reports = open(self.pipe, "rb", closefd=False)  # noqa: SIM115

    def ask(self, submission: Submission, settings: Settings, scratch: Path) -> None:
        with suppress(OSError):  # if it has ended, `answer` will say so
            pickle.dump((submission, settings, scratch), self._tasks)
            self._tasks.flush()

    def answer(self) -> Report | None:
        try:
            report: Report = pickle.load(self._reports)
        except (EOFError, pickle.UnpicklingError):
            return None
        return report

    def stop(self) -> None:
        """Gently first, so that it ends the programs that it has started."""
        with suppress(OSError):
            self._tasks.close()
        process.signal_group(self._process, "SIGTERM")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        process.end(self._process)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        while True:
            pickle.dump(_guarded(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
