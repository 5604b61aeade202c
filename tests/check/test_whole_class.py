"""A class's download becomes a gradebook and a folder of feedback."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.check.planted import PYTHON, edited
from tests.check.test_handed_in import BOARD, BODY, HEADER, write, zipped
from tetris.homework.checking import unchecked
from tetris.homework.intake.submission import Ignored, Student, Submission
from tetris.homework.judge.findings import Effect, Finding
from tetris.homework.judge.settings import settings_from
from tetris.homework.report.class_index import index_page
from tetris.memory.model.mistake import Kind

pytestmark = pytest.mark.usefixtures("whole_check")


AIR = edited("board.py", PYTHON["air left on top"][1:])
METADATA = """\
---
submission_11:
  :submitters:
  - :name: "=1+1"
    :sid: '007'
    :email: one@example.edu
  - :name: Zoë, 李
    :sid:
    :email: two@example.edu
  :created_at: 2026-03-01 10:00:00.000000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 0.0
submission_12:
  :submitters:
  - :name: Third
    :sid: 3
submission_13:
  :submitters:
  - :name: Absent
"""
# The files, and each row's student, id, result and total.
DOWNLOADS = {
    "gradescope": (
        {
            "export/submission_metadata.yml": METADATA,
            "export/submission_11/tetris.py": BOARD,
            "export/submission_12/hw3/tetris.py": AIR,
        },
        [
            ("'=1+1", "007", "passed", "100"),
            ("Zoë, 李", "", "passed", "100"),
            ("Third", "3", "failed", "92"),
            ("Absent", "", "no grade", ""),
        ],
    ),
    "submitty": (
        {
            "one/user_assignment_settings.json": json.dumps({"active_version": 1}),
            "one/1/tetris.py": BOARD,
            "one/1/.submit.timestamp": "now",
            "one/2/tetris.py": AIR,
            "two/user_assignment_settings.json": json.dumps({"active_version": 0}),
            "two/1/tetris.py": BOARD,
        },
        [("one", "one", "passed", "100"), ("two", "two", "nothing to check", "0")],
    ),
    "canvas": (
        {
            "one_LATE_1_1001_tetris-1.cpp": BODY,
            "one_LATE_1_901_tetris-2.h": HEADER,
            "two_2_902_my_board_3_4_.py": AIR,
            "two_3_903_essay.pdf": "%PDF",
        },
        [
            ("one", "1", "passed", "100"),
            ("two", "2", "failed", "92"),
            ("two", "3", "no grade", ""),
        ],
    ),
    "moodle": (
        {
            "Participant_5_assignsubmission_file_/tetris.py": BOARD,
            "Ёж Ёжиков_6_assignsubmission_file/tetris.py": AIR,
            "Flat_Name_7_assignsubmission_file_tetris.py": BOARD,
        },
        [
            ("Flat_Name", "7", "passed", "100"),
            ("Participant", "5", "passed", "100"),
            ("Ёж Ёжиков", "6", "failed", "92"),
        ],
    ),
}


def rows(file="grades.csv"):
    assert Path(file).read_bytes().startswith(b"\xef\xbb\xbf")
    with Path(file).open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


@pytest.mark.parametrize("service", DOWNLOADS)
@pytest.mark.parametrize("make", [zipped, write])
def test_a_download(tetris, tmp_path, compiler, service, make):
    files, expected = DOWNLOADS[service]
    result = tetris(
        "check",
        make(tmp_path / ("all.zip" if make is zipped else "all"), files),
        "-o",
        "grades.csv",
    )
    assert [(r["student"], r["id"], r["result"], r["total"]) for r in rows()] == expected
    assert (result.status, "[2/" in result.err) == (
        2 if service in ("gradescope", "canvas") else 1,
        True,
    )


def test_a_zip_inside_a_canvas_download_and_the_rest_of_a_row(tetris, tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"hw3/tetris.py": AIR}).read_bytes()
    tetris(
        "check", zipped(tmp_path / "all.zip", {"one_LATE_1_2_hw3-1.zip": inner}), "-o", "grades.csv"
    )
    [row] = rows()
    assert (row["add_piece"], row["remove_full_rows"], row["out of"]) == ("25", "14", "100")
    assert (row["findings"], row["late"]) == ("air-on-top", "late")


def test_feedback(tetris, tmp_path, visit, golden):
    students = {
        "<i>/tetris.py": AIR,
        "index/tetris.py": AIR,
        "Index/tetris.py": BOARD,
        "none/a.txt": "",
    }
    tetris("check", write(tmp_path / "all", students), "--feedback", "out", "--format", "csv")
    page = visit(Path("out/index.html"))
    text = " ".join(page.inner_text("body").split())
    golden(text, "review", "all/none", "a.txt", 4, 2, 1, 1)
    assert "100 or more 1 90 to under 100 2 80 to under 90 0" in text
    golden(text, 2)
    assert page.locator("i").count() == 0
    links = [link.get_attribute("href") for link in page.locator(".students a").all()]
    assert len({link.lower() for link in links} - {"index.html"}) == 4
    page.click(".kind summary")
    assert page.locator(".kind a").all_inner_texts() == ["<i>", "index"]
    page.locator(".kind a").first.click()
    assert page.inner_text("h1") == "<i>" and page.locator(".replay").count() == 1
    assert page.locator("a:not([href^='#'])").count() == 0


def test_the_index_has_every_kind_in_words_and_tells_notes_apart(tmp_path, visit, golden):
    reports = []
    for number, kind in enumerate([each for each in Kind if each is not Kind.NO_SUBMISSION]):
        report = unchecked(Submission(f"class/{number}", tmp_path), settings_from())
        report.students = (Student(f"student {number}"),)
        report.findings = [Finding(kind, "", severity=settings_from().severity(kind))]
        reports.append(report)
    leak = Effect(Kind.LEAK, "", None)
    reports[0].findings = [Finding(Kind.COMPILE_ERROR, "", effects=(leak,))]
    (file := tmp_path / "index.html").write_text(
        index_page("HW", reports, {}, [Ignored("<u>.pdf", "it is no work")]), "utf-8"
    )
    page = visit(file)
    text = page.inner_text("body")
    assert page.locator(".kind").count() == len(reports) and page.locator(".note").count() == 5
    assert "Memory leak" in page.inner_text(".kind >> nth=0") and "<u>.pdf" in text
    assert "class/" not in text and "air-on-top" not in text
    golden(text, "null")


def test_an_extension_is_never_silently_misused(tetris, tmp_path, golden):
    folder = write(tmp_path / "a", {"tetris.py": BOARD})
    assert (tetris("check", folder, "-o", "a.xlsx").status, Path("a.xlsx").exists()) == (2, False)
    golden(tetris("check", folder, "-o", "a.log").err, "a.log")


def test_an_interrupted_run_keeps_what_it_finished(tmp_path, golden):
    stuck = "import time\nwhile True: time.sleep(1)\n" * 9 + BOARD
    write(tmp_path / "all", {"a/tetris.py": BOARD, "b/tetris.py": stuck})
    command = [
        sys.executable,
        "-m",
        "tetris",
        "check",
        "all",
        "-o",
        "grades.csv",
        "--feedback",
        "out",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as run:
        assert any(line.startswith(b"[1/2]") for line in run.stderr)
        run.send_signal(signal.SIGINT)
        golden(run.stderr.read().decode().splitlines()[-1], 2, 1, 0, 1)
    found = [(r["result"], r["total"], r["findings"]) for r in rows(tmp_path / "grades.csv")]
    assert [each[:2] for each in found] == [("passed", "100"), ("no grade", "")]
    assert found[0][2] == "" and "interrupted" in found[1][2]
    assert (run.returncode, sorted(each.name for each in (tmp_path / "out").iterdir())) == (
        130,
        [".tetris-check.json", "a.html", "a.txt", "index.html"],
    )
