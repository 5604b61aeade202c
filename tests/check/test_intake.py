"""Who is who in a download. No board is run here, so a comment tells each file's owner."""

import io
import json
import os
import re
import shlex
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.check.test_handed_in import BOARD, BODY, HEADER, write, zipped
from tetris.errors import FormatError
from tetris.homework.assignment import Language
from tetris.homework.intake.finder import Finder
from tetris.homework.intake.submission import Submission
from tetris.homework.intake.work import files_of, work_of
from tetris.homework.runner.errors import MachineError, Unrunnable

UUID = "0b5e3a7c-91d2-4f60-8c1e-5a7d9e2f4b36"
NO_GRADE, NOTHING = "no grade", "nothing"


def board(mark):
    return f"# {mark}\nclass Tetris:\n    pass\n"


def as_zip(files):
    return zipped(io.BytesIO(), files).getvalue()


def as_tar(files, compression="gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as tar:
        for name, contents in files.items():
            contents = contents.encode() if isinstance(contents, str) else contents
            member = tarfile.TarInfo(name)
            member.size, member.type = (
                len(contents),
                tarfile.DIRTYPE if name[-1] == "/" else tarfile.REGTYPE,
            )
            tar.addfile(member, io.BytesIO(contents))
    return packed.getvalue()


def laid_out(folder, files, packing="folder"):
    """A name that ends in a slash is an empty folder."""
    if packing != "folder":
        path = folder / f"all.{packing}"
        path.write_bytes(as_zip(files) if packing == "zip" else as_tar(files))
        return path
    for name in files:
        (folder / "all" / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
    return write(folder / "all", {name: text for name, text in files.items() if name[-1] != "/"})


def what_is_checked(submission, scratch):
    """The mark on the file that would be graded."""
    try:
        files, main = work_of(submission, scratch, None)
        return files.sources[main][0].lstrip("#/ ")
    except MachineError:
        return NO_GRADE
    except Unrunnable:
        return NOTHING


def read(folder, files, packing="folder", students=False, **options):
    """What each student is graded on, and the names of what is ignored."""
    finder, path = Finder(folder), str(laid_out(folder, files, packing))
    intake = finder.students_in(path) if students else finder.submissions_in(path, **options)
    rows = [
        (
            " ".join(dict.fromkeys(filter(None, each.students[0][:2]))) if each.students else "",
            what_is_checked(each, folder),
        )
        for each in intake.submissions
    ]
    assert len(dict(rows)) == len(rows)
    return dict(rows), sorted(Path(each.name).name for each in intake.ignored)


def active(version):
    return json.dumps({"active_version": version})


STARTER = "# starter\nclass Tetris:\n  def get_width(self): pass\n  def add_piece(self): pass\n"
CPP_STARTER = (
    "// starter\nint Tetris::get_width() const { return -1; }\nvoid Tetris::add_piece() {}"
)
CPP = "// cpp\n" + BODY
SETTINGS = "user_assignment_settings.json"
TWO = {"ada/tetris.py": board("a"), "ben/hw3/tetris.py": board("b")}
BOTH = {"ada": "a", "ben": "b"}
# The files, what each student is graded on, and what is ignored.
CLASSES = {
    "odd entries": (
        TWO
        | {
            "lib/tetris.py": board("l"),
            "cy/__init__.py": "",
            "cy/tetris.py": board("c"),
            "di.py": "# d\nclass Board: pass",
            "ed.tar.gz": as_tar({"hw/tetris.py": board("e")}),
            "flo/": "",
            "gus.rar": "Rar!",
            "hal.cpp": BODY,
            "Tetris.pdf": "%PDF",
            ".git/config": "",
        },
        BOTH
        | {
            "lib": "l",
            "cy": "c",
            "di": "d",
            "ed": "e",
            "flo": NOTHING,
            "gus": NO_GRADE,
            "hal": NO_GRADE,
        },
        [".git", "Tetris.pdf"],
    ),
    "the starter beside the work": (
        {
            "ada/tetris.py": STARTER,
            "ada/hw3.py": board("a"),
            "ben/tetris.py": STARTER,
            "ben/solution.zip": as_zip({"tetris.py": board("b")}),
            "cy/tetris.cpp": CPP_STARTER,
            "cy/hw3/tetris.cpp": CPP,
            "cy/hw3/tetris.h": HEADER,
            "di/tetris.py": STARTER,
            "ed/tetris.h": HEADER,
            "ed/tetris.py": board("e"),
        },
        BOTH | {"cy": "cpp", "di": "starter", "ed": "e"},
        [],
    ),
    "work in odd places": (
        TWO | {"cy/pyvenv.cfg": "", "cy/tetris.py": board("c"), "di/tetris.py.txt": BOARD},
        BOTH | {"cy": "c", "di": NO_GRADE},
        [],
    ),
    "dates that look like Canvas's ids": (
        {"ada_2026_02_09.py": board("a"), "ben_2026_02_10.py": board("b")},
        {"ada_2026_02_09": "a", "ben_2026_02_10": "b"},
        [],
    ),
    "canvas, with C++ in and out of archives": (
        {
            "ada_1_100_hw.zip": as_zip({"tetris.h": HEADER, "tetris.cpp": BODY}),
            "ada_1_101_tetris.cpp": CPP,
            "ben_2_102_tetris.cpp": CPP,
            "ben_2_103_headers.zip": as_zip({"tetris.h": HEADER}),
            "di_4_106_tetris.h": HEADER,
            "di_4_107_hw.zip": as_zip({"tetris.cpp": BODY}),
            "ed_5_108_pictures.zip": as_zip({"a.png": ""}),
            "ed_5_109_tetris.cpp": CPP,
            "ed_5_110_tetris.h": HEADER,
            "flo_6_111_mine.py": board("f"),
            "flo_6_112_tetris.py": STARTER,
        },
        dict.fromkeys(["ada 1", "ben 2", "di 4"], NO_GRADE) | {"ed 5": "cpp", "flo 6": "f"},
        [],
    ),
    "canvas, with a wrong file and a new name": (
        {
            "ada_1_100_tetris.py": board("a"),
            "ada_1_101_tetris-1.py": STARTER,
            "ben_2_102_tetris.py": board("b"),
            "smith_3_103_tetris.py": board("s"),
            "jones_3_104_tetris.py": board("j"),
        },
        {"ada 1": "a", "ben 2": "b", "smith 3": "s", "jones 3": "j"},
        [],
    ),
    "blackboard, with only the mended file": (
        {
            "HW_cy_attempt_2026-02-01-10-00-00_tetris.h": HEADER,
            "HW_cy_attempt_2026-02-02-10-00-00_tetris.cpp": CPP,
        },
        {"cy": NO_GRADE},
        ["HW_cy_attempt_2026-02-01-10-00-00_tetris.h"],
    ),
    "work that we do not read": (
        TWO
        | {
            "cy.zip": as_zip({".hw3/tetris.py": BOARD}),
            "di/.tetris.py.icloud": "",
            "ed/handin.py": as_zip({"tetris.py": BOARD}),
            "flo/handin.cpp": BOARD,
            "gus/essay.docx": as_zip({"word/document.xml": ""}),
        },
        BOTH | dict.fromkeys(["cy", "di", "ed", "flo", "gus"], NO_GRADE),
        [],
    ),
    "two boards, and nothing that settles it": (
        TWO
        | {
            "deeper/tetris.py": board(1),
            "deeper/hw/tetris.py": board(2),
            "renamed/tetris.py": board(1),
            "renamed/mine.py": board(2),
            "again/tetris.py": board(1),
            "again/tetris (1).py": board(2),
            "packed/tetris.py": board(1),
            "packed/hw.zip": as_zip({"tetris.py": board(2)}),
            "languages/tetris.py": board(1),
            "languages/tetris.cpp": CPP,
            "languages/tetris.h": HEADER,
            "begun/a/tetris.cpp": "int Tetris::get_width() const { return width; }",
            "begun/b/tetris.cpp": CPP,
            "begun/b/tetris.h": HEADER,
            **{f"headers/{n}/src/tetris.cpp": CPP for n in "ab"},
            **{f"headers/{n}/include/tetris.h": f"{HEADER}// {n}" for n in "ab"},
            "notebook/tetris.py": board(1),
            "notebook/hw.ipynb": "{}",
            "Min Bak/tetris.py": board(1),
            "Min Bak/Min_Bak_final_draft.py": board(2),
            "copy/tetris.py": board(1),
            "copy/final copy/tetris.py": board(2),
        },
        BOTH
        | dict.fromkeys(["deeper", "renamed", "again", "packed", "languages"], NO_GRADE)
        | dict.fromkeys(["begun", "headers", "notebook", "copy", "Min Bak"], NO_GRADE),
        [],
    ),
    "two boards, and what settles it": (
        TWO
        | {
            "copy of it/hw/tetris.py": board("same"),
            "copy of it/hw.zip": as_zip({"x/mine.py": board("same").replace("\n", "\r\n")}),
            "older/old/tetris.py": board(1),
            "older/backup.zip": "PK",
            "older/a/b/c/d/e/f/g/mine.py": board("deep"),
            "script/tetris.py": "# script\nimport mine",
            "script/mine.py": board("class"),
            "installed/env/lib/python3.11/site-packages/tetris/board.py": board("ours"),
            "installed/hw/tetris.py": board("theirs"),
        },
        BOTH | {"copy of it": "same", "older": "deep", "script": "class", "installed": "theirs"},
        [],
    ),
    "the starter is a zero only by itself": (
        TWO
        | {f"{name}/tetris.py": STARTER for name in ("cy", "di", "ed")}
        | {"cy/handout.html": "", "cy/main.py": "", "di/work.pdf": "", "ed/tetris.py.txt": BOARD}
        | {"flo/": "", "Flo.pdf": "", "ada.pdf": ""},
        BOTH | {"cy": "starter", "di": NO_GRADE, "ed": NO_GRADE, "flo": NO_GRADE},
        ["Flo.pdf", "ada.pdf"],
    ),
    "files beside a handout": (
        {"ada.py": board("a"), "ben.py": board("b"), "Tetris.pdf": "%PDF"},
        BOTH,
        ["Tetris.pdf"],
    ),
    "beside a roster": (
        {f"submissions/{name}": text for name, text in TWO.items()} | {"roster.csv": ""},
        BOTH,
        ["roster.csv"],
    ),
    "an archive beside a roster": (
        {"hw3.zip": as_zip(TWO), "roster.csv": ""},
        BOTH,
        ["roster.csv"],
    ),
    "in a folder named test": ({f"test/{name}": text for name, text in TWO.items()}, BOTH, []),
    "a name like a backup's": (
        {"Ada Lee/tetris.py": board("a"), "Jan Bak/tetris.py": board("j")},
        {"Ada Lee": "a", "Jan Bak": "j"},
        [],
    ),
    "submitty with results and git": (
        {
            f"submissions/ada/{SETTINGS}": active(2),
            "submissions/ada/1/tetris.py": board("old"),
            "submissions/ada/2/tetris.py": board("a"),
            f"submissions/ben/{SETTINGS}": active(1),
            "submissions/ben/1/.submit.timestamp": "",
            "checkout/ben/1/tetris.py": board("b"),
            f"submissions/cy/{SETTINGS}": active(3),
            "submissions/cy/1/tetris.py": board("old"),
            f"submissions/di/{SETTINGS}": active(1),
            "submissions/di/1/.submit.timestamp": "",
            f"submissions/ed/{SETTINGS}": active(1),
            "submissions/ed/1/tetris.py": board(1),
            "checkout/ed/1/tetris.py": board(2),
            "results/ada/2/tetris.py": board("a copy"),
        },
        BOTH | {"cy": NO_GRADE, "di": NO_GRADE, "ed": NO_GRADE},
        ["results"],
    ),
    "submitty, active only": (
        {
            "submissions/ada/tetris.py": board("a"),
            "submissions/ben/tetris.py": board("b"),
            "results/ada/grade.txt": "",
        },
        BOTH,
        ["results"],
    ),
    "canvas": (
        {
            "team_alpha_LATE_11_900_tetris.py": board("t"),
            "ada_12_1001_final.zip": as_zip({"tetris.py": board("a")}),
            "ada_12_901_backup1.zip": as_zip({"tetris.py": board("old")}),
            "ada_12_1002_pictures.zip": as_zip({"a.png": ""}),
            "ben_13_902_tetris.py": board("old"),
            "ben_13_903_hw3.tar-1.gz": as_tar({"tetris.py": board("b")}),
            "cy_14_text.html": "<p>sorry",
            "di_15_904_a.zip": as_zip({"tetris.py": board("old")}),
            "di_15_905_b.zip": "PK",
            "ed_16_906_tetris.py": board("old"),
            "ed_16_907_second_try.py": board("e"),
            "gus_19_910_hw.zip": as_zip({"tetris.py": board("g")}),
            "gus_19_911_hw copy.zip": as_zip({"tetris.py": board("g2")}),
            "team_2_17_908_tetris.py": board("2"),
            "flo_18_909_6612345_hw.py": board("f"),
            "hal_20_912_6612345_hw.py": board("h"),
            "hal_20_913_notes.txt": "",
            "ike_21_914_tetris.py": board("i"),
            "ike_21_915_shapes.py": "A = 1",
            "ike_21_916_shapes-1.py": "A = 2",
            "by e-mail.zip": as_zip({"tetris.py": board("m")}),
            "tetris.py": board("the instructor's"),
        },
        {"team_alpha 11": "t", "ada 12": "a", "ben 13": NO_GRADE, "cy 14": NO_GRADE}
        | {"di 15": NO_GRADE, "ed 16": NO_GRADE, "gus 19": NO_GRADE, "by e-mail": "m"}
        | {"team_2_17": "2", "flo_18_909": "f", "hal 20": "h", "ike 21": NO_GRADE},
        ["tetris.py"],
    ),
    "canvas, numbered groups alone": (
        {
            f"team_{n}_5{n}_9{n}{k}_{name}": text
            for n in (1, 2)
            for k, (name, text) in enumerate([("tetris.cpp", CPP), ("tetris.h", HEADER)])
        },
        {"team_1_51": "cpp", "team_2_52": "cpp"},
        [],
    ),
    "anonymous canvas": (
        {"anon_12345_900_tetris.py": board("a"), "LATE_anon_x7YqP_901_tetris.py": board("b")},
        {"anon_12345": "a", "anon_x7YqP": "b"},
        [],
    ),
    "moodle": (
        {
            "Default group__assignsubmission_file_/tetris.py": board("d"),
            "Ada Lee_5_assignsubmission_file/tetris.py": board("a"),
            "Ada Lee_5_assignsubmission_onlinetext/onlinetext.html": "",
            "Ben_6_assignsubmission_onlinetext_onlinetext.html": "",
        },
        {"Default group": "d", "Ada Lee 5": "a", "Ben 6": NO_GRADE},
        ["Ada Lee_5_assignsubmission_onlinetext"],
    ),
    "blackboard": (
        {
            "HW_3_a_lee_attempt_2026-02-09-21-15-00.txt": "",
            "HW_3_a_lee_attempt_2026-02-09-21-15-00_tetris.py": board("old"),
            "HW_3_a_lee_attempt_2026-02-10-08-00-00.txt": "",
            "HW_3_a_lee_attempt_2026-02-10-08-00-00_mine.py": board("a"),
            f"HW_3_abe_attempt_2026-02-09-09-00-00_{'long ' * 30}.py": board("b"),
        },
        {"a_lee": "a", "abe": "b"},
        [
            "HW_3_a_lee_attempt_2026-02-09-21-15-00.txt",
            "HW_3_a_lee_attempt_2026-02-09-21-15-00_tetris.py",
        ],
    ),
    "blackboard, one student": (
        {
            "HW_3_a_lee_attempt_2026-02-09-21-15-00.txt": "Name: Ada Lee (a_lee)\n",
            "HW_3_a_lee_attempt_2026-02-09-21-15-00_tetris.py": board("a"),
        },
        {"Ada Lee a_lee": "a"},
        [],
    ),
    "brightspace": (
        {
            "7-30 - Ada Lee - Feb 9, 2026 915 PM/tetris.py": board("old"),
            "7-30 - Ada Lee - Feb 9, 2026 1005 PM/tetris.py": board("a"),
            "8-30 - Ben - Ray - Feb 9, 2026 1215 AM/tetris.py": board("old"),
            "8-30 - Ben - Ray - Feb 9, 2026 105 AM/tetris.py": board("b"),
            "9-30 - Cy - Feb 9, 2026 915 PM/tetris.py": board("c"),
            "9-30 - Cy - Feb 10, 2026 915 PM/README.txt": "",
            "index.html": "",
        },
        {"Ada Lee 7": "a", "Ben - Ray 8": "b", "Cy 9": NO_GRADE},
        [
            "7-30 - Ada Lee - Feb 9, 2026 915 PM",
            "8-30 - Ben - Ray - Feb 9, 2026 1215 AM",
            "9-30 - Cy - Feb 9, 2026 915 PM",
            "index.html",
        ],
    ),
    "autolab": (
        {
            "a_lee@example.edu_9_handin.tar": as_tar({"tetris.py": board("old")}, ""),
            "a_lee@example.edu_10_handin.tar": as_tar({"tetris.py": board("a")}, "xz"),
            "ben@example.edu_1_board.py": board("b"),
            "1_cy@example.edu_hw_3.py": board("old"),
            "2_cy@example.edu_hw_3.py": board("c"),
            "di@example.edu_1_tetris.py": board("d"),
            "di@example.edu_2_tetris.py": STARTER,
        },
        {"a_lee@example.edu": "a", "ben@example.edu": "b", "cy@example.edu": "c"}
        | {"di@example.edu": NO_GRADE},
        [
            "1_cy@example.edu_hw_3.py",
            "a_lee@example.edu_9_handin.tar",
            "di@example.edu_1_tetris.py",
        ],
    ),
    "moodle, with a later download unpacked over the first": (
        {
            "Ada_5_assignsubmission_file/tetris.py": board(1),
            "Ada_5_assignsubmission_file_/tetris.py": board(2),
            "Ben_6_assignsubmission_file/tetris.py": board("b"),
            "Ben_6_assignsubmission_file_tetris.py": board("b"),
        },
        {"Ada 5": NO_GRADE, "Ben 6": "b"},
        [],
    ),
}


@pytest.mark.parametrize("packing", ["folder", "zip", "tgz"])
@pytest.mark.parametrize("name", CLASSES)
def test_a_class(tmp_path, name, packing):
    files, graded, ignored = CLASSES[name]
    assert read(tmp_path, files, packing) == (graded, ignored)


@pytest.mark.parametrize(
    "others",
    [
        {"hw3.zip": as_zip({"tetris.py": board("mine")})},
        {"student/tetris.py": STARTER, "student.zip": as_zip({"tetris.py": STARTER})},
        {
            "old/tetris.py": board("old"),
            "backup 2/tetris.py": board("old"),
            "tetris_old.py": board("old"),
        },
        {
            "log_2026_10_11_a.txt": "",
            "log_2026_10_12_a.txt": "",
            "old_2026_10_11_a.py": board("old"),
        },
        {
            "env/pyvenv.cfg": "",
            "env/lib/site-packages/a/tetris.py": board("ours"),
            "env/lib/site-packages/b/tetris.py": board("ours"),
        },
    ],
)
def test_one_student(tmp_path, others):
    assert read(tmp_path, {"tetris.py": board("mine")} | others) == ({"": "mine"}, [])


@pytest.mark.parametrize("suffix", ["-1", "-7", f"-{UUID}"])
def test_a_header_that_canvas_renamed(tmp_path, suffix):
    files = {f"a_1_950_tetris{suffix}.h": HEADER, "a_1_901_part-1.h": ""}
    files["a_1_902_tetris.cpp"] = '#include "part-1.h"\n' + BODY
    [submission] = Finder(tmp_path).submissions_in(str(laid_out(tmp_path, files))).submissions
    found, _ = work_of(submission, tmp_path, None)
    assert found.names == ["part-1.h", "tetris.cpp", "tetris.h"]
    assert found.sources["tetris.h"] == HEADER.splitlines()


SECTIONS = {
    f"{name}/tetris.py": board(name) for name in ("sec1/ada", "sec1/ben", "sec2/cy", "sec2/di")
}
THREE = {f"{name}.py": board(name) for name in ("ada", "ben", "cy", "tetris")}


@pytest.mark.parametrize("packing", ["folder", "zip"])
@pytest.mark.parametrize(
    "files",
    [
        THREE,
        {name.replace(".py", "/tetris.py"): text for name, text in THREE.items()}
        | {"tetris.py": ""},
        {f"sec1/{name}": text for name, text in TWO.items()} | {"sec2/cy/essay.pdf": ""},
        {"tetris.cpp": BODY, "ada.cpp": BODY, "ben.cpp": BODY},
    ],
)
def test_what_is_unclear_is_refused(tmp_path, files, packing):
    with pytest.raises(FormatError, match="--students"):
        read(tmp_path, files, packing, expects_class=True)


@pytest.mark.parametrize("files", [SECTIONS, THREE, {"a.zip": as_zip(TWO), "b.zip": as_zip(TWO)}])
def test_several_students_who_are_taken_for_one_get_no_grade(tmp_path, files):
    assert set(read(tmp_path, files)[0].values()) == {NO_GRADE}


def test_no_listing_is_cut_in_silence(tmp_path, monkeypatch):
    files = TWO | {f"ada/build/{n}.o": "" for n in range(2100)}
    files["ada/work/hw/tetris.py"] = files.pop("ada/tetris.py")
    assert read(tmp_path, files)[0] == BOTH
    monkeypatch.setattr("tetris.homework.runner.files._MOST_LISTED", 2000)
    [ada, _] = Finder(tmp_path).submissions_in(str(tmp_path / "all")).submissions
    with pytest.raises(MachineError, match="the limit is 2,000"):
        work_of(ada, tmp_path, None)


def test_only_boards_in_the_assignments_language_count(tmp_path):
    files = {"tetris.py": board("p"), "hw.zip": as_zip({"tetris.cpp": CPP, "tetris.h": HEADER})}
    submission = Submission("it", laid_out(tmp_path, files))
    assert [work_of(submission, tmp_path, each)[1] for each in Language] == [
        "tetris.cpp",
        "tetris.py",
    ]
    (submission.path / "tetris.py").write_text(STARTER)
    (submission.path / "hw.zip").write_bytes(as_zip({"tetris.cpp": CPP}))
    with pytest.raises(MachineError, match="starter"):
        work_of(submission._replace(is_one_of_many=True), tmp_path, Language.PYTHON)


@pytest.mark.parametrize(
    ("last", "members"),
    [
        ({"action": "leave", "user": "ada"}, ["ben", "cy"]),
        ({"action": "admin_remove_user", "admin_user": "ta", "removed_user": "cy"}, ["ada", "ben"]),
        ({"action": "something new", "user": "ada"}, None),
    ],
)
def test_a_submitty_team(tmp_path, last, members):
    history = [
        {"action": "create", "user": "ada"},
        {"action": "send_invitation", "sent_by_user": "ada", "sent_to_user": "di"},
        {"action": "accept_invitation", "user": "ben"},
        {"action": "admin_add_user", "admin_user": "ta", "added_user": "cy"},
    ]
    about = json.dumps({"active_version": 1, "team_history": [*history, last]})
    files = {f"00001_ada/{SETTINGS}": about, "00001_ada/1/tetris.py": board("t")}
    [team] = Finder(tmp_path).submissions_in(str(laid_out(tmp_path, files))).submissions
    assert what_is_checked(team, tmp_path) == ("t" if members else NO_GRADE)
    assert [each.id for each in team.students] == (members or ["00001_ada"])


@pytest.mark.parametrize("other", ["ben/essay.pdf", "old/tetris.py", "ben/"])
def test_a_sole_board_is_not_taken_for_the_class(tmp_path, other):
    files = {"ada/tetris.py": board("a"), other: board("b")}
    assert read(tmp_path, files) == ({"": "a"}, [])
    with pytest.raises(FormatError, match="who is who"):
        read(tmp_path, files, expects_class=True)
    assert len(read(tmp_path, files, students=True)[0]) == 2


def test_the_flag_settles_it(tmp_path):
    wrapped = {f"class/{name}": text for name, text in THREE.items()}
    expected = {"ada": "ada", "ben": "ben", "cy": "cy"}, ["tetris.py"]
    assert read(tmp_path, wrapped, "zip", students=True) == expected


def test_the_command_that_a_refusal_gives_works(tetris, tmp_path, golden, whole_check):
    write(tmp_path / "my class", {"ada/tetris.py": "class Tetris(:", "ben/hw.pdf": ""})
    refusal = tetris("check", "my class", "-o", "grades.csv")
    assert (refusal.status, Path("grades.csv").exists()) == (2, False)
    command = re.search(r"is a student:  tetris (.*)", refusal.err)[1]
    result = tetris(*shlex.split(command), "--format", "json")
    students = [each["students"][0]["name"] for each in json.loads(result.out)["submissions"]]
    assert students == ["ada", "ben"]
    golden(refusal.err, "ada", "ben")
    golden(result.err, 2, 1, 0, 1, "no grade", 0, "ben", "hw.pdf")


def test_loops_and_pipes_stop_nothing(tmp_path):
    folder = laid_out(tmp_path, TWO)
    (folder / "loop").symlink_to("loop")
    (folder / "gone.py").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.py")
    assert read(tmp_path, TWO) == (BOTH, ["gone.py", "loop", "pipe.py"])


def test_an_old_board_that_cannot_be_read_beside_an_archive_with_no_work(tmp_path):
    files = TWO | {"cy/old/tetris.py": bytes(range(256)), "cy/pictures.zip": as_zip({"a.png": ""})}
    assert read(tmp_path, files)[0] == BOTH | {"cy": NO_GRADE}


def test_a_project_and_its_zip_are_one_students(tmp_path):
    files = {"src/tetris.py": board("mine"), "hw3.zip": as_zip({"tetris.py": board("mine")})}
    assert read(tmp_path, files) == ({"": "mine"}, [])


def test_two_boards_are_no_grade_for_one_student_too(tetris, tmp_path, golden):
    write(tmp_path / "me", {"tetris.py": board(1), "hw/tetris.py": board(2)})
    for command in (["check", "me", "--format", "gradescope"], ["run", "s", "--with", "me"]):
        result = tetris(*command, s="")
        assert (result.status, result.out) == (2, "")
        golden(result.err, "tetris.py", "hw/tetris.py", "_old")


def test_a_lone_header_or_test_program_is_no_zero(tetris, tmp_path, whole_check, compiler):
    files = {"ada/main.py": "from tetris import Tetris", "ada/tetris.py.txt": BOARD}
    files |= {"ben/tetris.h": HEADER, "ben/tetris.cpp.txt": BODY, "cy/tetris.py": "class Tetris(:"}
    result = tetris("check", "--students", write(tmp_path / "all", files), "--format", "json")
    assert [each["score"] for each in json.loads(result.out)["submissions"]] == [None, None, 0]


def test_two_archives_with_no_order_give_no_grade(tmp_path):
    files = {
        f"Ada_5_assignsubmission_file/{name}.zip": as_zip({"tetris.py": board(name)})
        for name in "ab"
    }
    assert read(tmp_path, files)[0] == {"Ada 5": NO_GRADE}


WHOLE_TAR = as_tar({"notes.txt": "x" * 600, "tetris.py": BOARD}, "")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (as_tar({"../escaped.py": BOARD}), "leads outside it"),
        (as_tar({"big": bytes(64 * 2**20 + 1)}), "limit of 64 MiB"),
        (as_tar({f"{n}.txt": "" for n in range(2001)}), "the limit is 2,000"),
        (as_tar({"tetris.py": BOARD})[:-200], "is damaged"),
        (WHOLE_TAR[: 3 * 512 + 100], "is damaged"),
        (b"", "is damaged"),
    ],
    ids=["escape", "size", "count", "cut", "cut in a header", "empty"],
)
def test_a_tar_that_cannot_be_opened_is_no_zero(
    tetris, tmp_path, contents, cause, golden, whole_check
):
    write(tmp_path / "all", {"ada.tgz": contents, "ben/tetris.py": "class Tetris(:"})
    result = tetris("check", "--students", "all", "--format", "json")
    ada, ben = json.loads(result.out)["submissions"]
    assert (result.status, ada["score"], ben["score"]) == (2, None, 0)
    golden(ada["problem"], "ada.tgz")
    assert cause in ada["problem"]


def test_a_tars_links_lead_nowhere(tmp_path):
    (secret := tmp_path / "secret.py").write_text(board("secret"))
    with tarfile.open(archive := tmp_path / "a.tar", "w") as tar:
        for name, kind in (("tetris.py", tarfile.SYMTYPE), ("b.py", tarfile.LNKTYPE)):
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, str(secret)
            tar.addfile(link)
    [submission] = Finder(tmp_path).submissions_in(str(archive)).submissions
    assert files_of(submission, tmp_path).names == []


# For each service: the entry for student `name` with id `n`, in attempt `k`, and who that is.
LAYOUTS = {
    "plain": (lambda name, n, k, file: f"{name}/{file}", "{name}"),
    "canvas": (lambda name, n, k, file: f"{name}_{n}_{9000 + 10 * n + k}_{file}", "{name} {n}"),
    "moodle": (lambda name, n, k, file: f"{name}_{n}_assignsubmission_file/{file}", "{name} {n}"),
    "blackboard": (
        lambda name, n, k, file: f"HW_3_{n}{name}_attempt_2026-02-1{k}-09-00-00_{file}",
        "{n}{name}",
    ),
    "brightspace": (
        lambda name, n, k, file: f"{n}-7 - {name} - Feb {8 + k}, 2026 915 PM/{file}",
        "{name} {n}",
    ),
    "autolab": (
        lambda name, n, k, file: f"{name}@x.edu_{8 + k}_handin.{file.partition('.')[2]}",
        "{name}@x.edu",
    ),
    "submitty": (lambda name, n, k, file: f"submissions/{name}/{k}/{file}", "{name}"),
}
NAMES = [
    "ada",
    "Jan Bak",
    "lib",
    "src",
    "test",
    "old",
    "tetris",
    "team_alpha",
    "Zoë",
    "李",
    "o'b-c",
    "a.b",
    "results",
]
WORK = {
    "code": lambda mark: ("tetris.py", board(mark)),
    "renamed code": lambda mark: ("mine.py", board(mark)),
    "zip": lambda mark: ("hw.zip", as_zip({"hw/tetris.py": board(mark)})),
    "tar": lambda mark: ("hw.tar.gz", as_tar({"tetris.py": board(mark)})),
    "damaged": lambda mark: ("hw.zip", b"PK"),
    "essay": lambda mark: ("essay.pdf", b"%PDF"),
}
STRAYS = {
    "roster.csv": "",
    "Tetris.pdf": "",
    ".DS_Store": "",
    "tetris.py": board("the instructor's"),
}


@pytest.mark.slow
@settings(max_examples=250)
@given(
    layout=st.sampled_from(list(LAYOUTS)),
    students=st.dictionaries(
        st.sampled_from(NAMES),
        st.lists(st.sampled_from(list(WORK)), min_size=1, max_size=2),
        min_size=2,
        max_size=5,
    ),
    strays=st.sets(st.sampled_from(list(STRAYS))),
    wrapper=st.sampled_from(["", "export/"]),
    packing=st.sampled_from(["folder", "zip", "tgz"]),
)
def test_no_student_and_no_entry_is_lost(layout, students, strays, wrapper, packing):
    entry, who = LAYOUTS[layout]
    files, expected = {name: STRAYS[name] for name in strays}, {}
    for n, (name, attempts) in enumerate(students.items(), 1):
        attempts = attempts[-1:] if layout in ("plain", "moodle") else attempts
        outcomes = []
        for k, kind in enumerate(attempts, 1):
            file, contents = WORK[kind](f"{n}.{k}")
            files[entry(name, n, k, file)] = contents
            outcomes.append(NO_GRADE if kind in ("damaged", "essay") else f"{n}.{k}")
        if layout == "submitty":
            files[f"submissions/{name}/{SETTINGS}"] = active(len(attempts))
        elif layout == "canvas":  # it has no attempts, so these files came together
            rivals = [o for o, kind in zip(outcomes, attempts, strict=True) if kind != "essay"]
            outcomes = rivals if len(rivals) == 1 else [NO_GRADE]
        expected[who.format(name=name, n=n)] = outcomes[-1]
    files = {wrapper + name: contents for name, contents in files.items()}
    with TemporaryDirectory() as scratch:
        try:
            graded, ignored = read(Path(scratch), files, packing, expects_class=True)
        except FormatError:
            assert layout == "plain" or (layout == "canvas" and "tetris.py" in strays)
            if layout != "plain":
                return
            inner = {name.removeprefix(wrapper): contents for name, contents in files.items()}
            (again := Path(scratch, "again")).mkdir()
            graded, ignored = read(again, inner, packing, students=True)
    if "" in graded:  # it looks just like one student's project, and the command says so
        with_a_board = {name for name, outcome in expected.items() if outcome != NO_GRADE}
        assert with_a_board <= {"src", "tetris", "old", "test"}
        assert "tetris.py" in strays or expected.keys() & {"src", "tetris"}
        return
    assert graded == expected
    assert strays <= set(ignored)
