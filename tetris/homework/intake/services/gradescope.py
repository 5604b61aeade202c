"""Gradescope's download: a folder for each submission, and a file that says whose they are."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tetris.errors import FormatError
from tetris.files.reader import read_text
from tetris.homework.intake.submission import (
    Ignored,
    Intake,
    Service,
    Student,
    Submission,
    names_of,
)

_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")


def from_gradescope(entries: Sequence[Path]) -> Intake | None:
    metadata = next((each for each in entries if each.name == _METADATA), None)
    if metadata is None:
        return None
    groups = _groups_in(metadata)
    folders = {each.name for each in entries if each.is_dir()}
    names = groups.keys() | set(filter(_FOLDER.fullmatch, folders))
    intake = Intake()
    for name in sorted(names):
        students = groups.get(name) or (Student(name),)
        path = metadata.with_name(name) if name in folders else metadata
        problem = "" if name in folders else f"the download has no folder {name}"
        intake.submissions.append(
            Submission(names_of(students), path, students, Service.GRADESCOPE, problem=problem)
        )
    strays = [each for each in entries if each != metadata and each.name not in names & folders]
    intake.ignored = [Ignored(each.name, f"it is not in {_METADATA}") for each in strays]
    return intake


def _groups_in(metadata: Path) -> dict[str, tuple[Student, ...]]:
    import yaml  # late: nothing else needs it

    try:
        # The base loader builds only strings, lists and maps, whatever Ruby's tags say.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        listed = yaml.load(read_text(str(metadata)), loader) or {}
        return {
            folder: tuple(map(_submitter, about.get(":submitters") or ()))
            for folder, about in listed.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise FormatError(f"{metadata.name} is not as Gradescope writes it: {cause}") from None


def _submitter(about: dict[str, Any]) -> Student:
    return Student(*(str(about.get(key, "")) for key in (":name", ":sid", ":email")))
