"""The students' test program: stages of calls on the assignment's own pieces, and their output."""

import random
from itertools import chain
from typing import NamedTuple

from tetris.homework.assignment import Assignment, Edition, Language
from tetris.homework.judge.cases import Situation, expectations
from tetris.homework.stage import Stage, stages_of
from tetris.pieces import ROTATIONS
from tetris.script.boards import Boards
from tetris.script.calls import NARROWING, QUERIES, WIDTH_CHANGES, Call, Method

_PRINT, _CLEAR_ROWS = Call(Method.PRINT, (), "t"), Call(Method.REMOVE_FULL_ROWS, (), "t")
_TRIES, _WIDTH = 300, 6


class Part(NamedTuple):
    """What the test program does in one stage. Each of its games starts with a new board."""

    number: int
    stage: Stage
    games: list[list[Call]]

    @property
    def heading(self) -> str:
        return f"== stage {self.number}: {self.stage.value} =="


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


def parts(assignment: Assignment) -> list[Part]:
    ending = [] if assignment.edition is Edition.DESTRUCTOR else _on("t", Method.DESTROY)
    return [
        Part(number, stage, [game + ending for game in _games(stage, assignment)])
        for number, stage in enumerate(stages_of(assignment), 1)
    ]


def _games(stage: Stage, assignment: Assignment) -> list[list[Call]]:
    asked, stack = _on("t", *QUERIES), some_drops(assignment, 3)
    match stage:
        case Stage.EMPTY_BOARD:
            return [[_new(_WIDTH), *asked, _PRINT]]
        case Stage.ON_THE_FLOOR:
            return _every_rotation(assignment.pieces)
        case Stage.STACKING:
            new, *drops = some_drops(assignment, 5)
            return [[new, *_each_printed(drops), *asked]]
        case Stage.FULL_ROWS:
            return [[*game, _PRINT, _CLEAR_ROWS, _PRINT] for game in clearing_games(assignment)]
        case Stage.WIDTH:
            changes = _on("t", *WIDTH_CHANGES, *NARROWING, Method.REMOVE_LEFT_COLUMN)
            return [[*stack, _PRINT, *_each_printed(changes), *asked]]
        case Stage.COPYING:
            game = [*stack, Call(Method.COPY, ("t",), "u")]
            game += [*_on("t", Method.CLEAR, Method.PRINT), *_on("u", Method.PRINT)]
            if assignment.language is not Language.PYTHON:
                game += [Call(Method.ASSIGN, ("u",), "t"), *_on("u", Method.CLEAR), _PRINT]
            return [game]
        case Stage.EXTRA_CREDIT:
            return _every_rotation(assignment.extra_credit_pieces)


def _each_printed(calls: list[Call]) -> list[Call]:
    return [each for call in calls for each in (call, _PRINT)]


def _every_rotation(pieces: str) -> list[list[Call]]:
    games = []
    for piece in pieces:
        moves = [(piece, rotation, 6 * turns) for turns, rotation in enumerate(ROTATIONS)]
        games.append([_new(23), *(Call(Method.ADD_PIECE, move, "t") for move in moves), _PRINT])
    return games


def sample_output(assignment: Assignment) -> str:
    boards, texts = Boards(assignment.board_class), []
    for part in parts(assignment):
        texts.append(f"{part.heading}\n")
        for call in chain.from_iterable(part.games):
            if call.method == Method.PRINT:
                texts.append(f"{boards[call.board]}\n")
            elif (result := boards.perform(call)) is not None:
                texts.append(f"{call.method}: {result}\n")
    return "".join(texts)
