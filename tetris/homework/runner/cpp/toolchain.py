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

from platformdirs import user_cache_path

from tetris.files.writer import replace_file
from tetris.homework.runner import process
from tetris.homework.runner.process import MachineError

COMPILE_SECONDS = 60
NATIVE = Path(__file__).with_name("native")
_RUNTIME = ("heap.cpp", "hooks.cpp", "replies.cpp", "driver.cpp")
_LONGEST_OUTPUT = 2**22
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


def limit_behind(said: str, status: int) -> str | None:
    """The machine's limit that made a tool fail, if one did."""
    number = -status if status < 0 else status - 128 if status > 128 else 0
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
    if status and (cause := limit_behind(said, status)):
        raise MachineError(f"{name} was stopped by {cause}")
    return status == 0, said


class Toolchain:
    def __init__(self, folder: Path) -> None:
        if process.WINDOWS:
            raise MachineError("C++ needs Linux or macOS; on Windows, run this under WSL")
        self._folder = folder
        self.compiler = _find_compiler()
        self.name = Path(self.compiler[0]).name
        (folder / "probe.cpp").write_text("#include <cstddef>\nint main() {}\n")
        macros = self._must("compile C++", "-dM", "-E", "probe.cpp")
        self.flags = _forgiving_flags(macros)
        self.link_flags = [] if "__APPLE__" in macros else ["-no-pie"]
        bounds = "array-bounds" if "__clang__" in macros else "bounds"
        self.hook_flags = [f"-fsanitize=thread,{bounds}", "-U__SANITIZE_THREAD__"]
        self._macros = macros

    def runtime(self, *, hooked: bool) -> Path:
        """The driver's object file, from the cache if it is there and whole."""
        sources = [(NATIVE / name).read_bytes() for name in (*_RUNTIME, "runtime.h", "driver.h")]
        key = _digest(repr([self.compiler, self._macros, hooked, sources]).encode()).hex()[:24]
        cached = user_cache_path("dynamic-tetris", appauthor=False) / f"driver-{key}"
        target = self._folder / f"runtime-{hooked:d}.o"
        with suppress(OSError):
            stored = cached.read_bytes()
            if stored[:32] == _digest(stored[32:]):
                target.write_bytes(stored[32:])
                return target
        unit = "".join(f'#include "{name}"\n' for name in _RUNTIME)
        (self._folder / "runtime.cpp").write_text(unit)
        flags = ["-std=gnu++17", "-O1", "-fno-builtin", "-U_FORTIFY_SOURCE", f"-DHOOKED={hooked:d}"]
        self._must(
            "compile the driver", *flags, f"-I{NATIVE}", "-c", "runtime.cpp", "-o", str(target)
        )
        with suppress(OSError):  # without a cache it is only slower
            cached.parent.mkdir(parents=True, exist_ok=True)
            replace_file(cached, [_digest(target.read_bytes()), target.read_bytes()])
        return target

    def can_hook(self) -> bool:
        return run([*self.compiler, *self.hook_flags, "-c", "probe.cpp"], self._folder)[0]

    def require_linker(self) -> None:
        self._must("link a program", *self.link_flags, "probe.cpp", "-o", "probe")

    def _must(self, aim: str, *arguments: str) -> str:
        works, said = run([*self.compiler, *arguments], self._folder)
        if not works:
            raise MachineError(f"{shlex.join(self.compiler)} cannot {aim}: {said[:900]}")
        return said


def _digest(contents: bytes) -> bytes:
    return hashlib.sha256(contents).digest()


def _find_compiler() -> list[str]:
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
    flags = ["-O0", "-pipe", "-gdwarf-4", "-fno-access-control", "-Wreturn-type", "-Wno-narrowing"]
    unset_locals = "-ftrivial-auto-var-init=pattern"
    if "__clang__" in macros:
        lenient = ["-fno-strict-return", "-Wno-register", "-Wno-error=return-type"]
        return [*flags, unset_locals, *lenient]
    found = re.search(r"__GNUC__ (\d+)", macros)
    version = int(found[1]) if found else 0
    flags += [unset_locals] * (version >= 12) + ["-fno-unreachable-traps"] * (version >= 13)
    return [*flags, "-fpermissive"]
