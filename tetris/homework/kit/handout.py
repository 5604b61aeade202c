"""The handout: its pieces, diagrams and rubric all come from the assignment."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from tetris.homework.assignment import Area, Assignment, Language
from tetris.homework.judge.findings import TITLES
from tetris.homework.kit.declarations import declarations
from tetris.homework.kit.stages import clearing_games, some_drops, stages
from tetris.homework.kit.template import filled
from tetris.memory.draw.sheet import Panel, sheet_element
from tetris.memory.draw.story import title
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import printed
from tetris.memory.script_trace import TracedBoards
from tetris.pieces import ROTATIONS
from tetris.script.calls import Call, Method

_WHAT_COUNTS = {
    Area.BASICS: "a new board, its width, its greatest height and its squares",
    Area.ADD_PIECE: "every piece at every rotation, on the floor and on other squares",
    Area.ROWS: "one row or several, on small boards and large, with no air left on top",
    Area.WIDTHS: "on either side",
    Area.LIFETIME: "those of them that are listed above",
    Area.SIZES: "no array is larger or smaller than it must be",
    Area.SAFETY: "no leak, no access outside an array, nothing unset or used once freed",
}


def handout(assignment: Assignment) -> str:
    drops = some_drops(assignment, 2)
    return filled(
        "handout.html",
        title=assignment.title,
        assignment=assignment,
        python=assignment.language is Language.PYTHON,
        rotations=ROTATIONS,
        diagrams=_diagrams(assignment, drops),
        methods=declarations(assignment),
        printed=printed(_last_change(assignment, drops).after.contents()).strip("\n").split("\n"),
        stages=stages(assignment),
        what_counts=_WHAT_COUNTS,
        titles=TITLES,
    )


def _last_change(assignment: Assignment, calls: list[Call]) -> Change:
    boards = TracedBoards(assignment.board_class)
    for call in calls:
        boards.perform(call)
    return boards.take_calls()[-1].change


def _diagrams(assignment: Assignment, drops: list[Call]) -> Iterator[tuple[str, Element]]:
    """Each with its caption."""

    def drawn(change: Change) -> Element:
        return sheet_element([Panel(title(change.call), change)])

    caption = "A piece gives each column that it touches a new array. The others keep theirs."
    yield caption, drawn(_last_change(assignment, drops))
    for calls in clearing_games(assignment)[:1]:
        cleared = _last_change(assignment, [*calls, Call(Method.REMOVE_FULL_ROWS, (), "t")])
        if cleared.removed_rows:
            yield "When a row goes, every column gets a shorter array, or none.", drawn(cleared)
    widened = _last_change(assignment, [*drops[:2], Call(Method.ADD_LEFT_COLUMN, (), "t")])
    caption = "A change of width needs new outer arrays. The columns themselves are reused."
    yield caption, drawn(widened)
