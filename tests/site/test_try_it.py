"""The board, the lecture and the comparison, in a browser."""

import threading

import pytest

from tests.browsers import only_in_chromium
from tests.cases import EXAMPLES, printed
from tests.check.planted import FIXTURES
from tests.site.sites import MAY_BE_LEFT, link, serving
from tetris.site.writer.example import EXAMPLE

WORKED = "O,0,1 I,90,2 I,0,4 O,0,3 O,0,0 F"
EMPTY = "t = Tetris(4)\n"
MARKUP = "</script><img src=x onerror=alert(1)>"
# Firefox takes a driver's text as typing, which the editor indents and undoes in parts.
PASTE = """(editor, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
}"""


@pytest.fixture
def visitor(regular):
    regular.page.click("#to-try")
    regular.follow(EMPTY).page.check("[name=piece][value=O]")
    while ", 0, " not in regular.text("#landing"):
        regular.page.click("#turn")
    return regular


def test_the_first_picture_comes_before_python(open_site, sites):
    go_on = threading.Event()
    with serving(sites / "plain") as server:
        server.held_back = lambda path: path.endswith(".wasm") and go_on.wait(60)
        visitor = open_site(site=server)
        page = visitor.page
        assert page.text_content("#print") == printed(6, WORKED)
        assert page.is_visible("#diagram svg") and page.is_visible("#field .aimed .landing")
        page.wait_for_selector("#board-activity progress", state="visible")
        visitor.at_the_end("#script").type("#")
        page.click("#undo")  # it does not wait
        assert page.is_enabled("#redo")
        page.click("[data-method=clear]")  # it is not lost
        go_on.set()
        assert visitor.text("#print") == printed(6)
        assert visitor.script() == f"{EXAMPLE}t.clear()\n"


@pytest.mark.parametrize("call", ["t.add_piece('O', 0, 1)", 't.add_piece("o", 0, 1);'])
def test_a_typed_call_shows_its_print_and_memory(visitor, call, golden):
    visitor.at_the_end("#script").type(call)
    assert visitor.text("#print") == printed(4, "O,0,1")
    golden(visitor.text("#totals"), 2, 0, 0)
    visitor.page.wait_for_function(
        "(script) => new URLSearchParams(location.hash.slice(1)).get('script') === script",
        arg=EMPTY + call,
    )


def test_a_bad_line_is_marked_and_the_last_good_picture_stays(visitor, golden):
    visitor.follow(f"{EMPTY}t.add_piece('O', 0, 1)")
    visitor.at_the_end("#script").press("ArrowLeft")
    visitor.page.keyboard.type("0")
    assert visitor.text("#script-error").startswith("Line 2: ")
    golden(visitor.text("#script-error"), 0, 2, 10)
    assert "add_piece" in "".join(visitor.page.locator(".cm-lintRange-error").all_text_contents())
    assert visitor.text("#print") == printed(4, "O,0,1")
    assert visitor.page.is_disabled("#drop")
    visitor.page.keyboard.press("Backspace")
    assert visitor.wait().page.is_hidden("#script-error")


def test_clicks_write_the_script_and_undo_takes_them_back(visitor):
    page = visitor.page
    page.hover("#field .lane >> nth=2")
    assert visitor.text("#landing") == "t.add_piece('O', 0, 2)"
    assert visitor.script() == EMPTY
    page.click("#field .lane >> nth=2")
    visitor.wait().page.click("#field .lane >> nth=0")
    page.click("[data-method=remove_full_rows]")
    assert (
        visitor.script()
        == f"{EMPTY}t.add_piece('O', 0, 2)\nt.add_piece('O', 0, 0)\nt.remove_full_rows()\n"
    )
    page.click("#undo")
    assert visitor.text("#print") == printed(4, "O,0,2 O,0,0")


def test_quick_keys_are_all_played_in_order(visitor):
    visitor.page.focus("#field")
    keys = ["ArrowLeft"] * 3 + [
        "l",
        "ArrowUp",
        "Enter",
        "i",
        "ArrowUp",
        *["ArrowRight"] * 5,
        "ArrowDown",
        "t",
        " ",
        "Control+z",
    ]
    for key in keys:
        visitor.page.keyboard.press(key)
    assert visitor.script() == f"{EMPTY}t.add_piece('L', 90, 0)\nt.add_piece('I', 180, 3)\n"
    assert visitor.text("#print") == printed(4, "L,90,0 I,180,3")


def test_a_first_tap_shows_the_landing_and_a_second_drops(open_site, browser):
    only_in_chromium(browser, "Playwright cannot tap in an ordinary Firefox")
    visitor = open_site(link(EMPTY), size=(390, 720), has_touch=True).wait()
    visitor.page.tap("#field .lane >> nth=1")
    assert visitor.text("#landing") == "t.add_piece('T', 0, 1)" and visitor.script() == EMPTY
    visitor.page.tap("#field .lane >> nth=1")
    assert visitor.text("#print") == printed(4, "T,0,1")


def test_the_lecture_page_steps_and_predicts(visitor):
    visitor.follow(EXAMPLE, "step")
    frame = visitor.page.frame_locator("#lecture iframe")
    assert frame.locator("#count").text_content() == "Step 0 of 6"
    frame.locator("#script a").last.click()
    frame.locator("#next").click()
    assert frame.locator("#phases .now").text_content() == "copy"
    frame.locator("#predict").click()
    frame.locator("#quiz").wait_for(state="visible")


def test_a_false_assertion_shows_its_board_and_the_output_so_far(visitor, tetris, golden):
    script = "t = Tetris(5)\nt.add_piece('I', 0, 0)\nprint(t)\nassert t.count_squares() == 5\n"
    visitor.page.click("#script .cm-content")
    visitor.page.keyboard.press("Control+a")
    visitor.page.keyboard.insert_text(script)
    assert visitor.text("#output") == tetris("run", "s", s=script).out == printed(5, "I,0,0")
    assert visitor.text("#print") == printed(5, "I,0,0")
    golden(visitor.text("#output-title"))


def test_a_refusal_goes_with_the_next_move(visitor):
    visitor.follow("t = Tetris(1)\n").page.click("[data-method=remove_left_column]")
    assert visitor.wait().page.is_visible("#notice")
    visitor.page.click("[data-method=add_left_column]")
    assert visitor.wait().page.is_hidden("#notice")


def test_the_place_the_answers_and_the_comparison_outlast_a_reload(open_site, golden):
    visitor = open_site("#line=6")
    page, frame = visitor.page, visitor.page.frame_locator("#lecture iframe")
    golden(visitor.text("#count"), 2, 6)
    page.click("#to-compare")
    page.fill("#expected", "mine")
    page.check("[name=strict]")
    page.click("#to-step")
    frame.locator("#predict").click()
    frame.locator("#answer").click()  # an empty form, which is wrong
    page.wait_for_function("location.hash.includes('at=2-allocate%26predict')")
    visitor.reload().wait()
    frame.locator("#marking").wait_for(state="visible")
    assert frame.locator("#marking").text_content()
    golden(frame.locator("#count").text_content(), 2, 6)
    assert "1 wrong" in frame.locator("#tally").text_content()
    assert page.input_value("#expected") == "mine" and page.is_checked("[name=strict]")
    golden(visitor.text("#count"), 2, 6)

    page.click("#to-try")
    page.click("#script .cm-line >> nth=6")
    page.click("#to-step")
    page.wait_for_function("location.hash.includes('at=3-guess%26predict')")


def test_what_is_copied_and_saved(visitor, tetris):
    visitor.follow(EXAMPLE).page.evaluate(
        "navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0"
    )
    visitor.page.click("#copy-print")
    assert visitor.page.evaluate("copied") == printed(6, WORKED)
    visitor.page.click("#copy-output")
    assert visitor.page.evaluate("copied") == (EXAMPLES / "worked.txt").read_text()
    visitor.page.click("#copy-link")
    assert visitor.page.evaluate("copied") == visitor.server.address + link(EXAMPLE, "try")
    diagram = tetris("trace", EXAMPLES / "worked.tetris", "--step", 6, "--format", "svg").out
    assert visitor.saved("#save-diagram") == ("step-6.svg", diagram.encode())


def test_the_comparison_is_the_commands(visitor, tetris, tmp_path, golden):
    right = (EXAMPLES / "worked.txt").read_text()
    wrong = right.replace("332880", "332881").replace("five", MARKUP)
    report = tetris("compare", "e", "a", e=wrong, a=right).out
    page = visitor.follow(EXAMPLE, "compare").page
    page.fill("#expected", wrong)
    assert visitor.text("#comparison").split() == report.split()

    (tmp_path / "windows.txt").write_bytes(right.replace("\n", "\r\n").encode("utf-16"))
    page.set_input_files("#expected-panel [type=file]", tmp_path / "windows.txt")
    page.check("[name=strict]")
    report = tetris("compare", "--strict", "windows.txt", "a").out
    assert "UTF-16" in report and visitor.text("#comparison").split() == report.split()

    page.set_input_files("#actual-panel [type=file]", tmp_path / "windows.txt")
    golden(visitor.text("#comparison").strip(), 2, 2)


def test_a_wide_boards_table_scrolls_and_does_not_wrap(open_site):
    script = "t = Tetris(22)\nt.add_piece('O', 0, 1)\nt.print()\n"
    visitor = open_site(link(script, "compare"))
    page = visitor.page
    page.wait_for_selector("#script-output:has-text('OO')")
    page.fill("#expected", visitor.text("#script-output").replace("OO", "OX", 1))
    lines = [each for each in visitor.text("#comparison").split("\n") if each]
    assert "differs" in lines[0]
    tops = page.evaluate(
        """() => [...document.querySelectorAll("#comparison span")]
          .flatMap((span) => [...span.getClientRects()])
          .filter((box) => box.width).map((box) => Math.round(box.top))"""
    )
    assert len(set(tops)) == len(lines)


def test_an_error_does_not_hide_the_line_that_is_being_typed(visitor):
    visitor.follow(EMPTY + "t.clear()\n" * 30).at_the_end("#script").type("for i in x:")
    visitor.wait().page.wait_for_selector("#script-error:has-text('no loops')")
    visitor.page.wait_for_function(
        """() => {
          const bottom = (selector) => document.querySelector(selector).getBoundingClientRect().bottom;
          return bottom("#script .cm-line:last-child") <= bottom("#script .cm-scroller") + 1;
        }"""
    )


def test_a_phases_name_does_not_run_into_its_sentence(visitor):
    assert "unchanged" in visitor.follow(f"{EMPTY}t.remove_full_rows()\n").text("#phases")
    assert visitor.page.evaluate(
        "[...document.querySelectorAll('#phases b')].every((b) => b.scrollWidth <= b.clientWidth)"
    )


def test_the_address_keeps_up_with_typing_that_has_no_pause(visitor):
    visitor.at_the_end("#script").type("#")
    for _ in range(100):
        visitor.page.keyboard.type("z", delay=20)
        if "z" in visitor.page.evaluate("location.hash.split('&')[0]"):
            return
    pytest.fail("a reload would lose all that was typed")


def test_the_page_objects_to_being_left_until_the_address_has_the_script(visitor):
    assert not visitor.page.evaluate(
        f"() => {{ document.getElementById('example').click(); return {MAY_BE_LEFT}; }}"
    )
    assert "add_piece" in visitor.wait().page.evaluate("location.hash")


def test_a_link_is_not_lost_when_the_page_is_about_to_write_its_address(visitor):
    visitor.page.evaluate(
        """(fragment) => {
          const later = setTimeout, due = [];
          window.setTimeout = (action) => due.push(action);
          document.getElementById("to-try").click();
          window.setTimeout = later;
          location.hash = fragment;
          for (const action of due) action();
        }""",
        link("t = Tetris(3)\n"),
    )
    assert visitor.text("#print") == printed(3)


def test_a_pasted_class_is_in_no_link(visitor, golden):
    page = visitor.page
    page.locator("#script .cm-content").evaluate(PASTE, (FIXTURES / "board.py").read_text())
    golden(visitor.text("#script-error"), "Check my class")
    assert "script=" not in page.evaluate("location.hash") and page.is_disabled("#copy-link")
    page.click("#undo")
    assert visitor.wait().page.is_enabled("#copy-link")
    assert page.evaluate("location.hash").startswith(link(EMPTY))


def test_a_drop_takes_away_the_last_drops_refusal(visitor, golden):
    golden(visitor.drop("#script", FIXTURES / "board.py").text("#notice"))
    assert visitor.drop("#script", EXAMPLES / "worked.tetris").wait().page.is_hidden("#notice")


def test_text_from_a_link_stays_text(visitor):
    visitor.follow(f't = Tetris(2)  # {MARKUP}\nprint("{MARKUP}")\n')
    assert visitor.text("#output") == f"{MARKUP}\n"
    visitor.follow(f't = Tetris(2)\nassert t.get_width() == 3, "{MARKUP}"\n', "step")
    assert MARKUP in visitor.text("#script-error") and MARKUP in visitor.text("#lecture")
    assert visitor.page.query_selector("img[src=x]") is None


def test_too_long_a_script_is_refused_at_once(visitor, tmp_path):
    visitor.follow("#" * 40_001)
    assert "40,000 characters" in visitor.text("#notice") and visitor.script() == EMPTY
    (tmp_path / "large").write_bytes(b"#" * (4 * 2**20 + 1))
    visitor.page.set_input_files("#script-panel [type=file]", tmp_path / "large")
    assert "4 MiB" in visitor.text("#notice") and visitor.script() == EMPTY
    visitor.page.click("#dismiss")


def test_opened_as_a_file_it_says_how_to_serve_it(visit, sites):
    page = visit(sites / "plain" / "index.html")
    assert page.is_visible("#serve-it") and "python3 -m http.server" in page.text_content(
        "#serve-it"
    )
