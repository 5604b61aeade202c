"""A class's download from Gradescope, Submitty, Canvas or Moodle, as submissions."""

import json
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from tetris.errors import FormatError
from tetris.files.reader import read_text
from tetris.homework.intake.submission import Student, Submission

_GRADESCOPE_FILE, _SUBMITTY_FILE = "submission_metadata.yml", "user_assignment_settings.json"
_GRADESCOPE = re.compile(r"submission_\d+")
_CANVAS = re.compile(r"(?P<name>[^_]*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<serial>\d+)_(?P<file>.+)")
_MOODLE = re.compile(
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)"
)


def is_from_a_service(name: str) -> bool:
    known = name in (_GRADESCOPE_FILE, _SUBMITTY_FILE)
    return known or bool(_CANVAS.fullmatch(name) or _MOODLE.fullmatch(name))


def from_a_service(entries: list[Path], scratch: Path) -> list[Submission]:
    """The submissions that a folder's entries make, or none if they are not a service's."""
    if metadata := [each for each in entries if each.name == _GRADESCOPE_FILE]:
        return list(_gradescope(metadata[0], entries))
    if any((each / _SUBMITTY_FILE).is_file() for each in entries):
        return [_submitty(each) for each in entries if each.is_dir()]
    if any(_MOODLE.fullmatch(each.name) for each in entries):
        return list(_gathered(_MOODLE, entries, scratch))
    # One student's own file can look like Canvas's, so most of them must.
    if 2 * sum(bool(_CANVAS.fullmatch(each.name)) for each in entries) > len(entries):
        return list(_gathered(_CANVAS, entries, scratch))
    return []


def _gradescope(metadata: Path, entries: list[Path]) -> Iterator[Submission]:
    import yaml  # late: nothing else needs it

    try:
        # The base loader builds only strings, lists and maps, whatever Ruby's tags say.
        listed = (
            yaml.load(read_text(str(metadata)), getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
        )
        groups = {
            folder: tuple(map(_submitter, about.get(":submitters") or ()))
            for folder, about in listed.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise FormatError(f"{metadata.name} is not as Gradescope writes it: {cause}") from None
    folders = {each.name for each in entries if each.is_dir()}
    for name in sorted(groups.keys() | set(filter(_GRADESCOPE.fullmatch, folders))):
        students = groups.get(name) or (Student(name),)
        title = " and ".join(student.name for student in students)
        problem = "" if name in folders else f"The download has no folder {name}."
        yield Submission(title, metadata.with_name(Path(name).name or "_"), problem, students)


def _submitter(about: dict[str, Any]) -> Student:
    return Student(*(str(about.get(key, "")) for key in (":name", ":sid", ":email")))


def _submitty(folder: Path) -> Submission:
    students = (Student(folder.name, folder.name),)
    try:
        version = int(json.loads(read_text(str(folder / _SUBMITTY_FILE)))["active_version"])
    except (OSError, ValueError, KeyError, TypeError):
        problem = f"{_SUBMITTY_FILE} does not say which version is active."
        return Submission(folder.name, folder, problem, students)
    path, problem = folder / str(version), ""
    if version < 1:
        problem = "The submission was cancelled."
    elif not path.is_dir():
        problem = f"The active version, {version}, is not in the download."
    return Submission(folder.name, path, problem, students)


def _gathered(pattern: re.Pattern[str], entries: list[Path], scratch: Path) -> Iterator[Submission]:
    """Each student's files go into one folder, under their own names again."""
    found = defaultdict(list)
    for entry in entries:
        if match := pattern.fullmatch(entry.name):
            found[Student(unicodedata.normalize("NFC", match["name"]), match["id"])].append(
                (match, entry)
            )
    for student, parts in found.items():
        folder = Path(mkdtemp(dir=scratch))
        parts.sort(key=lambda part: int(part[0].groupdict().get("serial", 0)))  # the latest wins
        for match, entry in parts:
            if entry.is_dir():
                shutil.copytree(entry, folder, symlinks=True, dirs_exist_ok=True)
            elif (name := match["file"]).strip("."):
                original = re.sub(r"-\d+(?=\.\w+$)", "", name) if pattern is _CANVAS else name
                shutil.copyfile(entry, folder / original)
        late = any(match.groupdict().get("late") for match, _ in parts)
        yield Submission(f"{student.name} ({student.id})", folder, "", (student,), late)
