"""The judge, on one call at a time and with no process."""

import pytest

from tests.cases import printed
from tests.snapshots import board, call
from tetris.homework.judge.cases import Case, Expected, expectations
from tetris.homework.judge.one_call import judge
from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.memory.model.outcome import Leak, Outcome
from tetris.memory.model.snapshot import Array
from tetris.script.calls import Call


def verdict(width, calls, after, *, before=None, result=..., **seen):
    """The mistakes of the last call. By default it starts right and returns the right value."""
    game = (Call("Tetris", (width,), "t"), *map(call, calls.split()))
    expected = list(expectations(game))[-1]
    start = " ".join(cells.replace(" ", ".") or "-" for cells in expected.before)
    earlier = {"t": before or board(start)} if start else {}
    later = {"t": board(after) if isinstance(after, str) else after} if after else after
    value = expected.result if result is ... else result
    return judge(expected, Outcome(expected.call, earlier, later, value, **seen))


def brief(mistakes):
    return [(mistake.kind, mistake.detail, mistake.spoils) for mistake in mistakes]


@pytest.mark.parametrize(
    ("width", "calls", "after"),
    [
        (2, "", "- -"),
        (3, "O,0,0 I,0,1", "OO OOIIII@7 -"),
        (2, "T,90,0 F", "- TT@7"),
        (2, "O,0,0 add_left_column", board("- OO@1 OO@2", outer=(5, 6))),
        (2, "O,0,0 count_squares", "OO OO"),
        (2, "O,0,0 print", "OO OO"),
        (2, "O,0,0 destroy", {}),
    ],
)
def test_right_calls(width, calls, after):
    assert verdict(width, calls, after) == []


# The call, the board after it, then the kind, the sentence and the spot that is wrong.
WRONG_BOARDS = [
    (2, "O,0,0", ".OO .OO", "lands-too-high", "it stops 1 row too high", ("data[0]", 2)),
    (1, "I,0,0", "..IIII", "lands-too-high", "it stops 2 rows too high", ("data[0]", 4)),
    (2, "I,0,0 O,0,0", "IIIOO@7 ...OO", "overwrites-square", "it stops 1 row too low, on column 0, row 3", ("data[0]", 3)),
    (3, "L,90,0 O,0,1", "LL OO@7 OO@8", "overwrites-square", "it stops 2 rows too low, on column 1, row 1", ("data[1]", 0)),
    (2, "I,0,0 O,0,0 I,0,1", "IIIIOO IIIIOO@7", "lands-too-low", "it stops 6 rows too low", ("data[1]", 0)),
    (2, "O,0,0", "OOO O", "wrong-shape", "the piece is wrong even on an empty board", ("data[0]", 2)),
    (2, "O,0,0", "OO O", "wrong-shape", "the piece is wrong even on an empty board", ("heights[1]", None)),
    (2, "O,0,0", ".O OO", "wrong-shape", "the piece is wrong even on an empty board", ("data[0]", 0)),
    (1, "I,0,0", "OOOO", "wrong-shape", "its squares are written as 'O', not 'I'", ("data[0]", 0)),
    (2, "O,0,0 I,0,1", "OO OIII@7", "overwrites-square", "it overwrites column 1, row 1", ("data[1]", 1)),
    (2, "O,0,0 I,0,1", "OO ..IIII@7", "wrong-squares", "the piece is in its place, but column 1, row 0 changes too", ("data[1]", 0)),
    (1, "I,0,0 I,0,0", "IIIIIII@7", "wrong-squares", "the board lacks 1 square of the piece", ("heights[0]", None)),
    (3, "T,90,0", "TTT .T -", "wrong-shape", "the piece has the shape that it should have at 270", ("data[0]", 0)),
    (2, "O,0,0", "OO \xbeO", "uninitialised", "the cell in column 1, row 0 is never written; it should hold 'O'", ("data[1]", 0)),
    (2, "T,90,0 F", ".@7 TT@8", "air-on-top", "column 0 has height 1, but its squares end at 0", ("heights[0]", None)),
    (2, "T,90,0 F", "T@7 TT@8", "wrong-rows", "exactly row 1 should go, and the rest move down", ("data[0]", 0)),
    (2, "O,0,0 F", "O@7 O@8", "wrong-rows", "exactly rows 0, 1 should go, and the rest move down", ("data[0]", 0)),
    (1, "I,0,0 I,0,0 I,0,0 F", "I@7", "wrong-rows", "exactly rows 0, 1, … 11 should go, and the rest move down", ("data[0]", 0)),
    (2, "I,0,0 F", "III@7 -", "wrong-rows", "no row is full, so nothing should change", ("heights[0]", None)),
    (2, "O,0,0 clear", "OO -", "wrong-squares", "the board has the wrong squares", ("data[0]", 0)),
    (3, "L,90,0", "LL \xbeL .L", "uninitialised", "the cell in column 1, row 0 is never written; air must be set to a space", ("data[1]", 0)),
    (3, "L,90,0", "LL .L \0L", "uninitialised", "the cell in column 2, row 0 holds a NUL or no character; air must be set to a space", ("data[2]", 0)),
    (2, "O,0,0", "OO O\xfb", "out-of-bounds", "the cell in column 1, row 1 was read from outside an array", ("data[1]", 1)),
    (2, "O,0,0", "\xddO OO", "use-after-free", "the cell in column 0, row 0 was read from an array that had been freed", ("data[0]", 0)),
    (2, "O,0,0", "\xbeOO \xbeOO", "lands-too-high", "it stops 1 row too high", ("data[0]", 2)),
    (2, "O,0,0", "OO@1 OO@1", "shared-array", "data[1] is the same array as data[0]", ("data[1]", None)),
    (2, "O,0,0", board("OO O", [2, 2]), "undersized-array", "data[1] has 1 cell, but heights[1] is 2", ("data[1]", None)),
    (2, "O,0,0", board("OO !", [2, 2]), "use-after-free", "data[1] points to freed memory, but heights[1] is 2", ("data[1]", None)),
    (2, "", board("- -", [0, None]), "uninitialised", "heights[1] is not set", ("heights[1]", None)),
    (2, "add_left_column", board("- - - -", width=2), "wrong-width", "the width is 2, and should be 3", ("None", None)),
]  # fmt: skip


@pytest.mark.parametrize(("width", "calls", "after", "kind", "detail", "spot"), WRONG_BOARDS)
def test_wrong_boards(width, calls, after, kind, detail, spot):
    [mistake] = verdict(width, calls, after, result=77)
    board, _, count = mistake.detail.partition("; also, ")
    assert (mistake.kind, board, mistake.spoils) == (kind, detail, True)
    assert count.startswith("it returns 77, and should return") == (kind == "wrong-rows")
    assert (str(mistake.spot.label), mistake.spot.row) == spot
    assert (mistake.variety is Variety.WRONG_LETTER) == ("written as" in detail)


def test_the_prints_of_a_wrong_board():
    [mistake] = verdict(3, "L,90,0", "LL \xbeL .L")
    assert mistake.prints == (printed(3, "L,90,0"), "\nLLL\nL? \n---\n222\n\n")


@pytest.mark.parametrize(
    ("calls", "kind"),
    [("I,0,0", "wrong-shape"), ("F", "wrong-rows"), ("add_left_column", "wrong-width")],
)
def test_doing_nothing(calls, kind):
    same = board("OO OO")
    [mistake] = verdict(2, f"O,0,0 {calls}", same, before=same)
    assert (mistake.kind, mistake.variety) == (kind, Variety.NOTHING_DONE)


def test_a_negative_height_and_another_board_that_changes():
    assert brief(verdict(2, "clear", board("- @5", [0, -1])))[0] == (
        "wrong-squares",
        "heights[1] is -1",
        True,
    )
    other = board("I@5", outer=(6, 7))
    expected = Expected(call("clear"), ("",), {"t": ("",), "u": ("I",)}, None, Case("clear"))
    before = {"t": board("-"), "u": other}
    assert judge(expected, Outcome(expected.call, before, before)) == []
    [mistake] = judge(
        expected, Outcome(expected.call, before, before | {"u": board("-", outer=(6, 7))})
    )
    assert brief([mistake]) == [("shared-array", "the other board, u, changes too", True)]
    assert mistake.prints == ("\nI\n-\n1\n\n", "\n-\n0\n\n")


@pytest.mark.parametrize(
    ("result", "shown"),
    [(5, "5"), (None, "nothing"), (99_999, "99999"), (100_000, "rubbish"), ("a str", "a str")],
)
def test_wrong_results(result, shown):
    found = verdict(2, "O,0,0 count_squares", "OO OO", result=result)
    assert brief(found) == [("wrong-result", f"it returns {shown}, and should return 4", True)]


def test_a_wrong_print_and_a_result_that_nobody_asked_for():
    [mistake] = verdict(1, "print", "-", result="x")
    assert (mistake.kind, mistake.spoils, mistake.prints) == (
        "wrong-print",
        True,
        (printed(1), "x"),
    )
    assert verdict(1, "clear", "-", result=7) == []


def test_sizes_are_blamed_on_the_call_that_made_them_so():
    roomy = board("OOX OOX -", [2, 2, 0])
    [mistake] = verdict(3, "O,0,0", roomy)
    assert brief([mistake]) == [
        ("oversized-array", "data[0] has 3 cells, but heights[0] is 2", False)
    ]
    assert (mistake.site, mistake.array) == (100, 1)
    assert verdict(3, "O,0,0 I,0,2", board("OOX OOX IIII", [2, 2, 4]), before=roomy) == []
    filled = verdict(1, "I,0,0", board("IIII..", [4]), before=board("......", [0]))
    assert [each.kind for each in filled] == ["oversized-array"]
    beside = verdict(2, "O,0,0", board(".OOX .OO", [3, 3]))
    assert [each.kind for each in beside] == ["lands-too-high", "oversized-array"]


@pytest.mark.parametrize(
    ("calls", "after", "kind", "detail"),
    [
        ("O,0,0 F", "@7 @7", "empty-array", "data[0] is an array of no cells; it should be null"),
        ("O,0,0 F", "- !", "stale-pointer", "data[1] should be null, but points to freed memory"),
        ("O,0,0 O,0,0", "OOOO OOOO", "resized-in-place", "data[0] changes size, and is the same array"),
        ("add_left_column", board("- - -", outer=(5, 91)), "resized-in-place", "data changes size, and is the same array"),
        ("O,0,0 add_left_column", board("- OO@1 OO@8", outer=(5, 6)), "recopied", "data[2] is a new array with the same cells; keep the old one"),
    ],
)  # fmt: skip
def test_notes(calls, after, kind, detail):
    assert brief(verdict(2, calls, after)) == [(kind, detail, False)]


def test_leaks():
    lost = (Leak(Array(2, 2, 2, site=55), call("O,0,0"), "self.undo"), Leak(Array(9, 1, 1), None))
    [leak] = verdict(2, "O,0,0 clear", "- -", leaks=lost)
    assert (leak.kind, leak.spoils, leak.site, leak.array) == ("leak", False, 55, 2)
    assert leak.detail == (
        "it does not free the array that was data[1], which add_piece('O', 0, 0) allocated, "
        "nor 1 other array: self.undo still holds it"
    )
    temporary = (Leak(Array(9, 1, 1), call("destroy")),)
    assert brief(verdict(2, "destroy", {}, leaks=temporary)) == [
        ("leak", "it does not free an array, which that same call allocated", False)
    ]
    outer = (Leak(Array(90, 2, 2), Call("Tetris", (2,), "t")),)
    assert verdict(2, "destroy", {}, leaks=outer)[0].detail.endswith(
        "which the constructor allocated"
    )


def stray(access, array, kind=Kind.OUT_OF_BOUNDS):
    return Mistake(kind, f"{access} {array}", array=array, site=7, cause=Cause(access))


CRASH, MISMATCH = (
    Mistake(Kind.CRASH, "crash", site=8, cause=Cause.EXIT),
    stray("free", 3, Kind.BAD_FREE),
)


@pytest.mark.parametrize(
    ("faults", "after", "expected"),
    [
        ([CRASH], None, [("crash", True, None)]),
        ([stray("read", 1), CRASH], None, [("read 1", True, None)]),
        ([MISMATCH, CRASH], None, [("free 3", False, None), ("crash", True, None)]),
        ([stray("write", 1), stray("read", 1)], "OO OO", [("write 1", False, None)]),
        ([stray("write", 1), stray("read", 2)], "OO OO", [("write 1", False, None), ("read 2", False, None)]),
        ([stray("read", 1)], "OO O\xfb", [("read 1", True, None)]),
        ([stray("read", 1)], ".OO .OO", [("read 1", True, "lands-too-high")]),
        ([stray("write", 1)], board("O OO", [2, 2]), [("write 1", True, None)]),
        ([stray("write", 1)], ".OO .OO", [("write 1", False, "lands-too-high"), ("it stops 1 row too high", True, None)]),
        ([MISMATCH], ".OO .OO", [("free 3", False, None), ("it stops 1 row too high", True, None)]),
    ],
)  # fmt: skip
def test_faults_and_their_consequences(faults, after, expected):
    found = verdict(2, "O,0,0", after, mistakes=tuple(faults))
    assert [(each.detail, each.spoils, each.beside) for each in found] == expected
    first = found[0]
    assert (first.kind, first.site, first.cause, first.array) == (
        faults[0].kind,
        faults[0].site,
        faults[0].cause,
        faults[0].array,
    )


def test_not_implemented_is_not_written():
    fault = Mistake(Kind.CRASH, "", cause=Cause.NOT_IMPLEMENTED)
    varieties = [verdict(2, "O,0,0", None, mistakes=(each,))[0].variety for each in (fault, CRASH)]
    assert varieties == [Variety.NOTHING_DONE, Variety.PLAIN]


@pytest.mark.parametrize(
    ("width", "calls", "situation"),
    [
        (2, "O,0,0", "on an empty board"),
        (3, "I,0,2 O,0,0", "among other squares"),
        (2, "I,0,0 F", "no full row"),
        (4, "I,90,0 F", "of one row"),
        (2, "O,0,0 F", "of adjacent rows"),
        (4, "I,90,0 O,0,0 I,90,0 F", "with air left on top"),
        (4, "I,90,0 O,0,0 I,90,0 O,0,0 O,0,2 F", "with air left on top"),
        (4, "I,90,0 O,0,0 I,90,0 I,90,0 O,0,0 I,0,2 I,0,3 F", "of rows that lie apart"),
        (1, "I,0,0 " * 25 + "F", "on a large board"),
        (3, "L,90,0 count_squares", "with air"),
        (3, "O,0,0 count_squares", "without air"),
        (3, "O,0,0 add_left_column", "with squares"),
        (3, "add_left_column", "on an empty board"),
    ],
)
def test_cases(width, calls, situation):
    game = (Call("Tetris", (width,), "t"), *map(call, calls.split()))
    case = list(expectations(game))[-1].case
    assert (case.method, case.situation) == (game[-1].method, situation)
    assert case.idle == (situation == "no full row")


def test_symptoms_add_up_in_one_call():
    lost = (Leak(Array(9, 1, 1), call("O,0,0")),)
    after = board("OO@7 OOIIII@8 -")
    found = verdict(3, "O,0,0 I,0,1", after, mistakes=(MISMATCH,), leaks=lost)
    assert [each.kind for each in found] == ["bad-free", "leak", "recopied"]
    assert (found[2].array, found[1].detail.endswith("add_piece('O', 0, 0) allocated")) == (7, True)
    assert [each.kind for each in verdict(3, "O,0,0 I,0,1", after._replace(width=2))] == [
        "wrong-width"
    ]
    assert [each.kind for each in verdict(3, "O,0,0 I,0,1", "OO@7 OO.IIII@8 -")] == [
        "lands-too-high"
    ]
    again = (Leak(Array(1, 2, 2), call("O,0,0")),)
    assert "which add_piece(" in verdict(2, "O,0,0 O,0,0", "OOOO@7 OOOO@8", leaks=again)[0].detail


def test_what_lies_beyond_the_width_is_only_spare():
    after = board("- - !", [0, 0, 4], width=2)
    assert [(each.kind, each.spoils) for each in verdict(2, "", after)] == [
        ("oversized-array", False)
    ]


def test_a_column_of_no_cells_that_should_have_some_is_one_mistake():
    found = verdict(3, "I,0,1", board("- @5 @6", [0, 4, 0]))
    assert [(each.kind, str(each.spot.label)) for each in found] == [
        ("undersized-array", "data[1]"),
        ("empty-array", "data[2]"),
    ]


def test_a_new_array_is_blamed_though_the_old_was_as_wrong():
    before, after = board("IX", [1]), board("IX@7", [1])
    expected = Expected(call("F"), ("I",), {"t": ("I",)}, None, Case("remove_full_rows"))
    found = judge(expected, Outcome(expected.call, {"t": before}, {"t": after}))
    assert [each.kind for each in found] == ["oversized-array", "recopied"]


def test_the_details_of_doing_nothing_and_of_a_misled_read():
    same = board("OO OO")
    assert verdict(2, "O,0,0 I,0,0", same, before=same)[0].detail == "no square is added"
    assert verdict(2, "add_left_column", board("- -", outer=(5, 6)))[0].variety is Variety.PLAIN
    [read] = verdict(2, "O,0,0", "OO O\xfb", mistakes=(stray("read", 1),))
    assert read.prints[0] == printed(2, "O,0,0")
    assert verdict(2, "O,0,0 I,0,0", "OO O@7")[0].detail.startswith("the piece breaks apart")
    assert verdict(2, "O,0,0 I,0,1", "OO IIII@7")[0].detail.endswith("on column 1, row 0")
