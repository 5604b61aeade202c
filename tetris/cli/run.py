"""Play a script of calls, written as in Python or C++. It is parsed, never evaluated."""

import io
import sys
from argparse import ArgumentParser, Namespace

from tetris.cli.compare import add_comparison_flags, comparison_options, report
from tetris.compare.outputs import Options
from tetris.errors import FormatError
from tetris.reader import Source, check_size, opened
from tetris.script.player import run

EXAMPLES = """\
examples:
  tetris run docs/examples/worked.tetris
  tetris run docs/examples/worked.tetris --expect docs/examples/worked.txt
  echo "Tetris t(6); t.add_piece('O', 0, 1); t.print();" | tetris run -"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("script", metavar="SCRIPT", help="a file, or - for standard input")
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
            run(script, sys.stdout.write)
        return 0

    name, printed = "the script's output", io.BytesIO()

    def keep(text: str) -> None:
        printed.write(text.encode())
        check_size(name, printed.tell())

    with opened(flags.script) as script, opened(flags.expect) as expected:
        run(script, keep)
        return report(expected, Source(name, printed), options)
