"""Take over an interpreter for a student's class: load it, and then obey commands."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import FrameType
from typing import BinaryIO

from tetris.homework.runner.python.guest.loader import Loader
from tetris.homework.runner.python.guest.output import Output
from tetris.homework.runner.python.guest.session import Session
from tetris.homework.runner.python.guest.wire import Wire
from tetris.memory.model.mistake import Cause, Kind


class Driver:
    """Runs in the folder of the student's files. SIGALRM makes it say where it is, and end."""

    def __init__(self, replies: BinaryIO) -> None:
        self.wire = Wire(Path.cwd(), replies)
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._say_where)
        self.wire.send(started=True)

    def load(self, main: str, skipped: Sequence[str]) -> None:
        sys.dont_write_bytecode = True
        sys.stdout = Output(os.fdopen(1, "wb", closefd=False), "utf-8", line_buffering=True)
        loader = Loader(self.wire, skipped)
        board_class = loader.load(main)
        self._session = Session(self.wire, board_class, loader.unbound)
        self._session.greet(loader.remarks)

    def obey(self, line: str) -> None:
        self._session.obey(line)

    def _say_where(self, _: int, frame: FrameType | None) -> None:
        self.wire.leave(mistake=Kind.HANG, cause=Cause.LIMIT, detail="", at=self.wire.stack(frame))


def main() -> None:
    """The driver as a process. It takes standard input and output for itself."""
    name, *skipped = sys.argv[1:]
    commands, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    driver = Driver(replies)
    driver.load(name, skipped)
    for line in commands:
        driver.obey(line.decode())
    driver.wire.leave()
