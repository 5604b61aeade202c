"""Redraw the manual's figures: python -m docs.figures"""

from collections.abc import Callable
from pathlib import Path

from tetris import Tetris
from tetris.cli import main
from tetris.memory import Trace
from tetris.memory.svg import sheet

FOLDER = Path(__file__).parent / "images"


def lesson_steps(*numbers: int) -> str:
    trace = Trace(Tetris(6))
    for move in [("O", 0, 1), ("I", 90, 2), ("I", 0, 4), ("O", 0, 3), ("O", 0, 0)]:
        trace.add_piece(*move)
    trace.remove_full_rows()
    trace.add_left_column()
    return sheet([(trace.steps[n].title, trace.steps[n]) for n in numbers])


# The tests fail when one of these is stale. The plot is left out: it varies with Matplotlib.
DIAGRAMS: dict[str, Callable[[], str]] = {
    "growing.svg": lambda: lesson_steps(4, 5),
    "shrinking.svg": lambda: lesson_steps(6),
    "widening.svg": lambda: lesson_steps(7),
}

if __name__ == "__main__":
    for name, draw in DIAGRAMS.items():
        (FOLDER / name).write_text(draw(), "utf-8", newline="\n")
    main(["costs", "--plot", str(FOLDER / "costs.png")])
