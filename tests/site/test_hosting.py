"""The site on a plain server: offline, renewed, and on small and dark screens."""

import shutil
from itertools import product

from tests.browsers import drawn
from tests.cases import printed
from tests.check.planted import FIXTURES, PYTHON, write_python
from tests.site.sites import link, serving
from tests.wording import assert_facts

SCRIPT = "t = Tetris(4)\nt.add_piece('L', 0, 1)\n"
# What is cut off at the side of the screen, or by a panel that cannot scroll.
CUT_OFF = """() => [...document.querySelectorAll("button:not(#calls *), #calls, select, label, h1, h2, iframe")].filter((each) => {
  const box = each.getBoundingClientRect(), panel = (each.closest(".panel") ?? document.documentElement).getBoundingClientRect();
  return box.width && (box.left < panel.left - 1 || box.right > panel.right + 1 || (each.closest(".panel") && box.bottom > panel.bottom + 1));
}).map((each) => each.outerHTML.slice(0, 80))"""


def test_after_one_visit_all_of_it_works_offline(open_site):
    visitor = open_site()
    visitor.page.wait_for_selector("#offline", state="visible")
    visitor.wait().server.is_down = True
    visitor.page.goto(f"{visitor.server.address}index.html?from=mail{link(SCRIPT)}")
    assert visitor.text("#print") == printed(4, "L,0,1")
    visitor.page.click("#to-check")
    assert visitor.choose(FIXTURES / "board.py").report()["score"] == 100


def test_a_renewed_site_shows_at_the_next_visit(open_site, sites, tmp_path):
    folder = shutil.copytree(sites / "plain", tmp_path / "site")
    with serving(folder) as server:
        visitor = open_site(site=server)
        visitor.page.wait_for_selector("#offline", state="visible")
        shutil.rmtree(folder)
        shutil.copytree(sites / "homework", folder, copy_function=shutil.copyfile)
        visitor.page.goto(server.address + "?again" + link("t = Tetris(4); t.add_piece('C', 0, 0)"))
        assert visitor.text("h1") == "Homework <b>3</b>"
        assert visitor.text("#print") == "\nCC  \nC   \nCC  \n----\n3300\n\n"


def test_a_file_that_is_missing_is_named(open_site, sites, tmp_path):
    folder = shutil.copytree(
        sites / "plain", tmp_path / "site", ignore=shutil.ignore_patterns("*.wasm")
    )
    with serving(folder) as server:
        said = open_site(site=server).text("#script-error")
    assert_facts(said, "Python", ".wasm", 404)


def test_every_view_fits_in_light_and_dark(open_site, browser, tmp_path):
    visitor = open_site("#view=check", "homework", size=(390, 720))
    page = visitor.choose(write_python(tmp_path, PYTHON["crash"][1:])).wait().page
    inks = {}
    for width, is_dark in product((390, 1280), (False, True)):
        page.set_viewport_size({"width": width, "height": 720})
        if browser.browser_type.name == "chromium":
            page.emulate_media(color_scheme="dark" if is_dark else "light")
        else:  # an ordinary Firefox cannot be told to change its preference
            page.evaluate(
                "(isDark) => document.documentElement.classList.toggle('dark', isDark)", is_dark
            )
        for view in ("try", "step", "compare", "check"):
            page.click(f"#to-{view}")
            assert drawn(visitor.wait().page).evaluate(CUT_OFF) == []
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            if width == 1280:
                assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        inks[width, is_dark] = page.evaluate(
            "[document.body, document.querySelector('#diagram svg')].map((each) => getComputedStyle(each).color).join()"
        )
    light, dark = "rgb(28, 32, 36),rgb(28, 32, 36)", "rgb(232, 234, 237),rgb(232, 234, 237)"
    assert list(inks.values()) == [light, dark] * 2
