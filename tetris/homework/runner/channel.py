"""The way between a player and its driver."""

from enum import Enum
from typing import Any, Protocol, TypeAlias

Reply: TypeAlias = dict[str, Any]


class Silence(Enum):
    """Why no reply came."""

    LATE = "late"
    ENDED = "ended"
    TOO_LARGE = "too large"  # the driver takes too much memory


class Channel(Protocol):
    """Carries the lines of protocol.py to one run of a driver, and its replies back."""

    spent: float  # the seconds that count against the student, since it was last set to 0

    def send(self, text: str) -> None: ...

    def receive(self, seconds: float) -> Reply | Silence:
        """The next reply, unless `spent` passes `seconds` first."""

    def interrupt(self) -> None:
        """Ask the driver to say where it is, and to end."""

    def close(self) -> int:
        """Returns the exit status, negative for a signal."""
