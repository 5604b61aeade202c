"""A service's export is filled in, and nothing else in it changes. Adjustments and regrades too."""

import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.check.test_handed_in import BOARD, write
from tests.check.test_whole_class import AIR, rows
from tetris.errors import FormatError
from tetris.homework.deductions import Adjustment, SetScore
from tetris.homework.grading.adjustments import Adjustments
from tetris.homework.grading.filling import Filling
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
GERMAN = """\
ID,Name,Status,Bewertung,Bestwertung
Teilnehmer/in11,Ada Lee,Abgegeben,,100
Teilnehmer/in12,Ben Ray,Abgegeben,,100
"""
PEOPLE = {
    ("Ada Lee", 11, "alee"): ("tetris.py", BOARD),
    ("Ben Ray", 12, "bray"): ("tetris.py", AIR),
    ("Di Wu", 14, "dwu"): ("hw.zip", "PK"),
    ("Ed Stray", 99, "estray"): ("essay.pdf", ""),
}
SERVICES = {
    "canvas": (CANVAS, "{squashed}_{id}_9{id}_{file}"),
    "moodle": (MOODLE, "{name}_{id}_assignsubmission_file/{file}"),
    "blackboard": (BLACKBOARD, "HW 1_{login}_attempt_2026-02-09-21-15-00_{file}"),
}


def blank(export):
    return export.format(ada="", ben="")


def download(folder, naming):
    files = {
        naming.format(
            name=name, id=number, login=login, file=file, squashed=name.replace(" ", "").lower()
        ): contents
        for (name, number, login), (file, contents) in PEOPLE.items()
    }
    return write(folder / "all", files)


@pytest.mark.parametrize("service", SERVICES)
def test_one_column_is_filled(tetris, tmp_path, service, golden, whole_check):
    export, naming = SERVICES[service]
    flags = ["--gradebook", "export.csv", "-o", "filled.csv", "--pieces", "IOT"]
    flags += ["--column", "hw 1"] if service == "canvas" else []
    result = tetris("check", download(tmp_path, naming), *flags, **{"export.csv": blank(export)})
    assert Path("filled.csv").read_text("utf-8") == export.format(ada=100, ben=92)
    counts, review = result.err.split("To review:")
    golden(counts, 4, 2, 0, 2, "no grade", 2, 4)
    golden(review, "hw.zip", "essay.pdf")
    assert "stray" in review.lower() and "Öz" in review and "Ray" not in review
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
        (CANVAS[: CANVAS.index('"Lee')] + "Flo,15,,,A", "HW 1", "no submission matches a row"),
        (CANVAS, "HW 10", "is out of 10, and the check is out of 100; say what"),
        (CANVAS.replace("100.00", ""), "HW 1", "has no total"),
        (GERMAN, None, "in a language other than English"),
        (GERMAN.replace("ID,", "Identifiant,").replace(",", ";"), None, "other than English"),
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


def test_an_export_in_a_students_folder_is_refused(tetris, tmp_path, golden):
    write(tmp_path / "alee", {"tetris.py": BOARD, "e.csv": blank(BLACKBOARD)})
    golden(tetris("check", "alee", "--gradebook", "alee/e.csv", "-o", "f.csv").err, "alee/e.csv")


def test_the_export_is_never_the_output(tetris, tmp_path, golden):
    flags = ["--gradebook", "e.csv", "-o", "e.csv"]
    golden(tetris("check", ".", *flags, **{"e.csv": blank(MOODLE)}).err)
    assert "add -o" in tetris("check", ".", *flags[:2]).err


def decided(tmp_path, export, service, *students, score=80, scale=1, replaces=False):
    """The cells by their rows' keys, and the list to review."""
    submissions = [Submission(each.name, tmp_path, (each,), service) for each in students]
    book = gradebook(tmp_path, blank(export), "HW 1" if "HW 10" in export else None)
    filling = Filling(Matching(book, submissions), scale, {}, replaces=replaces)
    cells, items = filling.decide([SimpleNamespace(score=score)] * len(students))
    review = "\n".join(f"{each.concern.name} {each.who}: {each.what}" for each in items)
    return {row.key: cell for row, cell in cells.items()}, review


@pytest.mark.parametrize(
    ("service", "student", "key"),
    [
        (Service.GRADESCOPE, Student("Ada Lee", "007", "any@example.edu"), "11"),
        (Service.GRADESCOPE, Student("LEE, ADA", "7"), "11"),
        (Service.GRADESCOPE, Student("Ada Lee", "0080"), None),
        (Service.GRADESCOPE, Student("Ada Lee", "0081"), None),
        (Service.GRADESCOPE, Student("Ada Leigh", "007"), None),
        (Service.SUBMITTY, Student("bray", "bray"), "12"),
        (Service.CANVAS, Student("rayben", "12"), "12"),
        (Service.CANVAS, Student("leeada", "12"), None),
        (Service.CANVAS, Student("teamlee", "11"), None),
        (None, Student("ada_lee"), "11"),
        (None, Student("BRAY"), "12"),
        (None, Student("Ben Ray, resubmitted"), None),
    ],
)
def test_all_that_is_said_of_a_student_must_agree(tmp_path, service, student, key):
    cells, review = decided(tmp_path, CANVAS, service, student)
    assert (cells, "STUDENT" in review) == ({key: 80} if key else {}, not key)


def test_a_name_in_three_parts(tmp_path):
    export = CANVAS.replace("Ray, Ben", "Ray, Ben, Jr.")
    assert decided(tmp_path, export, Service.GRADESCOPE, Student("Ben Ray Jr.", "80"))[0] == {
        "12": 80
    }


def test_a_mistyped_id_fills_neither_row(tmp_path, golden):
    cells, review = decided(tmp_path, CANVAS, Service.GRADESCOPE, Student("Ada Lee", "0080"))
    assert cells == {}
    golden(review, "Lee, Ada", "Ray, Ben", 80, "Ray, Ben", "excused", "Wu, Di", 55)


def test_a_groups_number_is_no_participants(tmp_path, golden):
    team = Student("Red Team", "11")
    blind = re.sub(r',"(Full name|\w+ \w+)",(?=.*@|"Email)', ",", MOODLE)
    assert "Ada" not in blind
    assert decided(tmp_path, blind, Service.MOODLE, Student("Participant", "11"))[0]
    for export in (MOODLE, blind):
        cells, review = decided(tmp_path, export, Service.MOODLE, team)
        assert cells == {}
    golden(review, "Participant 11", "group")
    groups = MOODLE.replace("Status", "Group").replace('"No submission"', "Red Team")
    groups = groups.replace("b@example.edu,Submitted", "b@example.edu,Red Team")
    cells = decided(tmp_path, groups, Service.MOODLE, team, Student("Ada Lee", "11"))[0]
    assert cells == {"Participant 12": 80, "Participant 13": 80}


def test_an_earlier_grade_stays_unless_it_is_to_be_replaced(tmp_path, golden):
    students = Student("dwu"), Student("coz")
    cells, review = decided(tmp_path, CANVAS, None, *students)
    assert cells == {}
    golden(review, "excused", "Wu, Di", 55, 80)
    cells, review = decided(tmp_path, CANVAS, None, *students, replaces=True)
    assert cells == {"14": 80}
    golden(review, "excused", "Wu, Di", 55, 80)
    assert "Wu" not in decided(tmp_path, CANVAS, None, *students, score=55)[1]
    assert decided(tmp_path, BLACKBOARD, None, *students, scale=0.07)[0] == {"coz": 5.6, "dwu": 5.6}


def test_what_moodle_would_skip_is_listed(tmp_path, golden):
    export = MOODLE.replace("Status", "Grade can be changed").replace("Submitted,{ben}", "No,{ben}")
    students = Student("Ada Lee", "11"), Student("Ben Ray", "12")
    assert decided(tmp_path, export, Service.MOODLE, *students)[0] == {"Participant 11": 80}
    late = MOODLE.replace("Submitted,{ben}", "Submitted - 2 days late,{ben}")
    golden(decided(tmp_path, late, Service.MOODLE, *students)[1], "LATE", "Ben Ray", "2 days")
    cells, review = decided(tmp_path, export, Service.MOODLE, *students, score=104)
    assert cells == {}
    golden(review, "Ada Lee", 104, 100, "Ben Ray", 104)


def test_the_list_is_settled_by_scores_under_the_gradebooks_names(
    tetris, tmp_path, whole_check, golden
):
    files = {
        "leeada_LATE_11_1_a.py": AIR,
        "rayben_12_2_hw.pdf": "",
        "team_14_3_a.py": BOARD,
        "ta_99_4_a.py": "class Tetris(:",
    }
    export = (
        CANVAS.replace("9.50", "{ada}").replace("{ben},,", ",{ben},").replace('B",{ada}', 'B",')
    )
    export = export.replace("EX,,", ",{cy},").replace("55,,", ",{di},")
    write(tmp_path, {"e.csv": export.format(ada="", ben="", cy="", di="")})
    command = ["check", write(tmp_path / "all", files), "--gradebook", "e.csv", "-o", "f.csv"]
    command += ["--column", "HW 10", "--out-of", "10", "--pieces", "IOT", "--feedback", "out"]
    result = tetris(*command)
    assert Path("f.csv").read_text("utf-8") == export.format(ada=9.2, ben="", cy="", di="")
    golden(result.err.partition("To review:")[2], "Wu, Di", 10, "hw.pdf", "Öz, Cy", "leeada")

    scores = 'student,points,score,reason\n"Ray, Ben",,7,Read\nDi Wu,,9\nta,,no grade\ncoz,,no grade\nAda Lee,-10,,Late'
    result = tetris(*command, "--adjustments", "a.csv", **{"a.csv": scores})
    assert Path("f.csv").read_text("utf-8") == export.format(ada=8.2, ben=7, cy="", di=9)
    assert result.status == 1
    golden(result.err.partition("To review:")[2], "Wu, Di", 9, 10, "leeada", "-10", "Öz, Cy")
    golden(Path("out/rayben.txt").read_text("utf-8"), "Read", 70, 100)

    result = tetris(*command, "--adjustments", "a.csv", **{"a.csv": "student,score\nbray,70"})
    assert result.status == 2
    golden(result.err, "a.csv:2", 10, 70)


def test_a_dismissed_submission_frees_the_row_and_a_stale_score_is_told(
    tetris, tmp_path, whole_check, golden
):
    write(tmp_path / "all", dict.fromkeys(["alee.py", "bray.py", "bray (1).py"], "class Tetris(:"))
    files = {"e.csv": blank(BLACKBOARD), "a.csv": "student,score\nbray (1),no grade\nalee,40"}
    result = tetris(
        "check", "all", "--gradebook", "e.csv", "-o", "f.csv", "--adjustments", "a.csv", **files
    )
    assert Path("f.csv").read_text("utf-8") == BLACKBOARD.format(ada=40, ben=0)
    golden(result.err.partition("To review:")[2], "alee", 40, 0)


@pytest.mark.parametrize("worth", ["0", "-5", "ten", "nan", "101"])
def test_a_wrong_worth_is_refused(tetris, worth):
    flags = ["--gradebook", "e.csv", "-o", "f.csv", f"--out-of={worth}"]
    result = tetris("check", ".", *flags, **{"e.csv": blank(MOODLE)})
    assert (result.status, "--out-of" in result.err, Path("f.csv").exists()) == (2, True, False)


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


def test_two_submissions_leave_the_row_alone(tmp_path, golden):
    cells, review = decided(tmp_path, CANVAS, None, *map(Student, ["alee", "Ada Lee", "bray"]))
    assert cells == {"12": 80}
    golden(review, "Lee, Ada", 11, "alee", "Ada Lee")
    assert decided(tmp_path, CANVAS, None, Student("bray"), Student("bray (1)"))[0] == {}


CLASS = [
    Submission("Zoë Lee (11)", Path("a"), (Student("Zoë Lee", "11"),)),
    Submission("Ben (12)", Path("b"), (Student("Ben", "12", "ben@example.edu"),)),
    Submission("Ben (13)", Path("c"), (Student("Ben", "13"),)),
    Submission("Cy and Di", Path("d"), (Student("Cy", "14"), Student("Di", "15"))),
]


def adjustments(tmp_path, text):
    return Adjustments(str(write(tmp_path, {"a.csv": text}) / "a.csv"), CLASS)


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
    expected = {0: [Adjustment(5, "Late, but excused")], 1: [Adjustment(-2.5, "No README")]}
    assert adjustments(tmp_path, text).points == expected


def test_scores_as_people_write_them(tmp_path):
    found = adjustments(tmp_path, "Score;Student\n87,5;zoë lee\nNo Grade;12\n0;Cy and Di").scores
    assert found == {0: SetScore(87.5, ""), 1: SetScore(None, ""), 3: SetScore(0, "")}


@pytest.mark.parametrize(
    "rows", ["11,5,90,x", "11,,-1,x", "11,,A,x", "11,,5\n11,,6", "11,1,,x\n11,,6", "11,,6\n11,1,,x"]
)
def test_a_doubtful_score_is_refused(tmp_path, rows):
    with pytest.raises(FormatError, match=r"a\.csv:[23]: .*score"):
        adjustments(tmp_path, f"student,points,score,reason\n{rows}")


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
    assert checked_in(tetris(*command)) == ["all/cy:", "all/di.zip:"]
    assert Path("all/out/ben.html").read_bytes() == first

    Path("a.csv").write_text("ben,3,<b>Agreed\ncy,40,Shown in class\nada,-200,Copied\ndi,1,x\n")
    for _ in range(2):
        result = tetris(*command, "--adjustments", "a.csv")
        found = [(row["adjustment"], row["total"]) for row in rows()]
        assert found == [("-200", "0"), ("3", "95"), ("40", "40"), ("", "")]
    golden(result.err, "no grade")
    assert "&lt;b&gt;Agreed" in Path("all/out/ben.html").read_text("utf-8")
    report = Path("all/out/cy.txt").read_text("utf-8")
    assert "Shown in class" in report
    golden(report, 40, 100, "+40")

    write(tmp_path / "all", {"ben/tetris.py": BOARD, "cy/a/b/c/d/e/f/g/tetris.py": AIR})
    assert checked_in(tetris(*command)) == ["all/ben:", "all/cy:", "all/di.zip:"]
    assert [row["total"] for row in rows()] == ["100", "100", "92", ""]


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
