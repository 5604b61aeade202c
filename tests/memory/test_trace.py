import gc
import html
import json
import sys
import weakref
from array import array
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import EXAMPLES, play
from tests.model import ORIENTATIONS, Model, squares_of
from tetris import PlacementError, Tetris
from tetris.memory import Array, Trace, audit
from tetris.pieces import CHAR_TYPECODE

WORKED = EXAMPLES / "worked.tetris"


def sizes(entries):
    return {entry["name"]: entry["size"] for entry in entries}


def test_the_worked_example(tetris):
    ledger = json.loads(tetris("trace", WORKED, "--format", "json").out)
    assert (ledger["version"], len(ledger["steps"])) == (1, 7)
    made, piece, clear = (ledger["steps"][n] for n in (0, 4, 6))
    assert (made["call"], sizes(made["allocated"])) == ("Tetris(6)", {"heights": 6, "data": 6})
    assert piece["call"] == "add_piece('O', 0, 3)"
    assert sizes(piece["allocated"]) == {"data[3]": 9, "data[4]": 9}
    assert sizes(piece["freed"]) == {"data[3]": 3, "data[4]": 7}
    assert set(sizes(piece["kept"])) == {"data[1]", "data[2]", "data[5]", "heights", "data"}
    assert (piece["cells_copied"], piece["live_cells"]) == (10, 26)
    assert (len(clear["allocated"]), len(clear["freed"]), clear["cells_copied"]) == (5, 6, 24)
    assert all(step["retained"] == [] for step in ledger["steps"])


def test_several_boards_copies_and_replacement(tetris):
    script = (
        "Tetris a(2); a.add_piece('O',0,0); Tetris b(3); b = a; b = b; a = Tetris(1); b.destroy()"
    )
    steps = json.loads(tetris("trace", "s", "--format", "json", s=script).out)["steps"]
    found = [(s["board"], len(s["allocated"]), len(s["freed"]), s["cells_copied"]) for s in steps]
    assert found[3:] == [("b", 4, 2, 4), ("b", 0, 0, 0), ("a", 2, 4, 0), ("b", 0, 4, 0)]


def test_a_width_change_copies_entries_and_no_cells():
    trace = Trace(Tetris(3))
    play(trace, "O,0,0 remove_left_column")
    step = trace.steps[-1]
    assert step.allocated == (Array("heights", 2), Array("data", 2))
    assert step.freed == (Array("data[0]", 2), Array("heights", 3), Array("data", 3))
    assert (step.kept, step.cells_copied, step.entries_copied) == ((Array("data[0]", 2),), 0, 4)


@given(st.lists(st.tuples(st.sampled_from(ORIENTATIONS), st.integers(0, 1)), max_size=12))
def test_the_ledger_agrees_with_the_model(moves):
    trace, model = Trace(Tetris(5)), Model(5)
    for orientation, column in moves:
        touched = {column + x for x, _ in squares_of(*orientation)}
        old = sum(map(model.height, touched))
        for board in (trace, model):
            board.add_piece(*orientation, column)
        step = trace.steps[-1]
        assert set(step.allocated) == {Array(f"data[{c}]", model.height(c)) for c in touched}
        assert step.cells_copied == sum(each.size for each in step.freed) == old
        assert trace.remove_full_rows() == (rows := model.remove_full_rows())
        live = sum(map(len, model.columns()))
        assert (trace.steps[-1].cells_copied, trace.steps[-1].live_cells) == (rows and live, live)


class Column(list):
    """A list that a weak reference can watch."""


class Student:
    def __init__(self):
        self._width, self._heights, self._data = 2, [1, 1], [Column("I"), Column("I")]
        self.history = []

    def grow(self, c, remember=False):
        self.history += [self._data[c]] * remember
        self._data[c] = Column([*self._data[c], "I"])
        self._heights[c] += 1


def test_the_trace_keeps_no_freed_array_alive():
    gc.disable()
    try:
        trace = Trace(Student())
        watched = weakref.ref(trace.board._data[0])
        with pytest.raises(IndexError) as traceback_stays:
            trace.grow(5)
        trace.grow(0)
        assert (watched(), bool(traceback_stays)) == (None, True)
    finally:
        gc.enable()
    assert (trace.steps[-1].freed, trace.steps[-1].cells_copied) == ((Array("data[0]", 1),), 1)


def test_an_array_that_something_still_holds_is_not_called_freed():
    trace = Trace(Student())
    trace.grow(1, remember=True)
    step = trace.steps[-1]
    assert step.call == "grow(1, remember=True)"
    assert (step.freed, step.retained) == ((), (Array("data[1]", 1),))
    assert "retained" in str(step) and 'class="retained' in step._repr_svg_()


def test_looking_and_refused_calls_make_no_step():
    trace = Trace(Tetris(2))
    assert (trace.get_width(), trace.width, trace.cell(0, 0)) == (2, 2, " ")
    with pytest.raises(PlacementError):
        trace.add_piece("I", 90, 0)
    assert len(trace.steps) == 1
    with pytest.raises(TypeError, match="width, heights and data"):
        Trace("board")


def test_the_audit_lists_every_fault():
    board = Tetris(6)
    play(board, "O,0,0 O,0,2")
    assert audit(board) == []
    board.data[0].extend(" " * 9)
    del board.data[0][8:]
    board.data[3] = board.data[2]
    board.data[4] = bytearray()
    board.heights = array("q", [8, 3, 2, 2, 0])
    assert {(problem.kind, problem.array) for problem in audit(board)} == {
        ("spare-capacity", "data[0]"),
        ("air-on-top", "data[0]"),
        ("wrong-height", "data[1]"),
        ("shared-array", "data[3]"),
        ("empty-array", "data[4]"),
        ("wrong-length", "heights"),
    }


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.txt", "Step 0"), ("a.JSON", "{"), ("a.svg", "<svg"), ("a.html", "<!doc")],
)
def test_the_format_follows_the_extension(tetris, name, start):
    assert tetris("trace", WORKED, "-o", name).out == ""
    assert Path(name).read_text("utf-8").startswith(start)


@pytest.mark.parametrize(
    ("flags", "script", "cause"),
    [
        (["-o", "old.json"], "t.add_piece('O', 0, 9)", "s:2:1"),
        (["--format", "json"], "t.add_piece('O', 0, 9)", "s:2:1"),
        (["--step", "2"], "t.clear()", "steps 0 to 1, so there is no step 2"),
        (["-o", "a.png"], "", "end the name in .txt"),
        (["-o", "s", "--format", "text"], "", "also the input"),
        (["-o", "nowhere/a.svg"], "", "folder does not exist"),
        (["--format", "svg"], "t.clear();" * 200, "at most 200 steps"),
        (["--format", "html"], "t.clear();" * 2000, "at most 2,000 steps"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_refusal_writes_nothing(tetris, flags, script, cause):
    result = tetris("trace", "s", *flags, s=f"t = Tetris(3)\n{script}", **{"old.json": "kept"})
    assert (result.status, result.out, cause in result.err) == (2, "", True)
    assert sorted(path.name for path in Path().iterdir()) == ["old.json", "s"]
    assert Path("old.json").read_text() == "kept"


def test_a_traces_own_page_and_sheet():
    trace = Trace(Tetris(4))
    play(trace, "O,0,0 " * 12 + "I,0,3")
    page = trace.to_html()
    assert '<a id="at-14-0">add_piece(&#39;I&#39;, 0, 3)</a>' in page
    assert "Allocate a column of 4 cells" in page
    assert [f">{n}. " in trace.to_svg() for n in (0, 13, 14)] == [True, True, False]
    assert [f">{n}. " in trace._repr_svg_() for n in (1, 2, 13)] == [False, True, True]
    assert str(trace).count("Step ") == 14 and "Step 13: add_piece('I', 0, 3)" in str(trace)


def test_place_and_remove_row_in_the_ledger():
    trace = Trace(Tetris(3))
    play(trace, "L,90,0")
    trace.place([(1, 0), (1, 3)], "X")
    trace.remove_row(row=0)
    placed, removed = trace.steps[-2:]
    assert (placed.cells_copied, placed.change.filled_rows(1)) == (2, [0, 2, 3])
    assert (removed.cells_copied, removed.change.removed_rows) == (5, [0])


def test_live_bytes_are_the_interpreters():
    trace = Trace(board := Tetris(3))
    play(trace, "O,0,0")
    parts = [board, board.heights, board.data, *board.data[:2]]
    assert trace.steps[-1].live_bytes == sum(map(sys.getsizeof, parts))


@pytest.mark.parametrize(
    ("column", "room"),
    [
        ("OO", None),
        (b"OO", None),
        (("O", b"O"), None),
        (array("B", b"OO")[:], None),
        ([79, 79, 79, 79][:2], None),
        ([c for c in "OO"], 4),  # noqa: C416
    ],
)
def test_columns_of_any_type(column, room):
    board = SimpleNamespace(
        _width=2, _heights=(2, 2.0), _data=(column, column[:] if room is None else None)
    )
    found = [each.message for each in audit(board) if each.array == "data[0]"]
    assert found == ([f"data[0] holds 2 but has room for {room}"] if room else [])
    assert Trace(board).steps[0].change.after.contents()[0] == "OO"


@pytest.mark.parametrize(
    "column",
    [array(CHAR_TYPECODE, "IIII"), bytearray(b"IIII"), ["I"] * 4],
    ids=["array", "bytearray", "list"],
)
def test_spare_room_is_measured_in_each_type(column):
    board = Tetris(1)
    board.heights[0], board.data[0] = 4, column[:]
    assert audit(board) == []
    board.data[0].append(column[0])
    board.data[0].pop()
    item = sys.getsizeof(column[:]) - sys.getsizeof(column[:3])
    spare = (sys.getsizeof(board.data[0]) - sys.getsizeof(column[:])) // item
    assert [(each.array, int(each.message.split()[-1])) for each in audit(board)] == [
        ("data[0]", 4 + spare)
    ]


def test_a_trace_starts_from_the_board_as_it_is():
    board = Tetris(3)
    play(board, "O,0,0")
    trace = Trace(board)
    assert (trace.steps[0].call, len(trace.steps[0].allocated)) == ("Tetris(3)", 4)
    assert '<li><a id="at-1-0">Tetris(3)</a></li>' in trace.to_html()
    assert not hasattr(trace, "_strings")
    # A board by itself is drawn as it stands, with nothing new or freed.
    assert board._repr_svg_().count('<g class="kept"') == 2 + 3 + 3


def test_the_notebooks_frame_holds_the_page():
    trace = Trace(Tetris(3))
    framed = trace.in_notebook(height=300)._repr_html_()
    assert "height:300px" in framed and trace.to_html() in html.unescape(framed)


def test_old_cells_above_a_placed_square_are_not_called_filled():
    trace = Trace(Tetris(1))
    trace.place([(0, 2), (0, 3)], "X")
    trace.place([(0, 0)], "Y")
    assert trace.steps[-1].change.filled_rows(0) == [0]


@pytest.mark.parametrize("form", ["text", "svg", "html"])
@pytest.mark.parametrize("copying", ["Tetris b(a)", "Tetris b = a", "b = a.copy()"])
def test_a_definition_is_headed_as_the_script_spells_it(tetris, form, copying):
    script = f"Tetris  a(\n 2); {copying};"
    output = tetris("trace", "s", "--format", form, s=script).out
    heading = {"text": ": {}\n", "svg": ". {}<", "html": '"call":"{}"'}[form]
    assert heading.format("Tetris a( 2)") in output and heading.format(copying) in output


def test_reading_a_board_is_no_step():
    trace = Trace(Tetris.from_text("O."))
    assert (trace.columns(), trace.rows(), trace.cell(0, 0)) == (("O", ""), ("O ",), "O")
    assert len(trace.steps) == 1
