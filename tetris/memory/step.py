"""One call's effect on memory, found by watching the real arrays.

The board reports nothing. We hold its arrays during a call, so that their ids cannot be
reused, compare identities afterwards, keep only values, and let go.
"""

import sys
from dataclasses import dataclass, field
from typing import NamedTuple

from tetris.calls import ASSIGN, COPY, NEW, Call
from tetris.memory import fields
from tetris.memory.fields import Snapshot
from tetris.styled import shortened

OUTER = ("heights", "data")


@dataclass(frozen=True, slots=True)
class Array:
    name: str
    size: int


class Scene(NamedTuple):
    """What the diagrams need beyond a step's figures."""

    before: Snapshot
    after: Snapshot
    method: str = ""
    shift: int = 0
    removed_rows: tuple[int, ...] = ()

    def source(self, column: int) -> str:
        """The cells from which a column's new array was copied."""
        if self.method in (COPY, ASSIGN):
            return self.after.column(column) or ""
        return "" if self.method == NEW else self.before.column(column - self.shift) or ""


@dataclass(frozen=True)
class Step:
    """What one call allocated, freed, kept and copied."""

    call: str
    board: str
    allocated: tuple[Array, ...]
    freed: tuple[Array, ...]
    kept: tuple[Array, ...]
    retained: tuple[Array, ...]
    cells_copied: int
    entries_copied: int
    live_cells: int
    live_bytes: int
    _scene: Scene = field(repr=False)

    @property
    def title(self) -> str:
        """The call with its board's name, if it has one."""
        if not self.board or self._scene.method == ASSIGN:
            return self.call
        return f"{self.board}{' = ' if self._scene.method in (NEW, COPY) else '.'}{self.call}"

    def __str__(self) -> str:
        from tetris.memory.terminal import describe
        from tetris.styled import plain

        return plain(describe(self))

    def _repr_svg_(self) -> str:
        from tetris.memory.svg import sheet

        return sheet([(self.title, self)])


def cells_in(arrays: tuple[Array, ...]) -> int:
    return sum(array.size for array in arrays if array.name not in OUTER)


class Observation:
    """Make one before a call, and `finish` it after."""

    def __init__(self, board: object = None) -> None:
        self._before = fields.snapshot(board)
        self._held = fields.arrays(board)
        self._sizes = {name: len(array) for name, array in self._held.items()}

    def finish(self, board: object, call: Call) -> Step:
        now, after = fields.arrays(board), fields.snapshot(board)
        old_ids, new_ids = set(map(id, self._held.values())), set(map(id, now.values()))
        allocated = tuple(Array(n, len(a)) for n, a in now.items() if id(a) not in old_ids)
        kept = tuple(Array(n, len(a)) for n, a in now.items() if id(a) in old_ids)
        dropped = [name for name, array in self._held.items() if id(array) not in new_ids]
        retained = set(fields.let_go({name: self._held.pop(name) for name in dropped}))
        self.abandon()

        scene = Scene(self._before, after, call.method, call.shift, self._removed_rows(call, after))
        new = {array.name for array in allocated}
        survivors = min(len(after.columns), len(self._before.columns))
        entries = {NEW: 0, COPY: len(after.heights), ASSIGN: len(after.heights)}.get(
            call.method, survivors * len(new.intersection(OUTER))
        )
        distinct = {id(array): array for array in now.values()}
        return Step(
            call=shortened(str(call), 200),
            board=call.board,
            allocated=allocated,
            freed=tuple(Array(n, self._sizes[n]) for n in dropped if n not in retained),
            kept=kept,
            retained=tuple(Array(n, self._sizes[n]) for n in dropped if n in retained),
            cells_copied=sum(
                min(len(column), len(scene.source(c)))
                for c, column in enumerate(after.columns)
                if column and f"data[{c}]" in new
            ),
            entries_copied=entries if new else 0,
            live_cells=cells_in(allocated + kept),
            live_bytes=sys.getsizeof(board) + sum(map(sys.getsizeof, distinct.values())),
            _scene=scene,
        )

    def abandon(self) -> None:
        self._held.clear()

    def _removed_rows(self, call: Call, after: Snapshot) -> tuple[int, ...]:
        if after == self._before:
            return ()
        if call.method == "remove_row":
            return tuple(map(int, call.args[:1]))
        return tuple(self._before.full_rows()) if call.method == "remove_full_rows" else ()
