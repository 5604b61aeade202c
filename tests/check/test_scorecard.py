"""The score is a pure function of the evidence, so these tests need no process."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tetris.homework.assignment import POINTS, Area, Assignment
from tetris.homework.deductions import Cap
from tetris.homework.judge.cases import THE_COUNT, Case
from tetris.homework.judge.evidence import Evidence, Occurrence
from tetris.homework.judge.score.areas import Scorecard
from tetris.homework.judge.score.total import score
from tetris.homework.judge.settings import settings_from
from tetris.memory.model.mistake import Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import Method

ROWS = Method.REMOVE_FULL_ROWS
ONE, TWO, IDLE = Case(ROWS, "one"), Case(ROWS, "two"), Case(ROWS, "none", idle=True)
NEW, DESTROY = Case(Method.NEW), Case(Method.DESTROY)
LEFT, RIGHT = Case(Method.ADD_LEFT_COLUMN), Case(Method.ADD_RIGHT_COLUMN)
DROPS = [Case(Method.ADD_PIECE, where, ("T", turn)) for turn in (0, 90, 180, 270) for where in "ab"]
WHOLE = (NEW, *DROPS, ONE, TWO, IDLE, THE_COUNT, LEFT, RIGHT, DESTROY)
WRONG, LEAK = Mistake(Kind.WRONG_ROWS, "", spoils=True), Mistake(Kind.LEAK, "")
ROOMY, RECOPIED = Mistake(Kind.OVERSIZED_ARRAY, ""), Mistake(Kind.RECOPIED, "")
MISCOUNT = Mistake(Kind.WRONG_RESULT, "", spoils=True, miscounts=True)
NOTHING = WRONG._replace(variety=Variety.NOTHING_DONE)
LINES = [SourceLine("a.cpp", number, "") for number in (1, 2, 3)]


def card_of(cases, *errors, **options):
    occurrences = tuple(Occurrence(mistake, case) for case, mistake in errors)
    return Scorecard(Evidence(tuple(cases), occurrences), settings_from(**options))


def points_of(*occurrences, lifted=frozenset(Cap), **options):
    return score(Evidence(WHOLE, occurrences, lifted), settings_from(**options)).points


@pytest.mark.parametrize(
    ("cases", "errors", "rows", "sizes", "safety"),
    [
        ([ONE, TWO], [], 20, 2, 2),  # a quarter of each memory area, rounded down
        ([ONE, TWO], [(TWO, WRONG)], 10, 1, 1),
        ([ONE], [(ONE, LEAK)], 20, 2, 0),
        ([ONE], [(ONE, ROOMY)], 20, 0, 0),  # it may hide an overrun
        ([ONE], [(ONE, RECOPIED)], 20, 2, 2),
        ([ONE, IDLE], [(ONE, WRONG)], 0, 0, 0),
        ([IDLE], [], 20, 2, 2),  # doing nothing counts where there is nothing else to do
        ([ONE, TWO, IDLE], [(ONE, WRONG)], 13, 1, 1),
        ([ONE, TWO, IDLE, THE_COUNT], [(ONE, MISCOUNT), (TWO, MISCOUNT)], 15, 1, 1),
        ([ONE, TWO, IDLE, THE_COUNT], [(ONE, WRONG._replace(miscounts=True))], 10, 1, 1),
    ],
)
def test_the_arithmetic(cases, errors, rows, sizes, safety):
    earned = {area: credit.points for area, credit in card_of(cases, *errors).credits().items()}
    assert earned == dict.fromkeys(Area, 0) | {
        Area.ROWS: rows,
        Area.SIZES: sizes,
        Area.SAFETY: safety,
    }


def test_strict_counts_notes():
    assert card_of([ONE], (ONE, RECOPIED), strict=True).credits()[Area.SIZES].points == 0


def test_credits_count_their_cases():
    credits = card_of([ONE, TWO, IDLE, DESTROY], (ONE, LEAK), (TWO, WRONG)).credits()
    assert (credits[Area.ROWS], credits[Area.SIZES]) == ((13, 20, 2, 3), (2, 10, 3, 4))
    assert credits[Area.SAFETY] == (1, 10, 1, 4)


def test_the_standing_of_an_orientation():
    errors = [Occurrence(NOTHING, case) for case in DROPS[3:6]]
    errors += [Occurrence(WRONG, DROPS[6], is_proved=False), Occurrence(LEAK, DROPS[0])]
    card = Scorecard(Evidence(WHOLE, tuple(errors)), settings_from())
    assert list(card.orientations().values()) == ["right", "wrong", "not written", "not known"]


@pytest.mark.parametrize(("most", "earned"), [(100, 66), (20, 13.3), (1, 0.66), (0.3, 0.2)])
def test_a_small_total_is_rounded_finely(most, earned):
    assignment = Assignment(points=dict.fromkeys(POINTS, 0) | {Area.ROWS: most})
    card = card_of([ONE, TWO, IDLE], (IDLE, WRONG), assignment=assignment)
    assert card.credits()[Area.ROWS].points == earned
    assert card.extra_credit(most) == (earned, most, 2, 3)


@pytest.mark.parametrize("stage", [1, 2, 3, 4])
@pytest.mark.parametrize("lifted", [frozenset(), frozenset(Cap)])
def test_a_stage_has_whole_points(stage, lifted):
    cases = (NEW, Case(Method.GET_WIDTH), Case(Method.PRINT), DESTROY, *DROPS, ONE)
    scored = score(Evidence(cases, (Occurrence(WRONG, NEW),), lifted), settings_from(stage=stage))
    figures = [*(each.points for each in scored.credits.values()), *scored.deductions.values()]
    assert figures == list(map(int, figures))


def test_the_least_loss_is_for_each_area():
    leaks = [Occurrence(LEAK, case) for case in (LEFT, RIGHT, DESTROY, ONE)]
    assert [points_of(*leaks[:count]) for count in range(5)] == [100, 95, 95, 90, 85]


def test_a_line_that_several_areas_share_is_charged_once():
    def leaks(*lines):
        cases = (LEFT, DESTROY, ONE)
        return [Occurrence(LEAK, c, line=LINES[n]) for c, n in zip(cases, lines, strict=True)]

    # By proportion they lose 0.9, 1.25 and 0.6. One of those is raised to 5 for each line.
    assert [points_of(*leaks(*each)) for each in ((0, 0, 0), (0, 0, 1), (0, 1, 2))] == [94, 89, 85]


def test_the_call_that_left_a_pointer_unset_pays_for_it():
    free = Mistake(Kind.BAD_FREE, "", variety=Variety.STALE)
    assert points_of(*(Occurrence(free, case, prepared_by=NEW) for case in WHOLE)) == 95


def test_a_cap_needs_an_error_that_may_hide_its_lesson():
    assert points_of(lifted=frozenset()) == 100
    assert points_of(Occurrence(WRONG, LEFT), lifted=frozenset()) > 60
    assert points_of(Occurrence(LEAK, LEFT), lifted=frozenset()) == 60
    assert points_of(Occurrence(ROOMY, DROPS[0]), lifted=frozenset()) == 50


OCCURRENCES = st.builds(
    Occurrence,
    st.sampled_from([WRONG, LEAK, ROOMY, RECOPIED, MISCOUNT, Mistake(Kind.EXTRA_MEMBER, "")]),
    st.sampled_from(WHOLE),
    prepared_by=st.none() | st.just(NEW),
    is_proved=st.booleans(),
    witness=st.none(),
    line=st.none() | st.sampled_from(LINES),
    calls=st.just(()),
    assisted=st.just(frozenset()),
    graded=st.just(True),
)


@settings(max_examples=150)
@given(st.lists(OCCURRENCES, min_size=1, max_size=8), st.frozensets(st.sampled_from(list(Cap))))
def test_less_evidence_against_a_class_never_lowers_its_score(occurrences, lifted):
    points = points_of(*occurrences, lifted=lifted)
    assert points_of(*occurrences[1:], lifted=lifted) >= points
    assert points_of(*occurrences) >= points
    assert points_of(*pickle.loads(pickle.dumps(occurrences[::-1])), lifted=lifted) == points
