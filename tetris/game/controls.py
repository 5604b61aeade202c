"""From a key to a move, and from a game to its figures: what both ways of playing share."""

from collections.abc import Callable
from functools import partial

from tetris.game.engine import Game
from tetris.game.rules import DOWN, DROP, LEFT, RIGHT, TURN, TURN_BACK

MOVES: dict[str, Callable[[Game], object]] = {
    LEFT: Game.move_left,
    RIGHT: Game.move_right,
    DOWN: Game.move_down,
    TURN: Game.turn,
    TURN_BACK: partial(Game.turn, clockwise=False),
    DROP: Game.drop,
}


def action_of(game: Game, key: str) -> str | None:
    return next((action for action, keys in game.rule_set.keys.items() if key in keys), None)


def figures(game: Game) -> list[tuple[str, int]]:
    """The score, level and speed, where the rules have them."""
    rules = game.rule_set
    possible = [
        ("Score", game.score, rules.points),
        ("Level", game.level, rules.points_per_level),
        ("Speed", game.speed, rules.speeds[1:]),
    ]
    return [(name, value) for name, value, present in possible if present]
