"""Prepare a student's Python files for our driver."""

from collections.abc import Iterable
from pathlib import Path

from tetris.heap.outcome import SourceLine
from tetris.heap.snapshot import Site
from tetris.submission.channel import Launch
from tetris.submission.driver import Driver
from tetris.submission.files import Files, suffix
from tetris.submission.process import our_python
from tetris.submission.program import Program, frames_of, source_line


def build(files: Files, main: str, folder: Path) -> Program:
    sources = {name: lines for name, lines in files.sources.items() if suffix(name) == ".py"}
    # If the folder is itself a package, its modules know it by its name.
    work = folder / "work" / (files.root.name if "__init__.py" in sources else "files")
    files.copy_to(work, sources, with_data=True)

    def line_of(frame: Site) -> SourceLine | None:
        number, _, name = str(frame).partition(":")
        return source_line(sources, name, int(number))

    def locate(sites: Iterable[Site]) -> dict[Site, SourceLine | None]:
        return {
            site: next(filter(None, map(line_of, frames_of(site))), None) for site in set(sites)
        }

    command = [*our_python("tetris.submission.guest.player"), main]
    environment = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    return Program(Driver(Launch(command, work, environment)), False, sources, locate)
