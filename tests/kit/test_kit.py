"""The kit: its starter code, its test program, its handout and its folder."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.check.planted import CPP, PYTHON, write_cpp, write_python

SECOND = 'edition = "destructor"\npieces = "IOTZS"\nextra_credit_pieces = "LJ"\n[points]\nextra_credit = 4\n'
COPY = (
    "    def clear",
    "    def copy(self):\n        return __import__('copy').deepcopy(self)\n\n    def clear",
)


def solution(language, folder, mistake=None, second=False):
    if language == "cpp":
        return write_cpp(folder, *[CPP[mistake][1:]] if mistake else (), second_edition=second)
    return write_python(folder, COPY, *[PYTHON[mistake][1:]] if mistake else ()).parent


def run(command, folder, **options):
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="module", params=["cpp", "python"])
def language(request, compiler):
    return request.param


@pytest.mark.parametrize(
    "settings",
    [
        pytest.param("", id="first edition"),
        pytest.param(SECOND, id="second edition"),
    ],
)
def test_the_starter_earns_little_and_a_solution_prints_the_sample(
    tetris, check, language, compiler, settings
):
    assert (
        tetris(
            "kit", "k", "--language", language, "--assignment", "a.toml", **{"a.toml": settings}
        ).status
        == 0
    )
    student = Path("k/student")
    report = check(student, "--assignment", "k/assignment.toml")
    assert (report["score"] < 25, "compile-error" in str(report)) == (True, False)
    if language == "cpp":
        run([compiler, "-Wall", "-Werror", "main.cpp", "tetris.cpp"], student)
        run(["./a.out"], student)
    solution(language, student, second=bool(settings))
    if language == "cpp":
        run([compiler, "main.cpp", "tetris.cpp"], student)
    program = ["./a.out"] if language == "cpp" else [sys.executable, "main.py"]
    sample = (student / "sample_output.txt").read_text()
    assert run(program, student) == sample
    assert run([*program, "2"], student) == sample[: sample.index("== stage 3")]
    assert ("extra credit" in sample, "remove_full_rows: 1" in sample) == (bool(settings), True)


def test_the_example_in_compares_help_works_in_the_students_folder(tetris):
    tetris("kit", "k", "--language", "python")
    [example] = re.findall(r"^  (python .*)", tetris("compare", "--help").out, re.MULTILINE)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run(example, solution("python", Path("k/student")), shell=True, env=os.environ | {"PATH": path})


def test_the_provided_python_print(tetris):
    tetris("kit", "k", "--language", "python")
    program = "from tetris import Tetris; t = Tetris(2); t.width, t.heights, t.data = 2, [10, 0], [['I'] * 10, None]; t.print()"
    assert (
        run([sys.executable, "-c", program], "k/student") == "\n" + "I \n" * 10 + "--\n1 \n00\n\n"
    )


def test_the_handout_follows_the_assignment(tetris, visit):
    settings = 'title = "<b>3"\npieces = "IC"\n[points]\nwidth = 7\n[penalties]\nleak = 2\n[[piece]]\nletter = "C"\npicture = "##\\n#.\\n##"'
    tetris("kit", "k", "--assignment", "a.toml", **{"a.toml": settings})
    page = visit(Path("k/student/handout.html"))
    text = " ".join(page.inner_text("body").split())
    assert (
        text.startswith("<b>3")
        and "width changes 7" in text
        and "total 92" in text
        and "−2 Memory leak" in text
    )
    assert (
        page.locator("td svg").count() == 8
        and page.locator("[aria-label='C at 90 degrees'] rect").count() == 5
    )
    assert page.locator("figure svg").count() == 3
    assert "C" in Path("k/student/sample_output.txt").read_text()


@pytest.mark.parametrize("language", ["cpp", "python"])
def test_students_are_told_what_a_full_row_is(tetris, language):
    """A row with no air need not be full: an empty column has no air in it."""
    tetris("kit", "k", "--language", language)
    handout, starter = "handout.html", "tetris.h" if language == "cpp" else "tetris.py"
    for name in (handout, starter):
        words = " ".join(Path("k/student", name).read_text("utf-8").split())
        assert "a square in every column" in words
        assert not re.search(r"row (that has no|with no|without) air|if it has no air", words)


def handout_of(tetris, visit, settings, *flags):
    assert tetris("kit", "k", "--assignment", "a.toml", *flags, **{"a.toml": settings}).status == 0
    page = visit(Path("k/student/handout.html"))
    return page, " ".join(page.inner_text("body").split())


def prose_of(page):
    return "\n".join(
        page.locator("p, li").all_inner_texts()
        + page.locator("tr:not(:has(svg))").all_inner_texts()
    )


def test_the_handout_has_all_that_costs_points_in_its_language(tetris, visit, golden):
    page, text = handout_of(tetris, visit, 'version = 2\n[caps]\nno-free = "40%"')
    golden(prose_of(page), "−20", "container", "−5")
    assert "at least 5" in text
    assert re.findall(r"at most (\d+) until", text) == ["50", "50", "40"]
    assert not re.search(r"clear\b|\bposition", text) and "copy and" not in text
    page, text = handout_of(tetris, visit, "version = 2", "--language", "python")
    assert "container" not in text and "resized" not in text
    golden(prose_of(page))


def test_the_handout_says_what_still_counts_and_how_to_trace_a_destructor(tetris, visit, golden):
    page, _ = handout_of(tetris, visit, 'edition = "destructor"\n[points]\nwidth = 0')
    golden(prose_of(page), "t.destroy()", "destructor")


def test_the_handout_of_a_version_1_file_has_no_cap(tetris, visit):
    _, text = handout_of(tetris, visit, "version = 1")
    assert not re.search("at most|at least|penalty", text) and "container" in text
    assert 'no-free = "100%"' in Path("k/student/assignment.toml").read_text()


def test_an_instructors_own_text_is_markdown_and_never_html(tetris, visit):
    own = (
        "## Due\n**Friday** <script>alert(1)</script> [x](javascript:alert(1))\n\n1. Why $a\\b$?\n"
    )
    page, text = handout_of(tetris, visit, f"handout_text = '''\n{own}'''")
    assert page.inner_text(".own-text h2") == "Due" and page.inner_text("strong") == "Friday"
    assert page.inner_text(".own-text ol li") == "Why $a\\b$?"
    assert "<script>alert(1)</script>" in text and page.locator("a").count() == 0


def test_the_handouts_commands_work_in_the_students_folder(
    tetris, visit, language, monkeypatch, whole_check
):
    page, _ = handout_of(tetris, visit, 'version = 2\npieces = "IO"', "--language", language)
    blocks = page.locator("pre").all_inner_texts()
    student = solution(language, Path("k/student"), "removed column never freed")
    (student / "calls.txt").write_text(next(each for each in blocks if "add_piece(" in each))
    [wheel] = re.findall(r"pip install (\S+)", "\n".join(blocks))
    assert zipfile.is_zipfile(student / wheel)
    monkeypatch.chdir(student)
    stage, whole, trace = (tetris(*each.split()[1:]) for each in blocks if each[:7] == "tetris ")
    assert (stage.status, whole.status, trace.status) == (0, 1, 0)
    assert "Score: 95 of 100." in whole.out and "--assignment" not in whole.err
    assert Path("trace.html").exists()
    assert "add --assignment assignment.toml" in tetris("check", ".").err


def test_a_stale_install_makes_no_kit(tetris, monkeypatch):
    monkeypatch.setattr("tetris.homework.kit.wheel.__version__", "99.0")
    result = tetris("kit", "k")
    assert (result.status, "pip install" in result.err) == (2, True)
    assert not Path("k").exists()


def test_an_instructors_edits_are_never_overwritten(tetris):
    tetris("kit", "k")
    assert "wrote" not in tetris("kit", "k").out
    settings, header = Path("k/assignment.toml"), Path("k/student/tetris.h")
    settings.write_text(edited := settings.read_text().replace('"IOTZSLJ"', '"IO" # ours'))
    header.write_text("ours")
    out = tetris("kit", "k").out
    assert (settings.read_text(), header.read_text()) == (edited, "ours")
    assert (
        re.search("^kept .* student/tetris.h$", out, re.MULTILINE)
        and "wrote         student/handout.html" in out
    )
    assert 'pieces = "IO"' in zipfile.ZipFile("k/gradescope.zip").read("assignment.toml").decode()
    for flags in (["--language", "python"], ["--assignment", "a.toml"]):
        assert tetris("kit", "k", *flags, **{"a.toml": ""}).status == 2
    settings.write_text(edited.replace('language = "cpp"', 'language = "python"'))
    tetris("kit", "k")
    assert sorted(
        path.name for path in header.parent.iterdir() if path.suffix not in (".py", ".whl")
    ) == [
        "assignment.toml",
        "handout.html",
        "sample_output.txt",
        "tetris.h",
    ]


def test_an_edit_that_looks_like_our_own_writing_is_kept_too(tetris):
    tetris("kit", "k")
    settings = Path("k/assignment.toml")
    settings.write_text(settings.read_text().replace("width = 15", "width = 16"))
    tetris("kit", "k")
    assert tetris("kit", "k", "--assignment", "a.toml", **{"a.toml": ""}).status == 2
    assert "width = 16" in settings.read_text()


def test_a_script_never_stays_without_its_run_bit(tetris):
    tetris("kit", "k")
    script = Path("k/submitty/install.sh")
    assert os.access(script, os.X_OK)
    script.chmod(0o644)
    assert "wrote         submitty/install.sh" in tetris("kit", "k").out
    assert os.access(script, os.X_OK)
