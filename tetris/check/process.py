"""Run a submission in a child process, within limits, and leave nothing behind.

Both drivers speak one protocol, on two pipes of their own. A game goes in as one line of
`method board piece number number;` for each call. Lines of JSON come back:

    {"methods": "add_piece ..."}                      once, at the start
    {"fault": kind, "detail": text, "where": place}   at most one for each call
    {"result": ..., "boards": [...], "lost": [...]}   after each call that returns
    {"end": status}                                   when the game's process has ended
"""

import json
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from tetris.calls import ASSIGN, COPY, Call

CPU_SECONDS, WAIT_SECONDS = 0.2, 2  # for one call
FILE_BLOCKS = 2**17  # of 512 bytes: 64 MiB in any one file
BOARD_NAMES = ("t", "u", "v")
_SILENCE_SECONDS = 12
_LONGEST_REPLY = 2**22

Reply: TypeAlias = dict[str, Any]

cancelled = threading.Event()  # Ctrl-C reaches only the main thread


def start(
    command: Sequence[str], folder: Path, limits: str, **options: Any
) -> subprocess.Popen[bytes]:
    """Start a process in a group of its own, so that all of it can be ended."""
    environment = options.pop("env", {}) | {
        "PATH": os.environ.get("PATH", os.defpath),
        "LC_ALL": "C.UTF-8",
        **dict.fromkeys(("HOME", "TMPDIR"), str(folder)),
    }
    passed_on = ("LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR")
    environment |= {name: os.environ[name] for name in passed_on if name in os.environ}
    script = f'ulimit -c 0; ulimit -f {FILE_BLOCKS}; {limits or ":"} 2>/dev/null; exec "$@"'
    return subprocess.Popen(
        ["/bin/sh", "-c", script, "sh", *command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
        **options,
    )


def end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def end_strays(folder: Path) -> None:
    """On Linux, end what left its process group but still has our folder as its home."""
    mark = b"\0HOME=" + os.fsencode(folder) + b"\0"
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in b"\0" + (entry / "environ").read_bytes():
                os.kill(int(entry.name), signal.SIGKILL)


def check_cancelled() -> None:
    if cancelled.is_set():
        raise KeyboardInterrupt


class Driver:
    """One submission's driver. It is started again if the submission takes it down."""

    def __init__(
        self, command: Sequence[str], folder: Path, limits: str, env: dict[str, str]
    ) -> None:
        self._launch = command, folder, limits, env
        self._process: subprocess.Popen[bytes] | None = None

    def greet(self) -> Reply:
        """Start the driver. It answers with the submission's methods, or with a fault."""
        command, folder, limits, env = self._launch
        their_games, self._games = os.pipe()
        self._replies, their_replies = os.pipe()
        theirs = their_games, their_replies
        self._unread = b""
        self._process = start(
            [*command, *map(str, theirs)],
            folder,
            limits,
            env=env,
            pass_fds=theirs,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        for descriptor in theirs:
            os.close(descriptor)
        return self._read()

    def play(self, calls: Sequence[Call]) -> list[Reply]:
        if self._process is None and "fault" in (greeting := self.greet()):
            self.close()
            return [greeting, {"end": 0}]
        with suppress(BrokenPipeError):
            os.write(self._games, "".join(map(_encoded, calls)).encode() + b"\n")
        replies = [self._read()]
        while "end" not in replies[-1]:
            if self._process is None or len(replies) > 2 * len(calls):
                self.close()
                return [*replies, {"end": 0}]
            replies.append(self._read())
        return replies

    def _read(self) -> Reply:
        deadline = time.monotonic() + _SILENCE_SECONDS
        while b"\n" not in self._unread:
            check_cancelled()
            if time.monotonic() > deadline:
                return self._lost("hang", f"there is no answer after {_SILENCE_SECONDS} seconds")
            if select.select([self._replies], [], [], 0.1)[0]:
                chunk = os.read(self._replies, 2**16)
                if not chunk or len(self._unread) > _LONGEST_REPLY:
                    return self._lost("crash", "the whole program ends")
                self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\n")
        with suppress(ValueError):
            if isinstance(reply := json.loads(text), dict):
                return reply
        return self._lost("crash", "it overwrites the checker's own memory or pipes")

    def _lost(self, kind: str, detail: str) -> Reply:
        self.close()
        return {"fault": kind, "detail": detail, "where": []}

    def close(self) -> None:
        if self._process:
            end(self._process)
            os.close(self._games)
            os.close(self._replies)
            self._process = None


def _encoded(call: Call) -> str:
    args: tuple[Any, ...] = call.args
    if call.method in (COPY, ASSIGN):
        args = (BOARD_NAMES.index(args[0]),)
    piece, first, second = args if call.method == "add_piece" else ("-", *(args or (0,)), 0)
    method = "assign" if call.method == ASSIGN else call.method
    return f"{method} {BOARD_NAMES.index(call.board)} {piece} {first} {second};"
