"""Show what each call of a script allocates, copies and frees."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from tetris.cli import output
from tetris.errors import FormatError
from tetris.memory import stepper, svg, terminal
from tetris.memory.step import Step
from tetris.memory.trace import TracedBoards, json_pieces
from tetris.reader import Source, as_typed, opened
from tetris.script.player import Player, parse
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


def steps_of(script: Source) -> Iterator[tuple[Step, stepper.Place]]:
    boards = TracedBoards()
    for script_line, (start, end) in Player(boards).play(parse(script)):
        for step in boards.take_steps():
            yield step, stepper.Place(script_line.number, start, end)
    if not boards:
        raise FormatError(f"{script.name}: there is no board here; start with t = Tetris(6)")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, flags.script)
    chosen = flags.format or (_FORMATS.get(target.suffix.lower()) if target else "text")
    if chosen is None:
        raise FormatError(f"{target}: end the name in {', '.join(_FORMATS)}, or give --format")
    with opened(flags.script) as script:
        if chosen == "html":
            output.write(target, [_page(script, flags.step)])
            return 0
        steps = _selected(script, flags.step)
        if chosen == "json":
            output.write(target, json_pieces(step for _, step in steps))
        elif chosen == "svg":
            output.write(target, [svg.sheet(svg.titled(steps))])
        elif target:
            output.write(target, (plain(terminal.describe(s, n)) + "\n\n" for n, s in steps))
        else:
            for number, step in steps:
                output.show([*terminal.describe(step, number, output.width()), line()])
    return 0


def _selected(script: Source, wanted: int | None) -> Iterable[tuple[int, Step]]:
    steps = enumerate(step for step, _ in steps_of(script))
    if wanted is None:
        return steps
    last, found = 0, []
    for last, step in steps:
        found += [(last, step)] if last == wanted else []
    _check_step(wanted, last)
    return found


def _check_step(wanted: int, last: int) -> None:
    if not 0 <= wanted <= last:
        raise FormatError(f"this script has steps 0 to {last}, so there is no step {wanted}")


def _page(script: Source, first: int | None) -> str:
    lines = [as_typed(text) for text in islice(script.lines(), stepper.MAX_LINES + 1)]
    stepper.check_length(0, len(lines))
    steps = list(islice(steps_of(script), stepper.MAX_STEPS + 1))
    stepper.check_length(len(steps), 0)
    _check_step(first or 0, len(steps) - 1)
    return stepper.page(Path(script.name).name, lines, steps, first or 0)
