import csv
import re
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import EXAMPLES
from tetris import ArgumentTypeError, FormatError, TetrisError
from tetris.memory import costs
from tetris.memory.cost.counting import CountingBoards
from tetris.memory.cost.python_list import list_growth
from tetris.memory.cost.strategies import rules_from
from tetris.memory.script_trace import TracedBoards
from tetris.script.calls import WIDTH_CHANGES, Call


def figures(output):
    rows = re.findall(r"^[^(]+\(\w+ed\)([ \d,]+)$", output, re.M)
    return [[int(figure.replace(",", "")) for figure in row.split()] for row in rows]


def test_300_upright_pieces(tetris):
    script = "t = Tetris(10)\n" + "t.add_piece('I', 0, 3)\n" * 300 + "t.destroy()"
    assert figures(tetris("costs", "s", s=script).out) == [
        [300, 179_400, 1200, 0],
        [10, 2044, 2048, 848],
        [1, 0, 12_000, 10_800],
    ]


def test_doubling_keeps_its_room_through_clears_and_width_changes(tetris):
    script = """
        t = Tetris(2); t.add_piece('O', 0, 0); t.add_piece('I', 0, 0)  # 6 of 8, and 2 of 4
        t.remove_full_rows(); t.add_left_column()                      # 4 of 8, and 0 of 4
        t.add_piece('I', 0, 1); t.remove_right_column()                # 8 of 8
    """
    assert figures(tetris("costs", "s", s=script).out) == [
        [5, 2 + 4 + 4, 8, 0],
        [3, 2, 12, 0],
        [1, 0, 24, 16],
    ]


def test_the_experiment_shows_quadratic_against_linear(tetris):
    growth = [line.split()[2::2] for line in tetris("costs").out.splitlines() if " x4.0" in line]
    assert [row[:2] for row in growth] == [["x4.0", "x2.0"]] * 5
    assert all(1.8 < float(row[2][1:]) < 2.7 for row in growth)  # Python's list


def test_the_list_is_measured():
    cells, sizes, copied = [], [sys.getsizeof([])], 0
    for _ in range(1000):
        cells.append(None)
        if sys.getsizeof(cells) != sizes[-1]:
            sizes.append(sys.getsizeof(cells))
            copied += len(cells) - 1
    assert list_growth(1000) == ([(size - sizes[0]) // 8 for size in sizes[1:]], copied)


NINE_DOUBLING = [0, 4, 8, 0, 16, 0, 0, 0, 32]


def test_a_few_pieces_are_listed_call_by_call(tetris):
    output = tetris("costs", "--pieces", 9).out
    rows = [line.split() for line in output.splitlines() if re.match(r" +\d", line)]
    assert [int(row[1]) for row in rows] == list(range(0, 36, 4))
    assert [int(row[3]) for row in rows] == NINE_DOUBLING and rows[-1][2::2] == ["16.0", "6.7"]
    assert figures(output)[:2] == [[9, 144, 36, 0], [5, 60, 64, 28]]
    assert len(tetris("costs", "--pieces", 41).out.splitlines()) < 10


@pytest.mark.parametrize(
    "game", [["--pieces", 9], [EXAMPLES / "tower.tetris"]], ids=["pieces", "script"]
)
def test_csv_has_a_row_for_each_call(tetris, game):
    output = tetris("costs", *game, "--format", "csv", "--grow", "+10").out
    _, *rows = csv.DictReader(output.splitlines())
    assert [int(row["copied (doubling)"]) for row in rows] == NINE_DOUBLING
    assert [int(row["copied (+10)"]) for row in rows] == [0, 0, 8, 0, 0, 20, 0, 28, 0]
    last = [rows[-1][key] for key in ("step", "call", "average (exact fit)", "held (doubling)")]
    assert last == ["9", "t.add_piece('I', 0, 0)", "16.00", "64"]
    assert not [
        cell for row in csv.reader(output.splitlines()) for cell in row if cell[0] in "=+-@"
    ]


@pytest.mark.parametrize(
    "arguments",
    [["--pieces", 0], ["--pieces", 100_001], ["s", "--pieces", 3], ["s", "--format", "csv"]],
)
def test_a_bad_game_prints_no_figures(tetris, arguments):
    result = tetris("costs", *arguments, s="t = Tetris(2)\nt.add_piece('O', 0, 5)")
    assert (result.status, result.out) == (2, "") and result.err


def test_thinning_the_samples_loses_no_spike(matplotlib):
    figure = costs(pieces=3001, grow="+100").plot()
    _, _, exact, doubling, doubling_average, _, average_by_100 = figure.axes
    spikes = [top for _, (_, top) in doubling.collections[0].get_segments() if top]
    assert spikes[-9:] == [2**n for n in range(5, 14)]
    assert all(3.9 < y < 8 for y in doubling_average.lines[0].get_ydata()[20:])
    ends = [axes.lines[0].get_ydata()[-1] for axes in (exact, average_by_100)]
    assert ends == pytest.approx([6000, sum(range(100, 12_001, 100)) / 3001])


def test_samples_stay_few_and_end_at_the_last_step(matplotlib):
    copying, holding, *_ = costs(pieces=3001).plot().axes
    assert 500 < len(copying.lines[0].get_xdata()) <= 1024
    ends = [
        [tuple(line.get_xydata()[-1]) for line in axes.lines[:2]] for axes in (copying, holding)
    ]
    assert ends == [[(3001, 2 * 3001 * 3000), (3001, 16_380)], [(3001, 12_004), (3001, 16_384)]]


def test_growing_by_100_cells(tetris):
    by_100 = [12, sum(range(100, 1200, 100)), 1200, 0]
    assert by_100[1] == 6600
    script = "t = Tetris(10)\n" + "t.add_piece('I', 0, 3)\n" * 300
    for arguments in ([], ["s"]):
        output = tetris("costs", *arguments, "--grow", "+100", "--grow", "x2", s=script).out
        assert figures(output)[1:4] == [[10, 2044, 2048, 848], by_100, [10, 2044, 2048, 848]]
    assert list(costs(script, grow="+100").table["+100"]) == by_100


def test_each_rule_is_in_the_experiment_and_no_figure_is_cut(tetris, monkeypatch):
    monkeypatch.setattr("tetris.cli.output.width", lambda: 80)
    rules = ["+100", "+1", "x1.5", "+1000000"]
    output = tetris("costs", *(f"--grow={rule}" for rule in rules)).out
    last_rows = [line.split()[1:] for line in output.splitlines() if line.startswith(" 2,400")]
    assert last_rows[0] == ["11,515,200", "x4.0", "16,380", "x2.0", "456,000", "x4.0"]
    assert (last_rows[1][0], last_rows[1][-1]) == ("11,515,200", "0")


@pytest.mark.parametrize("columns", [40, 60, 72])
def test_a_narrow_terminal_splits_no_figure(tetris, monkeypatch, columns):
    monkeypatch.setattr("tetris.cli.output.width", lambda: columns)
    output = tetris("costs", "--grow", "+100").out
    assert {"11,515,200", "456,000", "179,400", "allocations", "grid"} <= set(output.split())
    assert max(len(line) for line in output.splitlines() if "─" in line) <= max(60, columns)


@pytest.mark.parametrize("game", [{"script": "t = Tetris(3)"}, {"pieces": 1}, {"pieces": 3}])
def test_a_tiny_game_has_whole_numbers_on_its_axes(game, matplotlib):
    for axes in costs(**game).plot().axes:
        for axis in (axes.xaxis, axes.yaxis):
            assert all(tick == int(tick) for tick in axis.get_ticklocs())


def test_a_factor_is_rounded_up_and_applied_until_the_column_fits():
    # Heights 4, 8, 12, 16 and 20. The rule gives 4, 6, 9, 14 and 21; 6 is never allocated.
    assert costs(pieces=5, grow=["x1.5"]).table["x1.5"] == (4, 4 + 8 + 12, 21, 1)
    assert list(costs(pieces=1, grow=[" X 3", "×3", "*3"]).table) == [
        *("exact fit", "doubling", "x3", "fixed grid")
    ]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        *(([rule], "does not grow") for rule in ("x1", "x1.0", "x0.5", "x0", "+0", "-5")),
        *(([rule], "cannot read") for rule in ("100", "x", "x1,5", "xinf", "+1e9", "+" + "9" * 5000)),
        (["+1.5"], "a whole number"),
        ([f"+{n}" for n in range(1, 8)], "at most 6"),
    ],
    ids=lambda value: str(value)[:12],
)  # fmt: skip
def test_a_bad_rule_is_refused(tetris, rules, cause):
    result = tetris("costs", *(word for rule in rules for word in ("--grow", rule)))
    assert (result.status, result.out, cause in result.err) == (2, "", True)


def test_the_function_refuses_what_it_cannot_use():
    for wrong in ({"pieces": 0}, {"pieces": 100_001}, {"script": "t = Tetris(2)", "pieces": 2}):
        with pytest.raises(FormatError):
            costs(**wrong)
    for wrong in ({"pieces": 2.5}, {"grow": 100}, {"grow": [2]}, {"script": 300}):
        with pytest.raises(ArgumentTypeError):
            costs(**wrong)


def test_the_plot_has_a_line_for_each_rule(matplotlib):
    figure = costs(grow=["+100"]).plot()
    assert isinstance(figure, matplotlib.figure.Figure) and figure._repr_png_().startswith(
        b"\x89PNG"
    )
    assert {line.get_label(): line.get_ydata()[-1] for line in figure.axes[0].lines} == {
        "exact fit (measured)": 179_400,
        "doubling (computed)": 2044,
        "+100 (computed)": 6600,
        "fixed grid (computed)": 0,
    }


def test_plot(tetris, golden, matplotlib):
    assert tetris("costs", EXAMPLES / "worked.tetris", "--plot", "a.png").status == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    golden(tetris("costs", "--plot", "a.doc").err)


CALLS = st.one_of(
    st.builds(
        Call,
        st.just("add_piece"),
        st.tuples(st.sampled_from("IOTS"), st.sampled_from([0, 90]), st.integers(0, 2)),
        st.just("t"),
    ),
    st.builds(
        Call,
        st.sampled_from(["remove_full_rows", "clear", *WIDTH_CHANGES]),
        st.just(()),
        st.just("t"),
    ),
    st.sampled_from([Call("copy", ("t",), "u"), Call("=", ("u",), "t"), Call("=", ("t",), "t")]),
)


@given(st.lists(CALLS, max_size=25))
def test_exact_fit_agrees_with_the_trace(calls):
    counted, traced = CountingBoards(rules_from([])), TracedBoards()
    for call in [Call("Tetris", (3,), "t"), Call("Tetris", (2,), "u"), *calls]:
        for boards in (counted, traced):
            with suppress(TetrisError):
                boards.perform(call)
    changes = [traced.change for traced in traced.take_calls()]
    allocations = sum(label.is_column for change in changes for label in change.allocated)
    exact = counted.table()["exact fit"]
    assert exact[:2] == (allocations, sum(change.cells_copied for change in changes))
    assert counted.samples[-1].held[0] == sum(sum(board.heights) for board in traced.values())
    assert counted.steps == len(changes)
