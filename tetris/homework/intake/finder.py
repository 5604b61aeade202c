"""Turn a path into submissions: one student's work, or a whole class's.

A folder is a class if a service wrote it, or if two of its entries each hold a board and it has
none of its own. A wrong reading gives no wrong grade: several students who are taken for one have
different boards, and one student's versions match no row of a gradebook.
"""

import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.styled import some, visible
from tetris.homework.intake import plain
from tetris.homework.intake.archive import (
    WHOLE_CLASS,
    Allowance,
    ArchiveError,
    is_archive,
    unpacked,
)
from tetris.homework.intake.entries import may_be_work, may_hold_a_board
from tetris.homework.intake.services.gradescope import from_gradescope
from tetris.homework.intake.services.submitty import from_submitty
from tetris.homework.intake.services.uploads import from_names
from tetris.homework.intake.submission import Ignored, Intake, Submission
from tetris.homework.runner.files import belongs_to_a_tool
from tetris.homework.runner.process import subprocesses

_PARTS_OF_A_PROJECT = ("src", "tetris")
_DEEPEST = 5  # folders and archives around a class


def only_submission(given: str, scratch: Path, allowance: Allowance = WHOLE_CLASS) -> Submission:
    [submission, *others] = Finder(scratch, (), allowance).submissions_in(given).submissions
    if others:
        raise FormatError(f"{given} holds {len(others) + 1} submissions; name one of them")
    return submission


class Finder:
    """Unpacks archives into `scratch`. `own_files` are those that the run's options name."""

    def __init__(
        self, scratch: Path, own_files: Collection[Path] = (), allowance: Allowance = WHOLE_CLASS
    ) -> None:
        self._scratch, self._allowance = scratch, allowance
        self._own_files = {each.resolve() for each in own_files}

    def submissions_in(self, given: str, *, expects_class: bool = False) -> Intake:
        """With `expects_class`, a folder in which a student could be overlooked is refused."""
        try:
            intake = self._class_in(Path(given), Path(given), _DEEPEST, expects_class)
        except ArchiveError as error:
            return Intake([Submission(given, Path(given), problem=str(error))])
        return intake if intake and intake.submissions else Intake([Submission(given, Path(given))])

    def students_in(self, given: str) -> Intake:
        """With no question asked: each entry is one student's."""
        folder = title = Path(given)
        if is_archive(folder):
            folder = unpacked(folder, self._scratch, self._allowance)
            entries, _ = self._entries_of(folder)
            if len(entries) == 1 and entries[0].is_dir():  # the class's own folder was packed
                folder, title = entries[0], title / entries[0].name
        elif not folder.is_dir():
            raise FormatError(f"--students takes a folder or an archive, and {given} is neither")
        entries, ignored = self._entries_of(folder)
        intake = plain.one_for_each(entries, title)
        if not intake.submissions:
            raise FormatError(f"{title} holds no folder, archive or code that could be a student's")
        intake.ignored += ignored
        return intake

    def _entries_of(self, folder: Path) -> tuple[list[Path], list[Ignored]]:
        entries, ignored = [], []
        for each in sorted(folder.iterdir()):
            if each.exists() and each.resolve() in self._own_files:
                ignored.append(Ignored(each.name, "an option names it"))
            elif belongs_to_a_tool(each.name):
                ignored.append(Ignored(each.name, "it is hidden, or a tool's own"))
            else:
                entries.append(each)
        return entries, ignored

    def _class_in(self, path: Path, title: Path, depth: int, expected: bool) -> Intake | None:
        """None if it is one student's."""
        if depth == 0 or not (path.is_dir() or is_archive(path)):
            return None
        folder = path if path.is_dir() else unpacked(path, self._scratch, self._allowance)
        entries, ignored = self._entries_of(folder)
        intake = from_gradescope(entries) or from_submitty(folder, entries)
        intake = intake or from_names(entries, title, self._scratch)
        if intake := intake or self._plain_class(entries, title, depth, expected):
            intake.ignored += ignored
        return intake

    def _plain_class(
        self, entries: list[Path], title: Path, depth: int, expected: bool
    ) -> Intake | None:
        """It may lie in one of the entries, as `submissions/` does beside `roster.csv`."""
        work = [each for each in entries if may_be_work(each)]
        own = [e for e in work if plain.is_own_board(e) or e.name.lower() in _PARTS_OF_A_PROJECT]
        others = [each for each in plain.without_copies(work) if each not in own]
        holders = work if len(work) == 1 else self._two_with_a_board(others)
        if len(holders) > 1 and not own:
            return plain.one_for_each(entries, title)
        within = None
        if holders and not own:
            with suppress(ArchiveError):  # the check will say so
                within = self._class_in(holders[0], title / holders[0].name, depth - 1, expected)
        is_a_download = within and any(each.service for each in within.submissions)
        if expected and len(work) > 1 and (holders or not own) and not is_a_download:
            raise _unclear(title, work)
        if not within:
            return None
        intake, name = Intake(), holders[0].name
        intake.add(within, name)
        outside = [each.name for each in entries if each.name != name]
        intake.ignored += [Ignored(each, f"the class is in {name}") for each in outside]
        return intake

    def _two_with_a_board(self, entries: Sequence[Path]) -> list[Path]:
        """Or fewer. `hw3.zip` beside `hw3` is no second one."""
        found: dict[str, Path] = {}
        for each in entries:
            if len(found) < 2 and self._has_a_board(each):
                found.setdefault(plain.student_name(each), each)
        return list(found.values())

    def _has_a_board(self, entry: Path) -> bool:
        if is_archive(entry):
            with suppress(ArchiveError), subprocesses.scratch(self._scratch) as folder:
                return may_hold_a_board(unpacked(entry, folder, self._allowance))
        return may_hold_a_board(entry)


def _unclear(folder: Path, work: Sequence[Path]) -> FormatError:
    typed = shlex.quote(f"./{folder}" if str(folder).startswith("-") else str(folder))
    lines = [
        f"it is not clear who is who: {folder} holds {some([each.name for each in work])}.",
        f"If each of those is a student:  tetris check --students {typed}",
        "If not, name the folders that hold the students, or the one student's file.",
        "To name what is in an archive, unpack it first.",
    ]
    return FormatError("\n".join(map(visible, lines)))
