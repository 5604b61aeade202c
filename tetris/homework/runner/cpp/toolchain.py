"""The C++ compiler, and the part of the driver that all submissions share, which is cached."""

import hashlib
import os
import re
import shlex
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from tetris.files.cache import cache_folder, read_cached, write_cached
from tetris.homework.runner import process, protocol
from tetris.homework.runner.cpp import compiler_warnings
from tetris.homework.runner.errors import MachineError
from tetris.memory.model import snapshot

COMPILE_SECONDS = 60
NATIVE = Path(__file__).with_name("native")
PROBE = "#include <cstddef>\nint main() {}\n"
_RUNTIME = (
    "heap.cpp",
    "allocators.cpp",
    "hooks.cpp",
    "strings.cpp",
    "doubts.cpp",
    "replies.cpp",
    "driver.cpp",
)
_LONGEST_OUTPUT = 2**22
# The driver is compiled with these, so that it cannot disagree with us.
_SHARED_NUMBERS = {
    "TETRIS_MOST_BOARDS": protocol.MOST_BOARDS,
    "TETRIS_MOST_COLUMNS": protocol.MOST_COLUMNS,
    "TETRIS_MOST_CELLS": protocol.MOST_CELLS,
    "TETRIS_FIELDS": protocol.FIELDS,
    "TETRIS_STRAYS": protocol.STRAYS,
    "TETRIS_UNWRITTEN": ord(snapshot.UNWRITTEN),
    "TETRIS_GUARD": ord(snapshot.FROM_OUTSIDE),
    "TETRIS_FREED": ord(snapshot.FROM_FREED),
}
# What a compiler, an assembler or a linker says when a limit stops it, and the limit.
_LIMITS = {
    r"File size limit exceeded|File too large|SIGXFSZ": "the limit on file size (RLIMIT_FSIZE)",
    r"CPU time limit exceeded|Cputime limit": "the limit on processor time (RLIMIT_CPU)",
    r"No space left|Disk quota exceeded": "a full disk",
    r"Too many open files": "the limit on open files (RLIMIT_NOFILE)",
    r"[Cc]annot (v?fork|execute)|can't fork|Resource temporarily unavailable|posix_spawn": (
        "the limit on processes (RLIMIT_NPROC), or a missing part of the compiler"
    ),
    r"memory exhausted|[Oo]ut of memory|[Cc]annot allocate|failed to map segment|\bKilled\b"
    r"|bad_alloc": "a limit on memory",
    r"internal compiler error|frontend command failed|terminated (with|by) signal"
    r"|signal terminated program": "a crash of its own, which a limit on memory can cause",
}
_SIGNAL_LIMITS = {9: "Killed", 24: "CPU time limit exceeded", 25: "File size limit exceeded"}


class Dialect(NamedTuple):
    """A way to compile, and what the report says if it is the first that works."""

    flags: tuple[str, ...]
    remark: str


_WITH_HEADERS = ("-include", str(NATIVE / "headers.h"))
DIALECTS = (
    Dialect(("-std=gnu++17",), ""),
    Dialect(
        ("-std=gnu++17", *_WITH_HEADERS),
        "It compiles only with standard headers that it does not include.",
    ),
    Dialect(
        ("-std=gnu++11", *_WITH_HEADERS),
        "It compiles only as C++11, with the standard headers added.",
    ),
    Dialect(("-std=gnu++20", *_WITH_HEADERS), "It compiles only as C++20."),
)


def limit_behind(said: str, status: int) -> str | None:
    """The machine's limit that made a tool fail, if one did."""
    number = -status if status < 0 else max(0, status - 128)  # of the signal that ended it
    # Lines that quote the student's source can hold any words.
    own = [
        text
        for text in said.splitlines()
        if not re.match(r"\s|.*:\d+:\d+: (error|warning|note)", text)
    ]
    words = "\n".join([*own, _SIGNAL_LIMITS.get(number, "")])
    found = next((limit for signs, limit in _LIMITS.items() if re.search(signs, words)), None)
    return found or (f"signal {number}" if number else None)


def run(command: Sequence[str], folder: Path, given: bytes = b"") -> tuple[bool, str]:
    """Whether a tool succeeded, and what it printed. A tool that the machine stops raises."""
    name = Path(command[0]).name
    with TemporaryFile(dir=folder) as log, TemporaryFile(dir=folder) as feed:
        feed.write(given)
        feed.seek(0)
        limit = "ulimit -v 4194304 2>/dev/null"
        child = process.start(command, folder, prologue=limit, stdin=feed, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + COMPILE_SECONDS
            while (status := child.poll()) is None:
                if time.monotonic() > deadline:
                    raise MachineError(f"{name} runs past the limit of {COMPILE_SECONDS} seconds")
                time.sleep(0.002)
        finally:
            process.end(child)
        log.seek(0)
        said = log.read(_LONGEST_OUTPUT).decode(errors="replace")
    if status and said.startswith("bwrap: "):
        raise MachineError(said.strip())
    if status and (cause := limit_behind(said, status)):
        raise MachineError(f"{name} was stopped by {cause}")
    return status == 0, said


class Toolchain:
    """The machine's C++ compiler, at work in one folder."""

    def __init__(self, folder: Path) -> None:
        if process.WINDOWS:
            raise MachineError("C++ needs Linux or macOS; on Windows, run this under WSL")
        self._folder = folder
        self.compiler = find_compiler()
        self.name = Path(self.compiler[0]).name
        (folder / "probe.cpp").write_text(PROBE)
        macros = self.must("compile C++", "-dM", "-E", "probe.cpp")
        self.flags = _forgiving_flags(macros)
        self.link_flags = [] if "__APPLE__" in macros else ["-no-pie"]
        self.hook_flags = _hook_flags(macros)
        self._macros = macros

    def runtime(self, *, hooked: bool) -> Path:
        """The driver's object file, from the cache if it is there and whole."""
        sources = [(NATIVE / name).read_bytes() for name in (*_RUNTIME, "runtime.h", "driver.h")]
        flags = ["-std=gnu++17", "-O1", "-fno-builtin", "-U_FORTIFY_SOURCE", f"-DHOOKED={hooked:d}"]
        flags += [f"-D{name}={value}" for name, value in _SHARED_NUMBERS.items()]
        key = hashlib.sha256(repr([self.compiler, self._macros, flags, sources]).encode())
        cached = cache_folder() / f"driver-{key.hexdigest()[:24]}"
        target = self._folder / f"runtime-{hooked:d}.o"
        if stored := read_cached(cached):
            with suppress(OSError):  # then the compiler will say what is wrong
                target.write_bytes(stored)
                return target
        unit = "".join(f'#include "{name}"\n' for name in _RUNTIME)
        (self._folder / "runtime.cpp").write_text(unit)
        self.must(
            "compile the driver", *flags, f"-I{NATIVE}", "-c", "runtime.cpp", "-o", str(target)
        )
        write_cached(cached, target.read_bytes())
        return target

    def can_hook(self) -> bool:
        return self.run(*self.hook_flags, "-c", "probe.cpp")[0]

    def in_any_dialect(
        self, arguments: Sequence[str], dialects: Sequence[Dialect] = DIALECTS
    ) -> tuple[Dialect | None, str]:
        """The first dialect in which a command works, if any, and what the compiler says."""
        complaints = []
        for dialect in dialects:
            works, said = self.run(*dialect.flags, *arguments)
            if works:
                return dialect, said
            complaints.append(said)
            if len(complaints) > 1 and said.partition("error: ")[2].startswith("expected"):
                break  # no other standard will mend a slip of syntax
        return None, complaints[:2][-1]  # with the headers added, so that it is the real error

    def preprocessed(self, file: Path, flags: Sequence[str]) -> bytes:
        self.must(
            "preprocess what it compiled", *flags, "-E", "-x", "c++", str(file), "-o", "unit.ii"
        )
        return (self._folder / "unit.ii").read_bytes()

    def run(self, *arguments: str) -> tuple[bool, str]:
        return run([*self.compiler, *arguments], self._folder)

    def require_linker(self) -> None:
        self.must("link a program", *self.link_flags, "probe.cpp", "-o", "probe")

    def must(self, aim: str, *arguments: str) -> str:
        """For work of our own, whose failure is the machine's."""
        works, said = self.run(*arguments)
        if not works:
            raise MachineError(f"{shlex.join(self.compiler)} cannot {aim}: {said[:900]}")
        return said


def find_compiler() -> list[str]:
    chosen = os.environ.get("CXX", "").strip()
    for command in [chosen] if chosen else ["g++", "clang++"]:
        program, *flags = [command] if shutil.which(command) else command.split()
        if found := shutil.which(program):
            return [str(Path(found).absolute()), *flags]
    raise MachineError(
        f"no C++ compiler: $CXX is {chosen!r}, which was not found"
        if chosen
        else "no C++ compiler: install g++ or clang++, or set $CXX"
    )


def _forgiving_flags(macros: str) -> list[str]:
    """Let untidy code run as it did for its author, and the same way every time."""
    flags = ["-O0", "-pipe", "-gdwarf-4", "-fno-access-control", "-Wno-narrowing"]
    flags.append("-fsigned-char")  # as on most students' computers, though not on Linux for Arm
    flags.append("-fno-builtin")  # so that each strcpy and memcpy is a call that we see
    flags += compiler_warnings.FLAGS
    if "__clang__" in macros:
        return [*flags, "-fno-strict-return", "-Wno-register", "-Wno-error=return-type"]
    found = re.search(r"__GNUC__ (\d+)", macros)
    if found and int(found[1]) >= 13:
        flags.append("-fno-unreachable-traps")
    return [*flags, "-fpermissive"]


def _hook_flags(macros: str) -> list[str]:
    """Make the compiler call native/hooks.cpp."""
    flags = ["-fsanitize-coverage=trace-pc", "-U__SANITIZE_THREAD__"]
    if "__clang__" in macros:
        every_read = ["-mllvm", "-tsan-instrument-read-before-write"]  # as in `++count`
        return [*flags, "-fsanitize=thread,array-bounds", *every_read]
    return [*flags, "-fsanitize=thread,bounds"]
