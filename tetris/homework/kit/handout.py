"""The handout: its pieces, diagrams and rubric all come from the assignment."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from tetris.homework.assignment import Area, Assignment, Language
from tetris.homework.deductions import Minimum
from tetris.homework.judge.cases import AREA_OF_METHOD
from tetris.homework.judge.findings import TITLES, Severity
from tetris.homework.judge.settings import settings_from
from tetris.homework.kit.declarations import declarations
from tetris.homework.kit.stages import clearing_games, parts, some_drops
from tetris.homework.kit.template import filled
from tetris.homework.kit.wheel import WHEEL_NAME
from tetris.homework.result import area_names
from tetris.memory.captions.call_captions import title
from tetris.memory.diagram.panels import Panel, sheet_element
from tetris.memory.model.change import Change
from tetris.memory.model.mistake import Kind
from tetris.memory.model.snapshot import printed
from tetris.memory.script_trace import TracedBoards
from tetris.pieces import ROTATIONS
from tetris.script.calls import Call, Method

_WHAT_COUNTS = {
    Area.BASICS: "a new board, its width, its greatest height and its squares",
    Area.ADD_PIECE: "every piece at every rotation, on the floor and on other squares",
    Area.ROWS: "one row or several, on small boards and large, with no air left on top",
    Area.WIDTHS: "on either side",
    Area.LIFETIME: "as listed above",
    Area.SIZES: "no array is larger or smaller than it must be",
    Area.SAFETY: "no leak, no access outside an array, nothing unset or used once freed",
}
_ADVICE = {
    Kind.EMPTY_ARRAY: "an array of no cells for an empty column",
    Kind.STALE_POINTER: "an empty column's pointer that is not null, and is never used",
    Kind.RECOPIED: "copying a column that does not change",
    Kind.RESIZED_IN_PLACE: "a list that is resized in place",
    Kind.SPARE_CAPACITY: "Python's hidden spare room",
    Kind.FORBIDDEN_CONTAINER: "a standard container",
    Kind.EXTRA_MEMBER: "a fourth field",
    Kind.COMPILER_WARNING: "a warning from the compiler",
}
_NEVER_SEEN_IN = {
    Language.CPP: {Kind.RESIZED_IN_PLACE, Kind.SPARE_CAPACITY},
    Language.PYTHON: {Kind.FORBIDDEN_CONTAINER, Kind.STALE_POINTER, Kind.COMPILER_WARNING},
}


def handout(assignment: Assignment) -> str:
    drops, methods = some_drops(assignment, 2), declarations(assignment)
    names = {each.method for each in methods}
    if Method.DESTRUCTOR in names:
        names.add(Method.DESTROY)
    ending = [Call(Method.DESTROY, (), "t")] if Method.DESTROY in names else []
    never_seen = _NEVER_SEEN_IN[assignment.language or Language.CPP]
    settings, penalties = settings_from(assignment=assignment), assignment.penalties_in_points
    notes = [kind for kind in _ADVICE if settings.severity(kind) is Severity.NOTE]
    return filled(
        "handout.html",
        title=assignment.title,
        assignment=assignment,
        python=assignment.language is Language.PYTHON,
        rotations=ROTATIONS,
        diagrams=_diagrams(assignment, drops),
        methods=methods,
        printed=printed(_last_change(assignment, drops).after.contents()).strip("\n").split("\n"),
        parts=parts(assignment),
        wheel=WHEEL_NAME,
        example_calls=[call.statement(assignment.spelling) for call in drops + ending],
        has_destructor=Method.DESTRUCTOR in names,
        has_unpaid_methods=any(
            not assignment.points[AREA_OF_METHOD[each]] for each in names & AREA_OF_METHOD.keys()
        ),
        own_text=_from_markdown(assignment.handout_text),
        area_names=area_names(names),
        what_counts=_WHAT_COUNTS,
        least_per_area=penalties.pop(Minimum.PER_AREA, 0),
        penalties={TITLES[k]: penalties[k] for k in Kind if k in penalties.keys() - never_seen},
        harmless=[_ADVICE[kind] for kind in notes if kind not in never_seen],
    )


def _from_markdown(text: str) -> str:
    """HTML in it stays text."""
    from markdown_it import MarkdownIt  # late, as only a kit needs it

    return str(MarkdownIt("js-default").render(text))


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
