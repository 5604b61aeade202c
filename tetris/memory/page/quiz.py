"""The questions of predict mode. Every answer and every reason is read from the change."""

from tetris.files.styled import counted
from tetris.memory.draw.diagram import Diagram
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import OUTER, Field, Label
from tetris.memory.page.slides import Question
from tetris.script.calls import DEFINITIONS


def questions(change: Change, diagram: Diagram) -> tuple[list[Question], list[Question]]:
    """About each array that there is, and each place where a new one could hang."""
    positions = [lane.position for lane in diagram.lanes if lane]
    before = change.before.arrays()
    olds = [Label(Field.DATA, position - change.shift) for position in positions] + list(OUTER)
    slots = range(change.after.length(Field.DATA))
    news = [Label(Field.DATA, position) for position in positions if position in slots]
    about_old = [
        Question(str(label), before[label].size, label in change.freed, _fate(change, label))
        for label in olds
        if label in before
    ]
    return about_old, [_new(change, label) for label in (*news, *OUTER)]


def _fate(change: Change, label: Label) -> str:
    if label in change.retained:
        return "the board drops it, but something else still holds it"
    if label not in change.freed:
        return _why_unchanged(change, label)
    if not change.after.data_array:
        return "the board lets go of everything"
    if change.call.method in DEFINITIONS:
        return "the whole board is replaced"
    if label.column is None:
        if new := change.allocated.get(label):
            return f"an array of {counted(new.size, 'slot')} replaces it"
        return "nothing points to it"
    column = label.column + change.shift
    if not 0 <= column < change.after.length(Field.DATA):
        return "its column is removed"
    if new := change.allocated.get(Label(Field.DATA, column)):
        return f"an array of {counted(new.size, 'cell')} replaces it"
    return "no square is left in its column, so the slot becomes null"


def _why_unchanged(change: Change, label: Label) -> str:
    if label in change.resized or label in change.overwritten:
        return "it is changed in place"
    if not label.is_column:
        is_as_wide = change.before.width == change.after.width
        return "the width stays the same" if is_as_wide else "it is reused"
    if Label(Field.DATA) in change.allocated:
        return "only the pointer to it is copied"
    return "the call does not change its cells"


def _new(change: Change, label: Label) -> Question:
    new, column = change.allocated.get(label), label.column
    if new is None:
        if label in change.live:
            why = _why_unchanged(change, label)
        elif label.is_column:
            why = "an empty column is null"
        else:
            why = "the board has no arrays afterwards"
        return Question(str(label), 0, False, why)
    if column is None:
        return Question(str(label), new.size, False, f"the width becomes {change.after.width}")
    copied = len(change.copied_rows(column))
    why = f"{counted(copied, 'cell')} copied and {new.size - copied} filled"
    if change.removed_rows:
        old, rows = len(change.before.cells(column)), len(change.removed_rows)
        air = old - rows - new.size
        why = f"{counted(old, 'cell')} less {counted(rows, 'row')}"
        if air > 0:
            why += f" and {air} of air on top"
    return Question(str(label), new.size, False, why)
