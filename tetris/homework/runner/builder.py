"""From a student's files to a running class, in either language."""

import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeAlias

from tetris.homework.assignment import Assignment, Language
from tetris.homework.runner.cpp import build as cpp
from tetris.homework.runner.errors import MachineError, NoCompiler
from tetris.homework.runner.files import Files, language_of
from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.player import Player
from tetris.homework.runner.program import Program
from tetris.homework.runner.python import build as python

# For each language, what makes a player from the files, the main one, a folder and the chatter.
Builders: TypeAlias = Mapping[
    Language, Callable[[Files, str, Path, int], tuple[Player, SourceIndex]]
]
AS_PROCESSES: Builders = {Language.CPP: cpp.build, Language.PYTHON: python.build}


@contextmanager
def running(
    files: Files,
    main: str,
    folder: Path,
    assignment: Assignment,
    chatter: int = subprocess.DEVNULL,
    builders: Builders = AS_PROCESSES,
) -> Iterator[Program]:
    """`main` holds the class, and `chatter` is a descriptor for what the student's code prints."""
    try:
        player, index = builders[language_of(main)](files, main, folder, chatter)
    except NoCompiler as error:
        raise NoCompiler(error.cause, assignment.site) from None
    except OSError as error:
        raise MachineError(f"the files cannot be copied or built: {error.strerror}") from None
    with closing(player):
        player.load()
        yield Program(player, index, player.required(assignment.edition))
