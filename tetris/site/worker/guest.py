"""What runs first in the guest: the Python driver, fitted to a browser."""

import json
import os
import sys
import time
from collections.abc import Callable, Generator
from pathlib import Path

from tetris.homework.runner.python.guest.driver import Driver

_REPLIES = Path("/dev/replies")
_BRIDGES_TO_JAVASCRIPT = ("js", "pyodide_js")


def receiver() -> Callable[[str], None]:
    """The function that takes the requests of a `GuestChannel`."""
    serving = _serving()
    next(serving)
    return serving.send


def _serving() -> Generator[None, str, None]:
    driver = _start((yield))
    main, *skipped = json.loads((yield))
    driver.load(main, skipped)
    while True:
        driver.obey((yield))


def _start(folder: str) -> Driver:
    os.chdir(folder)
    # As in the command's sandbox: both folders for scratch files, and no process to signal.
    Path("/var/tmp").mkdir(parents=True, exist_ok=True)
    os.kill = lambda *_: None
    time.sleep = _sleep  # type: ignore[assignment]
    for name in _BRIDGES_TO_JAVASCRIPT:  # a restart would not undo what was done through them
        sys.modules[name] = None  # type: ignore[assignment]
    return Driver(_REPLIES.open("wb"))


def _sleep(seconds: float, /) -> None:
    """Pyodide's own sleep would not notice the alarm."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
