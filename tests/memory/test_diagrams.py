import re
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cases import play
from tetris import Tetris, TetrisError
from tetris.files.styled import ASCII, plain
from tetris.memory import Trace
from tetris.memory.captions.call_captions import phases
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.characters import draw
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.window import Room
from tetris.memory.script_trace import TracedBoards
from tetris.memory.stepper.slides import ACROSS, UP
from tetris.script.calls import WIDTH_CHANGES, Call

SVG = "{http://www.w3.org/2000/svg}"


def last_step(width, calls):
    trace = Trace(Tetris(width))
    play(trace, calls)
    return trace.steps[-1]


def test_the_three_states_differ_without_colour():
    picture = plain(draw(last_step(3, "O,0,0 I,0,1").change, 80, Room(9, 9)).lines)
    assert picture.splitlines()[4:] == [
        "      2  ┌─┐ ┌╌┐┃I┃",
        "      1  │O│ ╎O╎┃O┃",
        "      0  │O│ ╎O╎┃O┃",
        "         └─┘ └╌┘┗━┛",
        "          ↑      ↑",
        "data    │ ● │    ● │ / │",
        "heights │ 2 │    6 │ 0 │",
        "column    0      1   2",
        "width   3",
        "┃ new  │ kept  ╎ freed  / null  · air",
    ]
    assert picture.translate(ASCII).isascii()


def test_a_width_change_lines_the_old_slots_up_under_the_new():
    picture = str(last_step(2, "O,0,0 add_left_column"))
    assert "new data    ┃ / ┃ ● ┃ ● ┃\nold data        ╎ ● ╎ ● ╎\n" in picture
    assert "width       3 (was 2)" in picture


def test_a_large_board_shows_the_change_and_says_what_it_leaves_out():
    step = last_step(5000, "I,0,4000 " * 50 + "O,0,4000")
    for picture in (str(step), step._repr_svg_()):
        assert "unchanged columns" in picture
        assert all(word in picture for word in ("4000", "201", "202", "⋮"))
        assert len(picture) < 20_000


def test_notebook_pictures_are_svg_and_keep_text_as_text():
    trace = Trace(Tetris(2))
    trace.place([(0, 0)], "<")
    for shown in (trace, trace.board, trace.steps[1]):
        root = ElementTree.fromstring(shown._repr_svg_())
        assert "<" in [text.text for text in root.iter(f"{SVG}text")]
    trace.destroy()
    assert trace.board._repr_svg_() is None


CALLS = st.one_of(
    st.builds(
        "{},{},{}".format, st.sampled_from("IOTS"), st.sampled_from([0, 90]), st.integers(0, 4)
    ),
    st.sampled_from(["F", "add_left_column", "remove_left_column", "remove_right_column", "clear"]),
)


@settings(max_examples=40)
@given(st.integers(1, 30), st.lists(CALLS, max_size=15), st.integers(42, 90), st.integers(4, 12))
def test_every_step_fits_the_room_that_it_is_given(width, calls, across, rows):
    trace = Trace(Tetris(width))
    for call in [*calls, "destroy"]:
        try:
            play(trace, call)
        except TetrisError:
            continue
        lines = plain(draw(trace.steps[-1].change, across, Room(rows, rows)).lines).splitlines()
        assert len(lines) <= rows + 10
        assert max(map(len, lines)) <= across
    assert ElementTree.fromstring(trace.to_svg()).tag == f"{SVG}svg"


BOARDS = st.sampled_from("ab")
SCRIPT_CALLS = st.one_of(
    st.builds(
        Call,
        st.just("add_piece"),
        st.tuples(st.sampled_from("IOT"), st.sampled_from([0, 90]), st.integers(0, 70)),
        BOARDS,
    ),
    st.builds(
        Call, st.sampled_from(["remove_full_rows", "clear", *WIDTH_CHANGES]), st.just(()), BOARDS
    ),
    st.builds(Call, st.sampled_from(["=", "copy"]), st.tuples(BOARDS), BOARDS),
)


@settings(max_examples=60)
@given(st.sampled_from([4, 8, 20, 72]), st.integers(1, 9), st.lists(SCRIPT_CALLS, max_size=12))
def test_arrows_start_at_pointers_and_named_arrays_are_drawn(width, other, calls):
    boards = TracedBoards()
    floor = [Call("add_piece", ("I", 90, c), "a") for c in range(0, width, 4)]
    start = [Call("Tetris", (width,), "a"), Call("Tetris", (other,), "b"), *floor]
    for call in [
        *start,
        Call("add_piece", ("O", 0, width - 2), "a"),
        *calls,
        Call("remove_full_rows", (), "a"),
    ]:
        with suppress(TetrisError):
            boards.perform(call)
    for traced in boards.take_calls()[len(start) - 1 :]:
        change, diagram = traced.change, lay_out(CallScene(traced.change), ACROSS, UP)
        for arrow in diagram.arrows:
            outer, lane = diagram.outers[arrow.outer], diagram.lanes[arrow.start]
            is_old = outer.state == "freed" or arrow.pointer.vanishes
            board, column = (
                (change.before, lane.position - change.shift)
                if is_old
                else (change.after, lane.position)
            )
            stack = lane.replaced if arrow.pointer.to_replaced else lane.current
            assert column in board.columns and stack.cells == board.cells(column)
        drawn = {lane.position: lane for lane in diagram.lanes if lane}
        sentences = " ".join(phases(change).values())
        assert {int(c) for c in re.findall(r"data\[(\d+)\]", sentences)} <= drawn.keys()
        for arrays, state in ((change.allocated, "new"), (change.freed, "freed")):
            sizes = sorted(array.size for label, array in arrays.items() if label.is_column)
            if len(sizes) <= 6 or max(change.before.width, change.after.width) <= 21:
                assert sizes == sorted(len(s.cells) for s in diagram.stacks() if s.state == state)


@pytest.mark.parametrize(("width", "height"), [(10, 20), (15, 30), (24, 40)])
def test_a_notebook_shows_a_board_of_a_games_size_whole(width, height):
    trace = Trace(Tetris.from_text(("X" * (width - 1) + ".\n") * height))
    trace.add_piece("I", 0, width - 1)
    for shown in (trace.board, trace.steps[-1]):
        labels = list(ElementTree.fromstring(shown._repr_svg_()).itertext())
        assert labels.count("X") == (width - 1) * height
