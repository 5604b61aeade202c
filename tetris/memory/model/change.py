"""What one call did to one board, as far as the snapshots before and after it prove."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from tetris.memory.model.snapshot import AIR, OUTER, Array, Field, Label, Snapshot, without_rows
from tetris.script.calls import DEFINITIONS, Call, Method

if TYPE_CHECKING:
    from tetris.doubling import Growth

Arrays: TypeAlias = dict[Label, Array]


def cells_in(arrays: Arrays) -> int:
    return sum(array.size for label, array in arrays.items() if label.is_column)


@dataclass(frozen=True)
class Change:
    """What one call did to one board.

    Arrays are labelled as after the call, except those that the board dropped.
    """

    call: Call
    before: Snapshot
    after: Snapshot
    unfreed: frozenset[int] = frozenset()  # dropped arrays that are still allocated
    original: Snapshot | None = None  # the board that a copy or an assignment reads
    growth: "Growth | None" = None  # its rule, if it means to have spare room

    def at_rest(self, board: Snapshot) -> "Change":
        """One of its boards with nothing happening, to be drawn as it stands."""
        return Change(Call(""), board, board, growth=self.growth)

    @cached_property
    def earlier_arrays(self) -> Arrays:
        return self.before.arrays()

    @cached_property
    def _old(self) -> dict[int, tuple[Label, Array]]:
        return {array.identity: (label, array) for label, array in self.earlier_arrays.items()}

    @cached_property
    def live(self) -> Arrays:
        return self.after.arrays()

    @cached_property
    def allocated(self) -> Arrays:
        """New to this board. One that it shares with the original was not allocated."""
        shared = self.original.arrays().values() if self.original else ()
        known = self._old.keys() | {array.identity for array in shared}
        arrays = {}
        for label, array in self.live.items():
            if array.identity not in known:
                known.add(array.identity)  # two pointers to one new array are one allocation
                arrays[label] = array
        return arrays

    @cached_property
    def kept(self) -> Arrays:
        return {label: array for label, array in self.live.items() if label not in self.allocated}

    @cached_property
    def _dropped(self) -> Arrays:
        present = {array.identity for array in self.live.values()}
        return dict(old for identity, old in self._old.items() if identity not in present)

    @cached_property
    def freed(self) -> Arrays:
        return {k: old for k, old in self._dropped.items() if old.identity not in self.unfreed}

    @cached_property
    def retained(self) -> Arrays:
        return {k: old for k, old in self._dropped.items() if old.identity in self.unfreed}

    def spare_cells(self, arrays: Arrays) -> int:
        """How many cells of some live arrays lie above their columns' heights."""
        sizes = (
            (a.size, self.after.height(c) or 0) for (_, c), a in arrays.items() if c is not None
        )
        return sum(max(0, size - height) for size, height in sizes)

    def earlier(self, array: Array) -> Array:
        """A kept array as it was before the call."""
        return self._old[array.identity][1] if array.identity in self._old else array

    @cached_property
    def resized(self) -> Arrays:
        """The same objects, with another length."""
        return {k: now for k, now in self.kept.items() if now.size != self.earlier(now).size}

    @cached_property
    def overwritten(self) -> Arrays:
        """The same columns, as long as they were, with other cells."""
        return {
            label: now
            for label, now in self.kept.items()
            if now.cells != self.earlier(now).cells and label not in self.resized
        }

    @cached_property
    def shift(self) -> int:
        """How far to the right the columns moved."""
        if self.before.length(Field.DATA) == self.after.length(Field.DATA):
            return 0
        for column, array in self.after.columns.items():
            label, _ = self._old.get(array.identity, (None, None))
            if label and label.column is not None and array.size:
                return column - label.column
        return self.call.shift

    @cached_property
    def removed_rows(self) -> Sequence[int]:
        """The rows that the call should remove, if the squares show that just those went."""
        rows = []
        if self.call.method == Method.REMOVE_FULL_ROWS:
            rows = self.before.full_rows()
        elif self.call.method == Method.REMOVE_ROW:
            rows = [int(row) for row in self.call.args[:1]]
        if not rows:
            return ()
        before, after = self.before.contents(), self.after.contents()
        if before == after:
            return ()
        left = [without_rows(cells, rows).rstrip(AIR) for cells in before]
        return rows if left == [cells.rstrip(AIR) for cells in after] else ()

    @property
    def source(self) -> Snapshot:
        """The board from which the new arrays could be copied."""
        if self.call.method in DEFINITIONS:
            return self.original or Snapshot()
        return self.before

    @property
    def source_shift(self) -> int:
        return 0 if self.call.method in DEFINITIONS else self.shift

    def inherited(self, column: int) -> str:
        """The cells that a column's new array could take over, each in its new row."""
        old = column - self.source_shift
        cells = self.source.cells(old)[: self.source.height(old)]
        return without_rows(cells, self.removed_rows) if self.removed_rows else cells

    def copied_rows(self, column: int) -> Sequence[int]:
        """The rows of a new array that hold the old one's cell, or a square on its air."""
        old, new = self.inherited(column), self.after.cells(column)
        if new.startswith(old) or old.startswith(new):
            return range(min(len(old), len(new)))
        pairs = enumerate(zip(old, new, strict=False))
        return [row for row, (was, now) in pairs if was in (now, AIR)]

    def copied_runs(self, column: int) -> list[tuple[range, int]]:
        """The same rows, in runs, each with how many rows higher it was in the old array.

        Empty if they do not all stand at the foot of the new array, as in a wrong board.
        """
        rows = self.copied_rows(column)
        if not rows or rows[-1] != len(rows) - 1:
            return []
        runs, start = [], 0
        for skipped, removed in enumerate([*self.removed_rows, None]):
            stop = len(rows) if removed is None else min(len(rows), removed - skipped)
            if stop > start:
                runs.append((range(start, stop), skipped))
                start = stop
        return runs

    def filled_rows(self, column: int) -> Sequence[int]:
        """The rows of a new array that hold something else than the old one did."""
        old, new = self.inherited(column), self.after.cells(column)
        if new.startswith(old) or old.startswith(new):
            return range(len(old), len(new))
        return [row for row, cell in enumerate(new) if old[row : row + 1] != cell]

    @cached_property
    def cells_copied(self) -> int:
        return sum(len(self.copied_rows(c)) for _, c in self.allocated if c is not None)

    @cached_property
    def entries_copied(self) -> int:
        """Entries of new outer arrays that came from old ones. A copy makes its own pointers."""
        if self.call.method == Method.CLEAR:
            return 0
        fields = [label.field for label in OUTER if label in self.allocated]
        return sum(map(self.entries_copied_into, fields))

    def entries_copied_into(self, field: Field) -> int:
        if self.original and field is Field.DATA:
            return 0
        source, after, shift = self.source, self.after, self.source_shift
        span = range(max(0, shift), min(after.length(field), source.length(field) + shift))
        old, new = _outer_entries(source, field), _outer_entries(after, field)
        occupied = new.keys() | {column + shift for column in old}
        differing = [c for c in occupied if c in span and new.get(c) != old.get(c - shift)]
        return len(span) - len(differing)


def _outer_entries(board: Snapshot, field: Field) -> Mapping[int, int | None]:
    """The heights that are not zero, or the identities of the columns that are not null."""
    if field is Field.HEIGHTS:
        return board.heights
    return {column: array.identity for column, array in board.columns.items()}
