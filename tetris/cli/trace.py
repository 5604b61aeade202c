"""Show what each call of a script allocates, copies and frees."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tetris.cli import output, playing
from tetris.errors import FormatError
from tetris.files.reader import Source, opened
from tetris.files.styled import line, plain
from tetris.memory.model.recording import TracedCall
from tetris.memory.script_trace import (
    TracedBoards,
    Tracing,
    selected,
    traced_calls,
)
from tetris.memory.stepper.address import Address, read_address
from tetris.memory.stepper.page import script_page

if TYPE_CHECKING:
    from tetris.homework.runner.process.sandbox.kinds import Sandbox

EXAMPLES = """\
examples:
  tetris trace docs/examples/worked.tetris --step 4
  tetris trace docs/examples/worked.tetris -o lecture.html
  tetris trace docs/examples/worked.tetris --step 4-copy -o copy.svg
  tetris trace docs/examples/tower.tetris --grow x2 -o doubling.html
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
    playing.add_growth_flag(parser)
    parser.add_argument(
        "--format",
        choices=[each.value for each in Format],
        help="by default, what -o's extension says, or text",
    )
    parser.add_argument(
        "--step",
        metavar="N",
        help="only step N (0 is the constructor), or for svg a phase, such as 4-copy or "
        "'4-copy&free-first'; html opens there",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE")


def main(flags: Namespace) -> int:
    if flags.grow is not None and flags.submission is not None:
        raise FormatError("--grow changes our own board, so it cannot go with --with")
    target = output.target(flags.output, flags.script, flags.submission, flags.assignment)
    write: Callable[[Iterable[str]], None] = partial(output.write, target)
    if target and (flags.submission or flags.compile):
        from tetris.cli.overwriting import Destination  # late, as the homework wing is

        write = Destination(target, [flags.submission or flags.script]).write
    chosen = _format(flags.format, target)
    address, sandbox = _address(flags, chosen), playing.sandbox(flags)
    with opened(flags.script) as script, playing.theirs(flags, sandbox, records=True) as theirs:
        boards = _our_boards(flags) if theirs is None else theirs
        if flags.compile:
            trace = _compiled_calls(script, boards, sandbox)
        else:
            trace = traced_calls(script, boards)
        if chosen is Format.HTML:
            sources = None if theirs is None else theirs.sources
            write([script_page(script, trace, address, sources)])
        else:
            _write_steps(trace, address, chosen, write, is_to_file=target is not None)
    return 0


def _write_steps(
    trace: Iterable[TracedCall],
    address: Address | None,
    chosen: Format,
    write: Callable[[Iterable[str]], None],
    *,
    is_to_file: bool,
) -> None:
    from tetris.memory.diagram.panels import sheet, titled  # late: a page needs none of these
    from tetris.memory.formats import json_pieces, text_lines
    from tetris.memory.stepper.by_phase import slides_of
    from tetris.memory.stepper.stills import still

    steps = selected(trace, address.step) if address else selected(trace)
    if address and not address.is_whole_step:
        write(still(call, address) for call in slides_of(traced for _, traced in steps))
    elif chosen is Format.JSON:
        write(json_pieces(steps))
    elif chosen is Format.SVG:
        write([sheet(titled(steps))])
    elif is_to_file:
        write(plain(text_lines(traced, n)) + "\n\n" for n, traced in steps)
    else:
        for number, traced in steps:
            output.show([*text_lines(traced, number, output.width()), line()])


def _address(flags: Namespace, chosen: Format) -> Address | None:
    address = None if flags.step is None else read_address(flags.step)
    if address and not address.is_whole_step and chosen is not Format.HTML:
        if chosen is not Format.SVG:
            raise FormatError(f"{address} is a picture: add -o FILE.svg, or give only its step")
        if flags.submission is not None:
            raise FormatError("--with goes by lines and not by phases: give only a step's number")
    return address


def _our_boards(flags: Namespace) -> TracedBoards:
    return TracedBoards(playing.growing(playing.board_class(flags), flags.grow))


def _format(named: str | None, target: Path | None) -> Format:
    if named:
        return Format(named)
    if target is None:
        return Format.TEXT
    if target.suffix.lower() not in _BY_EXTENSION:
        raise FormatError(f"{target}: end the name in {', '.join(_BY_EXTENSION)}, or give --format")
    return _BY_EXTENSION[target.suffix.lower()]


def _compiled_calls(
    script: Source, boards: Tracing[Any], sandbox: "Sandbox | None"
) -> Iterator[TracedCall]:
    with playing.compiled(script, sandbox) as program:
        yield from program.traced_calls(boards)
