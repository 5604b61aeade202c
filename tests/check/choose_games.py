"""Choose the checker's games for the situations that they reach: python -m tests.check.choose_games

It writes `chosen_games.txt` again. A *situation* is what sets one call apart from another of its
method, in a way that a mistake can depend on. Many games are played greedily, and the one that
reaches the most new situations for each call is kept, until none reaches any.
"""

import random
from copy import deepcopy
from pathlib import Path

from tests.model import ORIENTATIONS, Model, span
from tetris.homework.judge.play import games

SIGNS = {
    "F": "remove_full_rows",
    "<+": "add_left_column",
    "+>": "add_right_column",
    "<-": "remove_left_column",
    "->": "remove_right_column",
}
LONGEST = 20  # calls; then no height passes 99, where the course's print stops
TRIES = 12  # games, of which the best is kept
HEADING = """\
# One game to a line, spelt as games.py explains. Each orientation lands here in every way that it
# can: on each of its columns, with every depth of air under the others.
"""


def gaps_under(piece, rotation):
    model = Model(span(piece, rotation))
    model.add_piece(piece, rotation, 0)
    return [len(cells) - len(cells.lstrip()) for cells in model.columns()]


GAPS = {each: gaps_under(*each) for each in ORIENTATIONS}


def side(column, columns):
    """A loop's bounds go wrong at its ends."""
    return column == 0, column == len(columns) - 1


def of_a_drop(columns, piece, rotation, position):
    """A class with a branch for each orientation can go wrong in each, for each way to land."""
    gaps = GAPS[piece, rotation]
    under = columns[position : position + len(gaps)]
    needs = [len(cells) - gap for cells, gap in zip(under, gaps, strict=True)]
    landing, deepest = max(needs), 2 if len(gaps) < 4 else 1
    yield "air", piece, rotation, *[min(landing - need, deepest) for need in needs]
    yield "empty", piece, rotation, *[not cells for cells in under]
    if landing and needs.count(landing) == 1:
        yield "rests on", piece, rotation, needs.index(landing), min(position, 2)


def of_rows(columns):
    """Which rows go, what that does to each column, and what keeps a row from going."""
    holes = [
        [c for c, cells in enumerate(columns) if not cells[row : row + 1].strip()]
        for row in range(max(map(len, columns)))
    ]
    full = [row for row, its in enumerate(holes) if not its]
    yield "rows", *[min(b - a, 2) for a, b in zip([-1, *full], full[:4], strict=False)]
    for column, cells in enumerate(columns if full else ()):
        rest = "".join(cell for row, cell in enumerate(cells) if row not in full)
        left, trimmed = len(rest.rstrip()), len(rest) - len(rest.rstrip())
        yield "column", side(column, columns), min(trimmed, 3), min(left, 2), len(full) > 1
    for row, its in enumerate(holes):
        if len(its) == 1:
            is_air = row < len(columns[its[0]])
            yield "hole", side(its[0], columns), is_air, min(row, 1), min(len(full), 1)
    if full and all(len(cells) > full[-1] + 1 for cells in columns):
        yield "all stand above", min(len(full), 2), min(len(columns), 4)


def situations(word, columns, previous):
    """`word` is a call as games.py spells it, and `previous` the one before it."""
    kind, earlier = ("drop" if "," in each else each for each in (word, previous))
    found = {("after", earlier, kind)} if kind != "?" else set()
    if kind == "drop":
        piece, rotation, position = word.split(",")
        return found | set(of_a_drop(columns, piece, int(rotation), int(position)))
    if kind == "F":
        return found | set(of_rows(columns))
    if kind == "?":
        tallest = columns.index(max(columns, key=len))
        return {("?", side(tallest, columns), any(columns), " " in "".join(columns))}
    return found | {(kind, min(len(columns), 3), not columns[0], not columns[-1])}


def legal_words(width):
    drops = [f"{p},{r},{x}" for p, r in ORIENTATIONS for x in range(width - len(GAPS[p, r]) + 1)]
    return [*drops, "F", "?", "<+", "+>", *(["<-", "->"] if width > 1 else [])]


def play(word, model):
    if "," in word:
        piece, rotation, position = word.split(",")
        model.add_piece(piece, int(rotation), int(position))
    elif word in SIGNS:
        getattr(model, SIGNS[word])()


def reached_by(text):
    width, *words = text.split()
    model, reached = Model(int(width)), set()
    for previous, word in zip(["new", *words], words, strict=False):
        reached |= situations(word, model.columns(), previous)
        play(word, model)
    return reached


def greedy_game(chance, reached):
    """How much it reaches for each call, and its text. Where no call is new, it looks ahead."""
    model = Model(chance.choice([1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7]))
    words, new, best = [str(model.width)], set(), (0, "")

    def news(word, board, previous):
        return situations(word, board.columns(), previous) - reached - new

    def prospects(word):
        board = deepcopy(model)
        play(word, board)
        columns = board.columns()
        return any(situations(w, columns, word) - reached - new for w in legal_words(board.width))

    while len(words) <= LONGEST:
        previous, columns = words[-1] if words[1:] else "new", model.columns()
        candidates = legal_words(model.width)
        chance.shuffle(candidates)
        word = max(candidates, key=lambda w: len(situations(w, columns, previous) - reached - new))
        if not news(word, model, previous):
            word = next(filter(prospects, candidates[:8]), word)
        new |= news(word, model, previous)
        play(word, model)
        words.append(word)
        best = max(best, (len(new) / (len(words) + 3), " ".join(words)))
    return best


def chosen():
    chance, reached, failures = random.Random(0), set(), 0
    while failures < 20:
        worth, text = max(greedy_game(chance, reached) for _ in range(TRIES))
        failures = 0 if worth else failures + 1
        if worth:
            reached |= reached_by(text)
            yield text


if __name__ == "__main__":
    Path(games.CHOSEN).write_text(HEADING + "".join(f"{text}\n" for text in chosen()))
