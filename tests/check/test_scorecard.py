"""The score's arithmetic, with no process."""

import pytest

from tetris.homework.assignment import POINTS, Area
from tetris.homework.judge.cases import Case
from tetris.homework.judge.score.areas import Scorecard
from tetris.memory.model.mistake import Kind, Mistake, Variety


def points(*records, **options):
    card = Scorecard(**options)
    for record in records:
        card.record(*record)
    return {area: credit.points for area, credit in card.credits().items()}


ONE, TWO = Case("remove_full_rows", "one"), Case("remove_full_rows", "two")
IDLE = Case("remove_full_rows", "none", idle=True)
WRONG, LEAK = Mistake(Kind.WRONG_ROWS, "", spoils=True), Mistake(Kind.LEAK, "")


@pytest.mark.parametrize(
    ("records", "rows", "sizes", "safety"),
    [
        ([(ONE, []), (TWO, [])], 20, 2, 2),  # a quarter of each memory area, rounded down
        ([(ONE, []), (TWO, [WRONG]), (TWO, [])], 10, 1, 1),
        ([(ONE, []), (TWO, None)], 10, 1, 1),
        ([(ONE, [LEAK]), (ONE, [])], 20, 2, 0),
        (
            [(ONE, [Mistake(Kind.OVERSIZED_ARRAY, "")]), (ONE, [])],
            20,
            0,
            0,
        ),  # it may hide an overrun
        ([(ONE, [Mistake(Kind.RECOPIED, "")])], 20, 2, 2),
        ([(ONE, [WRONG]), (IDLE, [])], 0, 0, 0),
        ([(ONE, [WRONG]), (TWO, []), (IDLE, [])], 13, 1, 1),
    ],
)
def test_the_arithmetic(records, rows, sizes, safety):
    expected = dict.fromkeys(Area, 0) | {Area.ROWS: rows, Area.SIZES: sizes, Area.SAFETY: safety}
    assert points(*records) == expected


def test_strict_counts_notes():
    assert points((ONE, [Mistake(Kind.RECOPIED, "")]), forgiven=())[Area.SIZES] == 0


def test_credits_count_their_cases():
    card = Scorecard()
    for record in [(ONE, [LEAK]), (TWO, [WRONG]), (IDLE, []), (Case("clear"), [])]:
        card.record(*record)
    credits = card.credits()
    assert (credits[Area.ROWS], credits[Area.SIZES]) == ((13, 20, 2, 3), (2, 10, 3, 4))
    assert credits[Area.SAFETY] == (1, 10, 1, 4)


def test_the_standing_of_an_orientation():
    nothing = WRONG._replace(variety=Variety.NOTHING_DONE)
    tries = {0: ([], []), 90: ([], [nothing]), 180: ([nothing], None), 270: ([WRONG], [nothing])}
    card = Scorecard()
    card.record(ONE, [])
    for rotation, pair in tries.items():
        for situation, mistakes in zip("ab", pair, strict=True):
            card.record(Case("add_piece", situation, ("T", rotation)), mistakes)
    assert card.orientations() == {
        ("T", 0): "right",
        ("T", 90): "wrong",
        ("T", 180): "not written",
        ("T", 270): "wrong",
    }


def test_no_symptom_undoes_an_earlier_one():
    roomy, nothing = Mistake(Kind.OVERSIZED_ARRAY, ""), WRONG._replace(variety=Variety.NOTHING_DONE)
    assert set(points((ONE, [WRONG, LEAK])).values()) == {0}
    assert list(points((ONE, [LEAK, roomy]), (TWO, [roomy, LEAK])).values())[-2:] == [0, 0]
    assert points((ONE, [LEAK]), (TWO, []))[Area.SAFETY] == 1
    card = Scorecard()
    for mistakes in ([nothing, LEAK], [nothing]):
        card.record(Case("add_piece", "", ("T", 0)), mistakes)
    for mistakes in ([WRONG], [nothing]):
        card.record(Case("add_piece", "", ("T", 90)), mistakes)
    assert list(card.orientations().values()) == ["not written", "wrong"]


@pytest.mark.parametrize(("most", "earned"), [(100, 66), (20, 13.3), (1, 0.66), (0.3, 0.2)])
def test_a_small_total_is_rounded_finely(most, earned):
    card = Scorecard()
    for record in [(ONE, []), (TWO, []), (IDLE, [WRONG])]:
        card.record(*record)
    assert card.credits({Area.ROWS: most})[Area.ROWS].points == earned
    assert card.extra_credit(most, {Area.ROWS: most}) == (earned, most, 2, 3)


def test_a_method_with_an_error_loses_the_least_or_else_its_own_points():
    left, right = Case("add_left_column"), Case("add_right_column")
    card = Scorecard()
    for record in [(left, [LEAK]), (right, [LEAK]), (ONE, [WRONG]), (TWO, [])]:
        card.record(*record)
    # Each leak is half of 15/80 of 10 points. The wrong case is half of 20 + 2 * 20/80 * 10.
    assert card.ceiling(POINTS, 5, []) == 100 - 5 - 5 - 12
    assert card.ceiling(POINTS, 5, [{left.method, right.method}]) == 100 - 5 - 12
    assert card.ceiling(POINTS | {Area.WIDTHS: 0, Area.BASICS: 25}, 5, []) == 100 - 12


def test_doing_nothing_counts_where_there_is_nothing_else_to_do():
    assert points((IDLE, []))[Area.ROWS] == 20
