"""`run` and `trace` on a student's own class."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browsers import only_in_chromium
from tests.cases import EXAMPLES, ROOT, printed
from tests.check.planted import CPP, PYTHON, line_of, report_on, write_cpp, write_python
from tests.check.test_rules import APPENDS
from tetris.homework.debug import student_boards
from tetris.homework.judge.findings import TITLES
from tetris.homework.runner import time_limits

WORKED = EXAMPLES / "worked.tetris"
LEAK = ("delete[] data[c];  // outgrown", "")
EARLY_FREE = [LEAK, ("    char* grown = new", "    delete[] data[c];\n    char* grown = new")]
HISTORY = [
    ("        self._width = width\n", "        self._width, self.undo = width, []\n"),
    ("            grown = [", "            self.undo.append(self._data[c])\n            grown = ["),
]
EVERYTHING = (
    "Tetris t(4); t.add_piece('O', 0, 1); t.add_piece('I', 0, 3); t.add_piece('I', 90, 0);\n"
    "t.remove_full_rows(); t.add_left_column(); t.count_squares(); t.remove_right_column();\n"
    "t.clear(); t.destroy();"
)


@pytest.fixture(params=["cpp", "python"])
def write(request, tmp_path, compiler):
    """Writes the correct board in one language, with the edits for that language."""
    if request.param == "python":
        return lambda cpp=(), python=(): write_python(tmp_path / "hw", *python).parent
    return lambda cpp=(), python=(): write_cpp(tmp_path / "hw", *cpp, second_edition=True)


def steps(tetris, script, folder):
    result = tetris("trace", script, "--with", folder, "--format", "json")
    assert result.status == 0, result.err
    return json.loads(result.out)["steps"]


def test_correct_code_prints_and_traces_as_ours(tetris, write):
    folder = write()
    result = tetris("run", WORKED, "--with", folder)
    assert (result.status, result.out, result.err) == (
        0,
        WORKED.with_suffix(".txt").read_text(),
        "",
    )
    ours = json.loads(tetris("trace", "s", "--format", "json", s=EVERYTHING).out)["steps"]
    theirs = steps(tetris, "s", folder)
    for key in ("call", "allocated", "freed", "kept", "leaked", "cells_copied"):
        assert [step[key] for step in theirs] == [step[key] for step in ours]
    kinds = [event["kind"] for step in theirs for event in step["events"]]
    assert kinds.count("allocate") == kinds.count("free") > 10


def test_the_events_of_a_drop(tetris, write):
    events = steps(tetris, WORKED, write())[3]["events"]  # an upright I on a column of 3
    assert [(e["kind"], e.get("size")) for e in events if e["kind"] in ("allocate", "free")] == [
        ("allocate", 7),
        ("free", 3),
    ]
    lines = {event["kind"]: event["source"] for event in reversed(events)}
    assert "grown = " in lines["allocate"]["text"] and "grown[" in lines["write"]["text"]
    assert "= grown" in lines["repoint"]["text"]
    source = next(Path("hw").glob(lines["repoint"]["file"])).read_text().splitlines()
    assert source[lines["repoint"]["line"] - 1].strip() == lines["repoint"]["text"]


def test_a_leak_has_both_its_lines(tetris, write, golden):
    folder = write([LEAK], HISTORY)
    found = steps(tetris, WORKED, folder)
    assert [[each["size"] for each in step["leaked"]] for step in found[:5]] == [
        [],
        [],
        [2],
        [3],
        [3, 7],
    ]
    [leak] = found[2]["leaked"]
    assert "grown = " in leak["source"]["text"] and "= grown" in leak["lost_at"]["text"]
    assert (found[2]["freed"], found[2]["retained"]) == ([], [{"name": "data[2]", "size": 2}])
    result = tetris("run", WORKED, "--with", folder)
    assert result.status == 1
    golden(result.err)
    for chosen in ("text", "svg"):
        traced = tetris("trace", WORKED, "--with", folder, "--format", chosen).out
        golden(re.search("Leak: [^,]*,", traced)[0], "2 cells")


@pytest.mark.parametrize(("version", "severity"), [(1, "note"), (2, "error")])
def test_a_warning_is_as_severe_as_the_assignment_makes_it(tetris, tmp_path, version, severity):
    board = write_python(tmp_path / "hw", APPENDS)
    files = {"homework.toml": f"version = {version}"}
    result = tetris("run", WORKED, "--with", board, "--assignment", "homework.toml", **files)
    assert f"{severity}: {TITLES['resized-in-place']}" in result.err


def test_the_first_wrong_board_is_marked(tetris, write, golden):
    folder = write([CPP["air left on top"][1:]], [PYTHON["air left on top"][1:]])
    script = Path("s")
    script.write_text(WORKED.read_text() + "t.add_piece('O', 0, 4)")
    marks = [step["expected"] for step in steps(tetris, script, folder)]
    assert marks == [None] * 6 + [printed(6, "O,0,1 I,90,2 I,0,4 O,0,3 O,0,0 F"), None]
    result = tetris("run", WORKED, "--with", folder, "--expect", WORKED.with_suffix(".txt"))
    assert result.status == 1
    golden(result.out, 0, 2, "air on top")


@pytest.mark.parametrize(("mistake", "kind"), [("crash", "crash"), ("hang", "hang")])
def test_a_call_that_never_returns_is_the_last_step(tetris, write, monkeypatch, mistake, kind):
    monkeypatch.setattr(time_limits, "CALL_SECONDS", 0.5)
    monkeypatch.setattr(student_boards, "MOST_MOMENTS", 600)
    folder = write([CPP[mistake][1:]], [PYTHON[mistake][1:]])
    Path("s").write_text(
        "t = Tetris(4); t.add_piece('I', 90, 0); t.add_piece('O', 0, 0); t.add_right_column()\nt.print(); t.remove_full_rows(); t.remove_right_column(); t.remove_full_rows(); t.clear()"
    )
    *earlier, last = steps(tetris, "s", folder)
    assert (last["call"], last["returned"], last["faults"][-1]["kind"]) == (
        "remove_full_rows()",
        False,
        kind,
    )
    assert all(step["events"] for step in earlier[:4]) and last["faults"][-1]["source"]
    result = tetris("run", "s", "--with", folder)
    assert (result.status, result.out) == (1, printed(5, "I,90,0 O,0,0"))
    assert result.err.startswith("s:2:") and "tetris." in result.err


def test_past_the_limit_whole_calls_are_still_traced(tetris, write, monkeypatch):
    monkeypatch.setattr(student_boards, "MOST_MOMENTS", 150)
    found = steps(tetris, WORKED, folder := write())
    assert (found[0]["truncated"], found[-1]["truncated"], found[-1]["events"]) == (False, True, [])
    assert (len(found), len(found[-1]["allocated"])) == (7, 5)
    assert "reached its limit" in tetris("trace", WORKED, "--with", folder, "--format", "html").out


def test_every_findings_script_reproduces_it(tetris, write, whole_check):
    folder = write(
        [
            ("start = landing +", "start = 1 + landing +"),
            CPP["air left on top"][1:],
            CPP["removed column never freed"][1:],
        ],
        [
            (
                "        for c, (gap, length) in",
                "        landing += 1\n        for c, (gap, length) in",
            ),
            PYTHON["air left on top"][1:],
            PYTHON["removed column never freed"][1:],
        ],
    )
    findings = report_on(folder).findings
    assert [each.kind for each in findings] == ["lands-too-high", "air-on-top", "leak"]
    for finding in findings:
        result = tetris("run", "s", "--with", folder, s=finding.script)
        assert finding.message.split(".")[0] in result.err
        assert not finding.prints or result.out == finding.prints[1]


def test_refusals(tetris, tmp_path, golden):
    folder = write_python(tmp_path / "a", PYTHON["missing method"][1:])
    cases = {
        "t = Tetris(2); t.add_left_column()": (1, "the class lacks add_left_column"),
        "t = Tetris(2); t.add_piece('O', 0, 1)": (2, "its column must be 0"),
        "t = Tetris(1001)": (2, "at most 1,000 columns"),
    }
    for script, (status, cause) in cases.items():
        result = tetris("run", "s", "--with", folder, s=script)
        assert (result.status, cause in result.err) == (status, True)
    broken = write_python(tmp_path / "b", PYTHON["syntax"][1:])
    golden(tetris("trace", "s", "--with", broken).err, "tetris.py")
    golden(tetris("run", "s", "--with", tmp_path).err, 2)


# The edits, the facts of the sentence, the line that is shown, and what must be drawn.
PLANTED = {
    "leak": ([LEAK], HISTORY, ["Leak", 2], "= grown", "#memory .retained"),
    "too large": (
        [("new char[height];", "new char[height + 1];")],
        [("(landing + gap + length)\n", "(landing + gap + length + 1)\n"), ("[landing + gap :]", "[landing + gap : -1]"), ("grown, len(grown)", "grown, len(grown) - 1")],
        ["data[1]", 3, "heights[1]", 2],
        "+ 1",
        "#memory .new",
    ),
    "no trim": ([CPP["air left on top"][1:]], [PYTHON["air left on top"][1:]], ["Air"], "heights[c]", "#second .square"),
    "too small": ([("new char[height];", "new char[height - 1];")], None, ["writes", 1, 1], "grown[row]", "#memory .stray"),
    "use after free": (EARLY_FREE, None, ["reads", "freed"], "data[c][row]", "#memory .freed .stray"),
    "second free": ([("delete[] data[c];  // outgrown", "delete[] data[c]; delete[] data[c];")], None, ["Second free"], "delete[]", "#memory .alarm"),
}  # fmt: skip


@pytest.mark.parametrize("name", PLANTED)
def test_the_page_opens_where_and_says_why(tetris, write, visit, browser, name, golden):
    if name != "leak":
        only_in_chromium(browser, "one of these is enough in a second browser")
    cpp, python, facts, line, drawn = PLANTED[name]
    folder = write(cpp, python or ())
    if python is None and (folder / "tetris.py").exists():
        pytest.skip("Python cannot make this mistake")
    tetris("trace", WORKED, "--with", folder, "-o", "a.html")
    page = visit(Path("a.html"))
    if name == "use after free":
        allocated = line_of(folder / "tetris.cpp", "char* grown = new")
        facts = [*facts, f"tetris.cpp:{allocated}", f"tetris.cpp:{allocated - 1}"]
    golden(page.inner_text("#sentence"), *facts)
    assert line in page.inner_text("#sources .now.alarm")
    assert page.locator(f"{drawn}:visible").count()
    page.keyboard.press("End")
    assert ("leaked: " in page.inner_text("body")) == (name == "leak")


@pytest.mark.parametrize(
    ("copy", "facts"),
    [
        ("new_heights[-1] = 0;", ["writes", "index -1", "size 3"]),
        ("memset(new_heights - 1, 0, sizeof(int));", ["writes", "byte -4", "12 bytes"]),
        ("memcpy(new_heights - 1, heights, 2 * sizeof(int));", ["byte -4", "12 bytes"]),
    ],
)
def test_an_overrun_is_told_in_the_unit_that_is_known(
    tetris, tmp_path, compiler, copy, facts, golden
):
    folder = write_cpp(tmp_path / "hw", ("  char** new_data =", f"  {copy}\n  char** new_data ="))
    Path("a.tetris").write_text("Tetris t(2); t.add_right_column();")
    golden(tetris("run", "a.tetris", "--with", folder).err, *facts)


def test_stepping_by_line(tetris, visit, tmp_path, compiler, golden):
    remark = ("int landing = 0;", "int landing = 0;  // </script><img src=x>")
    tetris(
        "trace", WORKED, "--with", write_cpp(tmp_path / "hw", remark), "-o", "a.html", "--step", "4"
    )
    assert Path("a.html").stat().st_size < 1_000_000
    page = visit(Path("a.html"))
    page.keyboard.press("e")
    golden(page.inner_text("#sentence"), 9)
    assert page.locator("#memory text.unset").count() == 9
    assert page.locator("#memory").get_by_text("grown").count() == 1
    lines = []
    for key in ["ArrowRight", "l", "ArrowRight", "l", "e"]:
        page.keyboard.press(key)
        lines.append(page.inner_text("#where"))
    allocated = line_of(tmp_path / "hw/tetris.cpp", "char* grown = new")
    assert lines == [f"tetris.cpp:{allocated + n}" for n in range(1, 6)]
    # With Caps Lock, E is a capital without Shift, and a small letter with it.
    here = page.evaluate("position")
    for key, shift, direction in (("e", True, -1), ("E", False, 1)):
        page.dispatch_event("body", "keydown", {"key": key, "shiftKey": shift})
        assert (page.evaluate("position") - here) * direction > 0
        here = page.evaluate("position")
    assert "<img src=x>" in page.inner_text("#sources") and page.locator("img").count() == 0


def test_the_report_replays_each_finding_at_its_line(tetris, visit, tmp_path, whole_check):
    edits = PYTHON["air left on top"][1:], PYTHON["crash"][1:], PYTHON["lands too high"][1:]
    folder = write_python(tmp_path / "<b>hw", edits[0], edits[2]).parent
    assert tetris("check", folder, "-o", "report.html").status == 1
    page = visit(Path("report.html"))
    assert page.inner_text("h1").endswith("<b>hw")
    assert "14 of 20" in page.inner_text("table") and page.locator("td.wrong").count() > 8
    for number, line in enumerate(["landing = max(", "cells[:height] or None"]):
        # Chromium sends a click that follows a scroll at once to the frame that was there.
        page.locator(".replay summary").nth(number).press("Enter")
        replay = page.locator(".replay").nth(number).frame_locator("iframe")
        assert line in replay.locator("#sources .now.alarm").inner_text()
        listing = replay.locator("#sources .listing:visible").element_handle()
        listing.owner_frame().wait_for_function("(list) => list.scrollTop > 0", arg=listing)


@pytest.mark.parametrize("crashes", [False, True])
def test_what_the_class_prints_is_shown_though_it_is_not_flushed(write, crashes):
    cpp = 'std::printf("mine"); ' + "*static_cast<volatile int*>(nullptr) = 1; " * crashes
    python = "print('mine', end=''); " + "1 / 0; " * crashes
    folder = write(
        [
            ("#include", "#include <cstdio>\n#include"),
            ("int landing = 0;", f"{cpp}int landing = 0;"),
        ],
        [("        self._width = width\n", f"        {python}self._width = width\n")],
    )
    command = [sys.executable, "-m", "tetris", "run", "-", "--with", folder]
    script = "Tetris t(3); t.add_piece('O', 0, 0);"
    result = subprocess.run(command, input=script, capture_output=True, text=True, cwd=ROOT)
    assert (result.returncode, result.stderr.count("mine")) == (crashes, 1)
