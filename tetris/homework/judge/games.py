"""The games that a submission plays. `Repertoire.legal` then fits each to the assignment."""

import random
from collections.abc import Iterator
from functools import cache

from tetris.pieces import ROTATIONS, Shapes
from tetris.script.calls import QUERIES, READ_ONLY, WIDTH_CHANGES, Call, Method

RANDOM_GAMES = 600
_LONGEST = 24  # calls; then no height passes 99, where the course stops

# A width, then calls: `O,0,1` is a piece, `F` is remove_full_rows, `<+` adds a left column
# and `->` removes the right one. `u=copy`, `u=5` and `t=u` define boards; `u.F` is a call on `u`.
_TRAPS = (
    "1 | 4 O,0,1 I,0,3 I,90,0 F | 2 Z,90,0 O,0,0 F | 2 T,90,0 F | 2 O,0,0 I,0,0 O,0,0 F"
    "| 3 T,0,0 J,270,0 I,0,0 F | 3 T,90,1 J,180,0 | 2 S,270,0 S,270,0 | 2 Z,90,0 T,90,0"
    "| 3 L,90,0 | 2 I,0,0 Z,90,0 | 2 O,0,0 ->| 2 O,0,0 <- | 1 I,0,0 F | 3 O,0,0 +> | 3 O,0,0 <+"
    "| 2 F | 2 O,0,0 F O,0,0 | 2 O,0,0 clear O,0,0 | 2 O,0,0 u=copy u.O,0,0 F"
    "| 2 O,0,0 t=t O,0,0 | 2 O,0,0 u=5 u.I,90,0 t=u O,0,3 | 5 I,90,0 u=2 u.O,0,0 t=u u.F"
    "| 2" + " I,0,0" * _LONGEST + " O,0,0 F"
    "| 4 I,90,0 O,0,0 O,0,0 I,0,2 I,0,3 F | 4 I,90,0 O,0,0 I,90,0 O,0,0 F | 4 I,90,0 I,0,0 F"
)
_SCENARIOS = (
    "6 O,0,1 I,90,2 I,0,4 O,0,3 O,0,0 F"
    "| 7 I,90,3 O,0,4 O,0,0 O,0,0 O,0,5 O,0,3 F I,0,2 F I,0,0 O,0,1 F I,0,6 O,0,1 O,0,4 I,0,3 F"
    "| 5 I,90,1 O,0,0 <+ +> I,90,0 O,0,5 <- -> <- F"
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


def _finished(calls: list[Call], *, prints: bool = True) -> list[Call]:
    """Every game ends by asking each question, and destroying each board."""
    questions = READ_ONLY if prints else QUERIES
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
    for text in [*_TRAPS.split("|"), *orientations, *_SCENARIOS.split("|"), every_piece, *_LARGE]:
        calls = [_call(word) for word in f"t={text.strip()}".split()]
        yield _finished(calls, prints=text not in _LARGE)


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
        yield _finished([_call(word) for word in words])
