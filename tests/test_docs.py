"""The manual's examples are run, and its links are followed."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from docs import figures
from tests.cases import ROOT, play, printed
from tests.check.planted import PYTHON, write_cpp, write_python
from tetris import Tetris, __version__
from tetris.homework.judge.findings import TITLES
from tetris.homework.judge.settings import settings_from
from tetris.memory import Trace
from tetris.memory.model.mistake import Kind
from tetris.memory.model.recording import TracedCall
from tetris.memory.stepper.by_phase import slides_of

README, MANUAL = ROOT / "README.md", sorted((ROOT / "docs").rglob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *MANUAL]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def as_a_page_shows(text):
    """A page cannot show trailing spaces, or the empty lines around a print."""
    text = re.sub(r"[\d,]+ bytes", "N bytes", text)  # these vary with the Python version
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def stated_status(command):
    """An example must succeed, unless it ends with a comment such as `# exit status 1`."""
    stated = re.search(r"# exit status (\d+)$", command)
    return int(stated[1]) if stated else 0


class VisibleTextChecker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return as_a_page_shows(want) == as_a_page_shows(got)


@pages_with("pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(VisibleTextChecker(), verbose=False).run(examples)
    assert result.attempted > 0
    assert result.failed == 0


@pages_with("console")
def test_shell_examples(page, tmp_path, compiler, whole_check):
    for folder in ("docs/examples", "tests/check/fixtures"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    if page.name == "debugging.md":  # the students' pages speak of the reader's own files
        write_cpp(tmp_path / "hw3", ("    delete[] data[c];  // outgrown\n", ""))
        write_python(tmp_path)
    if page.name == "checker.md":
        write_python(tmp_path, PYTHON["air left on top"][1:]).rename(tmp_path / "mine.py")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            encoding="utf-8",
        )
        assert as_a_page_shows(result.stdout + result.stderr) == as_a_page_shows(shown)
        assert result.returncode == stated_status(command), command


@pytest.mark.parametrize("name", figures.DIAGRAMS)
def test_diagrams_are_fresh(name):
    fresh = figures.DIAGRAMS[name]()
    assert (figures.FOLDER / name).read_text("utf-8") == fresh, "run: python -m docs.figures"


@pytest.mark.parametrize("kind", list(Kind))
def test_each_kind_of_finding_has_a_title_and_is_in_the_manual(kind):
    rows = (ROOT / "docs/students/checker.md").read_text("utf-8").partition("## Findings")[2]
    [row] = [each for each in rows.partition("## JSON")[0].splitlines() if f"`{kind}`" in each]
    assert TITLES[kind]
    assert row.startswith("| notes |") == (settings_from().severity(kind) == "note")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_lead_somewhere_and_every_page_has_one():
    reached = set()
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?(.*?)\)", page.read_text("utf-8")):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)
            if page == README:
                reached.add(target)
    assert reached >= set(MANUAL)


def test_the_docs_stay_short():
    def words(*pages):
        return sum(len(page.read_text("utf-8").split()) for page in pages)

    assert words(README) <= 550 and words(*MANUAL) <= 17_000
    assert words(ROOT / "docs/students/score.md") <= 600


def test_the_students_pages_point_to_no_solution():
    pages = [page.read_text("utf-8") for page in MANUAL if page.parent.name == "students"]
    assert pages and not any("tests/" in page for page in pages)


def test_the_changelog_starts_with_this_version():
    assert (
        re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[1] == __version__
    )


def test_the_lessons_cpp_is_what_its_page_shows():
    trace = Trace(Tetris(6))
    play(trace, "O,0,1 I,90,2 I,0,4 O,0,3")
    [call] = slides_of([TracedCall(trace.steps[-1].change)])
    shown = "".join(f"{each.cpp}\n" for slide in call.slides for each in slide.code.statements)
    written = blocks(ROOT / "docs/teaching/lesson-1.md", "cpp")[1]
    assert re.sub("//.*", "", written).split() == re.sub("//.*", "", shown).split()


def test_the_golden_file_example(tmp_path, monkeypatch):
    names = {"__file__": str(tmp_path / "test_mine.py")}
    for block in blocks(ROOT / "docs/library/testing.md", "python"):
        exec(block, names)
    (tmp_path / "opening.txt").write_text("....")
    monkeypatch.delenv("RENEW", raising=False)
    with pytest.raises(AssertionError, match=r"opening\.txt"):
        names["test_opening"]()
    monkeypatch.setenv("RENEW", "1")
    names["test_opening"]()
    assert (tmp_path / "opening.txt").read_text() == printed(4, "O,0,1")
