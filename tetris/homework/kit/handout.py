"""The handout: its pieces, diagrams and rubric all come from the assignment."""

from collections.abc import Iterator

from tetris.homework.assignment import Area, Assignment, Language
from tetris.homework.judge.findings import TITLES
from tetris.homework.kit.stages import clearing_games, some_drops, stages
from tetris.homework.kit.starter import methods
from tetris.homework.kit.template import filled
from tetris.memory.draw import elements
from tetris.memory.draw.document import document, table
from tetris.memory.draw.sheet import Panel, sheet
from tetris.memory.draw.story import title
from tetris.memory.model.change import Change
from tetris.memory.model.snapshot import printed
from tetris.memory.page.stepper import as_text
from tetris.memory.script_trace import TracedBoards
from tetris.pieces import ROTATIONS
from tetris.script.calls import Call, Method

_SQUARE = 15
_WHAT_COUNTS = {
    Area.BASICS: "a new board, its width, its greatest height and its squares",
    Area.ADD_PIECE: "every piece at every rotation, on the floor and on other squares",
    Area.ROWS: "one row or several, on small boards and large, with no air left on top",
    Area.WIDTHS: "on either side",
    Area.LIFETIME: "those of them that are listed above",
    Area.SIZES: "no array is larger or smaller than it must be",
    Area.SAFETY: "no leak, no access outside an array, nothing unset or used once freed",
}
_WORDS = {
    Language.CPP: {
        "null": "nullptr",
        "arrays": "Use <code>new[]</code> and <code>delete[]</code>, and no standard container.",
        "freeing": "free the old one",
        "commands": "g++ -g -Wall main.cpp tetris.cpp\n./a.out 2\n"
        "./a.out | diff sample_output.txt -",
        "handed_in": "<code>tetris.h</code> and <code>tetris.cpp</code>",
    },
    Language.PYTHON: {
        "null": "None",
        "arrays": 'Make each list at its final size, as in <code>[" "] * 5</code>: '
        "<code>append</code> and comprehensions leave hidden spare room.",
        "freeing": "keep no reference to the old one, so that Python frees it",
        "commands": "python3 main.py 2\npython3 main.py | diff sample_output.txt -",
        "handed_in": "<code>tetris.py</code>",
    },
}


def handout(assignment: Assignment) -> str:
    language = assignment.language or Language.CPP
    drops = some_drops(assignment, 2)
    declared = [
        [
            (
                python.replace("self, ", "").replace("self", "")
                if language is Language.PYTHON
                else cpp,
                "code",
            ),
            (what.replace("`", ""), ""),
        ]
        for cpp, python, what in methods(assignment)
    ]
    body = filled(
        "handout.html",
        title=as_text(assignment.title),
        pieces="".join(_pieces(assignment)),
        diagrams="".join(_diagrams(assignment, drops)),
        methods=table(["method", "what it does"], declared),
        print=printed(_last_change(assignment, drops).after.contents()).strip("\n"),
        count=len(list(stages(assignment))),
        rubric=_rubric(assignment),
        **_WORDS[language],
    )
    return document(assignment.title, [body])


def _pieces(assignment: Assignment) -> Iterator[str]:
    yield "<table><tr><th>" + "".join(f"<th>{rotation}°" for rotation in ROTATIONS) + "<th>"
    for piece in assignment.pieces + assignment.extra_credit_pieces:
        yield f"<tr><th>{piece}"
        for rotation in ROTATIONS:
            squares = assignment.board_class.piece_squares(piece, rotation)
            width, height = (_SQUARE * (max(each) + 1) for each in zip(*squares, strict=True))
            boxes = (
                elements.rect(_SQUARE * x, height - _SQUARE * (y + 1), _SQUARE, _SQUARE, "square")
                for x, y in squares
            )
            yield (
                f'<td><svg role="img" aria-label="{piece} at {rotation} degrees" '
                f'width="{width + 2}" height="{height + 2}" '
                f'viewBox="-1 -1 {width + 2} {height + 2}">{"".join(boxes)}</svg>'
            )
        yield f"<td>{'extra credit' * (piece in assignment.extra_credit_pieces)}"
    yield "</table>"


def _last_change(assignment: Assignment, calls: list[Call]) -> Change:
    boards = TracedBoards(assignment.board_class)
    for call in calls:
        boards.perform(call)
    return boards.take_calls()[-1].change


def _diagrams(assignment: Assignment, drops: list[Call]) -> Iterator[str]:
    games = {
        "A piece gives each column that it touches a new array. The others keep theirs.": drops
    }
    for calls in clearing_games(assignment)[:1]:
        cleared = [*calls, Call(Method.REMOVE_FULL_ROWS, (), "t")]
        if _last_change(assignment, cleared).removed_rows:
            games["When a row goes, every column gets a shorter array, or none."] = cleared
    widened = [*drops[:2], Call(Method.ADD_LEFT_COLUMN, (), "t")]
    games["A change of width needs new outer arrays. The columns themselves are reused."] = widened
    for caption, calls in games.items():
        change = _last_change(assignment, calls)
        picture = sheet([Panel(title(change.call), change)])
        yield f"<figure><figcaption>{caption}</figcaption>{picture}</figure>"


def _rubric(assignment: Assignment) -> str:
    rows = [(str(k), f"{p:g}", _WHAT_COUNTS[k]) for k, p in assignment.points.items() if p]
    rows.append(("total", f"{assignment.total:g}", ""))
    if assignment.extra_credit and assignment.extra_credit_pieces:
        pieces = ", ".join(assignment.extra_credit_pieces)
        rows.append(("extra credit", f"+{assignment.extra_credit:g}", f"for {pieces}"))
    rows += [("penalty", f"−{p:g}", TITLES[kind]) for kind, p in assignment.penalties.items()]
    return table(["area", "points", ""], [[(a, ""), (b, "figure"), (c, "")] for a, b, c in rows])
