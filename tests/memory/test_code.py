"""The statements on the lecture page are run, as Python and as C++, and held to the model."""

import copy
import random
import re
import subprocess
from array import array
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from tests.cases import play
from tests.model import ORIENTATIONS, Model, RoomyModel, span
from tetris import Tetris
from tetris.doubling import DoublingTetris
from tetris.memory import Trace
from tetris.memory.model.recording import TracedCall
from tetris.memory.script_trace import TracedBoards
from tetris.memory.stepper.by_phase import slides_of
from tetris.pieces import CHAR_TYPECODE
from tetris.script.calls import WIDTH_CHANGES, Call

UNSET = array(CHAR_TYPECODE, "!")  # in place of air, so that a cell that is never written shows


class Case(NamedTuple):
    slides: object
    before: list  # each column's cells, from the model; empty where there is no board
    after: list
    other: list = ()


def random_call(rng, model):
    piece, rotation = rng.choice([each for each in ORIENTATIONS if span(*each) <= model.width])
    drop = "add_piece", (piece, rotation, rng.randint(0, model.width - span(piece, rotation)))
    column, row = rng.randrange(model.width), rng.randrange(model.height() + 2)
    calls = [drop] * 6 + [("remove_full_rows", ())] * 2 + [("remove_row", (row,))]
    calls += [(rng.choice(WIDTH_CHANGES[: 2 if model.width == 1 else 4]), ())] * 2
    if (column, row) not in model.squares:
        calls.append(("place", ([(column, row)], rng.choice("'\\#"))))
    return rng.choice(calls)


def game_cases(seed):
    rng, boards = random.Random(seed), TracedBoards()
    model = Model(rng.randint(1, 5))

    def case(call, before, after, other=()):
        boards.perform(call)
        return Case(next(slides_of(boards.take_calls())), before, after, other)

    yield case(Call("Tetris", (model.width,), "t"), [], model.columns())
    for count in range(12):
        method, args = random_call(rng, model)
        before = model.columns()
        getattr(model, method)(*args)
        yield case(Call(method, args, "t"), before, model.columns())
        if count == 5:
            copied = model.columns()
            yield case(Call("copy", ("t",), "u"), [], copied, copied)
    last = model.columns()
    yield case(Call("=", ("t",), "u"), copied, last, last)
    yield case(Call("Tetris", (2,), "u"), last, ["", ""])
    yield (
        case(Call("clear", (), "t"), last, [""] * len(last))
        if seed % 2
        else case(Call("destroy", (), "t"), last, [])
    )


@pytest.fixture(scope="module")
def cases():
    found = [case for seed in range(12) for case in game_cases(seed)]
    # Where there are too many loops to show, a comment stands for the rest.
    return [case for case in found if "more like" not in source(case.slides.slides, "cpp")]


def source(slides, language):
    return "\n".join(getattr(each, language) for slide in slides for each in slide.code.statements)


def columns_to_check(case):
    """A width change deals with every column. Other calls name the ones that they show."""
    if case.slides.traced.change.call.method in (*WIDTH_CHANGES, "Tetris"):
        return list(range(len(case.after)))
    named = re.findall(r"data\[(\d+)\] = ", source(case.slides.slides, "cpp"))
    assert named or case.after in (case.before, []) or not any(case.after)
    return list(map(int, named))


def test_the_python_gives_the_right_board(cases):
    def board(columns):
        data = [array(CHAR_TYPECODE, cells) or None for cells in columns]
        return SimpleNamespace(width=len(columns), heights=list(map(len, columns)), data=data)

    for case in cases:
        mine = board(case.before)
        names = {"self": mine, "other": board(case.other), "AIR": UNSET}
        exec(source(case.slides.slides, "python"), names)
        right = board(case.after)
        assert mine.width == right.width
        for c in columns_to_check(case):
            assert (mine.heights[c], mine.data[c]) == (right.heights[c], right.data[c])
        assert not [name for name in names if name.startswith(("old", "emptied"))]


# delete[] only notes the array's size and spoils it, so that a wrong order can be run safely.
HARNESS = r"""
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
void* operator new[](size_t size) {
  size_t* block = (size_t*)malloc(16 + size);
  *block = size;
  return memset(block + 2, '!', size);
}
void operator delete[](void* array) noexcept {
  printf("freed %zu;", ((size_t*)array)[-2]);
  memset(array, '?', ((size_t*)array)[-2]);
}
struct Board {
  int width; int* heights; char** data;
  Board(std::initializer_list<const char*> columns) : width(0) {
    heights = new int[columns.size()];
    data = new char*[columns.size()];
    for (const char* cells : columns) {
      int height = heights[width] = strlen(cells);
      data[width++] = height ? (char*)memcpy(new char[height], cells, height) : nullptr;
    }
  }
  void show(int c) {
    if (!data[c]) printf("%d null;", heights[c]);
    else printf("%d %.*s;", heights[c], (int)((size_t*)data[c])[-2], data[c]);
  }
};
"""


def run_cpp(runs, compiler, folder):
    """For each run: the sizes in bytes that it frees, and the columns that it leaves."""
    text, calls = HARNESS, ""
    for number, (case, slides, columns) in enumerate(runs):
        before, other = (
            ", ".join('"' + cells.replace("\\", "\\\\") + '"' for cells in each)
            for each in (case.before, case.other)
        )
        shows = "".join(f"show({c});" for c in columns)
        text += f"struct B{number} : Board {{ using Board::Board; void run(const Board& other) {{\n"
        text += f'{source(slides, "cpp")}\n{shows} printf("%d\\n", width); }} }};\n'
        columns = "std::initializer_list<const char*>"
        calls += f"B{number}({columns}{{{before}}}).run(Board({columns}{{{other}}}));\n"
    (folder / "a.cpp").write_text(f"{text}int main() {{\n{calls}}}\n")
    subprocess.run([compiler, "-std=c++11", "a.cpp"], cwd=folder, check=True)
    output = subprocess.run([folder / "a.out"], capture_output=True, text=True, check=True).stdout
    assert len(output.splitlines()) == len(runs)
    for line in output.splitlines():
        *parts, width = line.split(";")
        freed = sorted(int(part[6:]) for part in parts if part.startswith("freed"))
        yield freed, [part for part in parts if not part.startswith("freed")], int(width)


def test_the_cpp_is_right_and_each_wrong_order_does_its_harm(cases, compiler, tmp_path):
    runs, orders = [], []
    for case in cases:
        for order, slides in {"right": case.slides.slides, **case.slides.wrong_orders}.items():
            if order == "shallow":  # it goes on to other calls, so it has a test of its own
                continue
            # After a width change in this order, no pointer may be followed.
            is_lost = order == "free-first" and len(case.before) != len(case.after)
            runs.append((case, slides, [] if is_lost else columns_to_check(case)))
            orders.append(order)
    assert min(map(orders.count, ("right", "free-first", "no-free"))) > 60

    results = run_cpp(runs, compiler, tmp_path)
    for (case, slides, columns), order, (freed, found, width) in zip(
        runs, orders, results, strict=True
    ):
        right = [f"{len(case.after[c])} {case.after[c] or 'null'}" for c in columns]
        assert width == len(case.after)
        if order == "right":
            assert (found, freed) == (right, sizes_to_free(case, columns))
        elif order == "no-free":
            assert (found, freed) == (right, [])
        else:
            assert freed == sizes_to_free(case, columns) and found == drawn(slides[-1], columns)
            assert (
                not columns
                or "?" in "".join(found)
                or "place" in str(case.slides.traced.change.call)
            )


def test_a_shallow_copy_does_the_harm_that_is_drawn(compiler, tmp_path):
    boards = TracedBoards()
    for call in [
        Call("Tetris", (2,), "t"),
        Call("add_piece", ("I", 0, 1), "t"),
        Call("copy", ("t",), "u"),
    ]:
        boards.perform(call)
    share, drop, free, again = next(slides_of(boards.take_calls()[-1:])).wrong_orders["shallow"]
    program = f"""{HARNESS}
    struct Shallow : Board {{
      using Board::Board;
      void share(const Board& other) {{ {source([share], "cpp")} }}
      void add_piece(char, int, int c) {{ data[c] = (char*)memcpy(new char[8], "IIIIIIII", 8); heights[c] = 8; }}
      void destroy() {{ {source([free], "cpp")}\n }}
    }};
    int main() {{
      Shallow t({{"", "IIII"}}), u({{""}});
      u.share(t); {source([drop], "cpp")} t.show(1); u.destroy();
      printf("%d", t.data == u.data && t.heights == u.heights);
    }}"""
    (tmp_path / "a.cpp").write_text(program)
    subprocess.run([compiler, "-std=c++11", "a.cpp"], cwd=tmp_path, check=True)
    output = subprocess.run([tmp_path / "a.out"], capture_output=True, text=True).stdout
    assert output == "8 IIIIIIII;freed 8;freed 8;freed 16;1"
    assert drop.second.board.contents() == ("", "I" * 8)
    assert source([again], "cpp") == source([free], "cpp")
    assert [each.totals["arrays freed"] for each in (share, drop, free, again)] == [0, 1, 4, 7]


def test_a_copy_can_be_shallow_however_late_it_comes():
    boards = TracedBoards()
    for call in [
        Call("Tetris", (2,), "t"),
        *[Call("clear", (), "t")] * 60,
        Call("copy", ("t",), "u"),
    ]:
        boards.perform(call)
    *_, last = slides_of(boards.take_calls())
    assert list(last.wrong_orders) == ["shallow"]


def sizes_to_free(case, columns):
    method, before = case.slides.traced.change.call.method, case.before
    if method not in (*WIDTH_CHANGES, "Tetris", "copy", "=", "destroy"):
        return sorted(len(before[c]) for c in columns if before[c])
    ends = {"remove_left_column": before[:1], "remove_right_column": before[-1:]}
    going = [cells for cells in ends.get(method, [] if "add" in method else before) if cells]
    outers = [4 * len(before), 8 * len(before)] if before else []
    return sorted([*map(len, going[:1]), *outers])


def drawn(slide, columns):
    stacks = {lane.position: lane.current for lane in slide.diagram.lanes if lane}
    return [
        f"{len(stacks[c].cells)} {stacks[c].cells.replace(chr(0xDD), '?')}"
        if stacks[c]
        else "0 null"
        for c in columns
    ]


def last_call(trace):
    return next(slides_of([TracedCall(trace.steps[-1].change)]))


def roomy_cases(seed):
    """Each with the model's columns before and after it, and the capacities before and after."""
    rng, boards = random.Random(seed), TracedBoards(DoublingTetris)
    model = RoomyModel(rng.randint(1, 4))
    boards.perform(Call("Tetris", (model.width,), "t"))
    for count in range(16):
        method, args = ("clear", ()) if count == 11 else random_call(rng, model)
        before = [
            cells.ljust(size, "!")
            for cells, size in zip(model.columns(), model.capacities, strict=True)
        ]
        getattr(model, method)(*args)
        boards.perform(Call(method, args, "t"))
        [slides] = slides_of(boards.take_calls()[-1:])
        if method not in WIDTH_CHANGES and "more like" not in source(slides.slides, "cpp"):
            yield Case(slides, before, model.columns()), list(model.capacities)


def test_the_code_for_spare_room_is_right_in_both_languages(compiler, tmp_path):
    cases = [each for seed in range(10) for each in roomy_cases(seed)]
    runs = []
    for case, capacities in cases:
        columns = [
            int(c) for c in re.findall(r"heights\[(\d+)\] = ", source(case.slides.slides, "cpp"))
        ]
        assert columns or case.after == [cells.rstrip("!") for cells in case.before]
        runs.append((case, case.slides.slides, columns))
        data = [array(CHAR_TYPECODE, cells) or None for cells in case.before]
        mine = SimpleNamespace(heights=[-1] * len(data), data=data)
        exec(source(case.slides.slides, "python"), {"self": mine, "AIR": UNSET})
        for c in columns:
            assert (data[c][: mine.heights[c]].tounicode(), len(data[c])) == (
                case.after[c],
                capacities[c],
            )
            assert not data[c][mine.heights[c] :].tounicode().strip(" !")  # as doubling.py needs
    assert sum([each.name for each in slides] == ["fill"] for _, slides, _ in runs) > 20

    results = run_cpp(runs, compiler, tmp_path)
    for (case, capacities), (_, _, columns), (freed, found, _) in zip(
        cases, runs, results, strict=True
    ):
        for c, shown in zip(columns, found, strict=True):
            height, _, cells = shown.partition(" ")
            assert (cells[: int(height)], len(cells)) == (case.after[c], capacities[c])
        assert freed == [
            len(case.before[c]) for c in columns if 0 < len(case.before[c]) < capacities[c]
        ]


def test_one_call_in_full():
    trace = Trace(Tetris(6))
    play(trace, "O,0,1 I,90,2 I,0,4 O,0,3")
    call = last_call(trace)
    assert [source([slide], "cpp") for slide in call.slides] == [
        "char* fresh = new char[9];",
        "for (int r = 0; r < 3; r++)\n  fresh[r] = data[3][r];",
        "for (int r = 3; r < 7; r++)\n  fresh[r] = ' ';\nfor (int r = 7; r < 9; r++)\n  fresh[r] = 'O';",
        "char* old = data[3];\ndata[3] = fresh;\nheights[3] = 9;",
        "delete[] old;\n// or, just before repointing:\n// delete[] data[3];",
    ]
    assert {slide.code.note for slide in call.slides} == {"for column 3; likewise for 1 other"}
    assert {
        order: [each.name for each in slides] for order, slides in call.wrong_orders.items()
    } == {
        "free-first": ["allocate", "free", "copy", "fill", "repoint"],
        "no-free": ["allocate", "copy", "fill", "repoint", "leak"],
    }


def test_no_code_is_made_up_for_a_call_that_did_something_else():
    trace = Trace(Tetris(2))
    trace.add_piece("I", 0, 0)
    undo = trace.board.data[0]
    trace.add_piece("I", 0, 0)
    call = last_call(trace)
    assert undo and [slide.code for slide in call.slides] == [None] * 5 and not call.wrong_orders


def test_a_class_that_does_anything_at_all_gets_true_code_or_none():
    class Odd:
        def __init__(self):
            self.width, self.heights, self.data = 2, [0] * 2, [None] * 2

        def meddle(self, rng):
            columns = rng.sample(self.data, 2) if rng.random() < 0.2 else self.data[:]
            for c, old in enumerate(columns):
                cells = "".join(old or "")[: rng.randint(0, 3)] + rng.choice(["", "O", " T"])
                self.data[c] = rng.choice([old, array(CHAR_TYPECODE, cells.rstrip()) or None])
                self.heights[c] = len(self.data[c] or "")

    rng, trace, with_code = random.Random(1), Trace(Odd()), 0
    for _ in range(300):
        mine = copy.deepcopy(trace.board)
        trace.meddle(rng)
        slides = last_call(trace).slides
        if slides[0].code and "more like" not in source(slides, "python"):
            with_code += 1
            exec(source(slides, "python"), {"self": mine, "AIR": UNSET})
            wrong = [c for c in range(2) if mine.data[c] != trace.board.data[c]]
            assert not wrong or any("likewise" in slide.code.note for slide in slides)
    assert 50 < with_code < 280


def test_many_runs_are_cut_short():
    trace = Trace(Tetris.from_text("OO\nO\n" * 6 + "--\n11\n22"))
    trace.remove_full_rows()
    assert source(last_call(trace).slides[1:2], "cpp").splitlines() == [
        "fresh[0] = data[0][0];",
        "fresh[1] = data[0][2];",
        "// and 4 more like these",
    ]


def test_the_column_that_stands_for_a_removal_has_cells_to_move():
    trace = Trace(DoublingTetris(4))
    play(trace, "L,90,0 I,0,3 T,0,0 F")  # rows 1 and 3 go, and column 0 has nothing above them
    assert "data[1][1] = data[1][2];" in source(last_call(trace).slides, "cpp")
