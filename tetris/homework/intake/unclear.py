"""The refusal for a folder in which it is not clear who is who."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.styled import joined, visible

_LISTED = 3


class UnclearError(FormatError):
    """Gives a command for each way to read `folder`. `classes` are what may be classes in it."""

    def __init__(
        self, cause: str, folder: Path, classes: Sequence[Path] = (), *, are_downloads: bool = False
    ) -> None:
        lines = [
            f"it is not clear who is who: {cause}.",
            f"If each entry of {folder} is a student:  tetris check --students {_typed([folder])}",
        ]
        if classes:
            flag = "" if are_downloads else "--students "
            lines.append(
                f"If the students are in {some(classes)}:  tetris check {flag}{_typed(classes)}"
            )
        lines.append("If it is all one student's, name the file that holds their class.")
        if not all(each.exists() for each in (folder, *classes)) or folder.is_file():
            lines.append("To name what is in an archive, unpack it first.")
        super().__init__("\n".join(map(visible, lines)))


def some(paths: Sequence[Path]) -> str:
    names = [each.name for each in paths[:_LISTED]]
    return joined([*names, f"{len(paths) - _LISTED:,} more"] if paths[_LISTED:] else names)


def _typed(paths: Sequence[Path]) -> str:
    return shlex.join(f"./{each}" if str(each).startswith("-") else str(each) for each in paths)
