"""Reports from earlier runs, so that a regrade checks only what has changed."""

import hashlib
import os
import pickle
import site
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tetris.files.cache import cache_folder, read_cached, write_cached
from tetris.homework.intake.archive import is_archive
from tetris.homework.intake.submission import Submission
from tetris.homework.judge.settings import Settings
from tetris.homework.result import Report
from tetris.homework.runner.cpp.installed import find_compiler
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import Files
from tetris.homework.runner.process.sandbox.kinds import Sandbox

KEPT_DAYS = 30
_PACKAGE = Path(__file__).parents[2]


class Cache:
    """A report is filed under a digest of all that it depends on.

    It is a pickle, so it stays in the user's own cache folder, where no one else can put one.
    """

    def __init__(self, settings: Settings, sandbox: Sandbox | None) -> None:
        self._folder = cache_folder() / "reports"
        ours = [
            each for each in _PACKAGE.rglob("*") if each.suffix in (".py", ".cpp", ".h", ".txt")
        ]
        self._shared = repr(
            [settings, sandbox and sandbox.name, _digest(_PACKAGE, ours), _installed()]
        )
        self._keys: dict[Submission, str | None] = {}
        self._forget_old_ones()

    def earlier_report(self, submission: Submission) -> Report | None:
        """Ask this before each check, and `keep` can tell if the files change meanwhile."""
        key = self._keys[submission] = self._key(submission)
        stored = read_cached(self._folder / key) if key else None
        if stored is None:
            return None
        report: Report = pickle.loads(stored)
        report.path, report.students = submission.title, submission.students
        report.late = submission.late
        return report

    def keep(self, submission: Submission, report: Report) -> None:
        """One that was not checked is tried again."""
        key = self._keys[submission]
        if not report.is_graded or key is None or key != self._key(submission):
            return
        write_cached(self._folder / key, pickle.dumps(report))

    def _key(self, submission: Submission) -> str | None:
        """None if we cannot tell what it depends on, as for a file that may use its neighbours."""
        path = submission.path
        if submission.problem or submission.absence:
            return None
        try:
            if path.is_dir() and (submission.students or path.resolve().name.lower() != "src"):
                contents = _digest(path, [path / name for name in Files(path).names])
            elif submission.students or is_archive(path):
                contents = _digest(path.parent, [path])
            else:
                return None
        except (OSError, MachineError):
            return None
        parts = [self._shared, submission.name, submission.also, contents]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def _forget_old_ones(self) -> None:
        """They hold students' code, which should not lie around for good."""
        oldest = time.time() - KEPT_DAYS * 24 * 3600
        with suppress(OSError):
            for file in self._folder.iterdir():
                if file.stat().st_mtime < oldest:
                    file.unlink()


def _digest(root: Path, files: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for path in sorted(files):
        with path.open("rb") as file:
            contents = hashlib.file_digest(file, "sha256").digest()
        whole.update(os.fsencode(path.relative_to(root)) + b"\0" + contents)
    return whole.hexdigest()


def _installed() -> list[object]:
    """What changes with another Python, another compiler or a new package."""
    compiler = []
    with suppress(MachineError):
        compiler = find_compiler()
    paths = map(Path, [*site.getsitepackages(), *compiler[:1]])
    return [
        sys.version,
        compiler,
        [(each, each.stat().st_mtime_ns) for each in paths if each.exists()],
    ]
