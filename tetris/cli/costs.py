"""Compare what exact fit, doubling and a fixed grid would cost on the same game."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from importlib.util import find_spec

from tetris.cli import output
from tetris.errors import FormatError
from tetris.files.reader import opened
from tetris.files.writer import replace_file
from tetris.memory.costs import EXPERIMENT_SIZES, Costs, costs_of, tower
from tetris.memory.strategies import Strategy

EXAMPLES = """\
examples:
  tetris costs
  tetris costs docs/examples/worked.tetris --plot costs.png"""

_PLOT_FORMATS = (".png", ".svg", ".pdf")
_WORKED_SIZE = 300


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "script", metavar="SCRIPT", nargs="?", help="without one, a doubling experiment"
    )
    parser.add_argument("--plot", metavar="FILE", help="also draw a .png, .svg or .pdf")


def main(flags: Namespace) -> int:
    target = output.target(flags.plot, flags.script)
    if target and target.suffix.lower() not in _PLOT_FORMATS:
        raise FormatError(f"{target}: a plot's name must end in {', '.join(_PLOT_FORMATS)}")
    if target and not find_spec("matplotlib"):
        raise FormatError("--plot needs Matplotlib; in the clone: pip install '.[plot]'")

    if flags.script is None:
        costs = _experiment()
    else:
        with opened(flags.script) as script:
            costs = costs_of(script)
        _show(f"{script.name}: {costs.steps:,} steps", costs)
    print("Exact fit is read from the real board; the others are computed from its heights.")
    if target:
        from tetris.memory.plot import plot

        picture = plot(costs, target.suffix.lower()[1:], logarithmic=flags.script is None)
        replace_file(target, [picture])
    return 0


def _show(title: str, costs: Costs) -> None:
    headings = ["", "allocations", "cells copied", "peak cells", "spare cells"]
    rows = [[name, *(f"{figure:,}" for figure in cost)] for name, cost in costs.table().items()]
    output.table(title, headings, rows)


def _experiment() -> Costs:
    towers = {pieces: tower(pieces) for pieces in EXPERIMENT_SIZES}

    def copying(pieces: int) -> Iterator[str]:
        for strategy in (Strategy.EXACT_FIT, Strategy.DOUBLING):
            copied, half = towers[pieces].table()[strategy].cells_copied, towers.get(pieces // 2)
            yield f"{copied:,}"
            yield f"x{copied / half.table()[strategy].cells_copied:.1f}" if half else ""

    output.table(
        "Cells copied while stacking upright I pieces in one column",
        ["pieces", Strategy.EXACT_FIT, "growth", Strategy.DOUBLING, "growth"],
        [[f"{pieces:,}", *copying(pieces)] for pieces in towers],
    )
    print("Twice the pieces: x4 is quadratic, x2 is linear.\n")
    _show(f"{_WORKED_SIZE} pieces", towers[_WORKED_SIZE])
    return towers[EXPERIMENT_SIZES[-1]]
