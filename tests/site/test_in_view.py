"""What happened is shown where the visitor is looking, on a phone and on a laptop."""

import re

import pytest

from tests.browsers import drawn
from tests.cases import printed
from tests.site.sites import link, serving
from tetris.site.writer.example import EXAMPLE

PHONE, LAPTOP = (390, 720), (1280, 720)
IS_ON_THE_SCREEN = """(each) => {
  const box = each.getBoundingClientRect(), x = box.left + box.width / 2;
  const reaches = (y) => each.closest("div, p").contains(document.elementFromPoint(x, y));
  return reaches(box.top + 1) && reaches(box.bottom - 1);
}"""


@pytest.fixture(params=[PHONE, LAPTOP], ids=["phone", "laptop"])
def visitor(regular, request):
    width, height = request.param
    regular.page.set_viewport_size({"width": width, "height": height})
    regular.follow("t = Tetris(2)\n", "try").follow(EXAMPLE, "try").page.evaluate("scrollTo(0, 0)")
    return regular


def on_the_screen(page, selector):
    return [each.evaluate(IS_ON_THE_SCREEN) for each in drawn(page).locator(selector).all()]


def stepper(visitor):
    return visitor.wait().page.frame_locator("#lecture iframe")


def test_a_drop_shows_its_memory_on_the_first_screen(visitor):
    page = visitor.page
    page.click("#drop")
    assert "3 allocated" in visitor.text("#totals") and page.evaluate("scrollY") == 0
    assert on_the_screen(page, "#totals, #field .piece, #diagram g.new > .box") == [True] * 8


@pytest.mark.parametrize("width", [14, 20])
def test_a_wide_diagram_shows_the_columns_that_change(visitor, width):
    page = visitor.follow(f"t = Tetris({width})\nt.add_piece('O', 0, {width - 2})\n").page
    assert on_the_screen(page, "#diagram g.new > .box") == [True] * 2
    if page.evaluate("diagram.scrollWidth > diagram.clientWidth"):
        assert page.text_content("#out-of-view") == "← more"
        assert page.is_visible("#diagram .pinned text:text-is('heights')")
        page.evaluate("diagram.scrollLeft = 0")
        assert drawn(page).text_content("#out-of-view") == "2 changed →"
    else:
        assert (width, page.viewport_size["width"]) == (14, LAPTOP[0])


def reason_on_the_screen(page):
    said = page.locator("#why-disabled span, #script-error").all()
    return {each.text_content() for each in said if each.evaluate(IS_ON_THE_SCREEN)}


def test_a_disabled_board_says_why(visitor):
    page = visitor.follow("t = Tetris(4)\nt.add_piece('O', 0, 1\nt.print()\n").page
    [reason] = reason_on_the_screen(page)
    assert page.is_disabled("#drop") and reason.startswith("Line 2: ")
    assert "".join(page.locator(".cm-lintRange-error").all_text_contents()) == "('O', 0, 1"


def test_a_failed_download_is_told_at_the_board(open_site, sites):
    with serving(sites / "plain") as server:
        server.lacks = "python-first"
        [reason] = reason_on_the_screen(open_site(site=server, size=PHONE).wait().page)
    assert "404" in reason


def test_a_module_that_was_not_foreseen_is_fetched(open_site, sites):
    """Only text that is not ASCII needs the library that measures it, to place the caret."""
    with serving(sites / "plain") as server:
        server.lacks = "tetris-offline"  # it would fetch everything
        visitor = open_site(link(EXAMPLE), site=server).wait()
        assert not any("python-later" in path for path in server.requests)
        assert "no board named" in visitor.follow("print('盤'); u.clear()").text("#script-error")
        assert any("python-later" in path for path in server.requests)


def test_step_through_opens_at_the_start_or_at_the_call_beside_it(visitor):
    page = visitor.page
    page.click("#to-step")
    assert stepper(visitor).locator("#count").text_content() == "Step 0 of 6"
    page.click("#to-try")
    page.click("#to-phases")
    assert stepper(visitor).locator("#count").text_content() == "Step 6 of 6"
    assert stepper(visitor).locator("#phases .now").text_content() == "allocate"


def test_the_arrow_keys_outlast_a_click_outside_the_lecture(visitor):
    page = visitor.page
    page.evaluate("navigator.clipboard.writeText = async () => {}; 0")
    page.click("#to-step")
    for step, clicks in enumerate([["#to-compare", "#to-step"], ["#copy-step-link"]], 1):
        for button in clicks:
            visitor.wait().page.click(button)
        page.keyboard.press("ArrowDown")
        stepper(visitor).locator("#count", has_text=f"Step {step} of").wait_for(timeout=5_000)


def test_back_returns_to_the_last_view_and_keeps_the_script(visitor):
    page = visitor.page
    page.click("#to-compare")
    page.click("#to-try")
    page.click("[data-method=clear]")
    for view in ("compare", "try"):
        visitor.wait().page.evaluate("history.back()")
        page.wait_for_selector(f"#{view}", state="visible")
        assert visitor.text("#print") == printed(6)
    visitor.wait().page.evaluate("history.back()")  # to the link before this one
    page.wait_for_selector("#call:has-text('Tetris(2)')")


def test_back_returns_to_a_script_that_was_replaced(visitor):
    visitor.page.click("#new-script")
    assert visitor.text("#print") == printed(6)
    visitor.page.evaluate("history.back()")
    visitor.page.wait_for_selector("#call:has-text('remove_full_rows')")


def test_what_was_typed_is_marked_however_the_question_is_left(visitor):
    visitor.follow(f"t = Tetris({visitor.page.viewport_size['width'] % 7 + 8})\nt.clear()", "step")
    frame = stepper(visitor)
    frame.locator("#predict").click()
    assert drawn(visitor.page) and frame.locator("#answer").evaluate(IS_ON_THE_SCREEN)
    width = re.search(r"\d+", frame.locator("#call").text_content())[0]
    for field, size in (("heights", width), ("data", "1")):
        frame.locator(f"#cards [type=text][name={field}]").fill(size)
    frame.locator("#next").click()
    assert frame.locator("#verdict").text_content() == "1 wrong, 1 right."
    frame.locator("#retry").click()
    frame.locator("#cards [type=text][name=data]").fill(width)
    frame.locator("#answer").click()
    assert frame.locator("#verdict").text_content() == "All right."
    assert re.findall(r"\d+", frame.locator("#tally").text_content()) == ["0", "1"]

    frame.locator("#next-call").click()
    frame.locator("#next").click()  # a look at the solution
    frame.locator("#back").click()
    frame.locator("#answer").click()
    assert re.findall(r"\d+", frame.locator("#tally").text_content()) == ["0", "1"]
    frame.locator("#predict").click()
