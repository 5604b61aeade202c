"""Prepare a student's Python files for our driver."""

from collections.abc import Callable
from pathlib import Path

from tetris.homework.assignment import Language
from tetris.homework.runner.files import Files
from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.player import Connect, Player
from tetris.homework.runner.process.pipe import Launch
from tetris.homework.runner.process.subprocesses import our_python
from tetris.homework.runner.python.index import PythonIndex
from tetris.homework.runner.python.player import PythonPlayer

_DRIVER = "tetris.homework.runner.python.guest.driver"
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}


def build(files: Files, main: str, folder: Path, chatter: int) -> tuple[Player, SourceIndex]:
    def process_in(work: Path) -> Connect:
        return Launch([*our_python(_DRIVER), main], work, _ENVIRONMENT, chatter).connect

    return build_for(process_in, files, folder)


def build_for(
    driver_in: Callable[[Path], Connect], files: Files, folder: Path
) -> tuple[Player, SourceIndex]:
    """`driver_in` is given the folder of the copied files, and says how to start a driver there."""
    sources = files.sources_in(Language.PYTHON)
    # If the folder is itself a package, its modules know it by its name.
    work = folder / "work" / (files.root.name if "__init__.py" in sources else "files")
    files.copy_to(work, files.verbatim_in(Language.PYTHON))
    player = PythonPlayer(driver_in(work), sources)
    return player, PythonIndex(sources, player.used_files, player.seen_members)
