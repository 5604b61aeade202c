"""Boards that share arrays, and what the replay says of memory once those are freed."""

import json

import pytest

from tests.cases import printed
from tests.check.planted import report_on
from tests.debug.replays import python_copy
from tests.wording import assert_facts

START = "Tetris t(3); t.add_piece('O', 0, 0);"
COPY, ASSIGN = f"{START} Tetris u(t);", f"{START} Tetris u(2); u = t;"
WHOLE = ["constructor", "operator=", "the compiler's", "python", "copy.copy"]
# For each row of the diagram, the fields whose arrows end at its first slot.
HOLDERS = """() => [...byId("memory").querySelectorAll("g:has(> .holder)")].map((row) => {
  const slot = row.querySelector(".box").getBBox();
  const arrives = [...row.querySelectorAll(".holder .head")].map((head) => head.getBBox()).map((box) =>
    Math.abs(box.x + box.width - slot.x) < 4 && box.y >= slot.y && box.y + box.height <= slot.y + slot.height);
  return [...row.querySelectorAll(":scope > .end")].filter((_, n) => arrives[n]).map((each) => each.textContent).sort();
})"""


def script_for(name):
    return ASSIGN if name == "operator=" else COPY


def drawn(page):
    """The rows' holders, the cells of the columns, and the arrows that lead to columns."""
    cells = page.locator("#memory text:not(.label)").all_text_contents()
    return page.evaluate(HOLDERS), cells.count("O"), page.locator("#memory .arrow").count()


@pytest.mark.parametrize("name", WHOLE)
def test_both_boards_point_to_the_same_arrays(replays, visit, name):
    replays.copying(name)
    page = visit(replays.page(f"{script_for(name)} t.add_piece('I', 0, 2); Tetris v(1);"))
    shared = [["t.data", "u.data"], ["t.heights", "u.heights"]]
    page.evaluate("go(endOf(steps.length - 3))")
    assert drawn(page) == (shared, 4, 2)
    assert page.inner_text("#second-caption") == "t: squares"
    page.evaluate("go(endOf(steps.length - 2))")
    assert drawn(page) == (shared, 4, 3)
    page.keyboard.press("End")  # a board that shares nothing stands alone
    assert drawn(page) == ([], 0, 0) and not page.locator("#script a.now.alarm").count()


@pytest.mark.parametrize("name", ["half", "python half"])
def test_two_datas_point_to_the_same_columns(replays, visit, name):
    replays.copying(name)
    page = visit(replays.page(COPY))
    page.keyboard.press("End")
    assert drawn(page) == ([["u.data"], ["t.data"], ["u.heights"], ["t.heights"]], 4, 4)


def test_a_deep_copy_shares_nothing(replays):
    replays.copying("deep")
    slides = replays.slides(f"{ASSIGN} Tetris v(u); u.destroy(); v.add_left_column();")
    assert not any(slide.is_alarm for call in slides for slide in call)


# The script's last call, as the lines that are marked and the arrays that each one shares.
SHARED_AT = {
    "operator=": [("heights = other.heights;", "heights"), ("data = other.data;", "data")],
    "half": [("data[c] = other.data[c];", "data[0]"), ("data[c] = other.data[c];", "data[1]")],
    "python": [("other._heights = self._heights", "heights"), ("other._data = self._data", "data")],
    "python half": [("other._data = self._data[:]", "data[0]")],
}


@pytest.mark.parametrize("name", SHARED_AT)
def test_the_sentence_names_what_its_line_shares(replays, name, golden):
    replays.copying(name)
    marked = [each for each in replays.slides(script_for(name))[-1][:-1] if each.is_alarm]
    for slide, (code, array) in zip(marked, SHARED_AT[name], strict=True):
        assert slide.code == code
        golden(slide.sentence, f"t.{array}", f"u.{array}")


@pytest.mark.parametrize("name", SHARED_AT)
def test_the_finding_names_what_its_line_shares(replays, name, golden, whole_check):
    replays.copying(name)
    [finding] = [each for each in report_on(replays.folder).findings if each.kind == "shared-array"]
    code, array = SHARED_AT[name][0]
    assert finding.source.text == code
    golden(finding.message, f".{array}")
    assert finding.script.count("add_piece") == 1  # so that there are columns to draw


def test_a_shared_column_counts_in_the_bytes_of_both_boards(replays, tetris):
    replays.copying("half")
    files = {"a.tetris": COPY}
    result = tetris("trace", "a.tetris", "--with", replays.folder, "--format", "json", **files)
    *_, original, copy = json.loads(result.out)["steps"]
    assert copy["live_bytes"] == original["live_bytes"]


def test_a_column_that_cannot_be_read_is_not_called_0_high(replays, golden):
    replays.cpp(("char* grown = new char[height];", "char grown[height];"))
    *_, returning = replays.slides(START)[-1]
    golden(returning.sentence, "heights[0]", 2, 0)


def test_the_compilers_copy_is_said_to_be_that(replays, golden):
    replays.copying("the compiler's")
    copying, returning = replays.slides(COPY)[-1]
    assert (copying.code, copying.is_alarm) == ("", True)
    golden(returning.sentence, "constructor")


def test_every_use_of_freed_memory_is_a_mistake(replays, tetris, golden):
    replays.copying("constructor")
    *_, first, second = replays.slides(f"{COPY} u.destroy(); t.destroy();")
    golden(first[2].sentence, "t.data", "u.data")
    assert first[-1].is_alarm
    golden(first[-1].sentence, "t.heights", "t.data")
    # Each of three rounds reads a slot of the freed `data`, and frees what it has read.
    headings = ["Use after free", "Wrong free"] * 3 + ["Second free"] * 2
    assert [slide.sentence.partition(":")[0] for slide in second[:-1]] == headings
    assert all(slide.is_alarm for slide in second[:-1])
    golden(second[1].sentence)
    traced = json.loads(tetris("trace", "s", "--with", replays.folder, "--format", "json").out)
    kinds = [fault["kind"] for fault in traced["steps"][-1]["faults"]]
    assert kinds == ["use-after-free", "bad-free", "double-free", "double-free"]


def test_freed_arrays_are_drawn_and_a_board_that_is_gone_has_no_width(replays, visit, tetris):
    replays.copying("constructor")
    page = visit(replays.page(f"{COPY} u.destroy(); t.destroy();"), "#4-1")
    assert page.locator("#memory .freed > .box").count() == 6  # three slots in each of two rows
    assert page.locator("#memory .stray").count() == 1
    page.keyboard.press("End")
    assert "width" not in page.text_content("#memory")
    assert "0 (was 3)" not in tetris("trace", "s", "--with", replays.folder).out


def test_a_copy_that_is_not_yet_made_has_no_width(replays, visit):
    replays.python(python_copy("width = self._width", "return Tetris(width)"))
    page = visit(replays.page("t = Tetris(3); u = t.copy()"), "#1-1")
    assert "width" not in page.text_content("#memory")


def test_heights_that_are_freed_are_not_shown_as_zero(replays, visit):
    replays.cpp()
    page = visit(replays.page(f"{START} t.add_right_column();"))
    page.evaluate("go(slides.findIndex((each) => pool[each.sentence].includes('heights still')))")
    assert page.locator("#board .height").all_text_contents() == ["?"] * 3


def test_entries_beyond_the_width_are_not_written_again(replays, golden):
    replays.cpp(("  delete[] data[width - 1];\n  reframe(-1, 0);", "  --width;"))
    *_, last = replays.slides(
        "Tetris t(4); t.add_piece('O', 0, 2);" + " t.remove_right_column();" * 3
    )
    [only, _] = last
    golden(only.sentence, "width", 1)


def test_the_closing_counts_arrays_that_no_board_points_to(replays, golden):
    replays.cpp(("  int landing = 0;", "  int landing = 0; char* spare = new char[2];"))
    golden(replays.slides(START)[-1][-1].sentence, 3, 0, 1)


HARM = "Tetris a(3); a.add_piece('O', 0, 0); Tetris b(a); b.add_piece('I', 0, 0);"


@pytest.mark.parametrize("name", ["constructor", "the compiler's", "python"])
def test_run_prints_what_the_class_holds_after_a_shallow_copy(replays, tetris, name):
    replays.copying(name)
    script = f"{HARM} a.print(); cout << a.count_squares();"
    result = tetris("run", "s", "--with", replays.folder, s=script)
    assert result.out == printed(3, "O,0,0 I,0,0") + "8"
    assert_facts(result.err, "a, changes too", "b.add_piece('I', 0, 0)")


@pytest.mark.parametrize("name", ["constructor", "the compiler's", "python"])
def test_the_replay_flags_the_harm_of_a_shallow_copy(replays, name):
    replays.copying(name)
    *_, dropping, counting = replays.slides(f"{HARM} a.get_width(); a.count_squares();")
    assert dropping[-1].is_alarm and "a, changes too" in dropping[-1].sentence
    assert counting[-1].is_alarm
    assert_facts(counting[-1].sentence, 8, 4, "b.add_piece('I', 0, 0)")


@pytest.mark.parametrize("printing", ["a.print();", "print(a)"])
@pytest.mark.parametrize("freeing", ["{ Tetris b(a); }", "Tetris b(a); b.add_left_column();"])
def test_a_print_of_freed_arrays_is_flagged(replays, tetris, freeing, printing):
    replays.copying("the compiler's")
    script = f"Tetris a(3); a.add_piece('O', 0, 0); {freeing} {printing}"
    [last] = replays.slides(script)[-1]
    assert last.is_alarm and "reads freed memory" in last.sentence
    result = tetris("run", "s", "--with", replays.folder, s=script)
    assert "reads freed memory" in result.err and "---" not in result.out


def test_only_the_call_that_shares_is_blamed_for_it(replays, tetris):
    replays.copying("the compiler's")
    script = "Tetris t(3); Tetris u(t); Tetris v(2); v.add_piece('O', 0, 0);"
    result = tetris("run", "s", "--with", replays.folder, s=script)
    assert result.err.count("error:") == 1 and "in Tetris u(t), " in result.err


def test_sharing_alone_fails_a_run(replays, tetris):
    replays.copying("python")
    result = tetris("run", "s", "--with", replays.folder, s="t = Tetris(3); u = t.copy()")
    assert (result.err.count("error:"), result.status) == (1, 1)


def test_a_deep_copy_harms_no_other_board(replays, tetris):
    replays.copying("deep")
    result = tetris("run", "s", "--with", replays.folder, s=f"{HARM} a.print();")
    assert (result.out, result.err) == (printed(3, "O,0,0"), "")
