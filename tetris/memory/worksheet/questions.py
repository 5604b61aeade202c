"""A task in words: what is asked, and the answers. Each answer is read from the real change."""

from dataclasses import replace
from typing import NamedTuple

from tetris.doubling import FIRST_CAPACITY, Growth
from tetris.errors import FormatError
from tetris.files.styled import counted, joined
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.diagram import Diagram
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.window import Room
from tetris.memory.diagram.wrong_orders import Order, freed_first, never_freed
from tetris.memory.model.change import Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import AIR
from tetris.memory.stepper.by_phase import slides_of
from tetris.memory.stepper.slides import CallSlides
from tetris.memory.worksheet.tasks import MAX_COLUMNS, MAX_ROWS, Series, Task
from tetris.script.calls import Call, Method, Spelling

# Nothing that a task may have is left out.
ACROSS, UP = Room(2 * MAX_COLUMNS, 2 * MAX_COLUMNS), Room(MAX_ROWS, MAX_ROWS)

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
        "Allocate a new heights, data and columns, and copy into them. Free any old ones.",
    ),
    (Order.FREE_FIRST, Spelling.PYTHON): (
        "It repoints too soon, which frees the old array. The new one is then copied onto itself, "
        "and the old squares are lost.",
        "Repoint after the copy.",
    ),
    (Order.NO_FREE, Spelling.PYTHON): (
        "A leak. The list still refers to the old array, so Python cannot free it.",
        "Keep no reference to it: write del old as the last line.",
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
    change, [call] = task.traced.change, slides_of([task.traced])
    if task.order is not Order.RIGHT:
        return _diagnosing(call, task.order, spelling)
    parts = _ledger(call) + (_counting(task.series) if task.series else [])
    return Question(_spelt(change.call, spelling), _rule(change.growth), parts, diagram_of(change))


def _spelt(call: Call, spelling: Spelling) -> str:
    """In Python, `t = u` would only give the board a second name."""
    if spelling is Spelling.PYTHON and call.original and not call.is_self_assignment:
        call = call._replace(method=Method.COPY)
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
        ),
        Part("How many would they copy under exact fit?", _added_up(list(series.exact))),
    ]


def _added_up(numbers: list[int]) -> str:
    total = str(sum(numbers))
    return f"{' + '.join(map(str, numbers))} = {total}" if len(numbers) > 1 else total


def _rule(growth: Growth | None) -> str:
    if growth is None:
        return ""
    if growth.cells:
        step = f"grows by {growth.cells:,}"
    elif growth.factor == 2:
        step = "doubles"
    else:
        step = f"is multiplied by {float(growth.factor):.10g} and rounded up"
    return (
        f"This board keeps spare cells, drawn grey. A column's first size is "
        f"{growth.cells or FIRST_CAPACITY:,}. If a column needs more, the size {step} until it is "
        "enough, and one new array is allocated. Only cells in use are copied. No array shrinks."
    )


def _diagnosing(call: CallSlides, order: Order, spelling: Spelling) -> Question:
    change = call.traced.change
    statement = _spelt(change.call, spelling)
    if order not in call.wrong_orders:
        raise FormatError(f"the wrong order {order} does no harm to {statement}")
    slides = call.wrong_orders[order][: 1 if order is Order.SHALLOW else None]
    codes = [slide.code for slide in slides if slide.code]
    lines = [getattr(each, spelling.value) for code in codes for each in code.statements]
    solution = slides[0].diagram
    remark = "A faulty class runs this code"
    if any("likewise" in code.note for code in codes):
        remark += ", and does likewise for each other column that the call changes"
    if order is Order.SHALLOW:
        remark += f", in which other is {change.call.original}"
    elif spelling is Spelling.PYTHON:
        lines, solution = _in_python(call, order)
    elif order is Order.NO_FREE:
        lines, solution = lines[:-1], never_freed(diagram_of(change))  # less a comment that tells
    else:
        solution = freed_first(diagram_of(change), change)
    harm, cure = _DIAGNOSES[order, spelling]
    if order is Order.SHALLOW and change.freed and spelling is Spelling.CPP:
        harm += f" It also leaks the {len(change.freed)} arrays that it had, which are not drawn."
    return Question(
        statement,
        f"{_rule(change.growth)} {remark}. Draw every array that is still allocated afterwards, "
        "with ? for a value that cannot be known.",
        [Part("What goes wrong?", harm, 3), Part("How would you mend it?", cure, 2)],
        solution,
        "\n".join(filter(None, lines)),
    )


def _in_python(call: CallSlides, order: Order) -> tuple[list[str], Diagram]:
    """Python frees an array when its last reference goes, so the two mistakes take other forms."""
    change = call.traced.change
    if change.call.method != Method.ADD_PIECE or change.growth:
        raise FormatError(f"in Python, {order} is asked only of a drop under exact fit")
    code = {s.phase: [each.python for each in s.code.statements] for s in call.slides if s.code}
    allocating, copying, filling = (code[p] for p in (Phase.ALLOCATE, Phase.COPY, Phase.FILL))
    if order is Order.NO_FREE:
        lines = [*allocating, *copying, *filling, *code[Phase.REPOINT], "self.seen.append(old)"]
        return lines, never_freed(diagram_of(change))
    repointing = code[Phase.REPOINT][1:]  # with no `old`
    columns = dict(change.after.columns)
    for (_, c), new in change.allocated.items():
        if c is not None:
            lost = len(change.before.cells(c))
            columns[c] = new._replace(cells=AIR * lost + new.cells[lost:])
    spoilt = replace(change, after=change.after._replace(columns=columns))
    return [*allocating, *repointing, *copying, *filling], diagram_of(spoilt)
