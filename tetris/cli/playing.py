"""What the commands share: the assignment, whose class is played, and compiled scripts."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tetris.board import Tetris
from tetris.cli import output
from tetris.files.reader import Source

if TYPE_CHECKING:
    from tetris.homework.assignment import Assignment
    from tetris.homework.debug.compiled import CompiledScript
    from tetris.homework.debug.student_boards import StudentBoards
    from tetris.homework.runner.process.sandbox.kinds import Sandbox


def add_playing_flags(parser: ArgumentParser) -> None:
    parser.add_argument("script", metavar="SCRIPT", help="a file, or - for standard input")
    parser.add_argument(
        "--with",
        dest="submission",
        metavar="PATH",
        help="play on a student's class, given as to `tetris check`; this runs their code",
    )
    parser.add_argument(
        "--compile", action="store_true", help="SCRIPT is a whole C++ program: build it and run it"
    )
    add_assignment_flag(parser, "its pieces can be played")


def add_assignment_flag(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument("--assignment", metavar="FILE", help=f"an assignment.toml: {meaning}")


def add_growth_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--grow", metavar="RULE", help="give the columns spare room, by a rule such as x2 or +100"
    )


def growing(board_class: type[Tetris], rule: str | None) -> type[Tetris]:
    """The class for `--grow`."""
    if rule is None:
        return board_class
    from tetris.memory.cost.strategies import read_rule  # late: a plain run stays light
    from tetris.memory.script_trace import with_spare_room

    return with_spare_room(board_class, read_rule(rule)[1])


def assignment(flags: Namespace) -> "Assignment":
    from tetris.homework.assignment import Assignment, load_assignment

    found = Assignment() if flags.assignment is None else load_assignment(flags.assignment)
    for warning in found.warnings():
        warn(f"{flags.assignment}: {warning}")
    return found


def board_class(flags: Namespace) -> type[Tetris]:
    return Tetris if flags.assignment is None else assignment(flags).board_class


def warn(message: str) -> None:
    sys.stdout.flush()
    output.warn(message)


def sandbox(flags: Namespace) -> "Sandbox | None":
    """The one for `--with` and `--compile`. If the machine has none, the user is told."""
    if flags.submission is None and not flags.compile:
        return None
    from tetris.homework.runner.protection import find_protection  # late: a plain run stays light

    protection = find_protection()
    if protection.warning:
        output.warn_of(protection.warning)
    return protection.sandbox


@contextmanager
def theirs(
    flags: Namespace, sandbox: "Sandbox | None", *, records: bool
) -> Iterator["StudentBoards | None"]:
    if flags.submission is None:
        yield None
        return
    from tetris.homework.debug.student_boards import student_boards

    rules = assignment(flags)
    with student_boards(flags.submission, rules, warn, sandbox, records=records) as boards:
        yield boards


@contextmanager
def compiled(script: Source, sandbox: "Sandbox | None") -> Iterator["CompiledScript"]:
    from tetris.homework.debug.compiled import CompiledScript
    from tetris.homework.runner.process.subprocesses import box

    with box(sandbox) as folder:
        yield CompiledScript(script, folder)
