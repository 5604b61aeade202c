"""A task in words: what is asked, and the answers. Each answer is read from the real change."""

from dataclasses import replace
from typing import NamedTuple

from tetris.doubling import Growth
from tetris.errors import FormatError
from tetris.files.styled import counted, joined, shortened
from tetris.memory.captions.call_captions import rule
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.diagram import Diagram
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.window import Room
from tetris.memory.diagram.wrong_orders import Order, freed_first, never_freed, shared
from tetris.memory.model.change import Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.recording import TracedCall
from tetris.memory.model.snapshot import AIR, FIELDS
from tetris.memory.stepper.by_phase import slides_of
from tetris.memory.stepper.slides import CallSlides
from tetris.memory.worksheet.tasks import MAX_COLUMNS, MAX_ROWS, Series, Task
from tetris.script.calls import Method, Spelling

# Nothing that a task may have is left out.
ACROSS, UP = Room(2 * MAX_COLUMNS, 2 * MAX_COLUMNS), Room(MAX_ROWS, MAX_ROWS)

_KEEPING = "self.seen.append(old)  # a list"
_COPYING = (
    "Every array of the copy is new, even if an old one had the right size. It gets the arrays "
    "that a new board would need for these heights."
)
_MEANINGS: dict[str, str] = {
    Method.COPY: _COPYING,
    Method.ASSIGN: _COPYING,
    Method.CLEAR: "clear empties every column, and keeps the width.",
    Method.DESTROY: "destroy ends the board's life, and leaks nothing.",
}
# What goes wrong, and how to mend it.
_DIAGNOSES = {
    (Order.FREE_FIRST, Spelling.CPP): (
        "A dangling read. It copies from memory that it has freed, so what it copies is unknown.",
        "Move delete[] to after the copy.",
    ),
    (Order.NO_FREE, Spelling.CPP): (
        "A leak. It overwrites the only pointer to an old array, which can then never be freed.",
        "Add delete[] for each old array, after the copy and before its pointer is lost.",
    ),
    (Order.SHALLOW, Spelling.CPP): (
        "A shallow copy. The boards share every array, so a drop on one changes the other, and "
        "destroying both is a double free.",
        "Allocate a new heights, data and columns, and copy into them.",
    ),
    (Order.FREE_FIRST, Spelling.PYTHON): (
        "It repoints too soon, which frees the old array. The new one is then copied onto itself, "
        "and the old squares are lost.",
        "Repoint after the copy.",
    ),
    (Order.NO_FREE, Spelling.PYTHON): (
        "A leak. The list still refers to the old array, so Python cannot free it.",
        "Remove the line with append, so that nothing keeps the old array.",
    ),
    (Order.SHALLOW, Spelling.PYTHON): (
        "A shallow copy. The boards share every array, so a drop on one changes the other.",
        "Allocate a new heights, data and columns, and copy into them.",
    ),
}


class Part(NamedTuple):
    """One thing that is asked, with room for so many lines of writing."""

    asked: str
    answer: str
    lines: int = 1
    reasons: tuple[str, ...] = ()


class Question(NamedTuple):
    """All that the sheet and its key say of one task."""

    call: str
    remark: str
    parts: list[Part]
    solution: Diagram
    code: str = ""


def question(task: Task, spelling: Spelling) -> Question:
    change, [call] = task.change, slides_of([TracedCall(task.change)])
    if task.order is not Order.RIGHT:
        return _diagnosing(call, task.order, spelling)
    meaning = "" if change.call.is_self_assignment else _MEANINGS.get(change.call.method, "")
    parts = _ledger(call) + (_counting(task.series) if task.series else [])
    remark = f"{_rule(change.growth)} {meaning}".strip()
    return Question(_spelt(change, spelling), remark, parts, diagram_of(change))


def _spelt(change: Change, spelling: Spelling) -> str:
    """A script may be in either language. C++ assigns to a board that exists, and Python copies."""
    call = change.call
    if call.original and not call.is_self_assignment:
        assigns = spelling is Spelling.CPP and change.before.width
        call = call._replace(method=Method.ASSIGN if assigns else Method.COPY)
    elif call.method == Method.NEW and change.before.width and spelling is Spelling.CPP:
        return f"{call.statement()};"
    return call.statement(spelling)


def diagram_of(change: Change) -> Diagram:
    return lay_out(CallScene(change), ACROSS, UP)


def _ledger(call: CallSlides) -> list[Part]:
    assert call.quiz
    change, asked = call.traced.change, call.quiz.questions
    freed = joined([str(label) for label in change.freed])
    sizes = ", ".join(f"{label}: {array.size}" for label, array in change.allocated.items())
    why_size = [f"{each.array}: {each.why_size}." for each in asked if each.size]
    why_none = [
        f"{each.array}: {each.why_size}." for each in asked if each.is_freed and not each.size
    ]
    copied = [len(change.copied_rows(c)) for _, c in change.allocated if c is not None]
    return [
        Part("Which arrays are freed?", freed or "none", 2, tuple(why_none)),
        Part("Name each new array, with its size.", sizes or "none", 2, tuple(why_size)),
        Part("How many cells are copied?", _added_up([cells for cells in copied if cells])),
    ]


def _counting(series: Series) -> list[Part]:
    more, calls = counted(len(series.exact) - 1, "more time"), counted(len(series.exact), "call")
    return [
        Part(
            f"The same call is made {more}. How many cells do the {calls} copy in all?",
            _added_up(list(series.with_room)),
            3,
        ),
        Part("And on a board with no spare cells?", _added_up(list(series.exact)), 2),
    ]


def _added_up(numbers: list[int]) -> str:
    total = str(sum(numbers))
    return f"{' + '.join(map(str, numbers))} = {total}" if len(numbers) > 1 else total


def _rule(growth: Growth | None) -> str:
    if growth is None:
        return ""
    return (
        f"This board keeps spare cells, drawn grey: {rule(growth)}. Only that last size is "
        "allocated, and only cells in use are copied. No array shrinks."
    )


def _diagnosing(call: CallSlides, order: Order, spelling: Spelling) -> Question:
    change = call.traced.change
    statement = _spelt(change, spelling)
    if order is Order.SHALLOW:
        is_fit = change.original and not change.freed
    else:
        is_fit = change.call.method == Method.ADD_PIECE and not change.growth
    if not is_fit or order not in call.wrong_orders:
        raise FormatError(
            f"cannot ask about {order} for {statement.rstrip(';')}: shallow is for a copy into a "
            "new board, and the others for a drop that frees an array, under exact fit"
        )
    if order is Order.SHALLOW:
        lines, solution = _sharing(change, spelling)
        remark = "A faulty class runs this code. Draw where both boards' fields then point."
    else:
        lines, solution = (_in_cpp if spelling is Spelling.CPP else _in_python)(call, order)
        remark = "A faulty class runs this code"
        if len(change.allocated) > 1:
            remark += ", and does likewise for each other column that the piece touches"
        remark += ". Draw every array that is still allocated afterwards."
        if spelling is Spelling.CPP:
            remark += " Write ? for a value that cannot be known."
    harm, cure = _DIAGNOSES[order, spelling]
    return Question(
        statement,
        f"{_rule(change.growth)} {remark}".strip(),
        [Part("What goes wrong?", harm, 3), Part("How would you mend it?", cure, 2)],
        solution,
        "\n".join(filter(None, lines)),
    )


def _sharing(change: Change, spelling: Spelling) -> tuple[list[str], Diagram]:
    assert change.original
    mine, theirs = names = change.call.board, change.call.args[0]
    ending = ";" if spelling is Spelling.CPP else ""
    lines = [f"{mine}.{field} = {theirs}.{field}{ending}" for field in FIELDS]
    diagram = diagram_of(change.at_rest(change.original))
    return lines, shared(diagram, [shortened(name, 10) for name in names])


def _in_cpp(call: CallSlides, order: Order) -> tuple[list[str], Diagram]:
    change, slides = call.traced.change, call.wrong_orders[order]
    lines = [each.cpp for slide in slides if slide.code for each in slide.code.statements]
    if order is Order.NO_FREE:
        return lines[:-1], never_freed(diagram_of(change))  # less a comment that would tell
    return lines, freed_first(diagram_of(change), change)


def _in_python(call: CallSlides, order: Order) -> tuple[list[str], Diagram]:
    """Python frees an array when its last reference goes, so the two mistakes take other forms."""
    change = call.traced.change
    code = {s.phase: [each.python for each in s.code.statements] for s in call.slides if s.code}
    allocating, copying, filling = (code[p] for p in (Phase.ALLOCATE, Phase.COPY, Phase.FILL))
    if order is Order.NO_FREE:
        lines = [*allocating, *copying, *filling, *code[Phase.REPOINT], _KEEPING]
        return lines, never_freed(diagram_of(change))
    repointing = code[Phase.REPOINT][1:]  # with no `old`
    columns = dict(change.after.columns)
    for (_, c), new in change.allocated.items():
        if c is not None:
            lost = len(change.before.cells(c))
            columns[c] = new._replace(cells=AIR * lost + new.cells[lost:])
    spoilt = replace(change, after=change.after._replace(columns=columns))
    return [*allocating, *repointing, *copying, *filling], diagram_of(spoilt)
