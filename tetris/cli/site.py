"""Write a web site with the board, the comparison and the checker. Students need only a browser.

It is static files, for any host. This needs npm. Run it again to renew the site's own files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from shlex import quote

from tetris.cli import output, playing
from tetris.files.manifest import Fate
from tetris.files.styled import line
from tetris.site.writer.contents import STARTER
from tetris.site.writer.folder import write_site

EXAMPLES = """\
examples:
  tetris site public
  tetris site public --assignment hw3/assignment.toml
  python3 -m http.server --directory public"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where the site goes")
    playing.add_assignment_flag(parser, "its pieces, its score, its handout and its starter files")


def main(flags: Namespace) -> int:
    assignment = None if flags.assignment is None else playing.assignment(flags)
    fates = write_site(Path(flags.folder), assignment)
    output.show([line(f"{fate:14}{name}") for name, fate in fates.items()])
    if fates.get(STARTER) is Fate.REMOVED:
        playing.warn("the site had an assignment, and now has none; to keep it, add --assignment")
    serve = f"python3 -m http.server --directory {quote(flags.folder)}"
    output.show([line(), line(f"To try it: {serve}"), line("Then open http://localhost:8000/")])
    return 0
