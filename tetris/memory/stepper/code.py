"""The statements that would do each phase of a call, in C++ and in Python.

They hold this call's own numbers and concern one column, so they never add up to a method that
a student could hand in. The tests compile and run them.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tetris.files.styled import counted, joined, shortened
from tetris.memory.captions.call_captions import mistakes_after, only_fills
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.model.change import Arrays, Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import AIR, DATA, HEIGHTS, OUTER, Field
from tetris.memory.stepper.languages import Loop, Statement, assignment, cell_assignment, comment
from tetris.script.calls import WIDTH_CHANGES, Method

_MOST_LOOPS = 3  # in one phase


class Code(NamedTuple):
    """What the page shows of one phase."""

    note: str  # which columns it is about
    statements: tuple[Statement, ...] = ()


def is_by_the_book(change: Change) -> bool:
    """Whether the call did just what the five steps do. A `Trace` may be of any class."""
    in_place = _columns(change.overwritten)
    if (
        change.resized
        or change.retained
        or mistakes_after(change)
        or (in_place and not change.growth)
    ):
        return False
    for arrays in (change.allocated, change.freed):
        if (DATA in arrays) != (HEIGHTS in arrays):
            return False
    columns = _columns(change.allocated)
    if not all(_inherits(change, column) for column in columns + in_place):
        return False
    for column in set(_columns(change.kept)) - set(in_place):
        if change.before.columns.get(column - change.shift) != change.after.columns[column]:
            return False
    if DATA not in change.allocated:
        return change.after.width in (0, change.before.width) and change.shift == 0
    if change.call.method in WIDTH_CHANGES:
        return not columns and change.entries_copied == 2 * _entries_that_stay(change)
    if change.original:
        return change.after.contents() == change.original.contents()
    return change.call.method == Method.NEW and not columns


def _columns(labels: Arrays) -> list[int]:
    return [label.column for label in labels if label.column is not None]


def _copied(change: Change, column: int) -> int:
    return sum(len(rows) for rows, _ in change.copied_runs(column))


def _inherits(change: Change, column: int) -> bool:
    """Whether a column takes over every old cell that it has room for."""
    room = len(change.after.cells(column))
    return _copied(change, column) == min(room, len(change.inherited(column)))


def _entries_that_stay(change: Change) -> int:
    return min(change.before.length(Field.DATA), change.after.length(Field.DATA))


class CallCode:
    """The code of a call that goes by the book.

    One column stands for all that get a new array, one for all that only lose theirs, and one for
    all that change within their spare room.
    """

    def __init__(self, change: Change) -> None:
        self._change = change
        self._has_new_outers, self._has_old_outers = DATA in change.allocated, DATA in change.freed
        new, freed = _columns(change.allocated), _columns(change.freed)
        only_freed = freed if self._has_old_outers else sorted(set(freed) - set(new))
        self._renewed = max(new, key=self._how_telling, default=None)
        self._dropped = min(only_freed, default=None)
        self._is_replaced = self._renewed in freed and not self._has_old_outers
        self._new, self._freed, self._in_place = new, freed, _columns(change.overwritten)
        self._copied_into = {column for column in new if _copied(change, column)}
        self._reused = max(self._in_place, key=self._how_telling, default=None)

    def _how_telling(self, column: int) -> tuple[bool, bool, int, bool]:
        """The best example copies cells, past a removed row and in loops, and fills in air."""
        copied, runs = _copied(self._change, column), self._change.copied_runs(column)
        moves, loops = any(skipped for _, skipped in runs), sum(len(rows) > 1 for rows, _ in runs)
        return copied > 0, moves, min(loops, 2), AIR in self._change.after.cells(column)[copied:]

    def _note(self, phase: Phase) -> str:
        """Which of the columns that have this phase the statements are for."""
        change, new, freed = self._change, set(self._new), set(self._freed)
        if change.call.method in WIDTH_CHANGES or (change.original and phase is Phase.FILL):
            return ""
        columns = {
            Phase.COPY: self._copied_into,
            Phase.FILL: new | set(self._in_place),
            Phase.REPOINT: new if self._has_old_outers else new | freed | set(self._in_place),
            Phase.FREE: freed,
        }.get(phase, new)
        examples = {self._renewed, self._dropped, self._reused}
        if self._has_old_outers:  # the old board's columns and the new one's are not the same
            examples = {self._dropped if phase is Phase.FREE else self._renewed}
        if not (shown := sorted(columns & examples)):
            return ""
        note = f"for column{'s' if len(shown) > 1 else ''} {joined(list(map(str, shown)))}"
        if others := len(columns) - len(shown):
            note += f"; likewise for {counted(others, 'other')}"
        return note

    def of(self, phase: Phase, order: Order = Order.RIGHT) -> Code:
        statements = {
            Phase.ALLOCATE: self._allocating(),
            Phase.COPY: self._copying(),
            Phase.FILL: self._filling(),
            Phase.REPOINT: self._repointing(keeps_addresses=order is Order.RIGHT),
            Phase.FREE: self._freeing(order),
            Phase.UNCHANGED: iter([comment("nothing to reallocate")]),
        }
        return Code(self._note(phase), tuple(statements[phase]))

    def _allocating(self) -> Iterator[Statement]:
        after = self._change.after
        if self._has_new_outers:
            yield Statement(
                f"int* new_heights = new int[{after.width}];", f"new_heights = [0] * {after.width}"
            )
            yield Statement(
                f"char** new_data = new char*[{after.width}];", f"new_data = [None] * {after.width}"
            )
        if self._renewed is not None:
            size = after.columns[self._renewed].size
            python = f"# AIR is an array of one space\nfresh = AIR * {size}"
            yield Statement(f"char* fresh = new char[{size}];", python)

    def _copying(self) -> Iterator[Statement]:
        change = self._change
        source = "other" if change.original else "self"
        if change.original:
            yield comment(f"other is {shortened(change.call.args[0], 20)}")
            loop = Loop("c", range(change.after.length(Field.DATA)))
            c = loop.subscript()
            yield loop.around(assignment(f"new_heights[{c}]", f"other.heights[{c}]"))
        elif self._has_new_outers:
            first = max(0, -change.shift)
            loop = Loop("c", range(first, first + _entries_that_stay(change)))
            for field in Field:
                target = f"new_{field}[{loop.subscript(change.shift)}]"
                yield loop.around(assignment(target, f"self.{field}[{loop.subscript()}]"))
        if self._renewed is not None:
            yield from _few(list(self._copying_cells(source, self._renewed)))

    def _copying_cells(self, source: str, column: int) -> Iterator[Statement]:
        for rows, skipped in self._change.copied_runs(column):
            loop = Loop("r", rows)
            old_cell = f"{source}.data[{column}][{loop.subscript(skipped)}]"
            yield loop.around(assignment(f"fresh[{loop.subscript()}]", old_cell))

    def _filling(self) -> Iterator[Statement]:
        change, slots = self._change, range(self._change.after.length(Field.DATA))
        if change.original:
            empty = next(c for c in slots if c not in change.after.columns)
            yield assignment(f"new_data[{empty}]", "None")
            if len(slots) - len(change.after.columns) > 1:
                yield comment("likewise for each empty column")
        elif self._has_new_outers:
            if change.call.method in WIDTH_CHANGES:
                slots = slots[:1] if change.shift else slots[-1:]  # the added column
            loop = Loop("c", slots)
            yield loop.around(assignment(f"new_heights[{loop.subscript()}]", "0"))
            yield loop.around(assignment(f"new_data[{loop.subscript()}]", "None"))
        else:
            if self._renewed is not None:
                yield from _few(list(self._filling_cells(self._renewed, "fresh")))
            if self._reused is not None:
                yield from self._filling_in_place(self._reused)

    def _filling_in_place(self, column: int) -> Iterator[Statement]:
        array, loops = f"self.data[{column}]", []
        for rows, skipped in self._change.copied_runs(column):
            if skipped:  # they move down over the removed rows
                loop = Loop("r", rows)
                higher = f"{array}[{loop.subscript(skipped)}]"
                loops.append(loop.around(assignment(f"{array}[{loop.subscript()}]", higher)))
        yield from _few([*loops, *self._filling_cells(column, array)])
        before, after = (board.cells(column) for board in (self._change.before, self._change.after))
        if vacated := range(len(after), len(before)):  # a spare cell holds a space
            loop = Loop("r", vacated)
            yield loop.around(cell_assignment(f"{array}[{loop.subscript()}]", AIR))
        if only_fills(self._change):  # no later phase will store the height
            yield self._storing_height(column)

    def _storing_height(self, column: int) -> Statement:
        return assignment(f"self.heights[{column}]", str(self._change.after.height(column)))

    def _filling_cells(self, column: int, array: str) -> Iterator[Statement]:
        """One loop for each run of like cells."""
        cells = self._change.after.cells(column)
        runs: list[range] = []
        for row in self._change.filled_rows(column):
            if runs and runs[-1].stop == row and cells[row - 1] == cells[row]:
                runs[-1] = range(runs[-1].start, row + 1)
            else:
                runs.append(range(row, row + 1))
        for rows in runs:
            loop = Loop("r", rows)
            yield loop.around(cell_assignment(f"{array}[{loop.subscript()}]", cells[rows.start]))

    def _repointing(self, *, keeps_addresses: bool) -> Iterator[Statement]:
        if self._has_new_outers or self._has_old_outers:
            return self._repointing_outers(keeps_addresses)
        return self._repointing_slots(keeps_addresses)

    def _repointing_outers(self, keeps_addresses: bool) -> Iterator[Statement]:
        if self._renewed is not None:
            yield assignment(f"new_data[{self._renewed}]", "fresh")
        for field, cpp_type in ((Field.HEIGHTS, "int*"), (Field.DATA, "char**")):
            if self._has_old_outers and keeps_addresses:
                yield assignment(f"old_{field}", f"self.{field}", cpp_type)
            yield assignment(f"self.{field}", f"new_{field}" if self._has_new_outers else "None")
        yield assignment("self.width", str(self._change.after.width))

    def _repointing_slots(self, keeps_addresses: bool) -> Iterator[Statement]:
        for column, old in self._old_columns().items():
            if keeps_addresses and old:
                yield assignment(old, f"self.data[{column}]", "char*")
            yield assignment(f"self.data[{column}]", "fresh" if column == self._renewed else "None")
            yield self._storing_height(column)
        if self._change.growth and self._renewed is not None:  # Python's arrays know their length
            yield Statement(
                f"// and note the capacity, {self._change.after.columns[self._renewed].size}"
            )
        if self._reused is not None:
            yield self._storing_height(self._reused)

    def _old_columns(self) -> dict[int, str]:
        """The columns that are shown, each with the local that keeps its old array, if any."""
        names = {}
        if self._renewed is not None:
            names[self._renewed] = "old" if self._is_replaced else ""
        if self._dropped is not None:
            names[self._dropped] = "emptied" if names else "old"
        return names

    def _freeing(self, order: Order) -> Iterator[Statement]:
        if order is Order.NO_FREE:
            yield comment("no delete[]: the address is lost")
        elif self._has_old_outers:
            yield from self._freeing_outers("old_" if order is Order.RIGHT else "")
        else:
            olds = {column: old for column, old in self._old_columns().items() if old}
            directly = [f"delete[] data[{column}];" for column in olds]
            if order is Order.FREE_FIRST:
                yield from map(Statement, directly)
                return
            yield from (Statement(f"delete[] {old};", f"del {old}") for old in olds.values())
            yield Statement("\n// ".join(["// or, just before repointing:", *directly]))

    def _freeing_outers(self, prefix: str) -> Iterator[Statement]:
        if self._dropped is not None:
            yield Statement(f"delete[] {prefix}data[{self._dropped}];")
        for label in OUTER:
            yield Statement(f"delete[] {prefix}{label};", f"del {prefix}{label}")
        if self._dropped is not None:
            yield Statement("", f"# column {self._dropped} goes with {prefix}data")


def _few(loops: list[Statement]) -> list[Statement]:
    if len(loops) <= _MOST_LOOPS:
        return loops
    shown = loops[: _MOST_LOOPS - 1]
    return [*shown, comment(f"and {len(loops) - len(shown):,} more like these")]
