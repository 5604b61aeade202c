"""The students' test program: stages of calls on the assignment's own pieces, and their output."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from tetris.homework.assignment import Assignment, Edition, Language
from tetris.homework.judge.cases import Situation, expectations
from tetris.pieces import ROTATIONS
from tetris.script.boards import Boards
from tetris.script.calls import QUERIES, WIDTH_CHANGES, Call, Method

_PRINT, _CLEAR_ROWS = Call(Method.PRINT, (), "t"), Call(Method.REMOVE_FULL_ROWS, (), "t")
_TRIES, _WIDTH = 300, 6


class Stage(NamedTuple):
    title: str
    calls: list[Call]


def _new(width: int, name: str = "t") -> Call:
    return Call(Method.NEW, (width,), name)


def _on(name: str, *methods: str) -> list[Call]:
    return [Call(method, (), name) for method in methods]


def some_drops(assignment: Assignment, count: int) -> list[Call]:
    """A new board, and pieces that land on one another."""
    rng, board = random.Random(1), assignment.board_class(_WIDTH)
    calls = [_new(_WIDTH)]
    for piece in (assignment.pieces[::-1] * count)[:count]:
        rotation, column = rng.choice(
            [m for m in board.moves(piece) if 0 < m[1] < 3] or board.moves(piece)
        )
        calls.append(Call(Method.ADD_PIECE, (piece, rotation, column), "t"))
    return calls


def clearing_games(assignment: Assignment) -> list[list[Call]]:
    """The first short game for each kind of clear, if these pieces can make one."""
    rng, found = random.Random(1), dict[Situation, list[Call]]()
    for attempt in range(_TRIES):
        board = assignment.board_class(width := rng.randint(2, 5))
        calls = [_new(width)]
        for piece in rng.choices(assignment.pieces, k=2 + attempt // 100):
            if moves := board.moves(piece):
                calls.append(Call(Method.ADD_PIECE, (piece, *rng.choice(moves)), "t"))
        last = list(expectations((*calls, _CLEAR_ROWS), assignment.board_class))[-1]
        if calls[1:]:
            found.setdefault(last.case.situation, calls)
    order = (
        Situation.ONE_ROW,
        Situation.NO_FULL_ROW,
        Situation.ADJACENT_ROWS,
        Situation.AIR_LEFT_ON_TOP,
    )
    return [found[situation] for situation in order if situation in found]


def stages(assignment: Assignment) -> Iterator[Stage]:
    """A stage may begin again with a new board under the same name."""
    asked, stack = _on("t", *QUERIES), some_drops(assignment, 3)
    yield Stage("an empty board", [_new(_WIDTH), *asked, _PRINT])
    yield Stage("each piece at each rotation", _every_rotation(assignment.pieces))
    shown = [each for call in some_drops(assignment, 5)[1:] for each in (call, _PRINT)]
    yield Stage("pieces on one another", [_new(_WIDTH), *shown, *asked])
    clears = [[*game, _PRINT, _CLEAR_ROWS, _PRINT] for game in clearing_games(assignment)]
    yield Stage("removing full rows", [call for game in clears for call in game])
    changes = [
        each
        for method in (*WIDTH_CHANGES, *WIDTH_CHANGES[2:], WIDTH_CHANGES[2])
        for each in (*_on("t", method), _PRINT)
    ]
    yield Stage("changing the width", [*stack, _PRINT, *changes, *asked])
    if assignment.edition is Edition.DESTRUCTOR:
        copied = [
            Call(Method.COPY, ("t",), "u"),
            *_on("t", Method.CLEAR, Method.PRINT),
            *_on("u", Method.PRINT),
        ]
        assigned = [Call(Method.ASSIGN, ("u",), "t"), *_on("u", Method.CLEAR), _PRINT]
        yield Stage(
            "copying and clearing",
            [*stack, *copied, *assigned * (assignment.language is not Language.PYTHON)],
        )
    if assignment.extra_credit_pieces:
        yield Stage("extra credit", _every_rotation(assignment.extra_credit_pieces))


def _every_rotation(pieces: str) -> list[Call]:
    calls = []
    for piece in pieces:
        drops = [
            Call(Method.ADD_PIECE, (piece, turn, 6 * n), "t") for n, turn in enumerate(ROTATIONS)
        ]
        calls += [_new(23), *drops, _PRINT]
    return calls


def scenes(stage: Stage) -> list[list[Call]]:
    """A stage's calls, cut before each new board."""
    found: list[list[Call]] = []
    for call in stage.calls:
        found += [[]] if call.method == Method.NEW else []
        found[-1].append(call)
    return found


def heading(number: int, stage: Stage) -> str:
    return f"== stage {number}: {stage.title} =="


def label(call: Call) -> str:
    return f"{call.method}: "


def sample_output(assignment: Assignment) -> str:
    boards, parts = Boards(assignment.board_class), []
    for number, stage in enumerate(stages(assignment), 1):
        parts.append(f"{heading(number, stage)}\n")
        for call in stage.calls:
            if call.method == Method.PRINT:
                parts.append(f"{boards[call.board]}\n")
            elif (result := boards.perform(call)) is not None:
                parts.append(f"{label(call)}{result}\n")
    return "".join(parts)
