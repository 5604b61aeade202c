"""Tell whether a folder is a service's download, and read it if it is."""

from collections.abc import Sequence
from pathlib import Path

from tetris.homework.intake.entries import may_be_work, may_hold_a_board
from tetris.homework.intake.gradescope import from_gradescope
from tetris.homework.intake.naming import NAMINGS, Upload, uploads_among
from tetris.homework.intake.plain import one_for_each
from tetris.homework.intake.submission import Intake, Service
from tetris.homework.intake.submitty import from_submitty
from tetris.homework.intake.uploads import gathered


def from_a_service(
    folder: Path, entries: Sequence[Path], title: Path, scratch: Path
) -> Intake | None:
    if intake := from_gradescope(entries) or from_submitty(folder, entries):
        return intake
    for service in NAMINGS:
        warnings: list[str] = []
        uploads = uploads_among(entries, service, warnings)
        named = {each.entry for each in uploads}
        others = [each for each in entries if each not in named]
        if uploads and (service is not Service.CANVAS or _is_from_canvas(uploads, others)):
            intake = gathered(uploads, service, scratch)
            intake.warnings += warnings
            intake.add(one_for_each(others, title))  # such as work that came by e-mail
            return intake
    return None


def _is_from_canvas(uploads: Sequence[Upload], others: Sequence[Path]) -> bool:
    """One student's own `log_2026_02_09.txt` is named in Canvas's way too."""
    students = {each.student for each in uploads if each.student.id and may_be_work(each.entry)}
    if students and 2 * len({each.id for each in students}) <= len(students):  # a year, say
        return False
    if not any(map(may_be_work, others)):
        return True
    with_a_board = set()
    for each in uploads:
        if each.student not in with_a_board and may_hold_a_board(each.entry):
            with_a_board.add(each.student)
        if len(with_a_board) > 1:
            return True
    return False
