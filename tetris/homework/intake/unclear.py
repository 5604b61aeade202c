"""The refusal for a folder in which it is not clear who is who."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.styled import joined, visible

_LISTED = 3


class UnclearError(FormatError):
    """Says what to run for each way to read `folder`. `classes` are what may be classes in it."""

    def __init__(
        self,
        cause: str,
        folder: Path,
        classes: Sequence[Path] = (),
        *,
        are_downloads: bool = False,
        board: Path | None = None,
    ) -> None:
        ways = [
            f"If each entry of {folder} is a student:  tetris check --students {_typed([folder])}"
        ]
        if classes and are_downloads:
            ways = [f"Name the downloads that you want, as in:  tetris check {_typed(classes[:1])}"]
        elif classes:
            command = f"tetris check --students {_typed(classes)}"
            ways.append(f"If the students are in {some(classes)}:  {command}")
        if board:
            ways.insert(0, f"If it is one student's:  tetris check {_typed([board])}")
        elif not are_downloads:
            ways.append("If it is all one student's, name the file that holds their class.")
        if not all(each.exists() for each in (folder, *classes)) or folder.is_file():
            ways.append("To name what is in an archive, unpack it first.")
        lines = [f"it is not clear who is who: {cause}.", *ways]
        super().__init__("\n".join(map(visible, lines)))


def some(paths: Sequence[Path]) -> str:
    names = [each.name for each in paths[:_LISTED]]
    return joined([*names, f"{len(paths) - _LISTED:,} more"] if paths[_LISTED:] else names)


def _typed(paths: Sequence[Path]) -> str:
    return shlex.join(f"./{each}" if str(each).startswith("-") else str(each) for each in paths)
