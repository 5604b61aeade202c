"""The questions of predict mode. Every answer and every reason is read from the change."""

from tetris.files.styled import counted
from tetris.memory.captions.call_captions import rule
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.diagram import Diagram
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.window import Room
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import AIR, DATA, OUTER, Field, Label
from tetris.memory.stepper.slides import ACROSS, UP, Question, Quiz, Slide, picture_of
from tetris.memory.stepper.totals import Totals
from tetris.script.calls import DEFINITIONS

_QUESTION = "Which arrays will this call free, and how large will the new ones be?"
_ACROSS = Room(ACROSS.comfort, ACROSS.limit + 2)  # all the call's lanes, and a gap on either side


def quiz(change: Change, first: Slide, totals: Totals) -> Quiz:
    """It asks about the columns that its pictures show, as they are numbered before the call."""
    diagram = _diagram_before(change, first.diagram)
    columns = set(_positions(diagram))
    if first.second:  # the board that is copied
        columns |= {column for column in _positions(first.diagram) if column >= 0}
    sentence = f"{_QUESTION} Only the columns shown count." if None in diagram.lanes else _QUESTION
    if change.growth:
        sentence += f" Here {rule(change.growth)}."
    board = picture_of(change.before, diagram)
    slide = Slide("guess", None, sentence, totals.labelled(), diagram, (board,), first.second)
    labels = [*(Label(Field.DATA, column) for column in sorted(columns)), *OUTER]
    return Quiz(slide, [_question(change, label) for label in labels])


def _positions(diagram: Diagram) -> list[int]:
    return [lane.position for lane in diagram.lanes if lane]


def _diagram_before(change: Change, during: Diagram) -> Diagram:
    """Memory before the call, in the lanes of the call's own diagram. Nothing is given away."""
    scene = CallScene(change.at_rest(change.before))
    scene.busy = [position - change.shift for position in _positions(during)]
    scene.changed = None
    diagram = lay_out(scene, _ACROSS, UP)
    # A narrow screen should scroll to the same columns as it will for the call.
    busy = {lane.position - change.shift for n in during.busy if (lane := during.lanes[n])}
    indexes = [n for n, lane in enumerate(diagram.lanes) if lane and lane.position in busy]
    return diagram._replace(busy=tuple(indexes))


def _question(change: Change, label: Label) -> Question:
    old, later = change.earlier_arrays.get(label), _after_the_call(change, label)
    new, kept = change.allocated.get(later), change.kept.get(later)
    return Question(
        array=str(label),
        old_size=old.size if old else None,
        is_freed=label in change.freed,
        why_freed=_why_freed(change, label) if old else "",
        size=new.size if new else 0,
        why_size=_why_size(change, label),
        kept_size=kept.size if kept else 0,
    )


def _after_the_call(change: Change, label: Label) -> Label:
    return label if label.column is None else Label(Field.DATA, label.column + change.shift)


def _why_freed(change: Change, label: Label) -> str:
    if label in change.retained:
        return "the board drops it, but something else still holds it"
    if label not in change.freed:
        return _why_unchanged(change, label)
    if change.call.method in DEFINITIONS:
        return "the whole board is replaced"
    if new := change.allocated.get(_after_the_call(change, label)):
        cause = f"{_rows_go(change)}, so " if change.removed_rows else ""
        noun = "cell" if label.is_column else "slot"
        return f"{cause}an array of {counted(new.size, noun)} replaces it"
    return _why_no_array(change, label)


def _why_size(change: Change, label: Label) -> str:
    later = _after_the_call(change, label)
    if later in change.kept:
        return _why_unchanged(change, later)
    if later not in change.allocated:
        return _why_no_array(change, label)
    if later.column is None and change.original:
        return f"a copy has arrays of its own, and its width is {change.after.width}"
    if later.column is None:
        return f"the width becomes {change.after.width}"
    if change.growth:
        return _why_so_much_room(change, later)
    if change.removed_rows:
        return _what_is_left(change, later.column)
    return _what_it_holds(change, later.column)


def _why_so_much_room(change: Change, label: Label) -> str:
    new, old = change.allocated[label], change.freed.get(label)
    needed = counted(len(new.cells), "cell")
    if old and change.call.method not in DEFINITIONS:
        return f"{needed} do not fit in {old.size:,}, and the rule of growth gives {new.size:,}"
    return f"it needs {needed}, and the rule of growth gives {new.size:,}"


def _why_unchanged(change: Change, label: Label) -> str:
    if change.growth and label in change.overwritten:
        array = change.live[label]
        return f"it needs {counted(len(array.cells), 'cell')}, and has room for {array.size:,}"
    if label in change.resized or label in change.overwritten:
        return "it is changed in place"
    if not label.is_column:
        is_as_wide = change.before.width == change.after.width
        return "the width stays the same" if is_as_wide else "it is reused"
    if DATA in change.allocated:
        return "only the pointer to it is copied"
    return "the call does not change its cells"


def _why_no_array(change: Change, label: Label) -> str:
    if not change.after.data_array:
        return "the board lets go of everything"
    if label.column is None:
        return "nothing points to it"
    if not 0 <= label.column + change.shift < change.after.length(Field.DATA):
        return "its column is removed"
    if label not in change.earlier_arrays or change.call.method in DEFINITIONS:
        return "an empty column is null"
    if not change.removed_rows:
        return "no square is left in its column, so the slot becomes null"
    air = len(change.inherited(label.column))
    left = f"only {counted(air, 'cell')} of air" if air else "nothing"
    return f"{_rows_go(change)}, which leaves {left}, so the slot becomes null"


def _rows_go(change: Change) -> str:
    return counted(len(change.removed_rows), "row goes", "rows go")


def _what_is_left(change: Change, column: int) -> str:
    old, rows = len(change.before.cells(column)), len(change.removed_rows)
    words = f"{counted(old, 'cell')} less {counted(rows, 'row')}"
    air_on_top = old - rows - len(change.after.cells(column))
    if air_on_top > 0:
        return f"{words} and {air_on_top:,} of air on top"
    if air := change.after.cells(column).count(AIR):
        return f"{words}, keeping {air:,} of air under the top square"
    return words


def _what_it_holds(change: Change, column: int) -> str:
    """Air is the usual mistake, so it is always named."""
    cells, copied = change.after.cells(column), len(change.copied_rows(column))
    parts = []
    if copied:
        air = change.inherited(column)[:copied].count(AIR)
        parts.append(f"{counted(copied, 'cell')} copied" + (f" ({air:,} of air)" if air else ""))
    if fresh := cells[copied:]:
        air = fresh.count(AIR)
        squares = counted(len(fresh) - air, "square")
        parts.append(f"{counted(air, 'cell')} of air under {squares}" if air else squares)
    return ", then ".join(parts) or "it has no cells"
