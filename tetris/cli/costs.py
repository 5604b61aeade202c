"""Compare what exact fit, doubling and a fixed grid would cost on the same game."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from tetris.cli import output
from tetris.errors import FormatError
from tetris.files.reader import opened
from tetris.files.styled import counted
from tetris.files.writer import replace_file
from tetris.memory.cost.report import (
    USUAL_PIECES,
    Costs,
    costs_of_script,
    costs_of_tower,
    require_matplotlib,
)
from tetris.memory.cost.strategies import EXACT_FIT, Rule, label, rules_from

EXAMPLES = """\
examples:
  tetris costs
  tetris costs --grow +100 --grow x1.5
  tetris costs docs/examples/worked.tetris --plot costs.png"""

_PLOT_FORMATS = (".png", ".svg", ".pdf")
_EXPERIMENT_SIZES = (75, 150, 300, 600, 1200, 2400)
_ROOM_FOR_THREE = 80  # a narrower terminal gets two strategies side by side


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "script", metavar="SCRIPT", nargs="?", help="without one, a doubling experiment"
    )
    parser.add_argument(
        "--grow",
        metavar="RULE",
        action="append",
        default=[],
        help="also compare a growth rule, such as x1.5 or +100; may be repeated",
    )
    parser.add_argument("--plot", metavar="FILE", help="also draw a .png, .svg or .pdf")


def main(flags: Namespace) -> int:
    rules = rules_from(flags.grow)
    target = output.target(flags.plot, flags.script)
    if target:
        if target.suffix.lower() not in _PLOT_FORMATS:
            raise FormatError(f"{target}: a plot's name must end in {', '.join(_PLOT_FORMATS)}")
        require_matplotlib()

    if flags.script is None:
        costs = _experiment(rules)
    else:
        with opened(flags.script) as script:
            costs = costs_of_script(script, rules)
        _show(f"{script.name}: {counted(costs.steps, 'step')}", costs)
    print("Exact fit is read from the real board; the others are computed from its heights.")
    if target:
        from tetris.memory.cost.plot import picture

        replace_file(target, [picture(costs.plot(), target.suffix.lower()[1:])])
    return 0


def _show(title: str, costs: Costs) -> None:
    headings = ["", "allocations", "cells copied", "peak cells", "spare cells"]
    rows = [[label(name), *(f"{n:,}" for n in cost)] for name, cost in costs.table.items()]
    output.table(title, headings, rows)


def _experiment(rules: Sequence[Rule]) -> Costs:
    towers = {pieces: costs_of_tower(pieces, rules) for pieces in _EXPERIMENT_SIZES}
    strategies = [EXACT_FIT, *(rule.name for rule in rules)]
    side_by_side = 3 if output.width() >= _ROOM_FOR_THREE else 2
    for first in range(0, len(strategies), side_by_side):
        _show_growth(towers, strategies[first : first + side_by_side])
    print("Twice the pieces: x4 is quadratic, x2 is linear.\n")
    _show(f"{USUAL_PIECES} pieces", towers[USUAL_PIECES])
    return towers[_EXPERIMENT_SIZES[-1]]


def _show_growth(towers: dict[int, Costs], strategies: Sequence[str]) -> None:
    headings, rows = ["pieces"], [[f"{pieces:,}"] for pieces in towers]
    for strategy in strategies:
        headings += [label(strategy), "growth"]
        earlier = 0
        for row, tower in zip(rows, towers.values(), strict=True):
            copied = tower.table[strategy].cells_copied
            row += [f"{copied:,}", f"x{copied / earlier:.1f}" if earlier else ""]
            earlier = copied
    output.table("Cells copied while stacking upright I pieces in one column", headings, rows)
