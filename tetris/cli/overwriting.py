"""Where a report goes, if that could cost someone their work.

A sheet of grades may have been edited by hand, and a file among those to check may be the
student's. Such a file is replaced only if we wrote it and nobody has changed it.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from tetris.cli import output
from tetris.errors import FormatError
from tetris.files.manifest import REPORTS_MANIFEST, Manifest
from tetris.files.writer import is_stream, replace_file
from tetris.homework.intake.archive import is_archive
from tetris.homework.runner.files import project_root


class Destination:
    """`target` is None for standard output. It is refused now, and again when it is written."""

    def __init__(
        self, target: Path | None, submissions: Sequence[str], *, holds_grades: bool = False
    ) -> None:
        self.target, self._manifest = target, None
        if target and not is_stream(target):
            self._real = target.resolve()
            if holds_grades or any(_is_among(target, Path(each)) for each in submissions):
                self._manifest = Manifest(self._real.parent, REPORTS_MANIFEST)
                self._refuse_to_lose_work(self._manifest)

    def write(self, pieces: Iterable[str]) -> None:
        if self._manifest:
            self.write_bytes("".join(pieces).encode())
        else:
            output.write(self.target, pieces)

    def write_bytes(self, contents: bytes) -> None:
        assert self.target
        if not self._manifest:
            replace_file(self.target, [contents])
            return
        self._refuse_to_lose_work(self._manifest)
        try:
            self._manifest.write(self._real.name, contents)
        finally:
            self._manifest.save()

    def _refuse_to_lose_work(self, manifest: Manifest) -> None:
        if manifest.is_edited(self._real.name) and self._real.stat().st_size:
            raise FormatError(
                f"cannot write {self.target}: {manifest.why_theirs(self._real.name)}; "
                "choose another name, or remove it"
            )


def _is_among(target: Path, submission: Path) -> bool:
    """A file that is named brings its folder along. A link counts at both of its ends."""
    if is_archive(submission) or not submission.exists():
        return False
    root = project_root(submission if submission.is_dir() else submission.parent)
    roots = {
        root,
        *(each.resolve() for each in root.iterdir() if each.is_symlink() and each.exists()),
    }
    as_typed = Path(os.path.normpath(target.absolute()))
    around = {*target.resolve().parents, *(each.resolve() for each in as_typed.parents)}
    return not roots.isdisjoint({target.resolve(), *around})
