"""A service's export is filled in, and nothing else in it changes. Adjustments and regrades too."""

import json
import os
from pathlib import Path

import pytest

from tests.check.test_handed_in import BOARD, write
from tests.check.test_whole_class import AIR, rows
from tetris.errors import FormatError
from tetris.homework.deductions import Adjustment
from tetris.homework.grading.adjustments import read_adjustments
from tetris.homework.grading.gradebook import Gradebook
from tetris.homework.grading.matching import Matching
from tetris.homework.intake.submission import Service, Student, Submission

# Each has a place for Ada's score and one for Ben's. Cy hands in nothing, and Di gets no grade.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (71),HW 10 (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,100.00,10.00,(read only)
"Lee, Ada",11,007,alee,"A ""1""
B",{ada},9.50,=1+1
"Ray, Ben",12,0080,bray,A,{ben},,
"Öz, Cy",13,009,coz,A,EX,,
"Wu, Di",14,010,dwu,A,55,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 11","Ada Lee",a@example.edu,Submitted,{ada},100.00,-
"Participant 12","Ben Ray",b@example.edu,Submitted,{ben},100.00,-
"Participant 13","Cy Öz",c@example.edu,"No submission",,100.00,-
"Participant 14","Di Wu",d@example.edu,Submitted,55.00,100.00,-
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","HW 1 [Total Pts: 100 Score] |71"
"Lee","Ada","alee","007","{ada}"
"Ray","Ben","bray","0080","{ben}"
"Öz","Cy","coz","009",""
"Wu","Di","dwu","010","Needs Grading"
"""
PEOPLE = {
    ("Ada Lee", 11, "alee"): ("tetris.py", BOARD),
    ("Ben Ray", 12, "bray"): ("tetris.py", AIR),
    ("Di Wu", 14, "dwu"): ("hw.zip", "PK"),
    ("Ed Stray", 99, "estray"): ("essay.pdf", ""),
}
SERVICES = {
    "canvas": (CANVAS, "{login}_{id}_9{id}_{file}"),
    "moodle": (MOODLE, "{name}_{id}_assignsubmission_file/{file}"),
    "blackboard": (BLACKBOARD, "HW 1_{login}_attempt_2026-02-09-21-15-00_{file}"),
}


def blank(export):
    return export.format(ada="", ben="")


def download(folder, naming):
    files = {
        naming.format(name=name, id=number, login=login, file=file): contents
        for (name, number, login), (file, contents) in PEOPLE.items()
    }
    return write(folder / "all", files)


@pytest.mark.parametrize("service", SERVICES)
def test_one_column_is_filled(tetris, tmp_path, service, golden, whole_check):
    export, naming = SERVICES[service]
    flags = ["--gradebook", "export.csv", "-o", "filled.csv", "--pieces", "IOT"]
    flags += ["--column", "hw 1"] if service == "canvas" else []
    result = tetris("check", download(tmp_path, naming), *flags, **{"export.csv": blank(export)})
    assert Path("filled.csv").read_text("utf-8") == export.format(ada=100, ben=94)
    stray, absent, ungraded, filled, counts = result.err.splitlines()[-5:]
    golden(stray)
    assert "stray" in stray.lower()
    golden(absent)
    assert "Öz" in absent
    golden(ungraded, "no grade")
    assert "Wu" in ungraded
    golden(filled, 2, 4)
    assert "not scaled" not in result.err
    golden(counts, 4, 2, 1, 1, "no grade")
    assert result.status == 2


def gradebook(tmp_path, contents, column=None):
    return Gradebook(str(write(tmp_path, {"export.csv": contents}) / "export.csv"), column)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace('","', '"\t"').encode("utf-16"),
        lambda text: ("sep=;\n" + text.replace('","', '";"') + "\n;;;;").encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_no_other_byte_changes(tmp_path, saved):
    book = gradebook(tmp_path, saved(blank(BLACKBOARD)))
    ada, ben, *_ = book.students
    assert book.filled({ada: 97.5, ben: 0}) == saved(BLACKBOARD.format(ada="97.5", ben="0"))


def test_a_decimal_comma_is_answered_with_one(tmp_path):
    export = MOODLE.replace("100.00", '"100,00"')
    book = gradebook(tmp_path, blank(export))
    assert book.most == 100
    assert book.filled({book.students[0]: 97.5}) == export.format(ada='"97,5"', ben="").encode()


@pytest.mark.parametrize(
    ("export", "column", "cause"),
    [
        (CANVAS, None, "2 columns could take the grade; choose one with --column:\n  HW 1 (71)"),
        (CANVAS, "HW", "2 columns could"),
        (CANVAS, "Current", "no column for a grade starts with 'Current'"),
        (CANVAS.replace("Section", "Group"), "HW 1", "lacks the column Section"),
        (CANVAS.replace(",12,", ",11,"), "HW 1", "export.csv:6: 11 is on line 4 too"),
        (
            CANVAS.replace('"Ray, Ben"', "Ray, Ben").replace("{ben},,", "{ben},,5"),
            "HW 1",
            "more cells",
        ),
        (CANVAS[: CANVAS.index("Wu, Di") + 3], "HW 1", "is a quote missing"),
        (MOODLE.replace("Last modified (grade)", "x"), None, "lacks the column Last modified"),
        (MOODLE.splitlines()[0], None, "lists no student"),
        (
            '"First name",Surname,"ID number","Assignment: HW (Real)"\nAda,Lee,11,-',
            None,
            "main gradebook",
        ),
        ("", None, "is not an export"),
        (MOODLE, None, "the download is from Canvas and export.csv is from Moodle"),
        (CANVAS.replace(",1", ",2"), "HW 1", "no submission matches a row"),
    ],
)
def test_an_unusable_export_is_refused_before_any_check(tetris, tmp_path, export, column, cause):
    flags = ["--gradebook", "export.csv", "-o", "filled.csv", "--feedback", "out"]
    flags += ["--column", column] if column else []
    folder = download(tmp_path, SERVICES["canvas"][1])
    result = tetris("check", folder, *flags, **{"export.csv": blank(export)})
    assert (result.status, sorted(each.name for each in tmp_path.iterdir())) == (
        2,
        ["all", "export.csv"],
    )
    assert cause in result.err and "[1/" not in result.err


def test_the_export_is_never_the_output(tetris, tmp_path, golden):
    flags = ["--gradebook", "e.csv", "-o", "e.csv"]
    golden(tetris("check", ".", *flags, **{"e.csv": blank(MOODLE)}).err)
    assert "add -o" in tetris("check", ".", *flags[:2]).err


class Scored:
    score = 80


def matched(tmp_path, export, service, *students):
    submissions = [Submission(each.name, tmp_path, (each,), service) for each in students]
    book = gradebook(tmp_path, blank(export), "HW 1" if export is CANVAS else None)
    matching, reports = Matching(book, submissions), [Scored] * len(students)
    return [row.key for row in matching.scores(reports)], "\n".join(matching.remarks(reports))


def test_other_downloads_go_by_what_the_university_calls_a_student(tmp_path, golden):
    students = Student("A", "007"), Student("B", "12"), Student("D", "010")
    keys, remarks = matched(tmp_path, CANVAS, Service.GRADESCOPE, *students)
    assert keys == ["11", "14"]
    golden(remarks)
    golden(remarks, "Wu, Di", 14, 55, 80)
    folders = map(Student, ["ada_lee", "BRAY", "13", "Wu"])
    keys, remarks = matched(tmp_path, CANVAS, None, *folders)
    assert keys == ["11", "12"]
    golden(remarks, "excused", "Öz, Cy", 13)


def test_a_name_that_contradicts_its_canvas_id_is_told(tmp_path, golden):
    students = Student("leeada", "11"), Student("zed", "12")
    remarks = matched(tmp_path, CANVAS, Service.CANVAS, *students)[1]
    assert remarks.count("another name") == 1
    golden(remarks, "zed", "Ray, Ben", 12)


def test_a_blackboard_username_that_fits_two_rows_fills_neither(
    tetris, tmp_path, golden, whole_check
):
    files = {
        f"HW_3_ada_{name}_attempt_2026-02-09-10-00-00_a.py": "class Tetris(:"
        for name in ("lee", "ray")
    }
    export = "Username,HW [Total Pts: 100] |1\nada_lee,\nada_ray,{}\nlee,\n"
    flags = ["--gradebook", "e.csv", "-o", "f.csv"]
    result = tetris("check", write(tmp_path / "all", files), *flags, **{"e.csv": export.format("")})
    assert Path("f.csv").read_text() == export.format(0)
    golden(result.err)


def test_namesakes_keep_their_own_feedback_and_old_reports_are_named(
    tetris, tmp_path, golden, whole_check
):
    files = {
        f"{name}_a.py": "class Tetris(:" for name in ("sam_15_100", "sam_12_200", "ben_13_300")
    }
    tetris("check", write(tmp_path / "all", files), "--feedback", "out")
    assert Path("out/sam_12.txt").read_text().startswith("sam (12)\n")
    Path("all/ben_13_300_a.py").unlink()
    golden(tetris("check", "all", "--feedback", "out").err, "ben.html")


def test_a_doubt_leaves_the_row_alone(tmp_path, golden):
    keys, remarks = matched(tmp_path, CANVAS, None, *map(Student, ["alee", "Ada Lee", "bray"]))
    assert keys == ["12"]
    golden(remarks, "Lee, Ada", 11)
    students = Student("Team Red", "11"), Student("Participant", "12"), Student("Di Wu", "4")
    keys, remarks = matched(tmp_path, MOODLE, Service.MOODLE, *students)
    assert keys == ["Participant 12"]
    golden(remarks, "Team Red", "Ada Lee")


CLASS = [
    Submission("Zoë Lee (11)", Path("a"), (Student("Zoë Lee", "11"),)),
    Submission("Ben (12)", Path("b"), (Student("Ben", "12", "ben@example.edu"),)),
    Submission("Ben (13)", Path("c"), (Student("Ben", "13"),)),
    Submission("Cy and Di", Path("d"), (Student("Cy", "14"), Student("Di", "15"))),
]


def adjustments(tmp_path, text):
    return read_adjustments(str(write(tmp_path, {"a.csv": text}) / "a.csv"), CLASS)


@pytest.mark.parametrize(
    "text",
    [
        'student,points,reason\nZoë Lee,+5,"Late, but excused"\n12,-2.5,No README\n',
        "# regrades\nzoë lee, 5, Late, but excused\n\nben@example.edu, −2.5, No README",
        "Reason;Student;Points\r\nLate, but excused;11;5\r\nNo README;Ben (12);-2,5\r\n;;\r\n".encode(
            "utf-16"
        ),
    ],
)
def test_adjustments_as_people_write_them(tmp_path, text):
    expected = [[Adjustment(5, "Late, but excused")], [Adjustment(-2.5, "No README")], [], []]
    assert adjustments(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Zoe Lee,5,x", "did you mean zoë lee"),
        ("Ben,5,x", r"could be Ben \(12\) and Ben \(13\)"),
        ("Cy,5,x", "a group has one score; to adjust it, write Cy and Di"),
        ("11,5%,x", "these points are '5%'"),
        ("11,nan,x", "these points are"),
        ("11,2,5,x", "too many cells"),
        ("11,5", "the reason is missing"),
    ],
)
def test_a_doubtful_adjustment_is_refused(tmp_path, row, cause):
    with pytest.raises(FormatError, match=f"a.csv:2: .*{cause}"):
        adjustments(tmp_path, f"student,points,reason\n{row}\n")


def checked_in(result):
    return sorted(line.split()[1] for line in result.err.splitlines() if line.startswith("["))


def test_a_regrade(tetris, tmp_path, golden, whole_check):
    write(tmp_path / "all", {"ada.py": BOARD, "ben/tetris.py": AIR, "di.zip": "PK"})
    (tmp_path / "all/cy").mkdir()
    command = ["check", "all", "-o", "grades.csv", "--feedback", "all/out", "--pieces", "IOT"]
    assert len(checked_in(tetris(*command))) == 4
    first = Path("all/out/ben.html").read_bytes()
    Path("all/out/ben.html").unlink()
    assert checked_in(tetris(*command)) == ["all/di.zip:"]
    assert Path("all/out/ben.html").read_bytes() == first

    Path("a.csv").write_text("ben,3,<b>Agreed\ncy,40,Shown in class\nada,-200,Copied\ndi,1,x\n")
    for _ in range(2):
        result = tetris(*command, "--adjustments", "a.csv")
        found = [(row["adjustment"], row["total"]) for row in rows()]
        assert found == [("-200", "0"), ("3", "97"), ("40", "40"), ("", "")]
    golden(result.err, "no grade")
    assert "&lt;b&gt;Agreed" in Path("all/out/ben.html").read_text("utf-8")
    report = Path("all/out/cy.txt").read_text("utf-8")
    assert "Shown in class" in report
    golden(report, 40, 100, "+40")

    write(tmp_path / "all", {"ben/tetris.py": BOARD})
    assert checked_in(tetris(*command)) == ["all/ben:", "all/di.zip:"]
    assert [row["total"] for row in rows()] == ["100", "100", "0", ""]


@pytest.mark.parametrize("flags", [["--fresh"], ["--strict"], ["--assignment", "a.toml"]])
def test_other_settings_are_checked_afresh(tetris, tmp_path, flags, whole_check):
    write(tmp_path / "all", {"ada.py": "class Tetris(:", "ben.py": "class Tetris(:"})
    Path("a.toml").write_text("[points]\nwidth = 5")
    assert [len(checked_in(tetris("check", "all", *each))) for each in ([], [], flags)] == [2, 0, 2]


def test_a_damaged_or_old_report_is_not_used(tetris, tmp_path, whole_check):
    write(tmp_path / "all", {f"{name}.py": "class Tetris(:" for name in "abc"})
    first = tetris("check", "all", "--format", "json")
    damaged, old, _ = Path(os.environ["XDG_CACHE_HOME"], "dynamic-tetris/reports").iterdir()
    damaged.write_bytes(damaged.read_bytes()[:-9])
    os.utime(old, (0, 0))
    second = tetris("check", "all", "--format", "json")
    assert (len(checked_in(second)), json.loads(second.out)) == (2, json.loads(first.out))
