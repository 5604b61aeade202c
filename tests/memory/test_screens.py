"""The stepper keeps what matters in view, on a phone and on a projector."""

import pytest

from tests.browsers import drawn
from tests.memory.pages import PHONE, PROJECTOR, ZOOMED, fragment, is_on_screen

FITS = "byId('memory-window').scrollWidth <= byId('memory-window').clientWidth"
# The labels that show, and the numbers of the columns whose slots are wholly beside them.
IN_VIEW = """() => {
  const view = byId("memory-window").getBoundingClientRect();
  const shown = (selector) => [...byId("memory-window").querySelectorAll(selector)]
    .map((each) => [each.textContent, each.getBoundingClientRect()]).filter(([, box]) => box.width);
  const labels = shown(".end"), edge = Math.max(...labels.map(([, box]) => box.right));
  const half = Math.max(...[...byId("memory").querySelectorAll(".box")].map((box) => box.getBBox().width)) / 2
    * byId("memory").getScreenCTM().a;
  const columns = shown("#memory .label.faint:not(.end, .start)").filter(([, box]) =>
    box.x + box.width / 2 - half >= edge && box.x + box.width / 2 + half <= view.right);
  return [labels.map(([words, box]) => box.left >= view.left - 0.5 ? words : "cut"), columns.map(([n]) => Number(n))];
}"""


@pytest.mark.parametrize("size", [PHONE, (320, 640)], ids=["390", "320"])
def test_labels_are_never_cut(visit, pages, size):
    page = visit(pages.widths, size=size)
    for step in [*range(8), *range(7, -1, -1)]:
        page.evaluate(f"go(endOf({step}))")
        labels, _ = page.evaluate(IN_VIEW)
        assert "cut" not in labels and labels.count("width") == 1
        assert any(label.endswith("heights") for label in labels)


def test_the_scroll_shows_every_changed_column_that_fits(visit, pages):
    page = visit(pages.clearing, size=PHONE)
    for step, changed in {5: range(16, 20), 2: range(4, 8), 24: [18, 19], 13: [7, 8]}.items():
        page.evaluate(f"go(endOf({step}))")
        labels, columns = page.evaluate(IN_VIEW)
        assert set(changed) <= set(columns) and {"data", "heights"} <= set(labels)
        assert "changed" not in page.inner_text("#out-of-view")
    page.keyboard.press("End")
    _, columns = page.evaluate(IN_VIEW)
    assert page.inner_text("#out-of-view") == f"{20 - len(columns)} changed →"


def test_a_scroll_by_hand_lasts_through_the_call(visit, pages):
    page = visit(pages.clearing, "#35-allocate", size=PHONE)
    page.evaluate("byId('memory-window').scrollLeft = 200")
    drawn(page).keyboard.press("ArrowRight")
    assert page.evaluate("byId('memory-window').scrollLeft") == 200
    assert page.inner_text("#out-of-view").startswith("← ")


def test_the_script_folds_when_a_projector_is_plugged_in(visit, pages):
    page = visit(pages.clearing, "#35-copy", size=(1920, 1080))
    assert page.is_visible("#script")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.wait_for_selector("#script", state="hidden")
    assert page.evaluate(FITS) and is_on_screen(page.locator("#statements"))
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.wait_for_selector("#script")


@pytest.mark.parametrize("slide", ["guess&predict", "copy&predict", "copy", "leak&no-free"])
def test_a_row_clear_on_twenty_columns_is_whole(visit, pages, slide):
    page = visit(pages.clearing, "#35-guess&predict")
    page.click("#answer")
    page.evaluate(f"location.hash = '#35-{slide}'")
    page.wait_for_function(f"slides[position].name === '{slide.partition('&')[0]}'")
    assert page.evaluate(IN_VIEW)[1] == list(range(20))
    assert page.evaluate("byId('figures').scrollHeight <= byId('figures').clientHeight")
    assert all(map(is_on_screen, page.locator(".card:visible").all()))


def test_predict_mode_can_be_folded_and_unfolded(visit, pages):
    page = visit(pages.lesson, "#4-guess&predict")
    narrow = page.locator("#figures").bounding_box()["width"]
    page.keyboard.press("s")
    assert page.locator("#figures").bounding_box()["width"] > narrow + 300
    assert is_on_screen(page.locator("#answer")) and not page.is_visible("#script")
    page.keyboard.press("s")
    assert page.is_visible("#script")


@pytest.mark.parametrize("size", [PHONE, PROJECTOR], ids=["phone", "projector"])
@pytest.mark.parametrize("name", ["lesson", "widths", "tower"])
def test_no_sentence_or_statement_is_cut_off(visit, pages, name, size):
    page = visit(getattr(pages, name), size=size)
    cut = """() => steps.flatMap((_, step) => [null, ...ORDERS].flatMap((order) => ["cpp", "python"].flatMap((chosen) => {
      chooseLanguage(chosen);
      setDetour(step, order);
      return slidesOf(step).filter(({ name }) => {
        show(indexOf(step, name));
        return [byId("sentence"), byId("code")].some((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth);
      }).map(({ name }) => `${step}-${name} ${order} ${chosen}`);
    })))"""
    assert page.evaluate(cut) == []


@pytest.mark.parametrize("slide", ["16-copy", "16-repoint", "17-free"])
def test_wide_boards_leave_room_for_the_diagram(visit, pages, slide):
    page = visit(pages.full, f"#{slide}", size=(1024, 768))
    assert len(page.evaluate(IN_VIEW)[1]) >= 7 and "changed →" in page.inner_text("#out-of-view")


def test_every_box_of_a_long_form_can_be_reached(visit, pages):
    page = visit(pages.full, "#17-guess&predict")
    boxes = page.locator("#cards [type=text]").all()
    assert len(boxes) > 44
    for box in boxes[::8]:
        box.scroll_into_view_if_needed()
        assert is_on_screen(box)


def test_code_stands_beside_the_marking_where_there_is_room(visit, pages):
    page = visit(pages.lesson, "#4-guess&predict", size=(1024, 768))
    page.click("#answer")
    assert is_on_screen(page.locator("#statements")) and is_on_screen(page.locator("#verdict"))


@pytest.mark.parametrize("size", [PHONE, (720, 390)], ids=["upright", "sideways"])
def test_no_buttons_word_is_cut(visit, pages, size):
    page = visit(pages.lesson, "#4-copy&no-code", size=size)
    assert (
        page.locator("nav button").evaluate_all(
            "(all) => all.filter((e) => e.scrollWidth > e.clientWidth).length"
        )
        == 0
    )


@pytest.mark.parametrize("name", ["lesson", "widths", "tower", "clearing"])
def test_a_zoomed_projector_keeps_the_code(visit, pages, name):
    page = visit(getattr(pages, name), "#2-allocate", size=ZOOMED)
    assert page.inner_text("#language") == "C++" and is_on_screen(page.locator("#statements"))
    assert page.evaluate(FITS)


@pytest.mark.parametrize(
    ("size", "key", "moved"),
    [
        ((800, 600), "ArrowRight", "byId('memory-window').scrollLeft > 0"),
        ((1024, 490), "ArrowUp", "byId('figures').scrollTop === 0"),
    ],
    ids=["sideways", "up"],
)
def test_a_diagram_that_does_not_fit_scrolls_by_key(visit, pages, size, key, moved):
    page = visit(pages.clearing, "#35-copy", size=size)
    assert not page.evaluate(moved)
    page.keyboard.press("Tab")
    if (
        page.evaluate("document.activeElement.id") != "memory-window"
    ):  # a browser may stop at its box
        page.keyboard.press("Tab")
    page.evaluate("byId('figures').scrollTop = Math.min(byId('figures').scrollTop, 20)")
    page.keyboard.press(key)
    page.wait_for_function(moved)
    assert fragment(page) == "#35-copy"
    page.keyboard.press("PageDown")
    assert fragment(page) == "#35-repoint"


def test_try_again_puts_the_focus_in_the_form(visit, pages):
    page = visit(pages.lesson, "#4-guess&predict")
    page.click("#answer")
    page.focus("#retry")
    page.keyboard.press("Enter")
    assert page.evaluate("Boolean(document.activeElement.closest('#cards'))")
    assert fragment(page) == "#4-guess&predict"
