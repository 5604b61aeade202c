"""A student's dropped files and their edits, laid out as the command would find them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path

from tetris.errors import FormatError
from tetris.homework.intake.archive import ONE_SUBMISSION
from tetris.homework.intake.finder import only_submission
from tetris.homework.intake.submission import Submission
from tetris.homework.intake.work import files_of
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.source_file import read_source
from tetris.site.worker.requests import File

FOLDER = "your folder"  # what a report calls several files
_DECLARED_ENCODING = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")  # PEP 263


@contextmanager
def laid_out(files: Sequence[File], edits: Mapping[str, str]) -> Iterator[tuple[Submission, Path]]:
    """With a scratch folder. `edits` has the new text of some of the sources."""
    with subprocesses.scratch() as scratch:
        (home := scratch / "home").mkdir()
        with chdir(home):
            submission = only_submission(_write(files), scratch, ONE_SUBMISSION)
            yield _edited(submission, edits, scratch) if edits else submission, scratch


def _write(files: Sequence[File]) -> str:
    """Gives the path that would be typed after `tetris check`."""
    folder = Path(FOLDER if len(files) > 1 else "")
    for file in files:
        path = folder / file["name"]  # it has folders only if it came out of an archive
        if path.exists():
            raise FormatError(f"Two files are called {path.name}; keep only one.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file["bytes"])
    return FOLDER if len(files) > 1 else str(path)


def _edited(submission: Submission, edits: Mapping[str, str], scratch: Path) -> Submission:
    files = files_of(submission, scratch)  # an archive is unpacked
    for name, text in edits.items():
        _rewrite(files.root / name, text)
    return submission._replace(path=files.root / files.named)


def _rewrite(path: Path, text: str) -> None:
    """With its own line endings, and its encoding, which it may declare, if that holds the text."""
    encoding = read_source(path, path.name).encoding
    if "\r\n" in path.read_bytes().decode(encoding, "replace"):
        text = text.replace("\n", "\r\n")
    try:
        path.write_bytes(text.encode(encoding))
    except UnicodeEncodeError:
        path.write_bytes(_DECLARED_ENCODING.sub(r"\1utf-8", text).encode("utf-8", "replace"))
