"""One call's effect on memory, as users read it."""

from dataclasses import dataclass, field

from tetris.files.styled import plain, shortened
from tetris.memory.captions.call_captions import title
from tetris.memory.diagram.characters import describe
from tetris.memory.diagram.panels import Panel, sheet
from tetris.memory.model.change import Arrays, Change, cells_in
from tetris.memory.model.recording import TracedCall
from tetris.memory.observation import Observation
from tetris.script.calls import Call


@dataclass(frozen=True, slots=True)
class Array:
    """An array as the ledger lists it: where it hangs, and its size."""

    name: str
    size: int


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
    resized: tuple[Array, ...]
    spare_cells: int
    change: Change = field(repr=False, compare=False)

    @property
    def title(self) -> str:
        """The call with its board's name, if it has one."""
        return title(self.change.call)

    def __str__(self) -> str:
        return plain(describe(TracedCall(self.change)))

    def _repr_svg_(self) -> str:
        return sheet([Panel(self.title, self.change)])


def step_of(change: Change) -> Step:
    def listed(arrays: Arrays) -> tuple[Array, ...]:
        return tuple([Array(str(label), array.size) for label, array in arrays.items()])

    return Step(
        call=shortened(str(change.call), 200),
        board=change.call.board,
        allocated=listed(change.allocated),
        freed=listed(change.freed),
        kept=listed(change.kept),
        retained=listed(change.retained),
        cells_copied=change.cells_copied,
        entries_copied=change.entries_copied,
        live_cells=cells_in(change.live),
        live_bytes=change.after.footprint,
        resized=listed(change.resized),
        spare_cells=change.spare_cells(change.live),
        change=change,
    )


def board_picture(board: object) -> str:
    return sheet([Panel("", Observation(board).finish(board, Call("")))])
