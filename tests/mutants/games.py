"""The judges' own games. They are the same for every mutant of a board."""

import random

from tests.model import ORIENTATIONS, span
from tests.mutants.steps import Step, play, tidily_ended

QUERIES = ["get_width", "get_max_height", "count_squares"]
WIDENING = ["add_left_column", "add_right_column"]
NARROWING = ["remove_left_column", "remove_right_column"]


def new(width, board="t"):
    return Step(board, "new", (width,))


def drop(piece, rotation, column, board="t"):
    return Step(board, "add_piece", (piece, rotation, column))


def calls(*methods):
    return [Step("t", method) for method in methods]


def landings():
    """Each orientation on the floor, and on a tower under each of its columns."""
    for piece, rotation in ORIENTATIONS:
        width = span(piece, rotation)
        yield [new(width), drop(piece, rotation, 0), *calls(*QUERIES, "remove_full_rows")]
        for tower in range(1, width + 1):
            yield [new(width + 2), drop("I", 0, tower), drop(piece, rotation, 1)]


def width_changes():
    for method in WIDENING + NARROWING:
        yield [new(2), *calls(*QUERIES, method, *QUERIES, "remove_full_rows")]
        yield [new(3), drop("L", 90, 0), *calls(method, *QUERIES, "remove_full_rows")]


def large_boards():
    """Past what a `char` can count."""
    towers = [drop("I", 0, column) for column in (0, 1) for _ in range(66)]
    yield [new(2), *towers, drop("S", 90, 0), *calls(*QUERIES, "remove_full_rows", *QUERIES)]
    yield [new(260), drop("T", 0, 257), *calls(*WIDENING, *NARROWING, *QUERIES)]


def lifecycles(methods):
    start = [new(4), drop("T", 0, 0), drop("J", 0, 0)]
    # Changing one board shows whether the other shares its arrays.
    changes = [drop("I", 0, 3), *calls("remove_full_rows"), drop("O", 0, 1, "u")]
    if "clear" in methods:
        yield [*start, *calls("clear", *QUERIES, "clear"), drop("Z", 0, 1)]
    if "copy" in methods:
        yield [new(1), Step("u", "copy", ("t",))]
        yield [*start, Step("u", "copy", ("t",)), *changes]
        yield [*start, drop("O", 0, 2), Step("u", "copy", ("t",)), *changes]
        yield [new(4), drop("O", 0, 1), Step("u", "copy", ("t",)), *changes]
    if "assign" in methods:
        yield [*start, Step("t", "assign", ("t",))]
        for width in (2, 4, 7):
            target = [new(width, "u"), drop("S", 90, 0, "u")]
            yield [*start, *target, Step("u", "assign", ("t",)), *changes]


def random_step(chance, width, methods):
    if chance.random() < 0.6:
        fitting = [each for each in ORIENTATIONS if span(*each) <= width]
        piece, rotation = chance.choice(fitting)
        return drop(piece, rotation, chance.randint(0, width - span(piece, rotation)))
    others = ["remove_full_rows"] * 6 + QUERIES + WIDENING + (NARROWING if width > 1 else [])
    return Step("t", chance.choice(others + (["print"] if "print" in methods else [])))


def random_games(methods):
    """Narrow boards, where rows fill. No column can reach 100, where the course's print stops."""
    chance = random.Random(0)
    for _ in range(120):
        models = {}
        game = [new(chance.randint(1, 6))]
        while len(game) < 25:
            play(game[-1], models)
            game.append(random_step(chance, models["t"].width, methods))
        yield game


def all_games(methods):
    games = [
        *width_changes(),
        *landings(),
        *lifecycles(methods),
        *random_games(methods),
        *large_boards(),
    ]
    return list(map(tidily_ended, games))


def all_steps(methods):
    return [step for game in all_games(methods) for step in game]
