"""Build a student's C++ class with the machine's compiler, to be played in a process."""

from pathlib import Path

from tetris.homework.runner.cpp.compilation import compiled
from tetris.homework.runner.cpp.installed import InstalledToolchain
from tetris.homework.runner.cpp.player import CppPlayer
from tetris.homework.runner.files import Files
from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.player import Player
from tetris.homework.runner.process.pipe import Launch


def build(files: Files, main: str, folder: Path, chatter: int) -> tuple[Player, SourceIndex]:
    compilation = compiled(files, main, InstalledToolchain(folder))
    (folder / "driver").chmod(0o700)  # under Landlock, the linker may not
    launch = Launch([str(folder / "driver")], folder / "work", {}, chatter, native=True)
    player = CppPlayer(launch.connect, compilation.locator().locate)
    index = compilation.index(player.seen_members)
    player.built_by, player.remarks = compilation.built_by, compilation.remarks()
    player.used_files |= index.used_sources().keys()
    return player, index
