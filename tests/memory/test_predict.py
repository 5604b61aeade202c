"""Predict mode: its reasons, and its form in real browsers."""

import re
from pathlib import Path

import pytest

from tests.browsers import only_in_chromium
from tests.cases import EXAMPLES, play
from tests.memory.pages import PHONE, PROJECTOR, fragment, is_on_screen
from tetris import Tetris
from tetris.memory import Trace
from tetris.memory.model.recording import TracedCall
from tetris.memory.stepper.by_phase import slides_of


@pytest.mark.parametrize(
    ("width", "calls", "column", "why_freed", "why_size"),
    [
        (6, "O,0,1 I,90,2", 3, None, [2, 1]),
        (6, "O,0,1 I,90,2", 2, [3], [2, 1]),
        (3, "L,90,0 I,0,0 O,0,0", 1, [8], [2, 1, 4, 2]),
        (2, "O,0,0 F", 0, *[[2, "null"]] * 2),
        (4, "O,0,1 I,0,3 I,90,0 F", 0, *[[1, 4, "null"]] * 2),
        (4, "O,0,1 I,0,3 I,90,0 F", 1, [1, 2], [5, 1, 2, "air on top"]),
        (2, "Z,90,0 O,0,0 F", 1, [3, 2], [5, 3, 1]),
        (3, "O,0,0 remove_left_column", 0, [], []),
        (3, "O,0,0 add_left_column", 1, *[[]] * 2),
    ],
)  # fmt: skip
def test_the_reasons(width, calls, column, why_freed, why_size, golden):
    trace = Trace(Tetris(width))
    play(trace, calls)
    question = next(slides_of([TracedCall(trace.steps[-1].change)])).quiz.questions[column]
    assert bool(question.why_freed) == (why_freed is not None)
    if question.why_freed:
        golden(question.why_freed, *why_freed)
    golden(question.why_size, *why_size)


def answer(page, freed=(), sizes=()):
    for name in freed:
        page.check(f"[type=checkbox][name='{name}']")
    for name, size in dict(sizes).items():
        page.fill(f"[type=text][name='{name}']", str(size))


STEP_4 = ["data[3]", "data[4]"], {"data[3]": 9, "data[4]": 9}


def test_predicting_by_keyboard(visit, pages, golden):
    page = visit(pages.lesson, "#4-copy")
    page.keyboard.press("p")
    assert fragment(page) == "#4-guess&predict"
    assert page.locator("#memory .new, #memory .freed, #code:visible").count() == 0
    golden(page.inner_text("#quiz > p"), "blank")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    golden(page.inner_text("#notice"))
    for key in [*["Tab"] * 5, " ", "Tab", "9", "Tab", " ", "Tab", "8", "Enter"]:
        page.keyboard.press(key)
    marks = [
        ("✗", "data[4]", 9, 8, 7, 2, 2),
        ("✓", "data[3]", "freed", 9),
        ("✓", "data[3]", 9, 3, 2, 4, 2),
        ("✓", "data[4]", "freed", 9),
    ]
    for text, facts in zip(page.locator("#marking li").all_text_contents(), marks, strict=True):
        golden(text, *facts)
    assert (fragment(page), page.inner_text("#play")) == ("#4-allocate&predict", "Play")
    golden(page.inner_text("#tally"), 0, 1)


def test_predicting_by_touch(visit, pages, browser):
    only_in_chromium(browser, "Playwright cannot give Firefox a touch screen")
    page = visit(pages.lesson, "#7-guess&predict", size=(360, 640), has_touch=True)
    for name in ("heights", "data"):
        page.tap(f"label:has([name={name}])")
    answer(page, sizes={"heights": 7, "data": 7})
    page.tap("#answer")
    assert page.inner_text("#verdict") == "All right."


def test_the_size_of_an_array_that_stays_is_right_unless_it_is_called_freed(visit, pages, golden):
    page = visit(pages.lesson, "#4-guess&predict")
    answer(page, *STEP_4)
    kept = {"data[0]": "none", "data[1]": 2, "data[2]": 3, "data[5]": 3, "heights": 6, "data": 6}
    answer(page, sizes=kept)
    page.click("#answer")
    assert page.inner_text("#verdict") == "All right."
    page.click("#previous-call")
    answer(page, ["data[1]"], {"data[2]": 4})
    page.click("#answer")
    assert page.inner_text("#verdict").startswith("3 wrong")
    golden(page.inner_text("#tally"), 1, 0)


def test_a_second_try_is_marked_but_not_scored(visit, pages, golden):
    page = visit(pages.lesson, "#4-guess&predict")
    golden(page.inner_text("#answer"))
    page.click("#answer")
    page.click("#retry")
    answer(page, *STEP_4)
    page.click("#answer")
    assert page.inner_text("#verdict") == "All right."
    golden(page.inner_text("#tally"), 0, 1)


def test_answers_outlast_a_reload_and_belong_to_one_page(visit, pages, golden):
    page = visit(pages.lesson, "#4-guess&predict")
    answer(page, *STEP_4)
    page.click("#answer")
    page.click("#next-call")
    answer(page, ["data[1]"], {"data[0]": 4})
    page.reload()
    assert page.is_checked("[type=checkbox][name='data[1]']")
    assert page.input_value("[type=text][name='data[0]']") == "4"
    page.click("#back")
    assert page.inner_text("#verdict") == "All right."
    golden(page.inner_text("#tally"), 1, 0)

    page.goto(pages.widths.as_uri() + "#predict")
    golden(page.inner_text("#tally"), 0, 0)
    page.goto(pages.lesson.as_uri() + "#5-guess&predict")
    page.click("#start-over")
    page.reload()
    assert fragment(page) == "#0-guess&predict"
    golden(page.inner_text("#tally"), 0, 0)


def test_the_focus_shows_and_a_clicker_still_works(visit, pages):
    page = visit(pages.lesson, "#4-guess&predict")
    ring = """() => { const style = getComputedStyle(document.activeElement);
      return [style.outlineStyle, parseFloat(style.outlineOffset) > 0, style.outlineColor !== style.color]; }"""
    for previous, button in (("[type=text][name=data]", "answer"), ("#language", "predict")):
        page.focus(previous)
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.id") == button
        assert page.evaluate(ring) == ["solid", True, True]
    for control in ("checkbox", "text"):
        page.click(f"[type={control}][name=data]")
        page.keyboard.press("PageDown")
        assert fragment(page) == "#4-allocate&predict"
        page.keyboard.press("ArrowLeft")


@pytest.mark.parametrize(
    ("name", "step"), [("lesson", 4), ("lesson", 6), ("widths", 3), ("clearing", 35)]
)
def test_on_a_phone_the_question_shows_the_board_and_the_score(visit, pages, name, step):
    page = visit(getattr(pages, name), f"#{step}-guess&predict", size=PHONE)
    squares = page.locator(".square:visible")
    top = min(range(squares.count()), key=lambda n: squares.nth(n).bounding_box()["y"])
    wanted = [squares.nth(top), page.locator(".height:visible").last, page.locator("#tally")]
    assert list(map(is_on_screen, [*wanted, page.locator("#quiz > p")])) == [True] * 4
    assert page.locator("figure:visible").count() == 2  # one board, and the memory
    assert page.evaluate("byId('scroller').scrollWidth") <= PHONE[0]


@pytest.mark.parametrize("size", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_each_marking_starts_at_its_top_and_says_if_there_is_more(visit, pages, size):
    page = visit(pages.clearing, "#35-guess&predict", size=size)
    page.click("#answer")
    box, side = ("nav", "::before") if size == PHONE else ("#marking", "::after")
    sign = page.locator(box).evaluate(
        "(e, side) => ['content', 'visibility'].map((name) => getComputedStyle(e, side)[name])",
        side,
    )
    assert sign == ['"more ↓"', "visible"]
    page.locator("#marking li").last.scroll_into_view_if_needed()
    assert is_on_screen(page.locator("#marking li").last)
    page.evaluate("byId('retry').click(); byId('answer').click()")
    assert is_on_screen(page.locator("#marking li").first)
    page.evaluate("go(startOf(34))")
    page.click("#answer")
    lines = page.locator("#marking li").all()
    assert list(map(is_on_screen, lines)) == [True] * 4


@pytest.mark.parametrize("size", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_a_wide_boards_question_is_about_the_columns_that_it_shows(visit, pages, size):
    page = visit(pages.sixty, "#predict", size=size)
    changing = {1: [2, 3], 2: [45, 48], 3: [30, 32], 4: [0], 5: [60], 7: [3, 31, 49]}
    for step, columns in changing.items():
        page.evaluate(f"go(startOf({step}))")
        shown = page.locator("#memory g:has(> text:text-is('column')) > text").all_text_contents()
        asked = page.locator(".card b").all_inner_texts()
        assert asked == [f"data[{c}]" for c in shown[1:]] + ["heights", "data"]
        assert set(map(str, columns)) <= set(shown)
        assert "unchanged" not in page.text_content("#memory")
    page.evaluate("go(startOf(6))")  # a copy, whose question shows its source
    assert page.locator("#second .height").count() == page.locator(".card").count() - 2 > 9


def test_a_question_ends_a_wrong_order(visit, pages):
    page = visit(pages.lesson, "#4-copy&free-first")
    page.keyboard.press("p")
    page.click("#answer")
    page.keyboard.press("ArrowRight")
    assert fragment(page) == "#4-copy&predict"


@pytest.mark.parametrize(
    ("leaving", "counts"),
    [("next", [0, 1]), ("next-call", [0, 1]), ("back", [0, 0]), ("predict", [0, 0])],
)
def test_only_moving_on_hands_in_what_is_typed(visit, tetris, leaving, counts):
    tetris("trace", EXAMPLES / "worked.tetris", "-o", "a.html")
    page = visit(Path("a.html"), "#1-guess&predict")
    page.fill("#cards [type=text][name='data[1]']", "2")  # but data[2] is new too
    page.click(f"#{leaving}")
    assert [int(each) for each in re.findall(r"\d+", page.text_content("#tally"))] == counts


def test_on_a_phone_the_diagram_is_in_view_under_the_marking(visit, tetris):
    tetris("trace", EXAMPLES / "worked.tetris", "-o", "a.html")
    page = visit(Path("a.html"), "#1-guess&predict", size=PHONE)
    for column in (1, 2):
        page.fill(f"#cards [type=text][name='data[{column}]']", "2")
    page.click("#answer")
    foot = "(id) => byId(id).getBoundingClientRect().bottom"
    assert page.evaluate(foot, "memory") <= page.evaluate(foot, "scroller")


@pytest.mark.parametrize("way", [["next", "back"], ["next-call", "back", "previous-call"]])
def test_a_solution_that_was_seen_earns_nothing_and_the_marking_says_so(visit, pages, way):
    page = visit(pages.lesson, "#4-guess&predict")
    for button in way:
        page.click(f"#{button}")
    answer(page, *STEP_4)
    page.click("#answer")
    assert page.inner_text("#verdict") == "All right." and page.is_visible("#unscored")
    assert re.findall(r"\d+", page.text_content("#tally")) == ["0", "0"]


def test_a_size_takes_only_digits(visit, pages):
    page = visit(pages.lesson, "#4-guess&predict")
    answer(page, STEP_4[0], {"data[3]": "9x", "data[4]": " 9", "data": "none"})
    page.click("#answer")
    assert page.inner_text("#verdict") == "All right." and page.is_hidden("#unscored")


@pytest.mark.parametrize(("name", "is_cut"), [("lesson", False), ("broad", True)])
def test_a_board_that_is_cut_off_says_so(visit, pages, name, is_cut):
    page = visit(getattr(pages, name), "#1-guess&predict", size=PHONE)
    cue = page.evaluate("getComputedStyle(byId('board-caption'), '::after').content")
    assert ("more" in cue) == is_cut
