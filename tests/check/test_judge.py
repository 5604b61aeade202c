"""The judge, on one call at a time and with no process."""

import pytest

from tests.cases import printed
from tests.snapshots import board, call
from tetris.homework.judge.cases import Case, Expected, Situation, expectations
from tetris.homework.judge.play.one_call import judge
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
    return [(mistake.kind, mistake.spoils) for mistake in mistakes]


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


# The call, the board after it, then the kind, the facts of its sentence and the spot that is wrong.
WRONG_BOARDS = [
    (2, "O,0,0", ".OO .OO", "lands-too-high", [1, "too high"], ("data[0]", 2)),
    (1, "I,0,0", "..IIII", "lands-too-high", [2, "too high"], ("data[0]", 4)),
    (2, "I,0,0 O,0,0", "IIIOO@7 ...OO", "overwrites-square", [1, "too low", 0, 3], ("data[0]", 3)),
    (3, "L,90,0 O,0,1", "LL OO@7 OO@8", "overwrites-square", [2, "too low", 1, 1], ("data[1]", 0)),
    (2, "I,0,0 O,0,0 I,0,1", "IIIIOO IIIIOO@7", "lands-too-low", [6, "too low"], ("data[1]", 0)),
    (2, "O,0,0", "OOO O", "wrong-shape", [], ("data[0]", 2)),
    (2, "O,0,0", "OO O", "wrong-shape", [], ("heights[1]", None)),
    (2, "O,0,0", ".O OO", "wrong-shape", [], ("data[0]", 0)),
    (1, "I,0,0", "OOOO", "wrong-shape", ["'O'", "'I'"], ("data[0]", 0)),
    (2, "O,0,0 I,0,1", "OO OIII@7", "overwrites-square", [1, 1], ("data[1]", 1)),
    (2, "O,0,0 I,0,1", "OO ..IIII@7", "wrong-squares", [1, 0], ("data[1]", 0)),
    (1, "I,0,0 I,0,0", "IIIIIII@7", "wrong-squares", [1], ("heights[0]", None)),
    (3, "T,90,0", "TTT .T -", "wrong-shape", [270], ("data[0]", 0)),
    (2, "O,0,0", "OO \xbeO", "uninitialised", [1, 0, "'O'"], ("data[1]", 0)),
    (2, "T,90,0 F", ".@7 TT@8", "air-on-top", [0, 1, 0], ("heights[0]", None)),
    (2, "T,90,0 F", "T@7 TT@8", "wrong-rows", [1], ("data[0]", 0)),
    (2, "O,0,0 F", "O@7 O@8", "wrong-rows", [0, 1], ("data[0]", 0)),
    (1, "I,0,0 I,0,0 I,0,0 F", "I@7", "wrong-rows", [0, 1, 11], ("data[0]", 0)),
    (2, "I,0,0 F", "III@7 -", "wrong-rows", [], ("heights[0]", None)),
    (2, "O,0,0 clear", "OO -", "wrong-squares", [], ("data[0]", 0)),
    (3, "L,90,0", "LL \xbeL .L", "uninitialised", [1, 0], ("data[1]", 0)),
    (3, "L,90,0", "LL .L \0L", "uninitialised", [2, 0], ("data[2]", 0)),
    (2, "O,0,0", "OO O\xfb", "out-of-bounds", [1, 1], ("data[1]", 1)),
    (2, "O,0,0", "\xddO OO", "use-after-free", [0, 0], ("data[0]", 0)),
    (2, "O,0,0", "\xbeOO \xbeOO", "lands-too-high", [1, "too high"], ("data[0]", 2)),
    (2, "O,0,0", "OO@1 OO@1", "shared-array", ["data[1]", "data[0]"], ("data[1]", None)),
    (2, "O,0,0", board("OO O", [2, 2]), "undersized-array", ["data[1]", 1, "heights[1]", 2], ("data[1]", None)),
    (2, "O,0,0", board("OO !", [2, 2]), "use-after-free", ["data[1]", "heights[1]", 2], ("data[1]", None)),
    (2, "", board("- -", [0, None]), "uninitialised", ["heights[1]"], ("heights[1]", None)),
    (2, "add_left_column", board("- - - -", width=2), "wrong-width", [2, 3], ("None", None)),
]  # fmt: skip


@pytest.mark.parametrize(("width", "calls", "after", "kind", "facts", "spot"), WRONG_BOARDS)
def test_wrong_boards(width, calls, after, kind, facts, spot, golden):
    [mistake] = verdict(width, calls, after, result=77)
    assert brief([mistake]) == [(kind, True)]
    assert ("77" in mistake.detail) == (kind == "wrong-rows")
    assert (str(mistake.spot.label), mistake.spot.row) == spot
    assert (mistake.variety is Variety.WRONG_LETTER) == (facts == ["'O'", "'I'"])
    golden(mistake.detail, *facts)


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


def test_a_negative_height_and_another_board_that_changes(golden):
    negative, *_ = verdict(2, "clear", board("- @5", [0, -1]))
    assert brief([negative]) == [("wrong-squares", True)]
    golden(negative.detail, "heights[1]", -1)
    other = board("I@5", outer=(6, 7))
    expected = Expected(call("clear"), ("",), {"t": ("",), "u": ("I",)}, None, Case("clear"))
    before = {"t": board("-"), "u": other}
    assert judge(expected, Outcome(expected.call, before, before)) == []
    [mistake] = judge(
        expected, Outcome(expected.call, before, before | {"u": board("-", outer=(6, 7))})
    )
    assert brief([mistake]) == [("shared-array", True)]
    golden(mistake.detail, "u")
    assert mistake.prints == ("\nI\n-\n1\n\n", "\n-\n0\n\n")


@pytest.mark.parametrize(
    ("result", "shown"),
    [(5, "5"), (None, "nothing"), (99_999, "99999"), (100_000, "rubbish"), ("a str", "a str")],
)
def test_wrong_results(result, shown, golden):
    found = verdict(2, "O,0,0 count_squares", "OO OO", result=result)
    assert brief(found) == [("wrong-result", True)]
    golden(found[0].detail, shown, 4)


def test_a_wrong_print_and_a_result_that_nobody_asked_for():
    [mistake] = verdict(1, "print", "-", result="x")
    assert (mistake.kind, mistake.spoils, mistake.prints) == (
        "wrong-print",
        True,
        (printed(1), "x"),
    )
    assert verdict(1, "clear", "-", result=7) == []


def test_sizes_are_blamed_on_the_call_that_made_them_so(golden):
    roomy = board("OOX OOX -", [2, 2, 0])
    [mistake] = verdict(3, "O,0,0", roomy)
    assert brief([mistake]) == [("oversized-array", False)]
    golden(mistake.detail, "data[0]", 3, "heights[0]", 2)
    assert (mistake.site, mistake.array) == (100, 1)
    assert verdict(3, "O,0,0 I,0,2", board("OOX OOX IIII", [2, 2, 4]), before=roomy) == []
    filled = verdict(1, "I,0,0", board("IIII..", [4]), before=board("......", [0]))
    assert [each.kind for each in filled] == ["oversized-array"]
    beside = verdict(2, "O,0,0", board(".OOX .OO", [3, 3]))
    assert [each.kind for each in beside] == ["lands-too-high", "oversized-array"]


@pytest.mark.parametrize(
    ("calls", "after", "kind", "facts"),
    [
        ("O,0,0 F", "@7 @7", "empty-array", ["data[0]", "null"]),
        ("O,0,0 F", "- !", "stale-pointer", ["data[1]", "null"]),
        ("O,0,0 O,0,0", "OOOO OOOO", "resized-in-place", ["data[0]"]),
        ("add_left_column", board("- - -", outer=(5, 91)), "resized-in-place", []),
        ("O,0,0 add_left_column", board("- OO@1 OO@8", outer=(5, 6)), "recopied", ["data[2]"]),
    ],
)  # fmt: skip
def test_notes(calls, after, kind, facts, golden):
    [note] = verdict(2, calls, after)
    assert brief([note]) == [(kind, False)]
    golden(note.detail, *facts)


def test_leaks(golden):
    lost = (Leak(Array(2, 2, 2, site=55), call("O,0,0"), "self.undo"), Leak(Array(9, 1, 1), None))
    [leak] = verdict(2, "O,0,0 clear", "- -", leaks=lost)
    assert (leak.kind, leak.spoils, leak.site, leak.array) == ("leak", False, 55, 2)
    golden(leak.detail, "data[1]", "add_piece('O', 0, 0)", 1, "self.undo")
    temporary = (Leak(Array(9, 1, 1), call("destroy")),)
    [leak] = verdict(2, "destroy", {}, leaks=temporary)
    assert brief([leak]) == [("leak", False)]
    golden(leak.detail)
    outer = (Leak(Array(90, 2, 2), Call("Tetris", (2,), "t")),)
    golden(verdict(2, "destroy", {}, leaks=outer)[0].detail, "constructor")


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
        ([stray("write", 1)], ".OO .OO", [("write 1", False, "lands-too-high"), ("lands-too-high", True, None)]),
        ([MISMATCH], ".OO .OO", [("free 3", False, None), ("lands-too-high", True, None)]),
    ],
)  # fmt: skip
def test_faults_and_their_consequences(faults, after, expected):
    found = verdict(2, "O,0,0", after, mistakes=tuple(faults))
    names = [each.detail if each.site else each.kind for each in found]  # only a fault has a site
    assert [(name, m.spoils, m.beside) for name, m in zip(names, found, strict=True)] == expected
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
        (4, "O,0,0 I,90,0 F", "with air left on top"),
        (8, "I,90,0 I,90,4 I,90,2 I,90,0 I,90,4 O,0,0 O,0,6 F", "of rows that lie apart"),
        (4, "I,90,0 O,0,0 I,90,0 F", Situation.MIXED),
        (4, "I,90,0 O,0,0 I,90,0 I,90,0 O,0,0 I,0,2 I,0,3 F", Situation.MIXED),
        (1, "I,0,0 " * 25 + "F", Situation.MIXED),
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


def test_the_details_of_doing_nothing_and_of_a_misled_read(golden):
    same = board("OO OO")
    golden(verdict(2, "O,0,0 I,0,0", same, before=same)[0].detail)
    assert verdict(2, "add_left_column", board("- -", outer=(5, 6)))[0].variety is Variety.PLAIN
    [read] = verdict(2, "O,0,0", "OO O\xfb", mistakes=(stray("read", 1),))
    assert read.prints[0] == printed(2, "O,0,0")
    golden(verdict(2, "O,0,0 I,0,0", "OO O@7")[0].detail)
    golden(verdict(2, "O,0,0 I,0,1", "OO IIII@7")[0].detail, 1, 0)
