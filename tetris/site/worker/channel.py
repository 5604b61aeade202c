"""A channel to the Python driver in the guest. `page/guest.js` has the other half."""

import json
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tetris.homework.runner.channel import Reply, Silence
from tetris.homework.runner.errors import MachineError


class Run(Protocol):
    """What came of one statement in the guest."""

    replies: str  # as lines
    lateReplies: str  # those that followed the alarm
    wasLate: bool
    status: int | None  # if the guest has ended
    longestSeconds: float  # between two replies
    problem: str  # a limit of the browser, not the class's fault


class Guest(Protocol):
    """A second Python, which can be put back as it was before any student's code ran."""

    def install(self, files: Mapping[str, bytes]) -> None:
        """Replace its files, by their whole paths."""

    def restart(self) -> None: ...

    def run(self, statement: str, seconds: float) -> Run:
        """It gets SIGALRM if it goes for so long without a reply."""


class GuestChannel:
    """The guest runs only while a reply is awaited, and then through a whole line of commands."""

    def __init__(self, guest: Guest, folder: Path, main: str, skipped: Sequence[str]) -> None:
        guest.restart()
        self.spent = 0.0
        self._guest, self._status = guest, 0
        self._statements = deque(
            [f"driver = start({str(folder)!a})", f"driver.load({main!a}, {list(skipped)!a})"]
        )
        self._replies: deque[Reply | Silence] = deque()

    def send(self, text: str) -> None:
        self._statements.append(f"driver.obey({text!a})")

    def receive(self, seconds: float) -> Reply | Silence:
        while not self._replies and self._statements:
            self._run(self._statements.popleft(), seconds)
        if not self._replies or self._replies[0] is Silence.ENDED:
            return Silence.ENDED
        return self._replies.popleft()

    def _run(self, statement: str, seconds: float) -> None:
        run = self._guest.run(statement, seconds)
        if run.problem:
            raise MachineError(run.problem)
        self.spent += run.longestSeconds
        self._take(run.replies)
        if run.wasLate:
            self._replies.append(Silence.LATE)
            self._take(run.lateReplies)
        if run.status is not None:
            self._status = run.status
            self._replies.append(Silence.ENDED)

    def _take(self, lines: str) -> None:
        for line in lines.splitlines():
            with suppress(ValueError):  # it was cut off
                self._replies.append(json.loads(line))

    def interrupt(self) -> None:
        """The guest has had its alarm already."""
        self.spent = 0

    def close(self) -> int:
        return self._status
