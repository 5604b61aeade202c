"""A cell is written only if the student, the work and the total are certain, and it is empty.

Each example makes up a class, and from it a download and an export. So the truth is known without
reading either. No board is played: its first line says what it scores.
"""

import csv
import io
import json
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.check.test_handed_in import write
from tests.check.test_intake import STARTER, as_zip, board
from tetris.cli import main
from tetris.homework.checking import check_submission


class Person(NamedTuple):
    id: int
    first: str
    last: str
    login: str

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def number(self):
        return f"00661{self.id:02}"


# Namesakes, an anagram, and ids that are small enough to be a group's.
PEOPLE = [
    Person(1, "Wei", "Li", "liw"),
    Person(2, "Wei", "Li", "liw2"),
    Person(3, "Amy", "Chen", "a_chen"),
    Person(4, "May", "Chen", "chen"),
    Person(55, "Zoë", "O'Zed", "zed"),
    Person(56, "Jan", "Bak", "bak"),
]
# For a student whose board scores `n`: the files, and whether they leave no doubt of that.
WORK = {
    "one board": (lambda n: {"tetris.py": board(n)}, True),
    "and a copy": (lambda n: {"hw.zip": as_zip({"a/tetris.py": board(n)}), "b.py": board(n)}, True),
    "and the starter": (lambda n: {"tetris.py": STARTER, "mine.py": board(n)}, True),
    "and an old one": (lambda n: {"tetris_old.py": board(1), "mine.py": board(n)}, True),
    "deep": (lambda n: {"hw.zip": as_zip({"a/" * 9 + "tetris.py": board(n)})}, True),
    "two boards": (lambda n: {"tetris.py": board(1), "first_try.py": board(n)}, False),
    "one deeper": (lambda n: {"hw.zip": as_zip({"tetris.py": board(1), "a/tetris.py": board(n)})}, False),
    "one packed": (lambda n: {"tetris.py": board(1), "hw.zip": as_zip({"tetris.py": board(n)})}, False),
    "one damaged": (lambda n: {"tetris.py": board(1), "hw.zip": "PK"}, False),
    "a PDF": (lambda n: {"hw.pdf": "%PDF"}, False),
    "a PDF and the starter": (lambda n: {"hw.pdf": "%PDF", "tetris.py": STARTER}, False),
}  # fmt: skip
PATHS = {
    "plain": "{p.login}/{file}",
    "canvas": "{squashed}_{p.id}_9{p.id}{k}_{file}",
    "moodle": "{p.name}_{p.id}_assignsubmission_file/{file}",
    "blackboard": "HW_3_{p.login}_attempt_2026-02-09-21-15-00_{file}",
    "gradescope": "submission_{p.id}/{file}",
    "submitty": "{p.login}/1/{file}",
    "autolab": "{p.login}@x.edu_2_{file}",
}
# The headings, a row with no student, and a student's row. The grade is last.
EXPORTS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,HW (7)",
        "Points Possible,,,,,{most}\n",
        '"{p.last}, {p.first}",{p.id},{p.number},{p.login},A,{grade}',
    ),
    "canvas, in two names": (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,HW (7)",
        "Points Possible,,,,,,{most}\n",
        "{p.last},{p.first},{p.id},{p.number},{p.login},A,{grade}",
    ),
    "moodle": (
        "Identifier,Full name,Email address,ID number,Username,Maximum Grade,Last modified (grade),Grade",
        "",
        "Participant {p.id},{p.name},{p.login}@x.edu,{p.number},{p.login},{most},-,{grade}",
    ),
    "blackboard": (
        "Last Name,First Name,Username,Student ID,HW [Total Pts: {most} Score] |7",
        "",
        "{p.last},{p.first},{p.login},{p.number},{grade}",
    ),
}
PAIRS = [
    (service, export)
    for service in PATHS
    for export in EXPORTS
    if export.startswith({"canvas": "canvas", "moodle": "moodle", "autolab": "moodle"}.get(service, ""))
]  # fmt: skip


@pytest.fixture
def unplayed(monkeypatch, no_sandbox):
    """All but the games is real."""

    @contextmanager
    def running(files, main, *_, **__):
        yield SimpleNamespace(player=SimpleNamespace(used_files={main}), lines=files.sources[main])

    def fill_in(report, program, _):
        points = int(program.lines[0].strip("# ").replace("starter", "0"))
        area, credit = next(iter(report.credits.items()))
        report.credits = {**report.credits, area: credit._replace(points=points)}

    def check_all(submissions, *rest):
        yield from enumerate(check_submission(each, *rest) for each in submissions)

    monkeypatch.setattr("tetris.homework.checking.running", running)
    monkeypatch.setattr("tetris.homework.checking._fill_in", fill_in)
    monkeypatch.setattr("tetris.cli.check.check_all", check_all)
    monkeypatch.setattr("tetris.homework.grading.cache.Cache._key", lambda *_: None)
    monkeypatch.setattr("tetris.homework.grading.cache._digest", lambda *_: "")


def download_of(service, handed_in, mix_up):
    """`mix_up` is a person, and the classmate whose id their work has, by a slip or as a group's."""
    files, metadata = {}, ""
    for person, kind in handed_in.items():
        said = person
        if mix_up and mix_up[0] == person and service in ("canvas", "moodle"):
            said = Person(mix_up[1].id, "Team", f"of {mix_up[1].last}", "")
        squashed = "".join(filter(str.isalpha, said.last + said.first)).lower()
        for k, (file, contents) in enumerate(WORK[kind][0](40 + person.id).items()):
            files[PATHS[service].format(p=said, k=k, file=file, squashed=squashed)] = contents
        number = mix_up[1].number if mix_up and mix_up[0] == person else person.number
        metadata += f"submission_{person.id}:\n  :submitters:\n  - :name: {person.name}\n"
        metadata += f"    :sid: '{number}'\n    :email: {person.login}@x.edu\n"
        if service == "submitty":
            settings_file = f"{person.login}/user_assignment_settings.json"
            files[settings_file] = json.dumps({"active_version": 1})
        if service == "blackboard":
            receipt = f"HW_3_{person.login}_attempt_2026-02-09-21-15-00.txt"
            files[receipt] = f"Name: {person.name} ({person.login})\n"
    return files | ({"submission_metadata.yml": metadata} if service == "gradescope" else {})


@pytest.mark.slow
@settings(max_examples=120)
@given(
    pair=st.sampled_from(PAIRS),
    handed_in=st.dictionaries(st.sampled_from(PEOPLE), st.sampled_from(list(WORK)), min_size=2),
    cells=st.dictionaries(st.sampled_from(PEOPLE), st.sampled_from(["7.25", "0", "EX", "Needs Grading"])),
    mix_up=st.none() | st.permutations(PEOPLE).map(lambda people: people[:2]),
    most=st.sampled_from([100, 10]),
    replaces=st.booleans(),
)  # fmt: skip
def test_a_cell_is_right_or_its_row_is_on_the_list(
    unplayed, capsys, pair, handed_in, cells, mix_up, most, replaces
):
    service, (headings, first, row) = pair[0], EXPORTS[pair[1]]
    if mix_up and (
        mix_up[0] not in handed_in
        or service not in ("canvas", "moodle", "gradescope")
        # With a namesake's id, and no address in the export, nothing at all tells them apart.
        or (mix_up[0].name == mix_up[1].name and pair[1] != "moodle")
    ):
        mix_up = None
    rows = [row.format(p=each, grade=cells.get(each, ""), most=most) for each in PEOPLE]
    export = f"{headings}\n{first}".format(most=most) + "\n".join(rows)
    command = ["check", "all", "--gradebook", "e.csv", "-o", "f.csv", *["--replace"] * replaces]
    command += ["--students"] * (service == "plain")
    with TemporaryDirectory() as folder, chdir(folder):
        write(Path("all"), download_of(service, handed_in, mix_up))
        write(Path(), {"e.csv": export})
        if most != 100:
            assert (main(command), Path("f.csv").exists()) == (2, False)
            command += ["--out-of", str(most)]
        capsys.readouterr()
        main(command)
        said = capsys.readouterr().err
        filled = list(csv.reader(io.StringIO(Path("f.csv").read_text("utf-8"))))
    exported = list(csv.reader(io.StringIO(export)))
    assert [each[:-1] for each in filled] == [each[:-1] for each in exported]
    listed = said.partition("To review:")[2].lower().replace("'", "")

    for person, (*_, cell) in zip(PEOPLE, filled[-len(PEOPLE) :], strict=True):
        before = cells.get(person, "")
        is_free = before in ("", "Needs Grading") or (replaces and before != "EX")
        is_sure = person in handed_in and WORK[handed_in[person]][1]
        right = f"{(40 + person.id) * most / 100:g}"
        if not is_free or not is_sure or person in (mix_up or ()):
            assert cell == before
        elif mix_up and person.name == mix_up[0].name:  # the doubtful work may be the namesake's
            assert cell in (before, right)
        else:
            assert cell == right
        if cell == before:
            marks = (f"{person.id})", f"{person.login})", f"{person.login}:", f"{person.login}@")
            assert any(each in listed for each in (*marks, f"- {person.name.lower()}:".replace("'", "")))  # fmt: skip
