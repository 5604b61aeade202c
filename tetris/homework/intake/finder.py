"""Turn a path into submissions: one student's work, or a whole class's.

A folder is a class if a service wrote it, or if two of its entries each hold a board. Where it
could as well be one student's, or several classes, we refuse and say how to settle it.
"""

from collections.abc import Collection
from pathlib import Path

from tetris.errors import FormatError
from tetris.homework.intake import plain
from tetris.homework.intake.archive import (
    ONE_SUBMISSION,
    WHOLE_CLASS,
    Allowance,
    ArchiveError,
    is_archive,
    unpacked,
)
from tetris.homework.intake.downloads import from_a_service
from tetris.homework.intake.entries import (
    may_be_work,
    may_hold_a_board,
    may_hold_work,
    why_no_students,
)
from tetris.homework.intake.submission import Ignored, Intake, Submission
from tetris.homework.intake.unclear import UnclearError, some
from tetris.homework.runner import process

_PARTS_OF_A_PROJECT = ("src", "tetris")
_DEEPEST = 5  # folders and archives, one within another


def only_submission(given: str, scratch: Path, allowance: Allowance = WHOLE_CLASS) -> Submission:
    [submission, *others] = Finder(scratch, (), allowance).submissions_in(given).submissions
    if others:
        raise FormatError(f"{given} holds {len(others) + 1} submissions; name one of them")
    return submission


def kept_apart(submissions: list[Submission], own_files: Collection[Path]) -> list[Submission]:
    """A file that is named brings its neighbours along, as `class/*` must not."""
    paths = set(own_files)
    if len(submissions) > 1 and not all(each.students for each in submissions):
        paths |= {each.path.resolve() for each in submissions if _is_whole(each.path)}
    apart = []
    for each in submissions:
        own = each.path.resolve()
        others = frozenset() if each.students else frozenset(paths - {own, *own.parents})
        apart.append(each._replace(not_theirs=others))
    return apart


def _is_whole(path: Path) -> bool:
    """Not a header or a helper, which one student may name along with their class."""
    return path.exists() and may_be_work(path) and may_hold_a_board(path)


class Finder:
    """Unpacks archives into `scratch`. `own_files` are those that the run's options name."""

    def __init__(
        self, scratch: Path, own_files: Collection[Path] = (), allowance: Allowance = WHOLE_CLASS
    ) -> None:
        self._scratch, self._allowance = scratch, allowance
        self._own_files = {each.resolve() for each in own_files}
        self._bystanders: list[Path] = []  # what might be students, in a folder taken for one's

    def submissions_in(self, given: str, *, expects_class: bool = False) -> Intake:
        self._bystanders = []
        try:
            intake = self._class_in(Path(given), Path(given), _DEEPEST)
        except ArchiveError as error:
            return Intake([Submission(given, Path(given), problem=str(error))])
        if intake and intake.submissions:
            return intake
        if expects_class and self._bystanders:
            folder = self._bystanders[0].parent
            others = some([each for each in self._bystanders if each.parent == folder])
            raise UnclearError(
                f"{folder} holds one student's work, unless {others} is another's", folder
            )
        return Intake([Submission(given, Path(given))])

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
        download = from_a_service(folder, entries, title, self._scratch)
        if download and download.submissions:
            service = download.submissions[0].service
            intake.warnings.append(f"{title} seems to be from {service}; try it without --students")
        return intake

    def _entries_of(self, folder: Path) -> tuple[list[Path], list[Ignored]]:
        entries, ignored = [], []
        for each in sorted(folder.iterdir()):
            if each.exists() and each.resolve() in self._own_files:
                ignored.append(Ignored(each.name, "an option names it"))
            elif reason := why_no_students(each):
                ignored.append(Ignored(each.name, reason))
            else:
                entries.append(each)
        return entries, ignored

    def _class_in(
        self, path: Path, title: Path, depth: int, *, verify: bool = True
    ) -> Intake | None:
        """None if it is one student's. With `verify`, no student may be a class in turn."""
        if depth == 0 or not (path.is_dir() or is_archive(path)):
            return None
        folder = path if path.is_dir() else unpacked(path, self._scratch, self._allowance)
        entries, ignored = self._entries_of(folder)
        intake = from_a_service(folder, entries, title, self._scratch)
        if not intake:
            boards = plain.other_boards(entries)
            if any(map(plain.is_own_board, entries)):  # the starter code is no rival to it
                boards = [each for each in boards if may_hold_work(each, self._scratch)]
            sources = [each for each in boards if each.name.lower() == "src"]
            if sources and len(boards) == 2:  # a project, with its zip or its build
                self._bystanders += [title / each.name for each in boards if each not in sources]
            elif len(boards) > 1:
                intake = self._plain_class(entries, boards, title, verify)
            else:
                intake = self._class_within(entries, boards, title, depth, verify)
        if intake:
            intake.ignored += ignored
        return intake

    def _plain_class(
        self, entries: list[Path], boards: list[Path], title: Path, verify: bool
    ) -> Intake:
        if own := next(filter(plain.is_own_board, entries), None):
            cause = f"{title} has a {own.name} of its own, and boards in {some(boards)} too"
            raise UnclearError(cause, title, board=title / own.name)
        groups = {each: self._several_within(each) for each in boards} if verify else {}
        if crowded := [each for each, inner in groups.items() if inner is not None]:
            raise UnclearError(
                f"{title} has several boards within {some(crowded)}",
                title,
                [title / each.name for each in boards if 2 * len(crowded) >= len(boards)],
                are_downloads=any(each.service for each in groups[crowded[0]] or ()),
            )
        return plain.one_for_each(entries, title)

    def _several_within(self, entry: Path) -> list[Submission] | None:
        """None if it is one student's, and empty if that is not clear."""
        with process.scratch(self._scratch) as scratch:
            finder = Finder(scratch, allowance=ONE_SUBMISSION)
            try:
                intake = finder._class_in(entry, entry, _DEEPEST, verify=False)
            except UnclearError:
                return []
            except (ArchiveError, FormatError, OSError):  # its own row will say so
                return None
        return intake.submissions if intake and len(intake.submissions) > 1 else None

    def _class_within(
        self, entries: list[Path], boards: list[Path], title: Path, depth: int, verify: bool
    ) -> Intake | None:
        """The class that lies in one entry, as `submissions/` does beside `roster.csv`."""
        work = [each for each in entries if may_be_work(each)]
        inner = boards or (work if len(work) == 1 else [])
        self._bystanders += [title / each.name for each in _bystanders(work, inner, boards)]
        if not inner:
            return None
        name = inner[0].name
        try:
            found = self._class_in(inner[0], title / name, depth - 1, verify=verify)
        except ArchiveError:  # the check will say so, if the work is in there
            return None
        if not found or not found.submissions:
            return None
        if len(work) > 1 and not found.submissions[0].service:
            beside = some([each for each in work if each not in inner])
            cause = f"{title / name} holds several boards, and {beside} may be work too"
            raise UnclearError(cause, title, [title / name])
        intake = Intake()
        intake.add(found, name)
        outside = [each.name for each in entries if each not in inner]
        intake.ignored += [Ignored(each, f"the class is in {name}") for each in outside]
        return intake


def _bystanders(work: list[Path], inner: list[Path], boards: list[Path]) -> list[Path]:
    """What might be other students, in a folder that has too few boards to be surely a class."""
    if any(map(plain.is_own_board, work)):
        return boards
    if inner and inner[0].name.lower() in _PARTS_OF_A_PROJECT:
        return []
    # Beside one board, a file of code is more likely its helper.
    return [each for each in work if each not in inner and (each.is_dir() or is_archive(each))]
