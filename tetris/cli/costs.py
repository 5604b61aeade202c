"""Compare what exact fit, doubling and a fixed grid would cost on the same game."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from contextlib import nullcontext

from tetris.cli import output
from tetris.doubling import Growth
from tetris.errors import FormatError
from tetris.files.reader import Source, opened
from tetris.files.styled import counted
from tetris.files.writer import replace_file
from tetris.memory.cost.each_call import ListingBoards, csv_lines
from tetris.memory.cost.python_list import list_growth
from tetris.memory.cost.report import (
    USUAL_PIECES,
    Costs,
    costs_of,
    played,
    require_matplotlib,
)
from tetris.memory.cost.strategies import EXACT_FIT, label, rules_from

EXAMPLES = """\
examples:
  tetris costs
  tetris costs --pieces 9
  tetris costs --grow +100 --grow x1.5 --plot costs.png
  tetris costs docs/examples/worked.tetris --format csv"""

_PLOT_FORMATS = (".png", ".svg", ".pdf")
_EXPERIMENT_SIZES = (75, 150, 300, 600, 1200, 2400)
_ROOM_FOR_THREE = 80  # a narrower terminal gets two strategies side by side
_ON_A_BLACKBOARD = 40  # pieces; a taller tower's calls are listed only as CSV
_CELLS = 4  # of a piece
_METHOD = "Exact fit is read from the real board; the others are computed from its heights."


def configure(parser: ArgumentParser) -> None:
    game = parser.add_mutually_exclusive_group()
    game.add_argument(
        "script", metavar="SCRIPT", nargs="?", help="without one, a doubling experiment"
    )
    game.add_argument("--pieces", type=int, metavar="N", help="stack N upright I pieces")
    parser.add_argument(
        "--grow",
        metavar="RULE",
        action="append",
        default=[],
        help="also compare a growth rule, such as x1.5 or +100; may be repeated",
    )
    parser.add_argument(
        "--format", choices=["text", "csv"], default="text", help="csv has a row for each call"
    )
    parser.add_argument("--plot", metavar="FILE", help="also draw a .png, .svg or .pdf")


def main(flags: Namespace) -> int:
    rules = rules_from(flags.grow)
    target = output.target(flags.plot, flags.script)
    if target:
        if target.suffix.lower() not in _PLOT_FORMATS:
            raise FormatError(f"{target}: a plot's name must end in {', '.join(_PLOT_FORMATS)}")
        require_matplotlib()

    with nullcontext(flags.pieces) if flags.script is None else opened(flags.script) as game:
        if flags.format == "csv":
            costs = _write_csv(USUAL_PIECES if game is None else game, rules)
        else:
            costs = _experiment(rules) if game is None else _show_game(game, rules)
            print(_METHOD)
    if target:
        from tetris.memory.cost.plot import picture

        replace_file(target, [picture(costs.plot(), target.suffix.lower()[1:])])
    return 0


def _write_csv(game: Source | int, rules: Mapping[str, Growth]) -> Costs:
    boards = ListingBoards(rules)
    output.write(None, csv_lines([EXACT_FIT, *rules], boards.listed(played(game, boards))))
    return Costs(boards, is_tower=isinstance(game, int))


def _show_game(game: Source | int, rules: Mapping[str, Growth]) -> Costs:
    costs = costs_of(game, rules)
    if not isinstance(game, int):
        _show_totals(f"{game.name}: {counted(costs.steps, 'step')}", costs)
        return costs
    if game <= _ON_A_BLACKBOARD:
        _show_calls(game, rules)
    _show_totals(counted(game, "piece"), costs)
    return costs


def _show_totals(title: str, costs: Costs) -> None:
    headings = ["", "allocations", "cells copied", "peak cells", "spare cells"]
    rows = [[label(name), *(f"{n:,}" for n in cost)] for name, cost in costs.table.items()]
    output.table(title, headings, rows)


def _show_calls(pieces: int, rules: Mapping[str, Growth]) -> None:
    boards = ListingBoards(rules)
    _, *calls = boards.listed(played(pieces, boards))  # less the constructor
    columns = {}
    for n, strategy in enumerate([EXACT_FIT, *rules]):
        figures = [call.figures[n] for call in calls]
        columns[strategy] = [(f"{each.copied:,}", f"{each.average:.1f}") for each in figures]
    title = "Cells copied by each upright I in one column, and the average so far"
    _show_side_by_side(title, "piece", range(1, pieces + 1), columns, "average")


def _experiment(rules: Mapping[str, Growth]) -> Costs:
    towers = {pieces: costs_of(pieces, rules) for pieces in _EXPERIMENT_SIZES}
    lists = [list_growth(_CELLS * pieces) for pieces in towers]
    columns = {
        label(strategy): _with_growth(
            [each.table[strategy].cells_copied for each in towers.values()]
        )
        for strategy in (EXACT_FIT, *rules)
    }
    columns["list (measured)"] = _with_growth([each.copied for each in lists])
    title = "Cells copied while stacking upright I pieces in one column"
    _show_side_by_side(title, "pieces", _EXPERIMENT_SIZES, columns, "growth")
    *_, next_to_last, last = capacities = lists[-1].capacities
    print("Twice the pieces: x4 is quadratic, x2 is linear.")
    print(
        f"Python's list had room for {', '.join(map(str, capacities[:7]))} ... {next_to_last:,}, "
        f"{last:,}: in the end x{last / next_to_last:.2f}.\n"
        "Its figures are the most that it copied, since it can sometimes grow where it is.\n"
    )
    _show_totals(f"{USUAL_PIECES} pieces", towers[USUAL_PIECES])
    return towers[_EXPERIMENT_SIZES[-1]]


def _with_growth(copied: Sequence[int]) -> list[tuple[str, str]]:
    """Each figure, and how many times the one before it is."""
    pairs = zip([0, *copied], copied, strict=False)
    return [(f"{now:,}", f"x{now / earlier:.1f}" if earlier else "") for earlier, now in pairs]


def _show_side_by_side(
    title: str,
    first_heading: str,
    numbers: Sequence[int],
    columns: Mapping[str, Sequence[tuple[str, str]]],
    second_heading: str,
) -> None:
    """Each strategy has two figures for each number. Those that do not fit go in another table."""
    names, across = list(columns), 3 if output.width() >= _ROOM_FOR_THREE else 2
    for first in range(0, len(names), across):
        headings, rows = [first_heading], [[f"{number:,}"] for number in numbers]
        for name in names[first : first + across]:
            headings += [name, second_heading]
            for row, pair in zip(rows, columns[name], strict=True):
                row += pair
        output.table(title, headings, rows)
