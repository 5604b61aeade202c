"""Lecture pages for the tests that run in a browser."""

import re

import pytest

from tests.benchmarks.memory import write_random_script
from tests.browsers import drawn
from tests.cases import EXAMPLES
from tetris.cli import main

PROJECTOR, ZOOMED, PHONE = (1280, 720), (1024, 576), (390, 720)
SCRIPT = """\
t = Tetris(6)  # </script><img src=x onerror="document.title='run'"> $title
t.add_piece("O", 0, 1); t.add_piece("I", 90, 2)
t.add_piece("I", 0, 4)
t.add_piece("O", 0, 3)
t.add_piece("O", 0, 0)
t.remove_full_rows()
t.add_left_column()
"""

# Twenty columns, all of which change in the last step.
CLEARING = "t = Tetris(20)\n" + "".join(f"t.add_piece('I', 90, {c})\n" for c in range(0, 20, 4))
CLEARING += "".join(f"t.add_piece('L', 0, {c})\n" for c in [*range(19), *range(0, 19, 2)])
CLEARING += "t.remove_full_rows()"
SIXTY = """\
Tetris t(60); t.add_piece('O', 0, 2); t.add_piece('I', 90, 45); t.add_piece('T', 0, 30);
t.add_left_column(); t.remove_right_column(); Tetris u(t); t.clear();
"""


SCRIPTS = {
    "lesson": SCRIPT,
    "two": "Tetris a(3); Tetris c(6); c.add_piece('I', 90, 0); a = c; a.destroy();",
    "widths": (EXAMPLES / "widths.tetris").read_text(),
    "copying": (EXAMPLES / "copying.tetris").read_text(),
    "tower": (EXAMPLES / "tower.tetris").read_text(),
    "clearing": CLEARING,
    "broad": "t = Tetris(38); t.add_piece('O', 0, 36)",
    "sixty": SIXTY,
    "full": "t = Tetris(60)\n"
    + "".join(f"t.add_piece('I', 90, {c})\n" for c in range(0, 60, 4))
    + "u = t.copy(); t.remove_full_rows()",
}


class Pages:
    """Each is written when a test first asks for it. `wide` is a long random game."""

    def __init__(self, folder):
        self.folder = folder

    def __getattr__(self, name):
        if name not in (*SCRIPTS, "wide"):
            raise AttributeError(name)
        script, page = self.folder / name, self.folder / f"{name}.html"
        if not page.exists():
            if name == "wide":
                write_random_script(script, 20, 150)
            else:
                script.write_text(SCRIPTS[name])
            flags = ["--grow", "x2"] if name == "tower" else []
            assert main(["trace", str(script), *flags, "-o", str(page)]) == 0
        return page


@pytest.fixture(scope="session")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory.mktemp("pages"))


def printed_pages(page, paper="Letter"):
    return len(re.findall(rb"/Type ?/Page\b", page.pdf(format=paper)))


def fragment(page):
    return page.evaluate("location.hash")


def heights_shown(page, figure="#board"):
    return "".join(page.locator(f"{figure} .height:visible").all_text_contents())


def is_on_screen(locator):
    """Whether nothing cuts it off or covers it, at its top or its foot."""
    drawn(locator.page)
    return locator.evaluate("""(element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const whole = element.closest("svg") ?? element;
      return [2, height - 2].every((down) => whole.contains(document.elementFromPoint(x + width / 2, y + down)));
    }""")
