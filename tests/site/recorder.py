"""A pytest plugin that keeps each submission that any test checks or plays.

The agreement benchmark loads it with `-p`, and names a folder in TETRIS_KEEP_CASES and a
language's suffix in TETRIS_KEEP_SUFFIX. A case is a folder with
`files/`, and `case.json` for its assignment, its stage and the test that made it.
"""

import hashlib
import json
import os
from pathlib import Path

import pytest

from tetris.homework import checking
from tetris.homework.assignment import Assignment
from tetris.homework.debug import student_boards
from tetris.homework.judge import settings
from tetris.homework.kit.assignment_file import as_toml

LARGEST = 2**22  # bytes of one case


def keep(files, assignment, stage, test):
    names = [name for name in files.names if os.access(files.root / name, os.R_OK)]
    suffix = os.environ["TETRIS_KEEP_SUFFIX"]
    if files.named:  # its neighbours may be any test's
        names = [name for name in names if name.endswith((suffix, ".h"))]
    is_in_the_language = any(name.endswith(suffix) for name in names)
    if (
        not is_in_the_language
        or sum((files.root / name).stat().st_size for name in names) > LARGEST
    ):
        return
    contents = {name: (files.root / name).read_bytes() for name in names}
    about = {
        "assignment": None if assignment == Assignment() else as_toml(assignment),
        "stage": stage,
    }
    digest = hashlib.sha256(repr((sorted(contents.items()), about)).encode()).hexdigest()
    folder = Path(os.environ["TETRIS_KEEP_CASES"], digest[:16])
    for name, data in contents.items():
        (folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "files" / name).write_bytes(data)
    (folder / "case.json").write_text(json.dumps(about | {"test": test}))


@pytest.fixture(autouse=True)
def keeping_cases(request):
    latest = {"assignment": Assignment(), "stage": None}
    stages_of, unchecked, work_of = settings.stages_of, checking.unchecked, checking.work_of

    def noting_the_stage(submission, chosen, *problem):
        latest["stage"] = chosen.stage
        if chosen.stage is None:
            latest["assignment"] = chosen.assignment
        return unchecked(submission, chosen, *problem)

    def noting_the_assignment(assignment):  # before a stage cuts it down
        if len(assignment.points) == len(Assignment().points):
            latest["assignment"] = assignment
        return stages_of(assignment)

    def keeping(submission, scratch, language):
        files, main = work_of(submission, scratch, language)
        keep(files, **latest, test=request.node.nodeid)
        return files, main

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settings, "stages_of", noting_the_assignment)
        patch.setattr(checking, "unchecked", noting_the_stage)
        patch.setattr(checking, "work_of", keeping)
        patch.setattr(student_boards, "work_of", keeping)
        yield
