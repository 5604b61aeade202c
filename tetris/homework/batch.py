"""Check many submissions, in one process for each core, so that none can spoil another."""

import os
import signal
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tetris.homework.checking import check_submission, unchecked
from tetris.homework.intake.submission import Submission
from tetris.homework.judge.settings import Settings
from tetris.homework.result import Report
from tetris.homework.runner.process.sandbox.kinds import Sandbox

_ENDED = "its process ended; is there a limit on memory or processor time?"


def check_all(
    submissions: Sequence[Submission], settings: Settings, scratch: Path, sandbox: Sandbox | None
) -> Generator[tuple[int, Report], None, None]:
    """Each report with its submission's index, as soon as it is ready."""
    if len(submissions) <= 1:
        yield from enumerate(_guarded(each, settings, scratch, sandbox) for each in submissions)
        return
    # Late, as one submission needs none of these.
    from concurrent.futures import Future, as_completed
    from multiprocessing import get_context

    from pebble import ProcessExpired, ProcessPool

    # Unlike the standard library's pool, this one outlives a worker that is killed.
    workers = min(_cores(), len(submissions))
    with _without_the_current_folder(), ProcessPool(workers, context=get_context("spawn")) as pool:
        try:
            indexes: dict[Future[Report], int] = {
                pool.schedule(_in_a_worker, [submission, settings, scratch, sandbox]): index
                for index, submission in enumerate(submissions)
            }
            for future in as_completed(indexes):
                index = indexes[future]
                try:
                    yield index, future.result()
                except ProcessExpired:
                    yield index, unchecked(submissions[index], settings, _ENDED)
        finally:
            pool.stop()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _without_the_current_folder() -> Iterator[None]:
    """A worker must not start by importing a student's `signal.py` that happens to lie here."""
    previous = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = previous  # empty counts as unset


def _in_a_worker(
    submission: Submission, settings: Settings, scratch: Path, sandbox: Sandbox | None
) -> Report:
    """Told to stop, it unwinds first, so that it ends the programs that it has started."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _guarded(submission, settings, scratch, sandbox)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _guarded(
    submission: Submission, settings: Settings, scratch: Path, sandbox: Sandbox | None
) -> Report:
    try:
        return check_submission(submission, settings, scratch, sandbox)
    except Exception as error:  # our own failure must cost nobody a point
        return unchecked(submission, settings, f"the checker itself failed: {error!r}")
