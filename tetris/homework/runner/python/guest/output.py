"""Catch what a class's own `print` writes, even through a `stdout` that it saved earlier."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress


class Output(io.TextIOWrapper):
    """The driver's standard output, from before the student's code is loaded."""

    capture: io.StringIO | None = None

    def write(self, text: str) -> int:
        return self.capture.write(text) if self.capture else super().write(text)


def flush_prints() -> None:
    """Before a reply, after which the player may end this process."""
    with suppress(Exception):  # the class may have closed or replaced it
        sys.stdout.flush()


@contextmanager
def captured() -> Iterator[io.StringIO]:
    with redirect_stdout(io.StringIO()) as Output.capture:
        try:
            yield Output.capture
        finally:
            Output.capture = None
