"""Lines to and from a running program, and a time limit that a busy machine cannot trip."""

import json
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from tetris.homework.runner import process

OUTPUT_FILE = "output"  # beside the folder in which it runs
MEMORY_BYTES = 512 * 2**20
ULIMIT_WORKS = sys.platform != "darwin"
_LONGEST_LINE = 2**24
_PROMPT_SECONDS = 0.02

Reply: TypeAlias = dict[str, Any]


class Launch(NamedTuple):
    command: Sequence[str]
    folder: Path
    env: Mapping[str, str]
    native: bool = False  # it talks on descriptors 3 and 4, as its globals may print at once
    chatter: int = subprocess.DEVNULL  # where the student's own prints go
    keeps_output: bool = False  # a native program's standard output goes to OUTPUT_FILE instead


class Silence(Enum):
    LATE = "late"
    ENDED = "ended"
    TOO_LARGE = "too large"


class Channel:
    def __init__(self, launch: Launch) -> None:
        limits = f"{{ ulimit -d {MEMORY_BYTES // 1024}; ulimit -s 8192; }} 2>/dev/null"
        output = f"../{OUTPUT_FILE}" if launch.keeps_output else "&2"
        self.process = process.start(
            launch.command,
            launch.folder,
            prologue=f"{limits}; exec 3<&0 4>&1 </dev/null >{output}" if launch.native else limits,
            env=launch.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=launch.chatter,
        )
        assert self.process.stdin and self.process.stdout
        self._out, self._in = self.process.stdin.fileno(), self.process.stdout.fileno()
        self._lines: deque[bytes] = deque()
        self._partial = b""
        self._has_ended = False
        self.spent = 0.0  # fair seconds since it was last set to 0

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
            *lines, self._partial = (self._partial + chunk).split(b"\n")
            self._lines += lines

    def _wait(self, seconds: float) -> Silence | None:
        """A late answer is awaited at full speed, and timed by the processor time that we get.

        The program had the same chance to run, so load slows this clock as much as it slows
        the program. One clock serves for a loop, a sleep and a long call into a library.
        """
        if self.spent > seconds:
            return Silence.LATE
        if process.readable([self._in], _PROMPT_SECONDS):
            return None
        start = time.thread_time() - self.spent
        weighed = self.spent
        while not process.readable([self._in], 0):
            self.spent = time.thread_time() - start
            if self.spent > seconds:
                return Silence.LATE
            if not ULIMIT_WORKS and self.spent > weighed + 0.1:
                weighed = self.spent
                if process.resident_bytes(self.process) > MEMORY_BYTES:
                    return Silence.TOO_LARGE
        return None

    def interrupt(self) -> None:
        """Ask the program to say where it is, and to end."""
        self.spent = 0
        process.signal_group(self.process, "SIGALRM")

    def close(self) -> int:
        """Returns the exit status, negative for a signal."""
        with suppress(subprocess.TimeoutExpired):
            if self._has_ended:
                self.process.wait(5)
        ended = self.process.poll()
        process.end(self.process)
        if ended is None or ended < 0:  # we ended it, or it ended the shell
            return 0
        return 128 - ended if 128 < ended < 192 and not process.WINDOWS else ended
