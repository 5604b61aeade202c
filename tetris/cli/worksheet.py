"""Write questions on reallocation to print, or their answers."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from tetris.cli import output, playing
from tetris.errors import FormatError, quoted
from tetris.files.reader import opened
from tetris.memory.script_trace import TracedBoards, traced_calls
from tetris.memory.stepper.address import Address, read_address
from tetris.memory.worksheet.page import Course, page
from tetris.memory.worksheet.tasks import own_tasks
from tetris.memory.worksheet.versions import tasks_of

EXAMPLES = """\
examples:
  tetris worksheet --seed 7 -o sheet.html
  tetris worksheet --seed 7 --answers -o key.html
  tetris worksheet docs/examples/worked.tetris --step 6 --step '4&no-free' -o own.html"""


def configure(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("script", metavar="SCRIPT", nargs="?", help="ask about its calls")
    source.add_argument(
        "--seed",
        type=int,
        metavar="N",
        help="which version of the five questions; 1 by default",
    )
    parser.add_argument("--answers", action="store_true", help="write the key instead")
    parser.add_argument(
        "--step",
        metavar="N",
        action="append",
        default=[],
        help="ask about this step of SCRIPT, or a wrong order such as '4&no-free'; may be repeated",
    )
    playing.add_growth_flag(parser)
    playing.add_assignment_flag(parser, "its title, pieces and language are used")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the .html to write")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, flags.script, flags.assignment)
    if target and target.suffix.lower() not in (".html", ".htm"):
        raise FormatError(f"{target}: end the name in .html; a browser can print that to PDF")
    if flags.script and flags.script.lower().endswith(".toml"):
        raise FormatError(f"{flags.script} is not a script: put --assignment before it")
    assignment = playing.assignment(flags)
    if flags.script is not None:
        steps = list(map(_whole_step, flags.step))
        boards = TracedBoards(playing.growing(assignment.board_class, flags.grow))
        with opened(flags.script) as script:
            tasks, version = own_tasks(traced_calls(script, boards), steps), Path(script.name).name
    elif flags.step or flags.grow is not None:
        raise FormatError("--step and --grow are for a script of your own; give one")
    else:
        seed = 1 if flags.seed is None else flags.seed
        tasks, version = (
            tasks_of(seed, assignment.board_class, assignment.pieces),
            f"version {seed}",
        )
    course = Course(assignment.title, assignment.board_class, assignment.spelling)
    output.write(target, [page(tasks, course, version, answers=flags.answers)])
    return 0


def _whole_step(typed: str) -> Address:
    with suppress(FormatError):
        address = read_address(typed)
        if not address.name and str(address) == typed:
            return address
    raise FormatError(
        f"cannot ask about {quoted(typed)}: give one whole step for each --step, as in "
        "--step 3 --step '4&no-free'. The other wrong orders are free-first and shallow"
    )
