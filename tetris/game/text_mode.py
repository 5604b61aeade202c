"""Play by lines: the board, then one command. There is no gravity, so a game can be replayed."""

import sys
from collections.abc import Iterator

from tetris.errors import quoted
from tetris.game.controls import MOVES, action_of, figures
from tetris.game.engine import Game


def play(game: Game, commands: Iterator[str]) -> None:
    """Boards go to standard output, and prompts and messages to standard error."""
    keys = game.rule_set.keys
    known = ", ".join(f"{'/'.join(keys[action])} ({action})" for action in MOVES if action in keys)
    interactive = bool(sys.stdin and sys.stdin.isatty())
    if interactive:
        ending = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"One command a line: {known}. {ending} ends the game.", file=sys.stderr)
    commands = filter(None, (command.strip().lower() for command in commands))
    while True:
        _show(game)
        if game.over:
            print("Game over.", file=sys.stderr)
            return
        if interactive:
            print("> ", end="", file=sys.stderr, flush=True)
        if (command := next(commands, None)) is None:
            return
        if move := MOVES.get(action_of(game, command) or ""):
            move(game)
        else:
            print(f"{quoted(command)} is no command. Use {known}.", file=sys.stderr)
        print()


def _show(game: Game) -> None:
    status = [f"{name} {value}" for name, value in figures(game)]
    if game.next_shape:
        status.append(f"Next {quoted(game.next_shape.name)}")
    print(game)
    if status:
        print("  ".join(status))
    sys.stdout.flush()
