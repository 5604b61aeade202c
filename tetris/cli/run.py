"""Play a script of calls, written as in Python or C++. Without --compile it is only parsed."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from tetris.cli import playing
from tetris.cli.compare import add_comparison_flags, comparison_options, report
from tetris.compare.outputs import Options
from tetris.errors import FormatError
from tetris.files.reader import Source, Transcript, opened, opened_output
from tetris.files.styled import visible
from tetris.script.boards import Boards
from tetris.script.player import play_script

EXAMPLES = """\
examples:
  tetris run docs/examples/worked.tetris
  tetris run docs/examples/worked.tetris --expect docs/examples/worked.txt
  tetris run game.tetris --with hw3/
  tetris run main.cpp --compile
  echo "Tetris t(6); t.add_piece('O', 0, 1); t.print();" | tetris run -"""


def configure(parser: ArgumentParser) -> None:
    playing.add_playing_flags(parser)
    parser.add_argument(
        "--expect", metavar="FILE", help="compare the output with FILE, and print the report"
    )
    add_comparison_flags(parser)


def main(flags: Namespace) -> int:
    options = comparison_options(flags, flags.script, flags.expect)
    if flags.expect is None:
        if options != Options():
            raise FormatError("--boards, --ignore-trailing-space and --strict need --expect FILE")
        with opened(flags.script) as script:
            theirs = flags.compile or flags.submission is not None
            return _play(
                flags, script, _show if theirs and sys.stdout.isatty() else sys.stdout.write
            )

    printed = Transcript("the script's output")
    with opened(flags.script) as script, opened_output(flags.expect) as expected:
        status = _play(flags, script, printed.write)
        return max(status, report(expected, printed.source(), options))


def _show(text: str) -> None:
    sys.stdout.write("\n".join(map(visible, text.expandtabs().split("\n"))))


def _play(flags: Namespace, script: Source, write: Callable[[str], object]) -> int:
    sandbox = playing.sandbox(flags)
    with playing.theirs(flags, sandbox, records=False) as theirs:
        boards = Boards(playing.board_class(flags)) if theirs is None else theirs
        if flags.compile:
            with playing.compiled(script, sandbox) as program:
                for _ in program.play(boards, write):
                    pass
        else:
            play_script(script, write, boards)
        return int(theirs is not None and theirs.is_unsafe)
