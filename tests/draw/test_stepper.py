"""The stepper, in headless Chromium."""

import shutil

import pytest

from tetris.cli import main

SCRIPT = """\
t = Tetris(6)  # </script><img src=x onerror="document.title='run'"> $title
t.add_piece("O", 0, 1); t.add_piece("I", 90, 2)
t.add_piece("I", 0, 4)
t.add_piece("O", 0, 3)
t.add_piece("O", 0, 0)
t.remove_full_rows()
t.add_left_column()
"""

# Pairs of shown labels, and pairs of boxes, that overlap.
OVERLAPS = """() => ["text", ".box"].flatMap((kind) => {
  const boxes = [...document.querySelectorAll("#memory " + kind)]
    .filter((each) => getComputedStyle(each).visibility === "visible")
    .map((each) => [each.outerHTML, each.getBoundingClientRect()]);
  return boxes.flatMap(([a, p], n) => boxes.slice(0, n).filter(([, q]) =>
    Math.min(p.right, q.right) - Math.max(p.left, q.left) > 1 &&
    Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top) > 1).map(([b]) => a + b));
})"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    (tmp_path / "s").write_text(SCRIPT)
    assert main(["trace", str(tmp_path / "s"), "-o", str(tmp_path / "s.html")]) == 0
    surprises, pages = [], []

    def open_page(fragment="", **options):
        page = browser.new_page(reduced_motion="reduce", **options)
        pages.append(page)
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("request", lambda r: "s.html" in r.url or surprises.append(r.url))
        page.goto((tmp_path / "s.html").as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert surprises == []


def fragment(page):
    return page.evaluate("location.hash")


def test_a_call_goes_through_its_five_phases(visit):
    page = visit("#4-allocate")
    assert page.inner_text("#script .now") == 't.add_piece("O", 0, 3)'
    seen = []
    for _ in range(5):
        written = page.locator("#memory .written:visible").count()
        heights = page.locator("#memory text.changed:visible").all_text_contents()
        seen.append((fragment(page), written, heights, page.locator("dd").all_inner_texts()))
        page.keyboard.press("ArrowRight")
    assert seen == [
        ("#4-allocate", 0, [], ["11", "5", "2", "36"]),
        ("#4-copy", 10, [], ["11", "15", "2", "36"]),
        ("#4-fill", 18, [], ["11", "15", "2", "36"]),
        ("#4-repoint", 18, ["9", "9"], ["11", "15", "2", "36"]),
        ("#4-free", 18, ["9", "9"], ["11", "15", "4", "26"]),
    ]
    assert page.locator("#board .piece:visible").count() == 4
    assert page.locator("#board .full:visible").count() == 1


def test_the_controls(visit):
    page = visit()
    page.click("#next-call")
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#script .now") == 't.add_piece("I", 90, 2)'
    page.click("#back")
    assert fragment(page) == "#1-repoint"
    page.get_by_text("t.remove_full_rows()").click()
    assert fragment(page) == "#6-allocate"
    page.fill("#slider", "0")
    page.click("#play")
    page.wait_for_function("location.hash === '#0-fill'")
    page.keyboard.press("End")
    assert (fragment(page), page.inner_text("#play")) == ("#7-free", "Play")


@pytest.mark.parametrize("size", [(1280, 720), (375, 667)], ids=["projector", "phone"])
def test_nothing_jumps_overlaps_or_overflows(visit, size):
    page = visit(viewport=dict(zip(("width", "height"), size, strict=True)))
    frames = set()
    for _ in range(int(page.get_attribute("#slider", "max")) + 1):
        frames.add(str([page.locator(name).bounding_box() for name in ("#memory", "nav")]))
        assert page.evaluate(OVERLAPS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        page.keyboard.press("ArrowRight")
    assert len(frames) == 1


def test_script_text_stays_text(visit):
    page = visit("#nonsense")
    assert SCRIPT.splitlines()[0] in page.inner_text("#script")
    assert page.locator("img").count() == 0


def test_light_and_dark(visit):
    page = visit(color_scheme="dark")
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) == "rgb(20, 23, 26)"
    page.click("#theme")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
