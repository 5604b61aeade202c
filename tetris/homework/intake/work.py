"""The one board of a submission. Where that is in doubt there is no grade, and no zero either."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from tetris.files.styled import some
from tetris.homework.assignment import FILE_NAME, Language
from tetris.homework.intake.contents import places_of
from tetris.homework.intake.submission import Submission
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.file_choice.main_file import foremost, main_file, rivals, scan_of
from tetris.homework.runner.files import CPP_HEADERS, Files, is_old, language_of, suffix
from tetris.homework.runner.index import Sources
from tetris.memory.model.mistake import Kind

_OWN_INCLUDE = re.compile(r'\s*#\s*include\s*"')
_FROM_ANY_KIT = rf"handout\.html|sample_output\.txt|{FILE_NAME}|.*\.whl|\..*"
_STARTER_CODE = {
    Language.CPP: r"tetris\.h|(tetris|main)\.cpp",
    Language.PYTHON: r"(tetris|main)\.py",
}


def work_of(submission: Submission, scratch: Path, language: Language | None) -> tuple[Files, str]:
    """The files, and the one that holds the class.

    Raises `Unrunnable` if there is no work, and `MachineError` if we cannot tell. A lone student
    who is told that no class was found can try again. In a class's run, that 0 would be a grade.
    """
    path = submission.path
    if submission.absence:
        raise Unrunnable(Kind.NO_SUBMISSION, submission.absence)
    is_empty = path.is_dir() and not any(path.iterdir()) and not submission.problem
    if is_empty and not submission.also:
        raise Unrunnable(Kind.NO_SUBMISSION, f"{submission.name} holds no file.")
    places: Mapping[str, Files] = {}
    try:
        places = places_of(submission, scratch)
        files = _likeliest(places, language)
        main = main_file(files, submission.name, language)
    except Unrunnable as error:
        if not submission.is_graded_unseen:
            raise
        names = [*_names(places), *submission.also]
        held = f" It has {some(names)}" if names else ""
        raise MachineError(f"{error.detail}{held}".removesuffix(".")) from None
    _note_the_rest(places, files)
    if not files.named:
        _require_one_board(places, language)
    if submission.is_graded_unseen:
        _require_all_the_work(submission, places, files, main)
    return files, main


def files_of(submission: Submission, scratch: Path) -> Files:
    """For an editor, which must open the files even while they would get no grade."""
    return _likeliest(places_of(submission, scratch), None)


def _likeliest(places: Mapping[str, Files], language: Language | None) -> Files:
    """The outermost place that has a foremost file."""
    names = set(foremost(_merged(places, language)) or foremost(_merged(places, None)))
    holders = (p for prefix, p in places.items() if any(prefix + n in names for n in p.sources))
    return next(holders, places[""])


def _merged(places: Mapping[str, Files], language: Language | None) -> Sources:
    return {
        prefix + name: lines
        for prefix, files in places.items()
        for name, lines in files.sources.items()
        if language in (None, language_of(name))
    }


def _names(places: Mapping[str, Files]) -> list[str]:
    """Those of all files, but for the archives that are opened."""
    names = (prefix + name for prefix, files in places.items() for name in files.names)
    return [name for name in names if f"{name}/" not in places]


def _note_the_rest(places: Mapping[str, Files], chosen: Files) -> None:
    """What lies in the other places. `../` marks a loose file that has a namesake in `chosen`."""
    others = {prefix: files for prefix, files in places.items() if files is not chosen}
    names, own = [name for name in _names(others) if f"{name}/" not in places], set(chosen.names)
    shown = {name: f"../{name}" if name in own else name for name in names}
    chosen.elsewhere = list(shown.values())
    chosen.sources_elsewhere = {shown[name]: text for name, text in _merged(others, None).items()}


def _require_one_board(places: Mapping[str, Files], language: Language | None) -> None:
    if boards := rivals(_merged(places, language)):
        raise MachineError(
            f"it holds different boards, in {some(boards)}; if they are one student's, "
            "keep one, or add _old to the others' names"
        )


def _require_all_the_work(
    submission: Submission, places: Mapping[str, Files], files: Files, main: str
) -> None:
    """A low score is no proof if the real work may be something that we do not run."""
    names = [name for name in _names(places) if not is_old(name)] + list(submission.also)
    if notebooks := [name for name in names if suffix(name) == ".ipynb"]:
        raise MachineError(f"the work may be in {some(notebooks)}, and not in {main}")
    if scan_of(files.sources, main).is_starter:
        given = re.compile(f"{_FROM_ANY_KIT}|{_STARTER_CODE[language_of(main)]}")
        if others := [n for n in names if n != main and not given.fullmatch(PurePosixPath(n).name)]:
            raise MachineError(f"{main} is the starter, so the work may be in {some(others)}")
    has_a_header = any(suffix(name) in CPP_HEADERS for name in files.names)
    if not has_a_header and any(map(_OWN_INCLUDE.match, files.sources[main])):
        raise MachineError(f"{main} has no header in its own folder or archive")
