"""The games that a submission plays. `Repertoire.legal` then fits each to the assignment."""

import random
from collections.abc import Iterable, Iterator
from functools import cache

from tetris.pieces import ROTATIONS, Shapes
from tetris.script.calls import QUERIES, READ_ONLY, WIDTH_CHANGES, Call, Method

RANDOM_GAMES = 600
_LONGEST = 24  # calls; then no height passes 99, where the course stops

# A game is written as a width and then calls:
#   O,0,1           add_piece("O", 0, 1)
#   F               remove_full_rows()
#   <+  +>          add a column on the left, on the right
#   <-  ->          remove a column on the left, on the right
#   u=5  u=copy     make a second board `u`: an empty one, a copy of `t`
#   t=u             assign
#   u.F             a call on `u`; any other is on `t`
_TRAPS = {
    "the narrowest board": "1",
    "a row goes, and leaves only air in one column": "4 O,0,1 I,0,3 I,90,0 F",
    "rows go that are apart": "2 Z,90,0 O,0,0 F",
    "a row goes above air": "2 T,90,0 F",
    "rows go at the bottom and at the top": "2 O,0,0 I,0,0 O,0,0 F",
    "rows go with air beneath and between them": "3 T,0,0 J,270,0 I,0,0 F",
    "a J fits round a T": "3 T,90,1 J,180,0",
    "an S nests in an S": "2 S,270,0 S,270,0",
    "a T stands on a Z's tip": "2 Z,90,0 T,90,0",
    "air under an arm": "3 L,90,0",
    "a Z rests on a tower by one column": "2 I,0,0 Z,90,0",
    "a right column goes with its squares": "2 O,0,0 ->",
    "a left column goes with its squares": "2 O,0,0 <-",
    "every row of one column goes": "1 I,0,0 F",
    "a column is added on the right": "3 O,0,0 +>",
    "a column is added on the left": "3 O,0,0 <+",
    "an empty board has no full row": "2 F",
    "a piece lands on emptied columns": "2 O,0,0 F O,0,0",
    "a piece lands on a cleared board": "2 O,0,0 clear O,0,0",
    "a copy shares nothing": "2 O,0,0 u=copy u.O,0,0 F",
    "self-assignment": "2 O,0,0 t=t O,0,0",
    "a wider board is assigned": "2 O,0,0 u=5 u.I,90,0 t=u O,0,3",
    "a narrower board is assigned": "5 I,90,0 u=2 u.O,0,0 t=u u.F",
    "rows go at the top of a tall board": "2" + " I,0,0" * _LONGEST + " O,0,0 F",
    "five adjacent rows go": "4 I,90,0 O,0,0 O,0,0 I,0,2 I,0,3 F",
    "two rows go, with squares between and above": "4 I,90,0 O,0,0 I,90,0 O,0,0 F",
    "the bottom row goes from under a tower": "4 I,90,0 I,0,0 F",
}
_SCENARIOS = (
    "6 O,0,1 I,90,2 I,0,4 O,0,3 O,0,0 F",
    "7 I,90,3 O,0,4 O,0,0 O,0,0 O,0,5 O,0,3 F I,0,2 F I,0,0 O,0,1 F I,0,6 O,0,1 O,0,4 I,0,3 F",
    "5 I,90,1 O,0,0 <+ +> I,90,0 O,0,5 <- -> <- F",
)
# Some hundreds each way, in squares and bars, which every edition has. Nothing is printed.
_LARGE = (
    "2" + " I,0,0" * 65 + " O,0,0 I,0,1 F O,0,0 +> <+ O,0,2 u=copy -> F clear",
    "2" + " I,0,0 I,0,1" * 35 + " I,0,0 F",
    "260 O,0,258" + "".join(f" I,90,{4 * n}" for n in range(64)) + " O,0,256 F <+ +> O,0,260"
    " u=copy -> <- I,0,259 F clear",
)
_SIGNS = {
    "F": Method.REMOVE_FULL_ROWS,
    **dict(zip(("<+", "+>", "<-", "->"), WIDTH_CHANGES, strict=True)),
}


@cache
def _call(word: str) -> Call:
    name, _, word = word.rpartition(".")
    if "=" in word:
        name, value = word.split("=")
        if value.isdigit():
            return Call(Method.NEW, (int(value),), name)
        if value == "copy":
            return Call(Method.COPY, ("t",), name)
        return Call(Method.ASSIGN, (value,), name)
    if "," in word:
        piece, rotation, column = word.split(",")
        return Call(Method.ADD_PIECE, (piece, int(rotation), int(column)), name or "t")
    return Call(_SIGNS.get(word) or Method(word), (), name or "t")


def _finished(calls: list[Call], questions: Iterable[Method]) -> list[Call]:
    """A game ends by asking each board these questions, and destroying it."""
    endings = (*questions, Method.DESTROY)
    return calls + [Call(method, (), name) for name in "tu" for method in endings]


def set_games(shapes: Shapes) -> Iterator[list[Call]]:
    """The known traps, each orientation on the floor and on its like, and the course's own."""
    orientations = [
        f"{len(shape) + 2} {piece},{rotation},1 {piece},{rotation},0 {piece},{rotation},2"
        for piece, rotations in shapes.items()
        for rotation, shape in rotations.items()
    ]
    every_piece = "20 " + " ".join(f"{p},{90 * n},{5 * n}" for p in shapes for n in range(4))
    for text in [*_TRAPS.values(), *orientations, *_SCENARIOS, every_piece, *_LARGE]:
        calls = [_call(word) for word in f"t={text}".split()]
        yield _finished(calls, QUERIES if text in _LARGE else READ_ONLY)


def random_games(seed: int, pieces: str, count: int) -> Iterator[list[Call]]:
    """Narrow boards, where rows fill and pieces interlock all the time."""
    rng = random.Random(str(seed))  # as an integer, -1 would give the games of 1
    weights = {"piece": 60, "F": 22, "<+": 3, "+>": 3, "<-": 3, "->": 3, Method.CLEAR: 1}
    weights |= dict.fromkeys(READ_ONLY, 1)
    for number in range(count):
        width = rng.choice([1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 8])
        words = [f"t={width}"]
        two_boards = number % 8 == 7
        length = rng.randint(3, _LONGEST if number % 2 else 8)
        for word in rng.choices(list(weights), list(weights.values()), k=length):
            if word == "piece":
                word = f"{rng.choice(pieces)},{rng.choice(ROTATIONS)},{rng.randrange(width)}"
            if two_boards and rng.random() < 0.3:
                words.append(rng.choice(["u=copy", f"u={rng.randint(1, 5)}", "u=t", "t=u", "t=t"]))
            words.append(f"u.{word}" if two_boards and rng.random() < 0.4 else word)
        # A query that crashes has its board put right, which would hide what destroy does wrong.
        questions = () if number % 5 == 2 else READ_ONLY
        yield _finished([_call(word) for word in words], questions)
