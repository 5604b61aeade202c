"""Slides for one call with its phases in a wrong order, as C++ would suffer it."""

from collections.abc import Iterator
from copy import copy

from tetris.files.styled import counted
from tetris.memory.captions.call_captions import spoken, what_is_copied
from tetris.memory.diagram.wrong_orders import Order, freed_first, never_freed, unknown_cells
from tetris.memory.model.change import Change
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import DATA, Field
from tetris.memory.stepper.code import CallCode
from tetris.memory.stepper.slides import BoardPicture, Slide
from tetris.memory.stepper.totals import Totals
from tetris.script.calls import WIDENING

MAX_STEPS = 50  # more than a lecture has. Later steps would only make a long page larger.


def wrong_orders(
    change: Change, code: CallCode, slides: list[Slide], totals: Totals
) -> dict[Order, list[Slide]]:
    """Those that would harm this call. `totals` are from before it."""
    right = {slide.phase: slide for slide in slides if slide.phase}
    orders = {}
    # An assignment copies from another board, so it may free its own arrays first.
    if Phase.FREE in right and Phase.COPY in right and not change.original:
        orders[Order.FREE_FIRST] = list(_freeing_first(change, code, right, copy(totals)))
    if Phase.FREE in right:
        orders[Order.NO_FREE] = _never_freeing(change, code, slides)
    return orders


def _freeing_first(
    change: Change, code: CallCode, right: dict[Phase, Slide], totals: Totals
) -> Iterator[Slide]:
    yield right[Phase.ALLOCATE]
    totals.add(change, Phase.ALLOCATE)
    diagram = freed_first(right[Phase.ALLOCATE].diagram, change)
    boards = _spoilt_boards(change, *right[Phase.ALLOCATE].boards)
    for phase in (Phase.FREE, Phase.COPY, Phase.FILL, Phase.REPOINT):
        if phase in right:
            totals.add(change, phase)
            yield right[phase]._replace(
                phase=Phase.ALLOCATE if phase is Phase.FREE else phase,  # nothing is written yet
                sentence=_freeing_first_sentence(change, phase, right[phase].sentence),
                totals=totals.labelled(),
                diagram=diagram,
                boards=boards,
                code=code.of(phase, Order.FREE_FIRST),
                is_alarm=True,
            )


def _freeing_first_sentence(change: Change, phase: Phase, right: str) -> str:
    if phase is Phase.FREE:
        return f"Too soon: free {spoken(change.freed)}. The board still points there."
    if phase is Phase.COPY:
        return (
            f"A dangling read: copy {what_is_copied(change)} from freed memory, "
            "which may hold anything, even the old values."
        )
    if phase is Phase.FILL:
        return right
    if DATA in change.freed:
        return "Repoint. The copied pointers could lead anywhere, and the columns may be lost."
    cells = counted(change.cells_copied, "cell")
    return f"Repoint. Nothing dangles now, but {cells} of the board could hold anything."


def _spoilt_boards(
    change: Change, before: BoardPicture, after: BoardPicture
) -> tuple[BoardPicture, BoardPicture]:
    if DATA in change.freed:
        added = set()  # a new column's height is filled in, not copied
        if change.call.method in WIDENING:
            added.add(0 if change.shift else change.before.length(Field.DATA))
        return _without_heights(before, set()), _without_heights(after, added)
    freed = {c: array.size for (_, c), array in change.freed.items() if c is not None}
    copied = {c: len(change.copied_rows(c)) for _, c in change.allocated if c is not None}
    return _with_unknown_cells(before, freed), _with_unknown_cells(after, copied)


def _without_heights(picture: BoardPicture, known: set[int]) -> BoardPicture:
    unknown = {c: None for c in picture.columns if c is not None and c not in known}
    return picture._replace(board=picture.board._replace(heights=unknown, columns={}))


def _with_unknown_cells(picture: BoardPicture, counts: dict[int, int]) -> BoardPicture:
    columns = dict(picture.board.columns)
    for column, count in counts.items():
        cells = unknown_cells(columns[column].cells, count, picture.marked.get(column, ()))
        columns[column] = columns[column]._replace(cells=cells)
    return picture._replace(board=picture.board._replace(columns=columns))


def _never_freeing(change: Change, code: CallCode, slides: list[Slide]) -> list[Slide]:
    *earlier, repointing, freeing = slides
    repointing = repointing._replace(
        sentence=f"{repointing.sentence} No old address is kept.",
        code=code.of(Phase.REPOINT, Order.NO_FREE),
    )
    hidden = " Its print is still right." if change.after.width else ""
    leaking = freeing._replace(
        name="leak",
        sentence=f"A leak: the board has lost {spoken(change.freed)}, never to be freed.{hidden}",
        totals=repointing.totals,
        diagram=never_freed(freeing.diagram),
        code=code.of(Phase.FREE, Order.NO_FREE),
        is_alarm=True,
    )
    return [*earlier, repointing, leaking]
