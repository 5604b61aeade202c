"""The checker's games reach what they are chosen for. The model says what each call meets."""

from itertools import chain, product

import pytest

from tests.check.choose_games import GAPS, of_a_drop
from tests.model import ORIENTATIONS, Model
from tetris.homework.assignment import Assignment, load_assignment
from tetris.homework.judge.cases import Situation
from tetris.homework.judge.play.games import games
from tetris.script.calls import Method

EVERY_METHOD = frozenset(Method)


def landings(pieces, methods=EVERY_METHOD):
    """The ways in which the graded games land each orientation, by the air under its columns."""
    reached = set()
    for game in games(Assignment().pictures, methods, pieces, stacks=True):
        models = {}
        for method, args, name in (each.call for each in game):
            if method == Method.NEW:
                models[name] = Model(*args)
            elif name != "t" or method in (Method.ASSIGN, Method.CLEAR):
                break
            elif method == Method.ADD_PIECE:
                reached |= set(of_a_drop(models[name].columns(), *args))
            if method != Method.NEW and method.startswith(("add", "remove")):
                getattr(models[name], method)(*args)
    return {each[1:] for each in reached if each[0] == "air"}


def every_landing(pieces):
    """Some column touches, and each other has 0, 1 or 2 rows of air: 0 or 1, under a flat I."""
    return {
        (piece, rotation, *air)
        for piece, rotation in ORIENTATIONS
        for span in [len(GAPS[piece, rotation])]
        for air in product(range(3 if span < 4 else 2), repeat=span)
        if piece in pieces and 0 in air
    }


def test_each_orientation_lands_in_every_way_that_it_can():
    assert landings("IOTZSLJ") == every_landing("IOTZSLJ")


@pytest.mark.slow
@pytest.mark.parametrize("pieces", ["IO", "T", "IOT"])
def test_fewer_pieces_reach_most_of_their_ways(pieces):
    assert len(landings(pieces)) >= 0.75 * len(every_landing(pieces))


@pytest.mark.parametrize("pieces", ["IOTZSLJ", "IO"])
def test_every_case_of_removing_rows_is_played(pieces):
    played = games(Assignment().pictures, EVERY_METHOD, pieces, stacks=True)
    cases = {each.case for game in played for each in game}
    assert {each.situation for each in cases if each.method is Method.REMOVE_FULL_ROWS} == {
        Situation.NO_FULL_ROW,
        Situation.ONE_ROW,
        Situation.ADJACENT_ROWS,
        Situation.ROWS_APART,
        Situation.AIR_LEFT_ON_TOP,
        Situation.MIXED,
    }


def test_an_instructors_own_piece_plays_the_chosen_games_too(tmp_path):
    (tmp_path / "a.toml").write_text(
        'pieces = "IOTZSLJC"\n[[piece]]\nletter = "C"\npicture = """\n##\n#.\n##\n"""'
    )
    assignment = load_assignment(str(tmp_path / "a.toml"))
    played = games(assignment.pictures, EVERY_METHOD, assignment.pieces, stacks=True)
    drops = [each.call.args[:2] for game in played for each in game if each.case.orientation]
    assert min(drops.count(("C", rotation)) for rotation in (0, 90, 180, 270)) > 50


def graded_calls():
    return chain(*games(Assignment().pictures, EVERY_METHOD, "IOTZSLJ", stacks=True))


def test_only_the_mixed_case_has_rows_with_two_traits():
    """So a class that skips the second of two adjacent rows keeps the cases that have none."""
    for each in graded_calls():
        rows = [n for n, row in enumerate(zip(*each.before, strict=False)) if " " not in row]
        if each.call.method == Method.REMOVE_FULL_ROWS and any(row + 1 in rows for row in rows):
            assert each.case.situation in (Situation.ADJACENT_ROWS, Situation.MIXED)


def test_a_print_is_asked_for_on_each_side_of_ten_rows():
    prints = [each for each in graded_calls() if each.call.method == Method.PRINT]
    assert {9, 10} <= {max(map(len, each.before)) for each in prints}
