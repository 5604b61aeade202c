"""The driver's end of the protocol, and how an exception is told."""

import json
import os
import re
from itertools import islice
from pathlib import Path
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any, BinaryIO, NoReturn

from tetris.homework.runner.python.guest import unavailable
from tetris.memory.model.mistake import Cause, Kind


class OutOfSteps(BaseException):
    """Stops a call that does not end. A student's `except Exception` cannot catch it."""


_KINDS: dict[type, Kind] = {
    IndexError: Kind.OUT_OF_BOUNDS,
    MemoryError: Kind.MEMORY_LIMIT,
    OutOfSteps: Kind.HANG,
}
_CAUSES: dict[type, Cause] = {
    NotImplementedError: Cause.NOT_IMPLEMENTED,
    OutOfSteps: Cause.STEPS,
    RecursionError: Cause.STACK_OVERFLOW,
}
MOST_FRAMES = 6
_BORROWS = "it takes its work from our library; write the class yourself"
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def refusal(kind: Kind, detail: str) -> dict[str, Any]:
    """The reply for a class that cannot be checked."""
    return {"mistake": kind, "cause": Cause.REFUSAL, "detail": detail, "at": []}


def _is_too_large(error: BaseException) -> bool:
    """A size that is a MemoryError with 64 bits can be an OverflowError with a browser's 32."""
    is_no_size = isinstance(error, OverflowError) and "index-sized" in str(error)
    return is_no_size or isinstance(error, MemoryError)


class Wire:
    """Sends replies, in which places are named from `root`, the folder of the student's files."""

    def __init__(self, root: Path, replies: BinaryIO) -> None:
        self.root = root
        self.used: list[str] = []  # files that the player has not yet been told of
        self.bytes_sent = 0
        self._out = replies
        self._prefix = f"{root}{os.sep}"
        self._pid = os.getpid()

    def send(self, **reply: Any) -> None:
        if os.getpid() != self._pid:  # the submission forked
            os._exit(0)
        if self.used:
            reply["used"], self.used = self.used, []
        self.bytes_sent += self._out.write(_encode(reply).encode() + b"\n")
        self._out.flush()

    def leave(self, **reply: Any) -> NoReturn:
        self.send(**reply)
        os._exit(0)

    def name_of(self, file: str) -> str | None:
        """A file's path within the submission, if it is the student's."""
        if not file.startswith(self._prefix):
            return None
        return file.removeprefix(self._prefix).replace(os.sep, "/")

    def place(self, file: str, line: int | None) -> list[str]:
        name = self.name_of(file)
        return [f"{line or 0}:{name}"] if name else []

    def stack(self, frame: FrameType | None) -> list[str]:
        frames = walk_stack(frame) if frame else ()
        places = (at for each, line in frames for at in self.place(each.f_code.co_filename, line))
        return list(islice(places, MOST_FRAMES))

    def mistake(self, error: BaseException, kind: Kind | None = None) -> dict[str, Any]:
        self.check_machine(error)
        if unavailable.is_about_our_library(error):
            return refusal(Kind.BORROWED_BOARD, _BORROWS)
        frames = [(each.f_code.co_filename, line) for each, line in walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            frames.append((error.filename, error.lineno or 0))
        if isinstance(error, RecursionError):  # where the stack runs out is chance
            frames = [max(dict.fromkeys(frames), key=frames.count)]
        at = [each for frame in frames for each in self.place(*frame)][::-1][:MOST_FRAMES]
        error_type = MemoryError if _is_too_large(error) else type(error)
        kind = kind or _KINDS.get(error_type, Kind.CRASH)
        return {
            "mistake": kind,
            "cause": _CAUSES.get(type(error), Cause.EXCEPTION),
            "exception": "" if error_type is OutOfSteps else error_type.__name__,
            "detail": self.words(error),
            "at": at,
        }

    def words(self, error: BaseException) -> str:
        name = type(error).__name__
        if isinstance(error, RecursionError):
            return f"it raises {name}: endless recursion"
        if _is_too_large(error):
            return "it asks for more memory than it can have"
        if isinstance(error, EOFError):
            return f"it asks for input(), and there is none ({name})"
        # Addresses and the scratch folder differ from run to run.
        text = re.sub(r"0x[0-9a-fA-F]{6,}", "0x...", str(error).replace(self._prefix, ""))
        return f"it raises {name}: {text}".removesuffix(": ")[:300]

    def check_machine(self, error: BaseException) -> None:
        """End with no grade if the error may not be the class's own."""
        if cause := unavailable.limit_behind(error) or unavailable.lack_behind(error, self.name_of):
            self.leave(machine=cause.replace(self._prefix, ""))
