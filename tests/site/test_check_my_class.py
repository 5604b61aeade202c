"""A student's class in the browser: the command's report, the editor, and what is kept."""

import io
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.browsers import only_in_chromium
from tests.check.planted import FIXTURES, PYTHON, edited, kinds, write_python
from tests.site.misbehaving import MISBEHAVING, REMOVAL, WIDTH
from tetris.site.writer.example import EXAMPLE

CASES = PYTHON | MISBEHAVING
IN_FIREFOX = ("air left on top", "hang", "memory", "exit", "recursive property")
CRASH = PYTHON["crash"][1:]


def replace_in_editor(visitor, old, new):
    """In the line of the first finding."""
    page = visitor.page
    page.click("#marks button")
    page.keyboard.press("Shift+End")
    selected = page.evaluate("getSelection().toString()")
    assert old in selected
    page.keyboard.type(selected.replace(old, new))


@pytest.mark.parametrize("name", CASES)
def test_the_report_is_the_commands(visitor, browser, check, name):
    if name not in IN_FIREFOX:
        only_in_chromium(browser, "a sample is enough here; the agreement benchmark has them all")
    kind, *edit = CASES[name]
    file = write_python(Path.cwd(), edit)
    visitor.choose(file)
    theirs, ours = check("tetris.py"), visitor.report()  # so both wait for a hang at once
    assert kind in kinds(ours) if kind else ours["passed"]
    assert ours == theirs


def test_edit_check_again_download_and_reload(visitor, check, golden):
    page = visitor.choose(write_python(Path.cwd(), CRASH)).wait().page
    assert "removed += '1'" in "".join(
        page.locator("#source .cm-lintRange-error").all_text_contents()
    )
    replace_in_editor(visitor, "'1'", "1")
    assert page.is_visible("#outdated")

    assert "not downloaded" in visitor.choose_and_be_asked(FIXTURES / "board_loops.py")
    visitor.reload().page.wait_for_selector("#result iframe")
    assert "removed" not in page.url and "class" not in page.url
    assert page.is_visible("#outdated") and page.get_attribute("#check", "aria-busy") is None
    assert visitor.saved("#download") == ("tetris.py", edited("board.py").encode())

    page.select_option("#stage", "4")
    write_python(Path.cwd())
    assert visitor.report() == check("tetris.py", "--stage", 4)
    assert page.is_hidden("#outdated") and page.is_hidden("#marks")

    page.click("#forget")
    golden(visitor.answer("yes"))
    page.wait_for_selector("#welcome", state="visible")
    assert visitor.reload().wait().page.is_visible("#welcome")


def test_a_search_reaches_lines_that_are_off_the_screen(visitor, tmp_path):
    file = write_python(tmp_path)
    start = file.read_text() + "#\n" * 2_000
    file.write_text(f"{start}# needle\n")
    page = visitor.choose(file).wait().page
    page.click("#source .cm-content")
    page.keyboard.press("Control+f")
    page.keyboard.type("needle")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    page.keyboard.insert_text("thread")
    assert visitor.saved("#download")[1].decode() == f"{start}# thread\n"

    page.keyboard.press("Control+f")
    page.fill("#source [name=search]", "self")
    page.keyboard.press("Control+Enter")
    assert visitor.wait().page.is_hidden("#outdated")
    page.click("#source [name=replaceAll]")
    assert page.is_visible("#outdated")
    page.keyboard.press("Control+z")
    assert visitor.saved("#download")[1].decode() == f"{start}# thread\n"


def test_several_files_and_a_zip(visitor, check):
    shapes, board = edited("board.py", CRASH).split("class Tetris:")
    (folder := Path("your folder")).mkdir()
    (folder / "shapes.py").write_text(shapes)
    source = f"# coding: shift_jis\n# 盤\nfrom shapes import strips\nclass Tetris:{board}"
    (folder / "tetris.py").write_bytes(source.encode("shift_jis"))
    assert visitor.choose(*folder.iterdir()).report() == check(folder)

    archive = shutil.make_archive("hw3", "zip", ".", folder)
    assert visitor.choose(archive).report() == check("hw3.zip")
    replace_in_editor(visitor, "'1'", "1")
    visitor.page.keyboard.press("Control+Enter")
    assert visitor.report()["score"] == 100
    name, data = visitor.saved("#download")
    with zipfile.ZipFile(io.BytesIO(data)) as again:
        assert (name, again.read("your folder/shapes.py").decode()) == ("hw3.zip", shapes)
        assert again.read("your folder/tetris.py") == source.replace("'1'", "1").encode("shift_jis")


def test_newer_syntax_is_warned_of_at_its_line(visitor, tmp_path):
    file = write_python(tmp_path, (REMOVAL, f'{REMOVAL}; f"{{"row"}}"'))
    assert visitor.choose(file).report()["score"] == 100
    line = 1 + file.read_text().partition(REMOVAL)[0].count("\n")
    assert visitor.text("#warning").startswith(f"tetris.py:{line}: Before Python 3.12")
    assert visitor.page.is_visible("#warning") and "newer Python" in visitor.text("#marks")


def test_nothing_but_the_student_changes_the_work(visitor, tmp_path, golden):
    """Not a check that ends, not a file with no class in it, and not an older tab."""
    page = visitor.choose(file := write_python(tmp_path, CRASH)).wait().page
    other = visitor.other_tab().wait()
    visitor.at_the_end("#source").press("Control+Enter")
    visitor.wait().page.keyboard.insert_text("# one")
    other.page.wait_for_selector("#outdated", state="visible")
    other.at_the_end("#source").insert_text(" two")
    page.wait_for_selector("#marks button", state="detached")  # it has opened the newer work
    other.page.close()
    mine = ("tetris.py", file.read_bytes() + b"# one two")
    assert visitor.saved("#download") == mine

    file.write_text("")
    golden(visitor.choose_and_be_asked(file))
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4")
    golden(visitor.choose_and_be_asked(tmp_path / "cut.zip"))
    assert visitor.saved("#download") == mine


def test_every_tab_forgets_the_files(visitor):
    page = visitor.choose(FIXTURES / "board.py").wait().page
    other = visitor.other_tab().page
    other.click("#forget")
    page.wait_for_selector("#welcome", state="visible")
    other.close()


def test_a_file_can_be_dragged_in_over_the_report(visitor, browser, tmp_path):
    only_in_chromium(browser, "only it can be told to drag a real file")
    page = visitor.choose(write_python(tmp_path, CRASH)).wait().page
    page.wait_for_selector("#result iframe.loaded")
    dragged = {"items": [], "files": [str(FIXTURES / "board.py")], "dragOperationsMask": 1}
    mouse = visitor.context.new_cdp_session(page)
    for event in ("dragEnter", *["dragOver"] * 5, "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": event, "x": 900, "y": 400, "data": dragged})
    page.wait_for_selector("#verdict:has-text('Passed')", state="attached")
    assert visitor.report()["score"] == 100


def test_too_much_is_refused_before_it_is_read(visitor, tmp_path):
    (file := tmp_path / "large.zip").write_text("x")
    assert "64 MiB" in visitor.drop("#check", file, times=64 * 2**20 + 1).text("#notice")
    visitor.page.click("#dismiss")


def test_the_script_plays_on_the_class_line_by_line(visitor, tetris):
    file = write_python(Path.cwd(), PYTHON["air left on top"][1:])
    visitor.follow(EXAMPLE, "check").choose(file).wait().page.click("#replay")
    page = tetris(
        "trace", "script.tetris", "--with", file, "--format", "html", **{"script.tetris": EXAMPLE}
    ).out
    shown = visitor.wait().page.get_attribute("#result iframe", "srcdoc")
    assert re.sub("<base .*?</script>", "", shown, count=1, flags=re.S) == page
    assert "first wrong board" in page
    visitor.page.frame_locator("#result iframe").locator("#where").wait_for(state="visible")


def test_a_reports_links_and_replays_work_in_its_frame(visitor, tmp_path):
    visitor.choose(write_python(tmp_path, CRASH)).wait()
    report = visitor.page.frame_locator("#result iframe")
    report.locator(".to-mend a").click()
    report.locator(".replay summary").click()
    report.frame_locator(".replay iframe").locator(
        "#where", has_text=re.compile(r"^tetris\.py:")
    ).wait_for()


def test_a_check_shows_progress_and_can_be_stopped(visitor, tmp_path):
    page = visitor.choose(write_python(tmp_path, MISBEHAVING["sleep"][1:])).page
    page.wait_for_selector("#checker-activity:has-text('calls made')")
    visitor.page.click("#to-try")
    page.click("[data-method=add_left_column]")  # the board does not wait for the check
    page.wait_for_selector("#call:has-text('add_left_column')")
    page.click("#checker-activity button")
    page.click("#to-check")
    assert visitor.report() == "Stopped."
    assert visitor.choose(FIXTURES / "board.py").report()["score"] == 100


def test_a_hang_that_cannot_be_interrupted_is_a_finding_with_no_grade(visitor, tmp_path):
    report = visitor.choose(write_python(tmp_path, (REMOVAL, "sum(iter(int, 1))"))).report()
    assert (kinds(report), report["score"]) == (["hang"], None)
    assert visitor.choose(FIXTURES / "board.py").report()["score"] == 100


@pytest.mark.parametrize(
    "statement",
    [
        "import numpy",
        "import tkinter",
        "__import__('threading').Thread(target=int).start()",
        "__import__('subprocess').run('true')",
    ],
)
def test_what_a_browser_lacks_costs_no_points(visitor, browser, tmp_path, statement):
    only_in_chromium(browser, "it is Pyodide that lacks them")
    report = visitor.choose(write_python(tmp_path, (REMOVAL, f"{REMOVAL}; {statement}"))).report()
    assert report["score"] is None and report["problem"]


def test_recursion_that_fills_the_browsers_own_stack_gives_no_grade(
    visitor, browser, tmp_path, golden
):
    only_in_chromium(browser, "Firefox has more room, and Python's own limit comes first")
    endless = (WIDTH, "return sum(self.get_width() for _ in 'x')")
    report = visitor.choose(write_python(tmp_path, endless)).report()
    assert report["score"] is None
    golden(report["problem"])


def test_a_site_with_an_assignment(open_site, sites, check):
    visitor = open_site("#view=check", "homework")
    page = visitor.page
    assert page.text_content("h1") == "Homework <b>3</b>"
    assert [each.get_attribute("value") for each in page.locator("[name=piece]").all()] == list(
        "IOC"
    )
    assert [each.get_attribute("href") for each in page.locator("#links a").all()] == [
        "handout.html",
        "starter.zip",
    ]
    visitor.wait().page.click("#use-starter")
    page.wait_for_selector("#result iframe")
    with zipfile.ZipFile(sites / "homework" / "starter.zip") as starter:
        starter.extract("tetris.py")
    report = visitor.report()
    assert report["max_score"] == 120
    assert report == check("tetris.py", "--assignment", sites / "assignment.toml")

    file = write_python(Path.cwd(), PYTHON["air left on top"][1:], PYTHON["lands too high"][1:])
    report = visitor.choose(file).report()
    assert report == check("tetris.py", "--assignment", sites / "assignment.toml")


def test_what_stops_a_replay_is_told_above_it_and_covers_no_button(visitor, tmp_path):
    file = write_python(tmp_path, PYTHON["crash"][1:])
    visitor.follow(EXAMPLE, "check").choose(file).wait().page.click("#replay")
    assert "TypeError" in visitor.wait().page.inner_text("#warning")
    assert visitor.page.is_visible("#warning") and visitor.page.is_hidden("#notice")
    visitor.page.click("#show-report")
    assert visitor.page.is_hidden("#warning")
