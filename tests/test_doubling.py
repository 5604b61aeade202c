"""The board with spare room, held to the model, and its trace held to `costs`."""

import copy
import json
import pickle
import random
from fractions import Fraction

import pytest

from tests.cases import EXAMPLES
from tests.memory.test_code import random_call
from tests.model import RoomyModel
from tetris import DestroyedError, FormatError, PlacementError, Tetris
from tetris.doubling import DoublingTetris, Growth
from tetris.memory import Trace, audit, costs
from tetris.script.calls import Call

RULES = {
    "x2": (Growth(factor=2), 4, lambda size: 2 * size),
    "x1.5": (Growth(factor=Fraction(3, 2)), 4, lambda size: size + (size + 1) // 2),
    "+3": (Growth(added=3), 3, lambda size: size + 3),
}


@pytest.mark.parametrize("rule", RULES)
def test_it_plays_and_grows_as_the_model_does(rule):
    growth, first, grow = RULES[rule]
    kind = type("Mine", (DoublingTetris,), {"GROWTH": growth})
    for seed in range(12):
        rng = random.Random(seed)
        model = RoomyModel(rng.randint(1, 5), first, grow)
        trace = Trace(kind(model.width))
        for count in range(25):
            method, args = ("clear", ()) if count == 18 else random_call(rng, model)
            assert getattr(trace, method)(*args) == getattr(model, method)(*args)
            board = trace.board
            assert (f"{board}\n", board.count_squares()) == (model.printed(), len(model.squares))
            assert [len(cells or "") for cells in board.data] == model.capacities
            assert trace.steps[-1].spare_cells == sum(model.capacities) - sum(
                map(len, model.columns())
            )
        assert sum(step.cells_copied for step in trace.steps) == model.copied
        assert not any(step.retained or step.resized for step in trace.steps)


def test_copies_are_equal_and_apart():
    board, exact = DoublingTetris(3), Tetris(3)
    for each in (board, exact):
        each.add_piece("T", 0, 0)
    for other in (board.copy(), copy.deepcopy(board), pickle.loads(pickle.dumps(board))):
        assert list(map(len, other.data)) == [4, 4, 4]
        assert type(other) is DoublingTetris and other == board == exact and exact == other
        other.add_piece("I", 0, 1)
        assert other.columns() == (" T", "TTIIII", " T") and board == exact


def test_bad_calls_change_nothing():
    board = DoublingTetris(2)
    board.add_piece("O", 0, 0)
    with pytest.raises(PlacementError):
        board.place([(0, 9), (1, 1)], "X")
    assert (board.columns(), len(board.data[0])) == (("OO", "OO"), 4)
    board.destroy()
    for call in (board.clear, board.copy, lambda: board.add_piece("O", 0, 0)):
        with pytest.raises(DestroyedError):
            call()


@pytest.mark.parametrize(
    "rule", [{}, {"factor": 0.5}, {"added": -1}, {"added": 2.5}, {"factor": float("nan")}]
)
def test_a_rule_must_grow(rule):
    with pytest.raises(FormatError):
        Growth(**rule)


def test_a_float_factor_is_taken_as_it_is_written():
    assert Growth(factor=1.1).grown(50, 51) == 55


def test_a_traces_script_says_that_it_needs_the_rule():
    assert "--grow" in Trace(DoublingTetris(2)).to_script()


def test_audit_still_holds_it_to_exact_fit():
    board = DoublingTetris(2)
    board.add_piece("O", 0, 0)
    assert "wrong-height" in {problem.kind for problem in audit(board)}


def steps_of(tetris, script, rule, **files):
    return json.loads(tetris("trace", script, "--grow", rule, "--format", "json", **files).out)[
        "steps"
    ]


def test_nine_upright_pieces(tetris):
    _, *steps = steps_of(tetris, EXAMPLES / "tower.tetris", "x2")
    assert [step["cells_copied"] for step in steps] == [0, 4, 8, 0, 16, 0, 0, 0, 32]
    assert [step["spare_cells"] for step in steps] == [0, 0, 4, 0, 12, 8, 4, 0, 28]


@pytest.mark.parametrize("rule", RULES)
def test_the_trace_agrees_with_costs(tetris, rule):
    rng, model, lines = random.Random(rule), RoomyModel(3), ["Tetris t(3); Tetris u(1);"]
    while len(lines) < 80:
        method, args = random_call(rng, model)
        if method not in ("place", "remove_row"):
            getattr(model, method)(*args)
            lines.append(Call(method, args, "t").statement())
            lines += rng.choice([[]] * 8 + [["u = t; t = u;"], ["u.clear()"]])
    script = "\n".join(lines)
    steps, cost = steps_of(tetris, "s", rule, s=script), costs(script, grow=rule).table[rule]
    columns = [each for step in steps for each in step["allocated"] if "[" in each["name"]]
    spare = {step["board"]: step["spare_cells"] for step in steps}
    assert (len(columns), sum(step["cells_copied"] for step in steps)) == cost[:2]
    assert sum(spare.values()) == cost.spare_cells


def test_spare_cells_are_drawn_as_spare_and_not_as_wrong(tetris, golden):
    trace = ("trace", EXAMPLES / "worked.tetris", "--grow", "x2")
    assert "wrong" not in tetris(*trace).out
    text = tetris(*trace, "--step", 2).out
    assert text.count("░") == 2 + 4 + 1  # column 1, the four under the I, and the legend
    golden(text.rpartition(",")[0], "data[2] (3 of 4)", "6 spare")
    picture = tetris(*trace, "--step", 2, "--format", "svg").out
    assert picture.count('class="room"') == 7 and 'class="spare"' not in picture


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["x1"], "does not grow"),
        (["+10001"], "at most"),
        (["x101"], "at most"),
        (["x2", "--with", "."], "--with"),
    ],
)
def test_a_rule_that_cannot_be_traced_is_refused(tetris, flags, cause):
    result = tetris("trace", EXAMPLES / "tower.tetris", "--grow", *flags)
    assert (result.status, result.out, cause in result.err) == (2, "", True)
