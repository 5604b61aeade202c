"""A finding in words: its sentences, and a script that shows it."""

from collections import defaultdict
from collections.abc import Collection

from tetris.board import Tetris
from tetris.files.styled import counted, joined
from tetris.homework.assignment import Area
from tetris.homework.judge.cases import AREA_OF_METHOD, Case, Orientation, expectations
from tetris.homework.judge.evidence import Occurrence
from tetris.homework.judge.score.areas import failures
from tetris.homework.runner.program import Program
from tetris.homework.runner.required_methods import RequiredMethods
from tetris.memory.model.mistake import Kind, Variety
from tetris.pieces import ROTATIONS
from tetris.script.calls import PUT_RIGHT, Method

PUT_RIGHT_MEANS = (
    f'In a script, "{PUT_RIGHT}" marks a call with another mistake. The checker then '
    "writes the right board into your fields, so that the next call is judged fairly."
)


def names_of(methods: Collection[Method], required: RequiredMethods) -> tuple[str, ...]:
    """In the handout's order."""
    return tuple(required.spoken(method) for method in AREA_OF_METHOD if method in methods)


def quoted(names: Collection[str]) -> str:
    return joined([f"`{name}`" if name.isidentifier() else name for name in names])


def areas_of(group: list[Occurrence]) -> tuple[frozenset[Area], frozenset[Area]]:
    """Those in which it costs points, and those of its methods."""
    costs = {area for each in group for _, area in failures(each)}
    return frozenset(costs), frozenset((each.prepared_by or each.case).area for each in group)


def opening(example: Occurrence, required: RequiredMethods) -> str:
    call = example.calls[-1]
    place = required.spoken(call.method)
    if call.is_self_assignment:
        place = "self-assignment"
    return f"In {call if place == call.method else place}, {example.mistake.detail}."


def extent(
    example: Occurrence, occurrences: list[Occurrence], required: RequiredMethods, pieces: str
) -> list[str]:
    """Where else the mistake shows."""
    sentences = []
    methods = {occurrence.case.method for occurrence in occurrences} - {example.case.method}
    if others := names_of(methods, required):
        sentences.append(f"It also happens in {', '.join(others)}.")
    if example.mistake.variety is Variety.STALE:
        return sentences  # the piece that meets such a pointer is beside the point
    moves = {each.case.orientation for each in occurrences if each.case.orientation}
    spoils = any(each.mistake.spoils for each in occurrences)
    if moves - {example.case.orientation} and (spoils or len(moves) < len(pieces) * len(ROTATIONS)):
        sentences.append(f"Seen with {_orientations(moves, pieces)}.")
    return sentences


def _orientations(moves: set[Orientation], pieces: str) -> str:
    by_rotations = defaultdict(list)
    for piece in pieces:
        by_rotations[tuple(r for r in ROTATIONS if (piece, r) in moves)].append(piece)
    if len(pieces) > 1 and len(by_rotations[ROTATIONS]) == len(pieces):
        return "every piece at every rotation"
    return "; ".join(
        f"{joined(letters)} at {_rotations(turns)}"
        for turns, letters in by_rotations.items()
        if turns and letters
    )


def _rotations(turns: tuple[int, ...]) -> str:
    return "every rotation" if turns == ROTATIONS else joined(list(map(str, turns)))


def not_reached(cases: Collection[Case], program: Program) -> str:
    names = joined(names_of({case.method for case in cases}, program.required))
    members = program.index.extra_members()
    reason = f"has no {quoted(members)}" if members else "does not suit this class"
    return (
        f"Not reached, so with no points yet: {counted(len(cases), 'case')} of {names}. An error "
        f"spoils the board first, and the checker's own board {reason}. Mend the errors."
    )


def script_of(example: Occurrence, board_class: type[Tetris], required: RequiredMethods) -> str:
    *_, last = expectations(example.calls, board_class)
    spelling = required.spelling
    lines = [call.statement(spelling) for call in example.calls]
    if example.mistake.kind is Kind.WRONG_RESULT:
        lines[-1] = spelling.assertion(f"{last.call.statement()} == {last.result}")
    elif last.call.method == Method.DESTROY and required.ends_by_destructor:
        lines[-1] += f"  {spelling.comment('the destructor')}"
    for number in example.assisted:
        lines[number] += f"  {spelling.comment(PUT_RIGHT)}"
    return "".join(f"{text}\n" for text in lines)
