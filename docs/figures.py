"""Redraw the manual's figures: python -m docs.figures"""

import shutil
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import tostring

from tetris import Tetris
from tetris.cli import main
from tetris.doubling import DoublingTetris
from tetris.files.styled import Line
from tetris.game import Game
from tetris.game.app import App
from tetris.game.controls import MOVES, action_of
from tetris.game.rules import FALLING_BLOCKS
from tetris.game.screens import frame
from tetris.game.tiles import Look
from tetris.memory import Trace
from tetris.memory.diagram import svg
from tetris.memory.diagram.panels import Panel, sheet

FOLDER = Path(__file__).parent / "images"
INKS = {
    "cyan": "#00d7d7",
    "yellow": "#ffd700",
    "magenta": "#ff00ff",
    "red": "#ff0000",
    "green": "#00d700",
    "orange": "#ff8700",
    "blue": "#0087ff",
    "dim": "#8a8f98",
}


def lesson_steps(*numbers: int) -> str:
    trace = Trace(Tetris(6))
    for move in [("O", 0, 1), ("I", 90, 2), ("I", 0, 4), ("O", 0, 3), ("O", 0, 0)]:
        trace.add_piece(*move)
    trace.remove_full_rows()
    trace.add_left_column()
    return sheet([Panel(trace.steps[n].title, trace.steps[n].change) for n in numbers])


def traced(script: str, *flags: str) -> str:
    with redirect_stdout(StringIO()) as picture:
        main(["trace", str(FOLDER.parent / "examples" / script), "--format", "svg", *flags])
    return picture.getvalue()


def doubling_steps(*numbers: int) -> str:
    trace = Trace(DoublingTetris(2))
    for _ in range(max(numbers)):
        trace.add_piece("I", 0, 0)
    return sheet([Panel(trace.steps[n].title, trace.steps[n].change) for n in numbers])


def played_game() -> App:
    """A seeded game, in which each piece goes where it leaves the stack lowest."""
    app = App(FALLING_BLOCKS, seed=3, show_memory=True)
    app.press("enter")
    plans = [["up"] * t + ["left"] * 5 + ["right"] * r + ["5"] for t in range(4) for r in range(9)]
    history: list[str] = []

    def cells_after(plan: list[str]) -> int:
        game = Game(seed=3)
        for key in history + plan:
            MOVES[action_of(game, key) or ""](game)
        return sum(height * height for height in game.board.heights)

    for _ in range(9):
        history += min(plans, key=cells_after)
    for key in [*history, *["down"] * 7]:
        app.press(key)
    return app


def screenshot(lines: list[Line]) -> str:
    """An 80 by 24 terminal. Each character is placed by itself, whatever the font."""
    parts = [svg.element("rect", width=824, height=476, rx=8, fill="#16181c")]
    for row, spans in enumerate(lines):
        characters = ((character, style) for text, style in spans for character in text)
        for column, (character, style) in enumerate(characters):
            x, y, ink = 10 * column + 12, 19 * row + 10, INKS.get(style.split(" ")[-1], "#e6e6e6")
            if character == "█":
                parts.append(svg.element("rect", x=x, y=y, width=10.3, height=19.3, fill=ink))
            elif character != " ":
                parts.append(svg.with_text("text", character, x=x, y=y + 15, fill=ink))
    picture = svg.element("svg", "", *parts, width=824, height=476, viewBox="0 0 824 476")
    picture.set("xmlns", "http://www.w3.org/2000/svg")
    picture.set("style", "font:16.5px 'DejaVu Sans Mono',Menlo,Consolas,monospace")
    return tostring(picture, encoding="unicode") + "\n"


# The tests fail when one of these is stale. The PNGs vary with the tools that draw them.
DIAGRAMS: dict[str, Callable[[], str]] = {
    "growing.svg": lambda: lesson_steps(4, 5),
    "shrinking.svg": lambda: lesson_steps(6),
    "widening.svg": lambda: lesson_steps(7),
    "doubling.svg": lambda: doubling_steps(2, 3, 4),
    "sharing.svg": lambda: traced("copying.tetris", "--step", "2-drop&shallow"),
    "game.svg": lambda: screenshot(frame(played_game(), Look(80, 24))),
}


def photograph(page: Path, picture: Path, address: str = "", key: str = "") -> None:
    """It needs Chromium."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1280, "height": 740})
        tab.goto(page.as_uri() + address)
        if key:
            tab.keyboard.press(key)
        tab.screenshot(path=picture)


def photograph_the_stepper(scratch: Path) -> None:
    script, page = str(FOLDER.parent / "examples" / "worked.tetris"), scratch / "page.html"
    main(["trace", script, "-o", str(page)])
    photograph(page, FOLDER / "dangling.png", address="#4-copy&free-first")

    # Our own C++ fixture, with one `delete[]` taken out.
    folder = shutil.copytree(FOLDER.parents[1] / "tests/check/fixtures/cpp", scratch / "hw3")
    source = folder / "tetris.cpp"
    source.write_text(source.read_text().replace("    delete[] data[c];  // outgrown\n", ""))
    main(["trace", script, "--with", str(folder), "-o", str(page)])
    photograph(page, FOLDER / "leak.png", key="m")

    # The same, with an operator= that copies the pointers.
    fields = "".join(f"  {name} = other.{name};\n" for name in ("width", "heights", "data"))
    source.write_text(source.read_text().replace("  copy_from(other);\n", fields))
    header, copying = folder / "tetris.h", scratch / "copying.tetris"
    header.write_text("#define SECOND_EDITION\n" + header.read_text())
    copying.write_text("Tetris t(3);\nt.add_piece('L', 0, 0);\nTetris u(1);\nu = t;\n")
    main(["trace", str(copying), "--with", str(folder), "-o", str(page)])
    photograph(page, FOLDER / "shallow.png", key="m")


def photograph_the_site(scratch: Path) -> None:
    from playwright.sync_api import sync_playwright

    from tests.browsers import launch
    from tests.site.sites import Visitor, serving

    main(["site", str(scratch / "site")])
    with sync_playwright() as playwright, serving(scratch / "site") as server:
        tab = Visitor(launch(playwright, "chromium"), server).wait().page
        tab.wait_for_selector("#offline", state="visible")
        tab.screenshot(path=FOLDER / "site.png")


if __name__ == "__main__":
    for name, draw in DIAGRAMS.items():
        (FOLDER / name).write_text(draw(), "utf-8", newline="\n")
    main(["costs", "--grow", "+100", "--plot", str(FOLDER / "costs.png")])
    with TemporaryDirectory() as scratch:
        photograph_the_stepper(Path(scratch))
        photograph_the_site(Path(scratch))
