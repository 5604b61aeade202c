"""Which files an output may replace. Among a student's files, only an earlier output of ours."""

import os
import re
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.reader import MAX_FILE_BYTES
from tetris.homework.intake.archive import is_archive
from tetris.homework.intake.contents import project_root
from tetris.homework.runner.files import SOURCE_SUFFIXES

_PAGE = rb'<!doctype html>.{0,300}<link rel="icon" href="data:,">\s*<title>'
_REMARKS = rb"Files used: |C\+\+, compiled |The (top-level|assignment file) |It is [^\n]* checked"
_TEXT_REPORT = (
    rb"[^\n]*\n(?=\n(To mend|Mend these|Worth a look|No grade)|" + _REMARKS + rb")"
    rb"(.*\n)?[^\n]*(Score: |No grade: |The real score needs)[^\n]*\s*\Z"
)
# How each kind of output starts.
_OUTPUTS = (
    rb"\s*\Z",
    _TEXT_REPORT,
    _PAGE + rb"(Check of |[^<]*: reallocation, step by step<|.*\n<h2>Submissions</h2>\n)",
    rb'\{\s*"version": \d+,\s+"(path|passed|steps)"',
    rb'\{\n  "score": [^\n]*\n  "output"',
    rb'\{\n  "status": "success",\n  "data"',
    rb"\xef\xbb\xbfstudent,id,email,result,",
    rb"Step \d+: [^\n]*\n.*\nallocated ",
    rb'<svg [^>]*class="dt"',
)


def refuse_to_lose_work(target: Path, submissions: list[str], like: str | None = None) -> None:
    """`like` is a file that the output is a copy of, so that they start alike."""
    if not target.is_file() or not any(_is_among(target, Path(each)) for each in submissions):
        return
    if target.suffix.lower() in SOURCE_SUFFIXES or not _is_an_output(target, like):
        raise FormatError(
            f"cannot write {target}: it lies among the files to check, and is not an earlier "
            "report; choose another name, or remove it"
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


def _is_an_output(target: Path, like: str | None) -> bool:
    with target.open("rb") as file:
        contents = file.read(MAX_FILE_BYTES)
    if like and Path(like).is_file():
        with Path(like).open("rb") as file:
            if contents.startswith(file.readline(20)):
                return True
    return any(re.match(each, contents, re.DOTALL) for each in _OUTPUTS)
