"""Prepare a student's Python files for our driver."""

from collections.abc import Iterable
from pathlib import Path

from tetris.homework.runner.channel import Launch
from tetris.homework.runner.driver import Driver
from tetris.homework.runner.files import Files, suffix
from tetris.homework.runner.process import our_python
from tetris.homework.runner.program import Program, frames_of, source_line
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Site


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

    command = [*our_python("tetris.homework.runner.python.guest.player"), main]
    environment = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    return Program(Driver(Launch(command, work, environment)), False, sources, locate)
