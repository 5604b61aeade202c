"""Play a falling-block game whose locked squares live in the exact-size board."""

from argparse import ArgumentParser, Namespace

from tetris.errors import FormatError
from tetris.files.reader import typed_lines
from tetris.game import Game, load_shapes, text_mode
from tetris.game.app import App
from tetris.game.rules import FALLING_BLOCKS, RULES

EXAMPLES = """\
examples:
  tetris play
  tetris play --speed 5 --crazy --shapes docs/examples/shapes.toml
  tetris play --rules blocky --text < moves.txt"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        type=str.lower,
        choices=RULES,
        default=FALLING_BLOCKS.name,
        metavar="NAME",
        help=f"{', '.join(RULES)}; by default the first",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed deals the same pieces")
    parser.add_argument("--speed", type=int, default=1, metavar="N", help="1 to 9 (falling-blocks)")
    parser.add_argument("--crazy", action="store_true", help="add odd shapes (falling-blocks)")
    parser.add_argument("--shapes", metavar="FILE", help="add your own shapes (falling-blocks)")
    parser.add_argument("--text", action="store_true", help="read one command a line; no gravity")


def main(flags: Namespace) -> int:
    if flags.shapes == "-":
        raise FormatError("--shapes needs a file: the game reads its keys from standard input")
    shapes = None if flags.shapes is None else load_shapes(flags.shapes)
    settings = {"seed": flags.seed, "speed": flags.speed, "crazy": flags.crazy, "shapes": shapes}
    game = Game(flags.rules, **settings)  # refuses bad settings before the screen is taken over
    if flags.text:
        text_mode.play(game, typed_lines())
        return 0

    from tetris.game import terminal

    if not terminal.can_animate():
        raise FormatError("the animated game needs a terminal; without one, use --text")
    terminal.play(App(RULES[flags.rules], **settings))
    return 0
