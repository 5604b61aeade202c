"""A replay keeps its line and its diagram in view, from a phone to a large screen."""

from pathlib import Path

import pytest

from tests.cases import EXAMPLES
from tests.check.planted import PYTHON
from tests.memory.pages import PHONE, is_on_screen

AIR = PYTHON["air left on top"][1:]
TWO_COLUMNS = "t = Tetris(2); t.add_piece('L', 180, 0); t.remove_full_rows()"
TALL = "t = Tetris(2);" + " t.add_piece('I', 0, 1);" * 5 + " t.add_piece('L', 180, 0)"
SCRIPTS = {
    "two columns": TWO_COLUMNS,
    "tall": TALL,
    "six": (EXAMPLES / "worked.tetris").read_text(),
}
SIZES = [PHONE, (1280, 600), (1200, 800), (800, 600), (1920, 1080)]
# The slides on which the current line, or a part of the diagram, is cut off or covered.
HIDDEN = """() => slides.flatMap((slide, index) => {
  go(index);
  const shows = (owner, box) => [[box.left + 2, box.top + 2], [box.right - 2, box.bottom - 2]]
    .every(([x, y]) => owner.contains(document.elementFromPoint(x, y)));
  const line = byId("sources").querySelector(".now"), picture = byId("memory").firstElementChild.getBoundingClientRect();
  const isWhole = (!line || shows(line, line.getBoundingClientRect())) && (!picture.width || shows(byId("memory"), picture));
  return isWhole ? [] : [`${slide.step}-${slide.name}`];
})"""


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("name", ["two columns", "tall", "six"])
def test_the_line_and_the_whole_diagram_are_in_view(replays, visit, name, size):
    replays.python(AIR)
    assert visit(replays.page(SCRIPTS[name]), size=size).evaluate(HIDDEN) == []


@pytest.mark.parametrize("size", [PHONE, (1280, 600)], ids=str)
def test_each_caption_stands_over_its_own_board(replays, visit, size):
    replays.python(AIR)
    page = visit(replays.page(TWO_COLUMNS), size=size)
    page.evaluate("byId('second').scrollIntoView({block: 'end'})")
    boxes = page.evaluate("""() => ["board", "second"].flatMap((id) => {
      const words = document.createRange();
      words.selectNodeContents(byId(`${id}-caption`));
      return [words, byId(id).firstElementChild].map((each) => each.getBoundingClientRect().toJSON());
    })""")
    assert page.inner_text("#second-caption") == "Expected"
    for caption, board in (boxes[:2], boxes[2:]):
        assert board["left"] < (caption["left"] + caption["right"]) / 2 < board["right"]
        assert caption["bottom"] <= board["top"] + 1
    assert boxes[1]["right"] < boxes[2]["left"] and is_on_screen(page.locator("#sources .now"))


def test_a_frame_that_opens_later_shows_the_line(replays, visit):
    replays.python(AIR)
    replays.page(TWO_COLUMNS)
    frame = '<iframe hidden src="a.html" style="width:370px;height:650px"></iframe>'
    Path("outer.html").write_text(frame)
    page = visit(Path("outer.html"))
    page.evaluate("document.querySelector('iframe').hidden = false")
    page.frames[1].wait_for_function("byId('sources').querySelector('.listing').scrollTop > 0")
    assert is_on_screen(page.frames[1].locator("#sources .now"))


def test_air_on_top_is_hollow_and_in_the_legend(replays, visit, golden):
    replays.python(AIR)
    page = visit(replays.page(TWO_COLUMNS))
    page.keyboard.press("End")
    # The L's bar goes, and leaves the two cells of air that were under its overhang.
    fills = page.locator("#board .air rect").evaluate_all(
        "(all) => all.map((e) => getComputedStyle(e).fill)"
    )
    assert fills == ["none", "none"] and not page.locator("#second .air").count()
    golden(page.inner_text("#legend li:has(.air)"), "air on top")
    assert "air on top" not in visit(
        replays.page("t = Tetris(2); t.add_piece('L', 180, 0)")
    ).inner_text("#legend")
