"""Slides for a copy that takes the three fields and no array, as C++ does by default.

The copy itself shows no harm. So the slides go on to a drop and to both destructors, which are not
in the script. Those calls are made on a real board, and its arrays are drawn as both boards' own.
"""

from array import array
from collections.abc import Iterator
from copy import copy

from tetris.board import Tetris
from tetris.files.styled import shortened
from tetris.memory.diagram.board_view import added_rows
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.wrong_orders import freed_again, shared
from tetris.memory.model.change import Change, cells_in
from tetris.memory.model.phase import Phase
from tetris.memory.model.snapshot import FIELDS, OUTER
from tetris.memory.observation import observed
from tetris.memory.script_trace import with_spare_room
from tetris.memory.stepper.code import Code
from tetris.memory.stepper.languages import Statement, assignment, comment
from tetris.memory.stepper.slides import ACROSS, UP, Slide, picture_of
from tetris.memory.stepper.totals import Totals
from tetris.pieces import CHAR_TYPECODE
from tetris.script.calls import Call, Method, Spelling

_LONGEST_NAME = 10  # of a board, beside the diagram
_SHARING = "Copy only the three fields, so that the two boards share every array."
_DROPPING = "Suppose that a piece drops on the copy. The original gets it too: they share data."
_FREEING = "When the copy is destroyed, it frees every array. Now the original's pointers dangle."
_FREEING_AGAIN = "A double free: destroying the original frees them all again. It may crash."


def shallow_copy(change: Change, totals: Totals) -> Iterator[Slide]:
    """`change` is the right copy, and `totals` are from before it."""
    assert change.original
    names = [shortened(name, _LONGEST_NAME) for name in (change.call.board, change.call.args[0])]
    board, totals = _like_the_original(change), copy(totals)
    column = min(change.original.columns, default=0)

    def made(method: Method, *args: object) -> Change:
        return observed(board, Call(method, args, names[0]))

    def slide(name: str, seen: Change, sentence: str, code: Code) -> Slide:
        diagram = shared(lay_out(CallScene(seen), ACROSS, UP), names)
        picture = picture_of(seen.after, diagram)._replace(marked=added_rows(seen))
        drawn = Slide(name, Phase.FREE, sentence, totals.labelled(), diagram, (picture,), picture)
        return drawn._replace(code=code, is_alarm=True)

    idle = change.at_rest(change.original)
    totals.live += cells_in(idle.live)
    lost = f" The copy's own {len(change.freed):,} arrays are leaked." if change.freed else ""
    fields = tuple(assignment(f"self.{field}", f"other.{field}") for field in FIELDS)
    yield slide("share", idle, _SHARING + lost, Code(f"by default; other is {names[1]}", fields))

    drop = made(Method.ADD_PIECE, "I", 0, column)
    for phase in Phase:
        totals.add(drop, phase)
    statement = Statement(drop.call.statement(Spelling.CPP))
    yield slide("drop", drop, _DROPPING, Code("for a later call", (statement,)))

    end = made(Method.DESTROY)
    totals.add(end, Phase.FREE)
    frees = [Statement(f"delete[] {label};") for label in (f"data[{column}]", *OUTER)]
    if len(end.before.columns) > 1:
        frees.insert(1, comment("likewise for each column"))
    freeing = slide("free", end, _FREEING, Code(f"to destroy {names[0]}", tuple(frees)))
    yield freeing

    totals.freed += len(end.freed)
    yield freeing._replace(
        name="double-free",
        sentence=_FREEING_AGAIN,
        totals=totals.labelled(),
        diagram=freed_again(freeing.diagram),
        code=Code(f"to destroy {names[1]}", tuple(frees)),
    )


def _like_the_original(change: Change) -> Tetris:
    """A real board with the original's cells, in arrays of the same sizes."""
    assert change.original and change.original.width
    kind = with_spare_room(Tetris, change.growth) if change.growth else Tetris
    board = kind(change.original.width)
    for c, column in change.original.columns.items():
        board.data[c] = array(CHAR_TYPECODE, column.cells.ljust(column.size))
        board.heights[c] = len(column.cells)
    return board
