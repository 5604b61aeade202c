"""Show what each call of a script allocates, copies and frees."""

from argparse import ArgumentParser, Namespace

from tetris.cli import output
from tetris.draw.characters import describe
from tetris.draw.sheet import sheet, titled
from tetris.errors import FormatError
from tetris.memory.script_trace import page_of, selected
from tetris.memory.step import step_of
from tetris.memory.trace import json_pieces
from tetris.reader import opened
from tetris.styled import line, plain

EXAMPLES = """\
examples:
  tetris trace docs/examples/worked.tetris --step 4
  tetris trace docs/examples/worked.tetris -o lecture.html
  tetris trace docs/examples/worked.tetris --format json"""

_FORMATS = {".txt": "text", ".json": "json", ".svg": "svg", ".html": "html", ".htm": "html"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("script", metavar="SCRIPT", help="a file, or - for standard input")
    parser.add_argument(
        "--format",
        choices=list(dict.fromkeys(_FORMATS.values())),
        help="by default, what -o's extension says, or text",
    )
    parser.add_argument(
        "--step", type=int, metavar="N", help="only step N (0 is the constructor); html opens there"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, flags.script)
    chosen = flags.format or (_FORMATS.get(target.suffix.lower()) if target else "text")
    if chosen is None:
        raise FormatError(f"{target}: end the name in {', '.join(_FORMATS)}, or give --format")
    with opened(flags.script) as script:
        if chosen == "html":
            output.write(target, [page_of(script, flags.step)])
            return 0
        steps = selected(script, flags.step)
        if chosen == "json":
            output.write(target, json_pieces(step_of(change) for _, change in steps))
        elif chosen == "svg":
            output.write(target, [sheet(titled(steps))])
        elif target:
            output.write(target, (plain(describe(s, n)) + "\n\n" for n, s in steps))
        else:
            for number, step in steps:
                output.show([*describe(step, number, output.width()), line()])
    return 0
