"""Turn a mistake's occurrences into a finding: sentences, and a script that shows it."""

from collections import defaultdict
from collections.abc import Iterable

from tetris.files.styled import joined
from tetris.homework.assignment import Area
from tetris.homework.judge.cases import AREA_OF_METHOD, Expected, Orientation
from tetris.homework.judge.occurrence import ABOUT_SAFETY, ABOUT_SIZES, Occurrence
from tetris.homework.runner.edition import Duties
from tetris.memory.model.kinds import Kind
from tetris.pieces import ROTATIONS
from tetris.script.calls import PUT_RIGHT, Method, Spelling


def areas_of(occurrences: Iterable[Occurrence]) -> frozenset[Area]:
    areas = set()
    for symptom, case, *_ in occurrences:
        areas |= {Area.SIZES} if symptom.kind in ABOUT_SIZES else set()
        areas |= {Area.SAFETY} if symptom.kind in ABOUT_SAFETY else set()
        areas |= {case.area} if symptom.spoils else set()
    return frozenset(areas)


def opening(example: Occurrence, edition: Duties) -> str:
    call = example.calls[-1]
    place = edition.spoken(call.method)
    if call.method == Method.ASSIGN and call.original == call.board:
        place = "self-assignment"
    return f"In {call if place == call.method else place}, {example.symptom.detail}."


def extent(
    example: Occurrence, occurrences: list[Occurrence], edition: Duties, pieces: str
) -> list[str]:
    """Where else the mistake shows."""
    sentences = []
    methods = {occurrence.case.method for occurrence in occurrences} - {example.case.method}
    if others := [edition.spoken(method) for method in AREA_OF_METHOD if method in methods]:
        sentences.append(f"It also happens in {', '.join(others)}.")
    moves = {each.case.orientation for each in occurrences if each.case.orientation}
    if len(moves) > 1 and (example.symptom.spoils or len(moves) < len(pieces) * len(ROTATIONS)):
        sentences.append(f"Seen with {_orientations(moves, pieces)}.")
    return sentences


def _orientations(moves: set[Orientation], pieces: str) -> str:
    by_rotations = defaultdict(list)
    for piece in pieces:
        by_rotations[tuple(r for r in ROTATIONS if (piece, r) in moves)].append(piece)
    if len(by_rotations[ROTATIONS]) == len(pieces) > 1:
        return "every piece at every rotation"
    return "; ".join(
        f"{joined(letters)} at {_rotations(turns)}"
        for turns, letters in by_rotations.items()
        if turns and letters
    )


def _rotations(turns: tuple[int, ...]) -> str:
    return "every rotation" if turns == ROTATIONS else joined(list(map(str, turns)))


def script_of(example: Occurrence, last: Expected, edition: Duties) -> str:
    cpp = edition.cpp
    comment = "  // " if cpp else "  # "
    lines = [call.statement(Spelling.CPP if cpp else Spelling.PYTHON) for call in example.calls]
    if example.symptom.kind is Kind.WRONG_RESULT:
        claim = f"{last.call.statement()} == {last.result}"
        lines[-1] = f"assert({claim});" if cpp else f"assert {claim}"
    elif last.call.method == Method.DESTROY and edition.destructor:
        lines[-1] += f"{comment}the destructor"
    for number in example.assisted:
        lines[number] += comment + PUT_RIGHT
    return "".join(f"{text}\n" for text in lines)
