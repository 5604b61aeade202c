"""Channels to the drivers that a worker runs by itself: Python's in the guest, and C++'s.

`page/workers/guest.js` and `page/workers/driver.js` have the other halves.
"""

import json
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tetris.homework.runner.channel import Reply, Silence
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.player import LOAD_SECONDS


class Run(Protocol):
    """What came of one request to a driver."""

    replies: str  # as lines
    lateReplies: str  # those that followed the alarm
    wasLate: bool
    status: int | None  # if the driver has ended
    longestSeconds: float  # between two replies
    problem: str  # a limit of the browser, not the class's fault


class Guest(Protocol):
    """A second Python, which can be put back as it was before any student's code ran."""

    def install(self, files: Mapping[str, bytes]) -> None:
        """Replace its files, by their whole paths."""

    def restart(self) -> None: ...

    def run(self, request: str, seconds: float) -> Run:
        """It gets SIGALRM if it goes for so long without a reply."""


class Bytes(Protocol):
    """An array of JavaScript's."""

    def to_bytes(self) -> bytes: ...


class CppDriver(Protocol):
    """One run of a compiled class. Each method stops it after `seconds` without a reply."""

    # Of a test program:
    printed: Bytes
    complained: Bytes  # its standard error
    askedForInput: bool

    def start(self, seconds: float) -> Run: ...

    def obey(self, line: str, seconds: float) -> Run: ...

    def runTestProgram(self, argument: str, seconds: float, most_bytes: int) -> Run: ...


class _DirectChannel(ABC):
    """The driver runs only while a reply is awaited, and then through a whole line of commands."""

    def __init__(self, requests: Iterable[str]) -> None:
        self.spent, self._status = 0.0, 0
        self._requests = deque(requests)
        self._replies: deque[Reply | Silence] = deque()

    @abstractmethod
    def _ask(self, request: str, seconds: float) -> Run: ...

    def send(self, text: str) -> None:
        self._requests.append(text)

    def receive(self, seconds: float) -> Reply | Silence:
        while not self._replies and self._requests:
            self._take(self._ask(self._requests.popleft(), seconds))
        if not self._replies or self._replies[0] is Silence.ENDED:
            return Silence.ENDED
        return self._replies.popleft()

    def _take(self, run: Run) -> None:
        if run.problem:
            raise MachineError(run.problem)
        self.spent += run.longestSeconds
        self._replies += replies_in(run.replies)
        if run.wasLate:
            self._replies += [Silence.LATE, *replies_in(run.lateReplies)]
        if run.status is not None:
            self._status = run.status
            self._replies.append(Silence.ENDED)

    def interrupt(self) -> None:
        """The driver has had its alarm already."""
        self.spent = 0

    def close(self) -> int:
        return self._status


class GuestChannel(_DirectChannel):
    """`guest.py` takes its requests. The first two start the driver, and load the class."""

    def __init__(self, guest: Guest, folder: Path, main: str, skipped: Sequence[str]) -> None:
        super().__init__([str(folder), json.dumps([main, *skipped])])
        guest.restart()
        self._guest = guest

    def _ask(self, request: str, seconds: float) -> Run:
        return self._guest.run(request, seconds)


class CppChannel(_DirectChannel):
    """Its requests are the lines of commands themselves. The first, an empty one, starts it."""

    def __init__(self, driver: CppDriver) -> None:
        super().__init__([""])
        self._driver = driver

    def _ask(self, request: str, seconds: float) -> Run:
        if request:
            return self._driver.obey(request, seconds)
        return self._driver.start(LOAD_SECONDS)  # that one run makes the class's globals too


def replies_in(lines: str) -> Iterator[Reply]:
    for line in filter(None, lines.split("\n")):
        with suppress(ValueError):  # it was cut off
            if isinstance(reply := json.loads(line), dict):
                yield reply
