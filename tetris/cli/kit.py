"""Write all that is needed to set the homework: starter code, a handout and two autograders.

Run it again after editing DIR/assignment.toml. A file that you have changed is never replaced."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tetris.cli import output, playing
from tetris.files.manifest import Fate
from tetris.files.styled import line
from tetris.homework.assignment import Language, load_assignment
from tetris.homework.kit.folder import Kit

EXAMPLES = """\
examples:
  tetris kit hw3
  tetris kit hw3 --language python
  tetris kit next-year --assignment hw3/assignment.toml"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where the kit goes")
    parser.add_argument(
        "--language",
        type=str.lower,
        choices=[each.value for each in Language],
        help="by default the assignment's, or cpp",
    )
    playing.add_assignment_flag(parser, "by default the one in DIR")


def main(flags: Namespace) -> int:
    kit = Kit(Path(flags.folder))
    given = None if flags.assignment is None else load_assignment(flags.assignment)
    assignment = kit.assignment(given, flags.language and Language(flags.language))
    for warning in assignment.warnings():
        playing.warn(warning)
    fates = kit.write(assignment)
    for name, fate in fates.items():
        output.show([line(f"{fate:14}{name}", "bold" if fate is Fate.KEPT else "")])
    return 0
