"""From a student's files to a running class, in either language."""

import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tetris.homework.assignment import Edition, Language
from tetris.homework.runner.cpp import build as cpp
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import Files, language_of
from tetris.homework.runner.program import Program
from tetris.homework.runner.python import build as python

_BUILDERS = {Language.CPP: cpp.build, Language.PYTHON: python.build}


@contextmanager
def running(
    files: Files,
    main: str,
    folder: Path,
    edition: Edition | None,
    chatter: int = subprocess.DEVNULL,
) -> Iterator[Program]:
    """`main` holds the class, and `chatter` is a descriptor for what the student's code prints."""
    try:
        player, index = _BUILDERS[language_of(main)](files, main, folder, chatter)
    except OSError as error:
        raise MachineError(f"the files cannot be copied or built: {error.strerror}") from None
    with closing(player):
        player.load()
        yield Program(player, index, player.duties(edition))
