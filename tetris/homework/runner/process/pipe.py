"""A channel to a driver that runs as a process of its own."""

import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tetris.homework.runner.channel import Reply, Silence
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.process.meter import Meter
from tetris.homework.runner.protocol import MEMORY_BYTES

OUTPUT_FILE = "output"  # beside the folder in which it runs
ULIMIT_WORKS = sys.platform != "darwin"
_LONGEST_LINE = 2**24
_TICK_SECONDS = 0.025
_MOST_TICKS = 12_000  # five minutes


class Launch(NamedTuple):
    """How to start a driver."""

    command: Sequence[str]
    folder: Path
    env: Mapping[str, str]
    chatter: int = subprocess.DEVNULL  # where the student's own prints go
    native: bool = False  # it talks on descriptors 3 and 4, as its globals may print at once
    keeps_output: bool = False  # a native program's standard output goes to OUTPUT_FILE instead

    def connect(self, arguments: Sequence[str] = ()) -> "Pipe":
        return Pipe(self._replace(command=[*self.command, *arguments]))


class Pipe:
    """A `Channel` whose time limit a busy machine cannot trip."""

    def __init__(self, launch: Launch) -> None:
        prologue = f"{{ ulimit -d {MEMORY_BYTES // 1024}; ulimit -s 8192; }} 2>/dev/null"
        if launch.native:
            output = f"../{OUTPUT_FILE}" if launch.keeps_output else "&2"
            prologue += f"; exec 3<&0 4>&1 </dev/null >{output}"
        self._process = subprocesses.start(
            launch.command,
            launch.folder,
            prologue=prologue,
            env=launch.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=launch.chatter,
        )
        assert self._process.stdin and self._process.stdout
        self._out, self._in = self._process.stdin.fileno(), self._process.stdout.fileno()
        self._lines: deque[bytes] = deque()
        self._partial = b""
        self._has_ended = False
        self.spent = 0.0

    def send(self, text: str) -> None:
        unsent = memoryview(f"{text}\n".encode())
        with suppress(OSError):  # if it has ended, reading will say so
            while unsent:
                unsent = unsent[os.write(self._out, unsent) :]

    def receive(self, seconds: float) -> Reply | Silence:
        """The next line of JSON. Any other was cut off by a crash, and is skipped."""
        while True:
            while self._lines:
                with suppress(ValueError):
                    if isinstance(reply := json.loads(self._lines.popleft().decode()), dict):
                        return reply
            if silence := self._wait(seconds):
                return silence
            chunk = b""
            with suppress(OSError):
                chunk = os.read(self._in, 2**16)
            if not chunk or len(self._partial) > _LONGEST_LINE:
                self._has_ended = not chunk
                return Silence.ENDED
            *lines, rest = chunk.split(b"\n")
            if lines:
                lines[0], self._partial = self._partial + lines[0], b""
            self._partial += rest
            self._lines += lines

    def _wait(self, seconds: float) -> Silence | None:
        if self.spent > seconds:
            return Silence.LATE
        if subprocesses.is_readable(self._in, _TICK_SECONDS):  # nearly always: no meter is needed
            return None
        meter = Meter(self._process.pid)
        for _ in range(_MOST_TICKS):
            if subprocesses.is_readable(self._in, _TICK_SECONDS):
                return None
            self.spent += meter.own_seconds(_TICK_SECONDS)
            if self.spent > seconds:
                return Silence.LATE
            if not ULIMIT_WORKS and meter.resident_bytes > MEMORY_BYTES:
                return Silence.TOO_LARGE
        raise MachineError("the machine is too busy to give the class time for one call")

    def interrupt(self) -> None:
        self.spent = 0
        subprocesses.signal_group(self._process, "SIGALRM")

    def close(self) -> int:
        with suppress(subprocess.TimeoutExpired):
            if self._has_ended:
                self._process.wait(5)
        status = self._process.poll()
        subprocesses.end(self._process)
        if status is None or status < 0:  # we ended it, or it ended the shell
            return 0
        if 128 < status < 192 and not subprocesses.WINDOWS:  # the shell's way to tell of a signal
            return 128 - status
        return status
