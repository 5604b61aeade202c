"""Every sentence follows from what was observed, whatever the class does."""

import json

import pytest

from tests.cases import play
from tests.snapshots import board, call
from tetris import Tetris
from tetris.memory import Array, Trace, audit
from tetris.memory.captions.call_captions import ledger, phases, title, totals
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import Snapshot
from tetris.script.calls import Call


def told(change):
    return {phase.name.lower(): text for phase, text in phases(change).items()}


@pytest.mark.parametrize(
    ("width", "calls", "facts"),
    [
        (
            3,
            "",
            {
                "allocate": [3, 3],
                "fill": [0, "null"],
                "repoint": [3],
            },
        ),
        (
            3,
            "O,0,1",
            {
                "allocate": [2, 2],
                "fill": [4],
                "repoint": ["data[1]", "data[2]"],
                "free": None,
            },
        ),
        (
            3,
            "L,90,0 O,0,0",
            {
                "copy": [4],
                "fill": [4],
                "free": [2, 2],
            },
        ),
        (
            2,
            "I,0,0 O,0,0",
            {
                "copy": [4],
                "fill": [4, 4],
                "free": [4],
            },
        ),
        (
            2,
            "T,90,0 F",
            {
                "allocate": [1, 2],
                "copy": [2],
                "fill": None,
                "repoint": ["data[1]", "data[0]", "null"],
            },
        ),
        (
            2,
            "Z,90,0 O,0,0 F",
            {"copy": [3]},
        ),
        (
            2,
            "O,0,0 add_left_column",
            {
                "copy": [2, 2],
                "fill": ["null", 0],
                "free": [2, 2],
            },
        ),
        (
            2,
            "O,0,0 add_right_column",
            {"fill": ["null", 0]},
        ),
        (
            2,
            "O,0,0 remove_left_column",
            {
                "copy": [1, 1],
                "fill": None,
                "free": [2, 2, 2],
            },
        ),
        (
            2,
            "O,0,0 F",
            {
                "allocate": None,
                "repoint": [2, "data[0]", "data[1]", "null"],
            },
        ),
        (3, "O,0,0 F", {"unchanged": []}),
        (3, "clear", {"unchanged": []}),
        (
            8,
            "I,90,0 I,90,4 clear",
            {
                "repoint": [8, "null"],
                "free": [8, 8],
            },
        ),
        (2, "O,0,0 destroy", {"repoint": []}),
        (2, "destroy", {"repoint": []}),
    ],
)
def test_our_own_board(width, calls, facts, golden):
    """A phase whose facts are None must not be there."""
    trace = Trace(Tetris(width))
    play(trace, calls)
    found = told(trace.steps[-1].change)
    for phase, expected in facts.items():
        assert (phase in found) == (expected is not None)
        if phase in found:
            golden(found[phase], *expected)
    assert "wrong" not in dict(ledger(trace.steps[-1].change))


def test_an_assignment_names_its_source(golden):
    source = board("I@5 - -", outer=(6, 7))
    change = Change(
        Call("=", ("c",), "a"), board("-"), board("I - -", outer=(8, 9)), original=source
    )
    assert title(change.call) == "a = c"
    golden(told(change)["copy"], 3, 1)
    golden(told(change)["fill"], "null", 2)
    shallow = Change(Call("copy", ("c",), "a"), Snapshot(), board("I@5 - -"), original=source)
    assert title(shallow.call) == "a = c.copy()"
    golden(told(shallow)["copy"], 3)
    assert len(shallow.allocated) == 2
    golden(dict(ledger(shallow))["wrong"], "a.data[0]", "c.data[0]")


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


def test_growing_in_place_is_not_called_nothing(golden):
    trace, change = after("extend")
    assert list(told(change)) == ["fill", "repoint"]
    golden(told(change)["fill"], "data[0]", 4, 8)
    golden(told(change)["repoint"], "heights")
    golden(totals(change), 0, 0, 1, 0)
    assert trace.steps[-1].resized == (Array("data[0]", 8),)
    assert json.loads(trace.to_json())["steps"][1]["resized"] == [{"name": "data[0]", "size": 8}]
    assert "in place  data[0]" in str(trace) and told(change)["fill"] in trace.to_html()


def test_a_large_array_is_not_called_exact(golden):
    trace, change = after("pad")
    golden(told(change)["allocate"], 9, "data[0]", 9, "heights[0]", 4)
    assert f"wrong     {audit(trace.board)[0]}" in str(trace.steps[-1])


def test_other_wrong_work(golden):
    for method, phase, fact in (
        ("overwrite", "fill", "data[0]"),
        ("remove_full_rows", "unchanged", 0),
    ):
        sentences = told(after(method)[1])
        assert list(sentences) == [phase]
        golden(sentences[phase], fact)
    forgetful = after("forget")[1]
    assert (forgetful.cells_copied, "copy" in told(forgetful)) == (0, False)
    golden(told(forgetful)["fill"], 1, 4)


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


def test_the_ledger_lists_and_then_counts(golden):
    change = Change(call("clear"), board("I " * 8), board("I " + "- " * 7), frozenset({2}))
    assert dict(ledger(change)) == {
        "allocated": "nothing",
        "copied": "0 cells",
        "freed": "data[2] (1), data[3] (1), data[4] (1), data[5] (1), data[6] (1) and data[7] (1)",
        "retained": "data[1] (1)",
        "kept": "data[0] (1), heights (8) and data (8)",
        "live": "1 cell, 0 bytes",
    }
    golden(totals(change), 0, 6, 1, 0)
    golden(told(change)["free"], 1)
    made = dict(
        ledger(
            Change(call("add_right_column"), board("I " * 7), board("I " * 7 + "-", outer=(20, 21)))
        )
    )
    golden(made["kept"], "data[4]", 1, 2)
    golden(made["copied"], 0, 14)


@pytest.mark.parametrize(
    ("method", "before", "after", "phase", "facts"),
    [
        ("add_left_column", "OO", board("- OO@1", [3, 2], outer=(5, 6)), "fill", ["null"]),
        ("add_right_column", "OO", board("OO I@7", outer=(5, 6)), "fill", [1]),
        ("add_left_column", "- OO", board("I@7 - OO@2", outer=(5, 6)), "fill", [1]),
        ("add_left_column", "OO I", board("- OO@1 -"), "repoint", ["data[2]", "null", 3]),
        ("add_left_column", "OO", board("- OO@1", outer=(5, 6)), "repoint", [2]),
        ("remove_left_column", "I OO", board("OO@7", outer=(5, 6)), "copy", [1, 2]),
        ("remove_right_column", "OO I", board("OO", outer=(5, 91)), "copy", [1]),
        ("remove_right_column", "OO I", board("OO"), "repoint", [1]),
        ("clear", "I I I I", board("- - - -"), "repoint", ["data[0]", "data[1]", "data[2]", "data[3]", "null"]),
        ("clear", "I I I I I I", board("- - - - - -"), "free", [1, 1, 1, 1, 1, 1]),
    ],
)  # fmt: skip
def test_unusual_changes(method, before, after, phase, facts, golden):
    golden(told(Change(call(method), board(before), after))[phase], *facts)


def test_a_full_copy_has_no_slots_to_fill_and_titles_name_their_board(golden):
    whole = Change(
        Call("copy", ("c",), "a"), Snapshot(), board("I"), original=board("I@5", outer=(6, 7))
    )
    assert "fill" not in told(whole)
    golden(dict(ledger(whole))["copied"], 1, 1)
    assert (title(call("clear")), dict(ledger(whole))["freed"]) == ("t.clear()", "nothing")
    assert "wrong" in dict(ledger(Change(call("clear"), board("I"), board("I", width=0))))
    assert "wrong" in dict(ledger(Change(call("clear"), board("I"), Snapshot(1))))
