"""Find the boards in two outputs, and explain how they differ."""

from argparse import ArgumentParser, Namespace

from tetris.cli import output
from tetris.compare.outputs import Options, compare_sources
from tetris.errors import FormatError
from tetris.files.reader import Source, opened_output

EXAMPLES = """\
examples:
  tetris compare sample_output.txt my_output.txt
  ./a.out | tetris compare --ignore-trailing-space sample_output.txt -
  python main.py | tetris compare --boards sample_output.txt -

main.py and sample_output.txt come with the homework, from `tetris kit`."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("expected", metavar="EXPECTED", help="a file, or - for standard input")
    parser.add_argument("actual", metavar="ACTUAL", help="a file, or - for standard input")
    add_comparison_flags(parser)


def add_comparison_flags(parser: ArgumentParser) -> None:
    for flag, meaning in (
        ("--boards", "compare only the boards, not the text between them"),
        ("--ignore-trailing-space", "ignore spaces that end a line, and final empty lines"),
        ("--strict", "compare bytes, so that encoding and line endings count"),
    ):
        parser.add_argument(flag, action="store_true", help=meaning)


def comparison_options(flags: Namespace, *paths: str) -> Options:
    if paths.count("-") > 1:
        raise FormatError("only one of the two files can be standard input")
    return Options(flags.strict, flags.ignore_trailing_space, flags.boards)


def report(expected: Source, actual: Source, options: Options) -> int:
    result = compare_sources(expected, actual, options)
    output.show(result.styled_lines)
    return 0 if result.same else 1


def main(flags: Namespace) -> int:
    options = comparison_options(flags, flags.expected, flags.actual)
    with opened_output(flags.expected) as expected, opened_output(flags.actual) as actual:
        return report(expected, actual, options)
