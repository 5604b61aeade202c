"""Gather each student's latest uploads into one submission."""

import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from tetris.homework.intake.archive import ArchiveError, is_archive
from tetris.homework.intake.entries import (
    files_in,
    holds_work,
    is_code,
    lacks_a_header,
    may_hold_work,
)
from tetris.homework.intake.naming import Upload
from tetris.homework.intake.submission import Ignored, Intake, Service, Submission
from tetris.homework.runner.files import (
    CPP_HEADERS,
    SOURCE_SUFFIXES,
    Files,
    is_set_aside,
    suffix,
)

# What Canvas puts before the last extension of a name that it has seen before.
_REPEAT = re.compile(r"-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


def gathered(uploads: Sequence[Upload], service: Service, scratch: Path) -> Intake:
    by_student: dict[tuple[str, str], list[Upload]] = defaultdict(list)
    for each in uploads:
        name, number, _ = each.student
        # A student who is renamed between two attempts is one student still.
        by_student["" if service is Service.BRIGHTSPACE else name, number].append(each)
    intake = Intake()
    for own in by_student.values():
        intake.add(_Gathering(own, service, scratch).intake())
    return intake


class _Gathering:
    """Decides which of one student's uploads count."""

    def __init__(self, uploads: list[Upload], service: Service, scratch: Path) -> None:
        self._uploads, self._service, self._scratch = uploads, service, scratch
        self._ignored: list[Ignored] = []
        self._problem = ""

    def intake(self) -> Intake:
        latest = self._latest_attempt()
        work = [each for each in latest if not each.is_text and not each.is_receipt]
        if work:
            self._ignore([each for each in latest if each.is_text], "it is a text entry")
        else:
            self._problem = self._problem or "it is a text entry or a link, with no file"
        if self._service is Service.CANVAS:
            work = self._latest_board(self._under_their_own_names(work))
            self._doubt_a_header_after_an_archive(work)
        student, folder = latest[-1].student, self._folder_of(work)
        self._doubt_what_is_left_behind(work, folder)
        submission = Submission(
            str(student),
            folder,
            (student,),
            self._service,
            late=any(each.late for each in work or latest),
            problem=self._problem,
            longer_ids=latest[-1].longer_ids,
        )
        return Intake([submission], self._ignored)

    def _doubt_what_is_left_behind(self, work: list[Upload], folder: Path) -> None:
        """A student may send only what has changed, or the wrong file."""
        kept = {each.entry for each in work}
        earlier = [each for each in self._uploads if each.entry not in kept and not each.is_receipt]
        if self._problem or not earlier:
            return
        if lacks_a_header(Files(folder)):
            self._problem = "its header may be in an earlier upload; put its files together"
        elif not self._boards_among(work) and self._boards_among(earlier):
            self._problem = "the latest upload holds no work, but an earlier one does; keep one"

    def _latest_attempt(self) -> list[Upload]:
        attempts = [each.attempt for each in self._uploads if each.attempt is not None]
        if len(attempts) < len(self._uploads):
            if len(self._uploads) > 1:
                self._problem = "the dates of its attempts cannot be read; keep only the latest"
            return self._uploads
        latest = [each for each in self._uploads if each.attempt == max(attempts)]
        earlier = [each for each in self._uploads if each not in latest]
        self._ignore(earlier, "there is a later attempt")
        return latest

    def _under_their_own_names(self, uploads: list[Upload]) -> list[Upload]:
        """In the order of uploading. Of two files with one name, the later counts."""
        by_name: dict[str, Upload] = {}
        for each in sorted(uploads, key=lambda upload: upload.serial):
            if _REPEAT.search(each.file) and not _is_mentioned(each.file, uploads):
                each = each._replace(file=_REPEAT.sub("", each.file))
            if earlier := by_name.pop(each.file.lower(), None):
                self._ignore([earlier], f"{each.entry.name} is later")
            by_name[each.file.lower()] = each
        return list(by_name.values())

    def _latest_board(self, uploads: list[Upload]) -> list[Upload]:
        """Canvas does not say which files came together, and a new version may have a new name."""
        rivals = [each for each in uploads if is_code(each.file) or is_archive(each.entry)]
        boards = self._boards_among(rivals) if len(rivals) > 1 else []
        if not boards:
            return uploads
        # A loose `old.py` comes along with the work. An archive is the work, whatever its name.
        current = [each for each in boards if is_archive(each.entry) or not is_set_aside(each.file)]
        latest = (current or boards)[-1]
        others = [each for each in boards if each is not latest]
        if others and (doubt := self._doubt_about(latest, others)):
            self._problem = doubt
            return uploads
        self._ignore(others, f"the work is taken from {latest.entry.name}")
        return [each for each in uploads if each not in others]

    def _doubt_a_header_after_an_archive(self, uploads: list[Upload]) -> None:
        loose = [each for each in uploads if is_code(each.file)]
        headers = [each for each in uploads if suffix(each.file) in CPP_HEADERS]
        if headers and not loose:
            earlier = uploads[: uploads.index(headers[-1])]
            if archives := self._boards_among([each for each in earlier if is_archive(each.entry)]):
                self._problem = (
                    f"{headers[-1].file} is later than {archives[-1].file}; put them together"
                )

    def _doubt_about(self, latest: Upload, others: list[Upload]) -> str:
        """Why the latest board may not simply replace the others."""
        try:
            holds_work(latest.entry, self._scratch)
        except ArchiveError as error:
            return f"{error}, and it may hold later work than {others[-1].file}; keep only one"
        except OSError as error:
            return f"{latest.entry.name} cannot be read: {error.strerror}"
        if is_set_aside(latest.file) and not all(is_set_aside(each.file) for each in others):
            return f"{latest.file} is the latest upload, but is named like a copy; keep only one"
        return ""

    def _boards_among(self, uploads: list[Upload]) -> list[Upload]:
        return [each for each in uploads if may_hold_work(each.entry, self._scratch)]

    def _folder_of(self, uploads: list[Upload]) -> Path:
        if len(uploads) == 1 and uploads[0].entry.is_dir():
            return uploads[0].entry
        folder = Path(mkdtemp(dir=self._scratch))
        for each in uploads:
            try:
                if each.entry.is_dir():
                    shutil.copytree(each.entry, folder, symlinks=True, dirs_exist_ok=True)
                else:
                    shutil.copyfile(each.entry, folder / (each.file.lstrip(".") or each.entry.name))
            except OSError as error:
                self._problem = f"{each.entry.name} cannot be read: {error.strerror or error}"
        return folder

    def _ignore(self, uploads: list[Upload], reason: str) -> None:
        self._ignored += [Ignored(each.entry.name, reason) for each in uploads]


def _is_mentioned(name: str, uploads: list[Upload]) -> bool:
    """A `part-1.h` that the code includes was named so by the student, not by Canvas."""
    for entry in (each.entry for each in uploads if suffix(each.file) in SOURCE_SUFFIXES):
        lines = files_in(entry).sources.get(entry.name, [])
        if any(f'"{name}"' in text or f"'{name}'" in text for text in lines):
            return True
    return False
