"""Every sentence follows from what was observed, whatever the class does."""

import json

import pytest

from tests.cases import play
from tests.snapshots import board, call
from tetris import Tetris
from tetris.memory import Array, Trace, audit
from tetris.memory.draw.story import ledger, phases, title, totals
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import Snapshot
from tetris.script.calls import Call

EXACT = ": exactly the size needed."


def told(change):
    return {phase.name.lower(): text for phase, text in phases(change).items()}


@pytest.mark.parametrize(
    ("width", "calls", "sentences"),
    [
        (
            3,
            "",
            {
                "allocate": "Allocate heights with 3 slots and data with 3 slots" + EXACT,
                "fill": "Fill the slots: an empty column has height 0 and a null pointer.",
                "repoint": "Point the board at its new data and heights, then set the width to 3.",
            },
        ),
        (
            3,
            "O,0,1",
            {
                "allocate": "Allocate columns of 2 and 2 cells" + EXACT,
                "fill": "Fill the new cells with 4 squares.",
                "repoint": "Point data[1] and data[2] to their new arrays, then store the heights.",
                "free": None,
            },
        ),
        (
            3,
            "L,90,0 O,0,0",
            {
                "copy": "Copy the old 4 cells across, air included.",
                "fill": "Fill the rest with 4 squares.",
                "free": "Free columns of 2 and 2 cells.",
            },
        ),
        (
            2,
            "I,0,0 O,0,0",
            {
                "copy": "Copy the old 4 cells across.",
                "fill": "Fill the rest with 4 squares and 4 cells of air.",
                "free": "Free a column of 4 cells.",
            },
        ),
        (
            2,
            "T,90,0 F",
            {
                "allocate": "1 row must go, so allocate a column of 2 cells" + EXACT,
                "copy": "Copy the 2 cells left, skipping the removed rows.",
                "fill": None,
                "repoint": "Point data[1] to its new array, set data[0] to null, "
                "then store the heights.",
            },
        ),
        (
            2,
            "Z,90,0 O,0,0 F",
            {"copy": "Copy the 3 cells left, skipping the removed rows and the air left on top."},
        ),
        (
            2,
            "O,0,0 add_left_column",
            {
                "copy": "Copy 2 heights and 2 pointers; no column is copied.",
                "fill": "Fill the new column's slots with a null pointer and height 0.",
                "free": "Free heights with 2 slots and data with 2 slots.",
            },
        ),
        (
            2,
            "O,0,0 add_right_column",
            {"fill": "Fill the new column's slots with a null pointer and height 0."},
        ),
        (
            2,
            "O,0,0 remove_left_column",
            {
                "copy": "Copy 1 height and 1 pointer; no column is copied.",
                "fill": None,
                "free": "Free heights with 2 slots, data with 2 slots and a column of 2 cells.",
            },
        ),
        (
            2,
            "O,0,0 F",
            {
                "allocate": None,
                "repoint": "2 rows must go, which empties the board, "
                "so set data[0] and data[1] to null, then store the heights.",
            },
        ),
        (3, "O,0,0 F", {"unchanged": "No row is full, so every array stays as it was."}),
        (3, "clear", {"unchanged": "Every array stays as it was."}),
        (
            8,
            "I,90,0 I,90,4 clear",
            {
                "repoint": "Set 8 slots of data to null, then store the heights.",
                "free": "Free 8 columns of 8 cells in all.",
            },
        ),
        (2, "O,0,0 destroy", {"repoint": "Let go of data and heights, and of every column."}),
        (2, "destroy", {"repoint": "Let go of data and heights."}),
    ],
)
def test_our_own_board(width, calls, sentences):
    trace = Trace(Tetris(width))
    play(trace, calls)
    found = told(trace.steps[-1].change)
    assert {name: found.get(name) for name in sentences} == sentences
    assert "wrong" not in dict(ledger(trace.steps[-1].change))


def test_an_assignment_names_its_source():
    source = board("I@5 - -", outer=(6, 7))
    change = Change(
        Call("=", ("c",), "a"), board("-"), board("I - -", outer=(8, 9)), original=source
    )
    assert title(change.call) == "a = c"
    assert told(change)["copy"] == (
        "Copy 3 heights and 1 cell from c, so that the two boards share nothing."
    )
    assert told(change)["fill"] == "Set the 2 slots of empty columns to null."
    shallow = Change(Call("copy", ("c",), "a"), Snapshot(), board("I@5 - -"), original=source)
    assert title(shallow.call) == "a = c.copy()"
    assert (told(shallow)["copy"], len(shallow.allocated)) == ("Copy 3 heights from c.", 2)
    assert dict(ledger(shallow))["wrong"] == "a.data[0] is the same array as c.data[0]"


class Careless:
    def __init__(self):
        self.width, self.heights, self.data = 1, [4], [["I"] * 4]

    def extend(self):
        self.data[0].extend("IIII")
        self.heights[0] = 8

    def pad(self):
        self.data[0] = ["I"] * 4 + [" "] * 5

    def overwrite(self):
        self.data[0][1] = "O"

    def forget(self):
        self.data[0], self.heights[0] = [None] * 4 + ["O"], 5

    def remove_full_rows(self):
        return 0


def after(method):
    trace = Trace(Careless())
    getattr(trace, method)()
    return trace, trace.steps[-1].change


def test_growing_in_place_is_not_called_nothing():
    trace, change = after("extend")
    assert told(change) == {
        "fill": "With no new array, data[0] is resized from 4 to 8.",
        "repoint": "Store the heights.",
    }
    assert totals(change) == "0 allocated, 0 freed, 1 resized, 0 cells copied"
    assert trace.steps[-1].resized == (Array("data[0]", 8),)
    assert json.loads(trace.to_json())["steps"][1]["resized"] == [{"name": "data[0]", "size": 8}]
    assert "in place  data[0] is resized" in str(trace) and "resized from 4 to 8" in trace.to_html()


def test_a_large_array_is_not_called_exact():
    trace, change = after("pad")
    assert told(change)["allocate"] == (
        "Allocate a column of 9 cells. That is not an exact fit: "
        "data[0] has 9 cells, but heights[0] is 4."
    )
    assert f"wrong     {audit(trace.board)[0]}" in str(trace.steps[-1])


def test_other_wrong_work():
    assert told(after("overwrite")[1]) == {"fill": "With no new array, data[0] is overwritten."}
    forgetful = after("forget")[1]
    assert (forgetful.cells_copied, "copy" in told(forgetful)) == (0, False)
    assert told(forgetful)["fill"] == "Fill the new cells with 1 square. Leave 4 cells unset."
    assert told(after("remove_full_rows")[1]) == {
        "unchanged": "Row 0 is full, but every array stays as it was."
    }


def test_rows_are_said_to_go_only_if_just_those_went():
    before = board("OT.Z OTI")
    right = Change(call("F"), before, board(".Z@5 I@6"))
    wrong = Change(call("F"), before, board("OT@5 O@6"))
    assert (right.removed_rows, right.cells_copied, wrong.removed_rows) == ([0, 1], 3, ())
    assert told(wrong)["allocate"].startswith("Allocate")


def test_the_shift_is_read_from_the_arrays():
    wrong_way = Change(call("add_left_column"), board("OO -"), board("OO - -", outer=(5, 6)))
    assert (wrong_way.shift, wrong_way.entries_copied) == (0, 4)
    emptied = Change(call("add_left_column"), board("OO -"), board("- - -", outer=(5, 6)))
    assert (emptied.shift, emptied.entries_copied) == (1, 2)
    assert Change(call("clear"), board("OO -"), board("- -", outer=(5, 6))).entries_copied == 0


def test_the_ledger_lists_and_then_counts():
    change = Change(call("clear"), board("I " * 8), board("I " + "- " * 7), frozenset({2}))
    assert dict(ledger(change)) == {
        "allocated": "nothing",
        "copied": "0 cells",
        "freed": "data[2] (1), data[3] (1), data[4] (1), data[5] (1), data[6] (1) and data[7] (1)",
        "retained": "data[1] (1)",
        "kept": "data[0] (1), heights (8) and data (8)",
        "live": "1 cell, 0 bytes",
    }
    assert totals(change) == "0 allocated, 6 freed, 1 retained, 0 cells copied"
    assert told(change)["free"].endswith("drops a column of 1 cell, but that is not freed.")
    made = dict(
        ledger(
            Change(call("add_right_column"), board("I " * 7), board("I " * 7 + "-", outer=(20, 21)))
        )
    )
    assert made["kept"].endswith("data[4] (1) and 2 more")
    assert made["copied"] == "0 cells, 14 entries of the outer arrays"


@pytest.mark.parametrize(
    ("method", "before", "after", "phase", "sentence"),
    [
        ("add_left_column", "OO", board("- OO@1", [3, 2], outer=(5, 6)), "fill", "Fill the new column's slots with a null pointer."),
        ("add_right_column", "OO", board("OO I@7", outer=(5, 6)), "fill", "Fill the new cells with 1 square."),
        ("add_left_column", "- OO", board("I@7 - OO@2", outer=(5, 6)), "fill", "Fill the new cells with 1 square."),
        ("add_left_column", "OO I", board("- OO@1 -"), "repoint", "Set data[2] to null, store the heights, then set the width to 3."),
        ("add_left_column", "OO", board("- OO@1", outer=(5, 6)), "repoint", "Point the board at its new data and heights, then set the width to 2."),
        ("remove_left_column", "I OO", board("OO@7", outer=(5, 6)), "copy", "Copy the old 1 height and 2 cells across."),
        ("remove_right_column", "OO I", board("OO", outer=(5, 91)), "copy", "Copy 1 height; no column is copied."),
        ("remove_right_column", "OO I", board("OO"), "repoint", "Store the heights, then set the width to 1."),
        ("clear", "I I I I", board("- - - -"), "repoint", "Set data[0], data[1], data[2] and data[3] to null, then store the heights."),
        ("clear", "I I I I I I", board("- - - - - -"), "free", "Free columns of 1, 1, 1, 1, 1 and 1 cells."),
    ],
)  # fmt: skip
def test_unusual_changes(method, before, after, phase, sentence):
    assert told(Change(call(method), board(before), after))[phase] == sentence


def test_a_full_copy_has_no_slots_to_fill_and_titles_name_their_board():
    whole = Change(
        Call("copy", ("c",), "a"), Snapshot(), board("I"), original=board("I@5", outer=(6, 7))
    )
    assert (
        "fill" not in told(whole)
        and dict(ledger(whole))["copied"] == "1 cell, 1 entry of the outer arrays"
    )
    assert (title(call("clear")), dict(ledger(whole))["freed"]) == ("t.clear()", "nothing")
    assert "wrong" in dict(ledger(Change(call("clear"), board("I"), board("I", width=0))))
    assert "wrong" in dict(ledger(Change(call("clear"), board("I"), Snapshot(1))))
