from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import EXAMPLES
from tetris import TetrisError
from tetris.memory.costs import Costs, tower
from tetris.memory.script_trace import TracedBoards
from tetris.memory.strategies import Strategy
from tetris.script.calls import WIDTH_CHANGES, Call


def figures(output):
    rows = [line.split(")")[1].split() for line in output.splitlines() if "ed)   " in line]
    return [[int(figure.replace(",", "")) for figure in row] for row in rows[-3:]]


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
    assert growth == [["x4.0", "x2.0"]] * 5


def test_samples_stay_few_and_end_at_the_last_step():
    samples = tower(3001).samples
    assert 500 < len(samples) <= 1024
    assert samples[-1] == (3001, (2 * 3001 * 3000, 16_380), (12_004, 16_384))


def test_plot(tetris):
    pytest.importorskip("matplotlib")
    assert tetris("costs", EXAMPLES / "worked.tetris", "--plot", "a.png").status == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "must end in .png" in tetris("costs", "--plot", "a.doc").err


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
    costs, traced = Costs(), TracedBoards()
    for call in [Call("Tetris", (3,), "t"), Call("Tetris", (2,), "u"), *calls]:
        for boards in (costs, traced):
            with suppress(TetrisError):
                boards.perform(call)
    changes = [traced.change for traced in traced.take_calls()]
    allocations = sum(label.is_column for change in changes for label in change.allocated)
    exact = costs.table()[Strategy.EXACT_FIT]
    assert exact[:2] == (allocations, sum(change.cells_copied for change in changes))
    assert costs.samples[-1].held[0] == sum(sum(board.heights) for board in traced.values())
    assert costs.steps == len(changes)
