"""The games that a class plays. A search chose most, for the situations that they reach."""

import random
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import cycle
from pathlib import Path

from tetris.board import Tetris
from tetris.homework.assignment import Assignment, Pictures
from tetris.homework.judge.cases import Expected, expectations
from tetris.pieces import ROTATIONS, SHAPES, Shapes
from tetris.script.calls import READ_ONLY, WIDTH_CHANGES, Call, Method
from tetris.script.legal import Game, Repertoire

CHOSEN = Path(__file__).with_name("chosen_games.txt")
RANDOM_GAMES = 600  # that --seed adds
_LONGEST = 24  # calls; then no height passes 99, where the course's print stops

# A game is written as a width and then calls:
#   O,0,1           add_piece("O", 0, 1)
#   F               remove_full_rows()
#   <+  +>          add a column on the left, on the right
#   <-  ->          remove a column on the left, on the right
#   ?               each query, and the print
#   u=5  u=copy     make a second board `u`: an empty one, a copy of `t`
#   t=u             assign
#   u.F             a call on `u`; any other is on `t`
_WRITTEN = (
    "1 ? F u=copy t=u +> <- <+ -> ?",
    # Each case of remove_full_rows, in squares and bars.
    "4 O,0,1 I,0,3 F I,90,0 F",
    "2 O,0,0 I,0,0 O,0,0 F",
    "4 I,90,0 O,0,0 O,0,0 I,0,2 I,0,3 F",
    "8 I,90,0 I,90,4 I,90,2 I,90,0 I,90,4 O,0,0 O,0,6 F",
    "4 I,90,0 I,0,0 F I,0,0 I,90,0 ? I,90,0 ?",  # then the print gains its row of tens
    "4 I,90,0 O,0,0 I,90,0 I,90,0 O,0,2 I,0,0 F",
    "2 I,0,0 O,0,0 I,0,1 O,0,0 I,0,0 I,0,1 F",
    # Clearing and copying.
    "2 O,0,0 F O,0,0 clear clear O,0,0",
    "4 O,0,0 I,90,0 I,0,3 u=copy u.O,0,0 F clear u.F",
    "7 O,0,1 I,0,5 u=copy u.clear u=t clear",
    "5 I,0,0 I,90,1 I,0,4 O,0,3 u=1 u=t t=u clear",
    "3 O,0,1 t=t O,0,0 u=3 u.I,0,0 t=u u.clear",
    "2 O,0,0 u=5 u.O,0,1 u.I,90,0 t=u O,0,3",
    "5 I,90,1 u=2 u.O,0,0 t=u u.F",
    "2" + " I,0,0" * _LONGEST + " O,0,0 ? F",  # rows go at the top of a tall board
    "6 O,0,1 I,90,2 I,0,4 O,0,3 O,0,0 ? F",  # the handout's example
    "12 I,90,8 O,0,10 I,0,11 I,0,11 I,0,0 ? -> <+ ?",
    # Two boards at once, for a class that keeps a width or a count in a global.
    "4 I,0,0 O,0,1 u=7 u.get_max_height u.count_squares u.O,0,0 ?",
    # Past what a byte can count, in squares and bars, which every edition has.
    "2" + " I,0,0" * 65 + " O,0,0 ? u=copy I,0,1 F +> <+ O,0,2 -> clear",
    "2" + " I,0,0 I,0,1" * 33 + " F",
    "260 O,0,258" + "".join(f" I,90,{4 * n}" for n in range(64)) + " O,0,256 ? u=copy F <+ +>"
    " O,0,260 -> <- F clear",
)
_SIGNS = {
    "F": Method.REMOVE_FULL_ROWS,
    **dict(zip(("<+", "+>", "<-", "->"), WIDTH_CHANGES, strict=True)),
}


def repertoire(board_class: type[Tetris], methods: frozenset[Method], pieces: str) -> Repertoire:
    return Repertoire(methods, {piece: board_class.SHAPES[piece] for piece in pieces})


@lru_cache(maxsize=12)
def games(
    pictures: Pictures, methods: frozenset[Method], pieces: str, *, stacks: bool, seed: int = 0
) -> list[list[Expected]]:
    """The graded games, or else the random ones of a seed. A whole class shares them."""
    board_class = Assignment(pictures=pictures).board_class
    allowed = repertoire(board_class, methods, pieces)
    texts = _random_games(seed, pieces) if seed else _graded_games(allowed.shapes)
    drafts = (map(_call, f"t={text}".replace("?", " ".join(READ_ONLY)).split()) for text in texts)
    ends = [Call(Method.DESTROY, (), name) for name in "tu"]
    legal = (allowed.legal([*draft, *ends]) for draft in drafts)
    played = (expectations(game if stacks else _one_drop(game), board_class) for game in legal)
    return [list(filter(_is_in_the_course, game)) for game in played]


def _one_drop(game: Game) -> Game:
    """Without any piece but the first, which lands on the floor."""
    drops = [number for number, call in enumerate(game) if call.method == Method.ADD_PIECE]
    return tuple(call for number, call in enumerate(game) if number not in drops[1:])


def _is_in_the_course(expected: Expected) -> bool:
    """The course does not say how to print a height over 99, so such a print is not asked for."""
    return expected.call.method != Method.PRINT or max(map(len, expected.before)) <= 99


def _graded_games(shapes: Shapes) -> Iterator[str]:
    """Each orientation first goes on the floor, which it reaches whatever else is wrong."""
    for piece, rotations in shapes.items():
        yield from (
            f"{len(s) + 2} {piece},{turn},1 {piece},{turn},0" for turn, s in rotations.items()
        )
    yield from _WRITTEN
    # The chosen games are for the seven usual pieces. Others take the place of any that is missing,
    # and an instructor's own pieces also play them all again, seven at a time.
    others, own = cycle(shapes), [piece for piece in shapes if piece not in SHAPES]
    casts = [[piece if piece in shapes else next(others) for piece in SHAPES]]
    casts += [own[start : start + len(SHAPES)] for start in range(0, len(own), len(SHAPES))]
    texts = [text for text in CHOSEN.read_text("utf-8").splitlines() if not text.startswith("#")]
    for cast in casts:
        parts = {
            f"{usual},": f"{piece}," for usual, piece in zip(SHAPES, cycle(cast), strict=False)
        }
        yield from (" ".join(parts.get(w[:2], w[:2]) + w[2:] for w in t.split()) for t in texts)


def _random_games(seed: int, pieces: str) -> Iterator[str]:
    """Narrow boards, where rows fill and pieces interlock all the time."""
    rng = random.Random(str(seed))  # as an integer, -1 would give the games of 1
    weights = {"piece": 60, "F": 22, "<+": 3, "+>": 3, "<-": 3, "->": 3, "clear": 1, "?": 1}
    for number in range(RANDOM_GAMES):
        width, has_two_boards = rng.choice([1, 2, 2, 3, 3, 4, 4, 5, 6, 8]), number % 8 == 7
        words = [str(width)]
        for word in rng.choices(list(weights), list(weights.values()), k=rng.randint(3, _LONGEST)):
            if word == "piece":
                word = f"{rng.choice(pieces)},{rng.choice(ROTATIONS)},{rng.randrange(width)}"
            if has_two_boards and rng.random() < 0.3:
                words.append(rng.choice(["u=copy", f"u={rng.randint(1, 5)}", "u=t", "t=u", "t=t"]))
            words.append(f"u.{word}" if has_two_boards and rng.random() < 0.4 else word)
        yield " ".join([*words, "?"])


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
