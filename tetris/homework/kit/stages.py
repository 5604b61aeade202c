"""The students' test program: stages of calls on the assignment's own pieces, and their output."""

import random
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from tetris.homework.assignment import Assignment, Edition, Language
from tetris.homework.judge.cases import Situation, expectations
from tetris.pieces import ROTATIONS
from tetris.script.boards import Boards
from tetris.script.calls import NARROWING, QUERIES, WIDTH_CHANGES, Call, Method

_PRINT, _CLEAR_ROWS = Call(Method.PRINT, (), "t"), Call(Method.REMOVE_FULL_ROWS, (), "t")
_TRIES, _WIDTH = 300, 6


class Stage(NamedTuple):
    """A part of the test program. Each of its games starts with a new board."""

    number: int
    title: str
    games: list[list[Call]]

    @property
    def heading(self) -> str:
        return f"== stage {self.number}: {self.title} =="


def _new(width: int, name: str = "t") -> Call:
    return Call(Method.NEW, (width,), name)


def _on(name: str, *methods: Method) -> list[Call]:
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
        if len(calls) > 1:
            found.setdefault(last.case.situation, calls)
    order = (
        Situation.ONE_ROW,
        Situation.NO_FULL_ROW,
        Situation.ADJACENT_ROWS,
        Situation.AIR_LEFT_ON_TOP,
    )
    return [found[situation] for situation in order if situation in found]


def stages(assignment: Assignment) -> list[Stage]:
    ending = [] if assignment.edition is Edition.DESTRUCTOR else _on("t", Method.DESTROY)
    return [
        Stage(number, title, [game + ending for game in games])
        for number, (title, games) in enumerate(_games_by_title(assignment), 1)
    ]


def _games_by_title(assignment: Assignment) -> Iterator[tuple[str, list[list[Call]]]]:
    asked, stack = _on("t", *QUERIES), some_drops(assignment, 3)
    yield "an empty board", [[_new(_WIDTH), *asked, _PRINT]]
    yield "each piece at each rotation", _every_rotation(assignment.pieces)
    new, *drops = some_drops(assignment, 5)
    yield "pieces on one another", [[new, *_each_printed(drops), *asked]]
    clears = [[*game, _PRINT, _CLEAR_ROWS, _PRINT] for game in clearing_games(assignment)]
    yield "removing full rows", clears
    changes = _on("t", *WIDTH_CHANGES, *NARROWING, Method.REMOVE_LEFT_COLUMN)
    yield "changing the width", [[*stack, _PRINT, *_each_printed(changes), *asked]]
    if assignment.edition is Edition.DESTRUCTOR:
        game = [*stack, Call(Method.COPY, ("t",), "u")]
        game += [*_on("t", Method.CLEAR, Method.PRINT), *_on("u", Method.PRINT)]
        if assignment.language is not Language.PYTHON:
            game += [Call(Method.ASSIGN, ("u",), "t"), *_on("u", Method.CLEAR), _PRINT]
        yield "copying and clearing", [game]
    if assignment.extra_credit_pieces:
        yield "extra credit", _every_rotation(assignment.extra_credit_pieces)


def _each_printed(calls: list[Call]) -> list[Call]:
    return [each for call in calls for each in (call, _PRINT)]


def _every_rotation(pieces: str) -> list[list[Call]]:
    games = []
    for piece in pieces:
        moves = [(piece, rotation, 6 * turns) for turns, rotation in enumerate(ROTATIONS)]
        games.append([_new(23), *(Call(Method.ADD_PIECE, move, "t") for move in moves), _PRINT])
    return games


def sample_output(assignment: Assignment) -> str:
    boards, parts = Boards(assignment.board_class), []
    for stage in stages(assignment):
        parts.append(f"{stage.heading}\n")
        for call in chain.from_iterable(stage.games):
            if call.method == Method.PRINT:
                parts.append(f"{boards[call.board]}\n")
            elif (result := boards.perform(call)) is not None:
                parts.append(f"{call.method}: {result}\n")
    return "".join(parts)
