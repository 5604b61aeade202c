"""Show what each call of a script allocates, copies and frees."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any

from tetris.cli import output, playing
from tetris.errors import FormatError
from tetris.files.reader import Source, opened
from tetris.files.styled import line, plain
from tetris.memory.draw.sheet import sheet, titled
from tetris.memory.formats import json_pieces, text_lines
from tetris.memory.model.recording import TracedCall
from tetris.memory.page import stepper
from tetris.memory.script_trace import (
    TracedBoards,
    Tracing,
    selected,
    traced_calls,
)

EXAMPLES = """\
examples:
  tetris trace docs/examples/worked.tetris --step 4
  tetris trace docs/examples/worked.tetris -o lecture.html
  tetris trace docs/examples/worked.tetris --format json
  tetris trace game.tetris --with hw3/ -o mine.html"""


class Format(StrEnum):
    """The forms of a trace."""

    TEXT = "text"
    JSON = "json"
    SVG = "svg"
    HTML = "html"


_BY_EXTENSION = {
    ".txt": Format.TEXT,
    ".json": Format.JSON,
    ".svg": Format.SVG,
    ".html": Format.HTML,
    ".htm": Format.HTML,
}


def configure(parser: ArgumentParser) -> None:
    playing.add_playing_flags(parser)
    parser.add_argument(
        "--format",
        choices=[each.value for each in Format],
        help="by default, what -o's extension says, or text",
    )
    parser.add_argument(
        "--step", type=int, metavar="N", help="only step N (0 is the constructor); html opens there"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, flags.script, flags.submission, flags.assignment)
    if target and (flags.submission or flags.compile):
        from tetris.cli.overwriting import refuse_to_lose_work  # late, as the homework wing is

        refuse_to_lose_work(target, [flags.submission or flags.script])
    chosen = _format(flags.format, target)
    with opened(flags.script) as script, playing.theirs(flags, records=True) as theirs:
        boards = TracedBoards(playing.board_class(flags)) if theirs is None else theirs
        trace = _compiled_calls(script, boards) if flags.compile else traced_calls(script, boards)
        if chosen is Format.HTML:
            sources = None if theirs is None else theirs.sources
            output.write(target, [stepper.script_page(script, trace, flags.step, sources)])
            return 0
        steps = selected(trace, flags.step)
        if chosen is Format.JSON:
            output.write(target, json_pieces(steps))
        elif chosen is Format.SVG:
            output.write(target, [sheet(titled(steps))])
        elif target:
            output.write(target, (plain(text_lines(traced, n)) + "\n\n" for n, traced in steps))
        else:
            for number, traced in steps:
                output.show([*text_lines(traced, number, output.width()), line()])
    return 0


def _format(named: str | None, target: Path | None) -> Format:
    if named:
        return Format(named)
    if target is None:
        return Format.TEXT
    if target.suffix.lower() not in _BY_EXTENSION:
        raise FormatError(f"{target}: end the name in {', '.join(_BY_EXTENSION)}, or give --format")
    return _BY_EXTENSION[target.suffix.lower()]


def _compiled_calls(script: Source, boards: Tracing[Any]) -> Iterator[TracedCall]:
    with playing.compiled(script) as program:
        yield from program.traced_calls(boards)
