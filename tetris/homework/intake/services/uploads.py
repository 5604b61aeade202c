"""Gather each student's uploads into one submission: those of their latest attempt."""

import filecmp
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp
from unicodedata import normalize

from tetris.homework.intake.entries import files_in, may_be_work, may_hold_a_board
from tetris.homework.intake.plain import one_for_each
from tetris.homework.intake.services.naming import NAMINGS, Upload, uploads_among
from tetris.homework.intake.submission import Ignored, Intake, Service, Student, Submission
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import SOURCE_SUFFIXES, suffix

# What may be Canvas's own in a file's name: an id before it, and a number before its extension.
_FROM_CANVAS = re.compile(r"^\d+_|-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


def from_names(entries: Sequence[Path], title: Path, scratch: Path) -> Intake | None:
    """The download of the service in whose way the most entries are named, if any."""
    readings = {service: uploads_among(entries, service) for service in NAMINGS}
    service, uploads = max(readings.items(), key=lambda reading: len(reading[1]))
    named = {each.entry for each in uploads}
    others = [each for each in entries if each not in named]
    if not uploads or (service is Service.CANVAS and not _is_from_canvas(uploads, others)):
        return None
    by_student = defaultdict(list)
    for each in uploads:
        name, number, _ = each.readings[0]
        # A student who is renamed between two attempts is one student still.
        by_student["" if service is Service.BRIGHTSPACE else name, number].append(each)
    intake = Intake()
    for own in by_student.values():
        intake.add(_gathered(own, service, scratch))
    intake.add(one_for_each(others, title))  # such as work that came by e-mail
    return intake


def _is_from_canvas(uploads: Sequence[Upload], others: Sequence[Path]) -> bool:
    """One student's own `log_2026_10_11_a.txt` is named in Canvas's way too."""
    owners = {each.readings[0] for each in uploads if may_be_work(each.entry)}
    if len(owners) > 1:
        return len({each.id or each.name for each in owners}) > 1  # and not one year for all
    return not any(map(may_be_work, others))


def _gathered(uploads: list[Upload], service: Service, scratch: Path) -> Intake:
    """Canvas's download has only one attempt, so there a larger file id is no newer version."""
    last = max(each.attempt or 0 for each in uploads)
    latest = [each for each in uploads if (each.attempt or 0) == last]
    work = [each for each in latest if not each.is_text and not each.is_receipt]
    ignored = [
        Ignored(e.entry.name, "there is a later attempt") for e in uploads if e not in latest
    ]
    ignored += [Ignored(e.entry.name, "it is a text entry") for e in latest if e.is_text and work]
    readings = [one for one in latest[0].readings if all(one in each.readings for each in latest)]
    student, *alternatives = readings or latest[0].readings[:1]
    if alternatives and service is Service.CANVAS:  # so that no report shows a stranger's id
        student, alternatives = Student(f"{alternatives[0].name}_{alternatives[0].id}"), readings
    folder, problem = latest[0].entry, ""
    try:
        if not work:
            raise MachineError("it is a text entry or a link, with no file")
        if len(uploads) > 1 and any(each.attempt is None for each in uploads):
            raise MachineError("the dates of its attempts cannot be read; keep only the latest")
        folder = _folder_of(work, service, scratch)
    except MachineError as error:
        problem = str(error)
    except OSError as error:
        problem = f"an upload cannot be read: {error.strerror or error}"
    submission = Submission(
        str(student),
        folder,
        (student,),
        service,
        late=any(each.late for each in latest),
        problem=problem,
        alternatives=tuple(alternatives),
        also=("an earlier attempt",) * (len(latest) < len(uploads)),
    )
    return Intake([submission], ignored)


def _folder_of(uploads: list[Upload], service: Service, scratch: Path) -> Path:
    """No file replaces another, so that two versions of a board are both seen."""
    if len(uploads) == 1 and uploads[0].entry.is_dir():
        return uploads[0].entry
    folder = Path(mkdtemp(dir=scratch))
    for each in uploads:
        # Without the student's name, which could be one such as Old.
        aside = folder / normalize("NFC", each.entry.name).replace(each.readings[0].name, "…", 1)
        if each.entry.is_dir():
            shutil.copytree(each.entry, aside, symlinks=True)
            continue
        name = each.file
        if service is Service.CANVAS and not _is_mentioned(name, uploads):
            name = _FROM_CANVAS.sub("", name)
        target = folder / (name.lstrip(".") or each.entry.name)
        if target.exists() and not filecmp.cmp(each.entry, target, shallow=False):
            if suffix(name) in SOURCE_SUFFIXES and not may_hold_a_board(each.entry):
                raise MachineError(f"it holds two versions of {name}; keep one")
            aside.mkdir()
            target = aside / target.name
        shutil.copyfile(each.entry, target)
    return folder


def _is_mentioned(name: str, uploads: list[Upload]) -> bool:
    """A `part-1.h` that the code includes was named so by the student, not by Canvas."""
    if not _FROM_CANVAS.search(name):
        return False
    texts = (lines for each in uploads for lines in files_in(each.entry).sources.values())
    return any(f'"{name}"' in text or f"'{name}'" in text for lines in texts for text in lines)
