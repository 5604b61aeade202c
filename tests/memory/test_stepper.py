"""The stepper, in real browsers."""

import pytest

from tests.browsers import drawn
from tests.memory.pages import SCRIPT, fragment, heights_shown, printed_pages
from tests.wording import assert_facts
from tetris import Tetris
from tetris.memory import Trace

# Pairs of shown labels, and pairs of boxes, that overlap.
OVERLAPS = """() => ["text", ".box"].flatMap((kind) => {
  const boxes = [...document.querySelectorAll("#memory " + kind)]
    .filter((each) => getComputedStyle(each).visibility === "visible")
    .map((each) => [each.outerHTML, each.getBoundingClientRect()]);
  return boxes.flatMap(([a, p], n) => boxes.slice(0, n).filter(([, q]) =>
    Math.min(p.right, q.right) - Math.max(p.left, q.left) > 1 &&
    Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top) > 1).map(([b]) => a + b));
})"""


# The smallest text on the screen, in pixels, after any scaling.
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((each) => each.getBoundingClientRect().width && each.tagName !== "SCRIPT" &&
    [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((each) => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))"""
IS_UNCOVERED = """(element) => { const box = element.getBoundingClientRect();
  const found = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return Boolean(found?.closest("#memory")); }"""


def test_a_call_goes_through_its_five_phases(visit, pages):
    page = visit(pages.lesson, "#4-allocate")
    assert page.inner_text("#script .now") == 't.add_piece("O", 0, 3)'
    seen = []
    for _ in range(5):
        written = page.locator("#memory .written:visible").count()
        heights = page.locator("#memory text.changed:visible").all_text_contents()
        totals = page.locator("dd").all_inner_texts()
        seen.append((fragment(page), written, heights, totals, heights_shown(page)))
        page.keyboard.press("ArrowRight")
    assert seen == [
        ("#4-allocate", 0, [], ["11", "5", "2", "36"], "023373"),
        ("#4-copy", 10, [], ["11", "15", "2", "36"], "023373"),
        ("#4-fill", 18, [], ["11", "15", "2", "36"], "023373"),
        ("#4-repoint", 18, ["9", "9"], ["11", "15", "2", "36"], "023993"),
        ("#4-free", 18, ["9", "9"], ["11", "15", "4", "26"], "023993"),
    ]
    page = visit(pages.lesson, "#5-repoint")
    assert page.locator("#board .piece:visible").count() == 4
    assert page.locator("#board .full:visible").count() == 1


def test_a_full_frame_is_as_wide_as_its_board(visit, pages):
    page = visit(pages.widths, "#5-free")
    frame, floor = (
        page.locator(f"#board {each}:visible") for each in (".full rect", ".a4 .height")
    )
    assert (int(frame.get_attribute("width")), floor.count()) == (3 * 24, 3)


def test_two_boards_are_named_and_a_copy_shows_its_source(visit, pages, golden):
    page = visit(pages.two, "#3-copy")
    captions = [page.inner_text(f"#{each}-caption") for each in ("board", "second", "memory")]
    assert captions == ["a: squares", "c: the source", "a: memory"]
    assert (heights_shown(page), heights_shown(page, "#second")) == ("000", "111100")
    golden(page.inner_text("#sentence"), 6, 4)
    assert page.inner_text("#whose") == "a: totals"
    page.keyboard.press("End")
    assert page.locator("#board text:visible").count() == 0
    page = visit(pages.widths, "#3")
    assert page.inner_text("#call") == "Tetris before(board)"
    assert page.locator("figcaption code").all_inner_texts() == ["before", "board", "before"]


def test_the_controls(visit, pages):
    page = visit(pages.lesson)
    page.click("#next-call")
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#script .now") == 't.add_piece("I", 90, 2)'
    page.click("#back")
    assert fragment(page) == "#1-repoint"
    page.keyboard.press("ArrowUp")
    assert fragment(page) == "#1-allocate"
    page.keyboard.press("ArrowUp")
    assert fragment(page) == "#0-allocate"
    page.keyboard.press(" ")  # the last click was on a button
    assert page.inner_text("#play") == "Pause"
    page.wait_for_function("location.hash === '#0-fill'")
    page.keyboard.press("End")
    assert (fragment(page), page.inner_text("#play")) == ("#7-free", "Play")


def test_clicks_in_the_script(visit, pages, golden):
    page = visit(pages.wide, "#3-fill")
    page.click("#fold")
    page.locator("#at-19-0").dblclick()
    golden(page.inner_text("#count"), 18, 149)
    page.evaluate("history.back()")
    page.wait_for_function("document.getElementById('count').textContent === 'Step 3 of 149'")
    page.focus("#script")
    page.keyboard.press("PageDown")
    page.wait_for_function("document.getElementById('script').scrollTop > 200")
    assert fragment(page) == "#3-fill"


def test_the_address_catches_up_with_a_held_key(visit, pages):
    page = visit(pages.wide)
    page.evaluate("for (let n = 0; n < 400; n++) byId('next').click()")
    step = page.inner_text("#count").split()[1]
    page.wait_for_function(f"location.hash === '#{step}-{page.inner_text('#phases .now')}'")
    assert int(step) > 60


@pytest.mark.parametrize("size", [(1280, 720), (360, 640)], ids=["projector", "phone"])
def test_nothing_jumps_overlaps_or_overflows(visit, pages, size):
    page = visit(pages.lesson, size=size)
    frames = set()
    for _ in range(int(page.get_attribute("#slider", "max")) + 1):
        frames.add(str([page.locator(name).bounding_box() for name in ("#memory-window", "nav")]))
        assert page.evaluate(OVERLAPS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        page.keyboard.press("ArrowRight")
    assert len(frames) == 1


def test_twenty_columns_are_legible_whole_and_steady(visit, pages):
    page = visit(pages.wide, "#1")
    floors = set()
    for _ in range(10):
        page.evaluate("show(position + 61)")
        assert page.evaluate(SMALLEST_TEXT) >= 13.99
        assert page.evaluate(
            "byId('memory-window').scrollWidth <= byId('memory-window').clientWidth"
        )
        assert page.evaluate("byId('figures').scrollHeight <= byId('figures').clientHeight")
        places = "[...document.querySelectorAll('#board .floor')].map((e) => e.getBoundingClientRect().x)"
        floors.add(tuple(sorted(set(page.evaluate(places)))))
    assert [len(each) for each in floors] == [20]
    assert not page.is_visible("#script")


@pytest.mark.parametrize("size", [(360, 640), (667, 375)], ids=["upright", "sideways"])
def test_on_a_phone(visit, pages, size):
    page = visit(pages.lesson, size=size)
    targets = page.locator("button:visible, #script a").all()
    assert min(target.bounding_box()["height"] for target in targets) >= 43.9
    assert page.evaluate(SMALLEST_TEXT) >= 12
    page.locator("#script a").nth(2).click()
    assert page.evaluate(
        "document.querySelector('h1').scrollWidth <= document.querySelector('h1').clientWidth"
    )
    page.evaluate("byId('memory-window').scrollLeft = 0")
    drawn(page)
    for label in ("data", "heights"):
        assert page.locator("#memory").get_by_text(label, exact=True).evaluate(IS_UNCOVERED)


def test_letters_work_whatever_their_case(visit, pages):
    page = visit(pages.lesson, "#4-copy")
    page.keyboard.press("S")
    page.keyboard.press("P")
    assert (fragment(page), page.is_visible("#script")) == ("#4-guess&predict", False)


def test_each_phase_shows_its_statement_in_either_language(visit, pages):
    page = visit(pages.lesson, "#4-allocate")
    assert page.inner_text("#statements") == "char* fresh = new char[9];"
    page.keyboard.press("c")
    page.keyboard.press("ArrowRight")
    page.reload()
    assert fragment(page) == "#4-copy&python"
    assert page.inner_text("#statements") == "for r in range(3):\n  fresh[r] = self.data[3][r]"
    page.click("#language")
    assert not page.is_visible("#code")


def test_freeing_before_copying(visit, pages):
    page = visit(pages.lesson, "#4-allocate&python")
    page.click("#free-first")
    assert page.inner_text("#statements") == "delete[] data[3];"
    seen = []
    for _ in range(4):
        counts = [
            page.locator(f"#memory {each}:visible").count()
            for each in (".arrow.dangling .head", ".misread", ".new text:text-is('?')")
        ]
        seen.append(
            (page.inner_text("#phases .now"), counts, page.locator("dd").nth(2).inner_text())
        )
        page.keyboard.press("ArrowRight")
    # Two pointers dangle. Ten cells are read from the old arrays, and land in the new ones.
    assert seen == [
        ("free", [2, 0, 0], "4"),
        ("copy", [2, 20, 10], "4"),
        ("fill", [2, 20, 10], "4"),
        ("repoint", [0, 20, 10], "4"),
    ]
    assert fragment(page) == "#5-allocate&python"
    page.keyboard.press("ArrowLeft")
    assert (fragment(page), page.locator(".misread:visible").count()) == ("#4-free&python", 0)


def test_repointing_without_freeing(visit, pages):
    page = visit(pages.lesson, "#4-copy")
    page.keyboard.press("n")
    assert page.locator("#statements pre").all_inner_texts() == [
        "data[3] = fresh;",
        "heights[3] = 9;",
    ]
    page.keyboard.press("ArrowRight")
    page.reload()
    assert fragment(page) == "#4-leak&no-free" and "leaked" in page.inner_text("#legend")
    assert page.locator("#memory .retained .label").all_text_contents() == ["3", "7"]
    assert page.locator("dd").all_inner_texts() == ["11", "15", "2", "36"]
    assert heights_shown(page) == "023993"
    page.keyboard.press("n")
    assert fragment(page) == "#4-free" and "leaked" not in page.inner_text("#legend")


def test_a_wrong_order_is_offered_only_where_it_does_harm(visit, pages, golden):
    def offered(page):
        return [page.is_enabled(each) for each in ("#free-first", "#no-free")]

    first_piece = visit(pages.lesson, "#1-fill&free-first")
    assert (offered(first_piece), fragment(first_piece)) == ([False, False], "#1-fill")
    assert offered(visit(pages.two, "#3")) == [False, True]  # an assignment
    golden(visit(pages.wide, "#51").get_attribute("#no-free", "title"), 50)


def test_a_shallow_copy(visit, pages):
    page = visit(pages.copying, "#2-guess&predict")
    page.keyboard.press("h")
    assert fragment(page) == "#2-share&predict&shallow"
    page = visit(pages.copying, "#2-copy")
    assert page.is_enabled("#shallow") and not page.is_visible("#free-first")
    page.keyboard.press("h")
    seen = []
    for _ in range(4):
        page.reload()
        counts = [
            page.locator(f"#memory {each}:visible").count()
            for each in (".holder.alarm .head", ".misread")
        ]
        seen.append((fragment(page), heights_shown(page), heights_shown(page, "#second"), counts))
        page.keyboard.press("ArrowRight")
    # At the end, 8 cells and 6 slots are freed for the second time.
    assert seen == [
        ("#2-share&shallow", "310", "310", [0, 0]),
        ("#2-drop&shallow", "710", "710", [0, 0]),
        ("#2-free&shallow", "", "", [4, 0]),
        ("#2-double-free&shallow", "", "", [4, 14]),
    ]
    assert fragment(page) == "#3-allocate" and not page.is_visible("#shallow")


def test_leaving_a_wrong_order_of_another_length_skips_no_slide(visit, pages):
    page = visit(pages.two, "#3-double-free&shallow")  # four slides, in place of five
    page.keyboard.press("ArrowRight")
    assert fragment(page) == "#4-repoint"


def test_doubling_mostly_only_fills(visit, pages):
    assert_facts(visit(pages.tower, "#3-guess&predict").inner_text("#sentence"), 4, "doubles")
    page = visit(pages.tower, "#3-allocate")
    assert page.locator("#memory .room:visible").count() == 4 and "spare" in page.inner_text(
        "#legend"
    )
    page.keyboard.press("ArrowDown")
    assert (fragment(page), heights_shown(page)) == ("#4-fill", "160")
    assert page.locator("#statements pre").last.inner_text() == "heights[0] = 16;"
    page.keyboard.press("ArrowRight")
    assert fragment(page) == "#5-allocate" and not page.locator(".gone-wrong").count()


def test_it_opens_at_the_phase_that_was_asked_for(visit, tetris, tmp_path):
    tetris("trace", "s", "--step", "4-leak&no-free", "-o", "page.html", s=SCRIPT)
    assert fragment(visit(tmp_path / "page.html")) == "#4-leak&no-free"


def test_it_prints_a_section_for_each_call(visit, pages, browser):
    page = visit(pages.lesson, "#2-copy&python")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    sections = page.locator("#handout section")
    assert sections.count() == 8
    assert sections.nth(4).locator("b").all_inner_texts() == [
        "allocate",
        "copy",
        "fill",
        "repoint",
        "free",
    ]
    assert "self.heights[3] = 9" in sections.nth(4).inner_text()
    assert "".join(sections.nth(4).locator(".height:visible").all_text_contents()) == "023993"
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert sections.count() == 0
    if browser.browser_type.name == "chromium":  # only it can be asked for a PDF
        assert 3 <= printed_pages(page) <= 5


def test_script_text_stays_text(visit, pages):
    page = visit(pages.lesson, "#nonsense")
    assert SCRIPT.splitlines()[0] in page.inner_text("#script")
    assert page.locator("img").count() == 0


def test_the_theme_outlasts_a_reload(visit, pages):
    page = visit(pages.lesson)
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    page.click("#theme")
    page.reload()
    assert page.evaluate(paper) == "rgb(20, 23, 26)"


def test_a_notebooks_frame_keeps_to_itself(visit, tmp_path, golden):
    trace = Trace(Tetris(3))
    trace.add_piece("O", 0, 0)
    (tmp_path / "notebook.html").write_text(
        f"<!doctype html><p>cell</p>{trace.in_notebook()._repr_html_()}"
    )
    page = visit(tmp_path / "notebook.html")
    inner = page.frame_locator("iframe")
    page.keyboard.press("End")
    golden(inner.locator("#count").inner_text(), 0, 1)
    inner.locator("#next-call").click()
    golden(inner.locator("#count").inner_text(), 1, 1)
    assert (fragment(page), page.evaluate("getComputedStyle(document.body).display")) == (
        "",
        "block",
    )
