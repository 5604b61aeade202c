"""The machine's own C++ compiler. The part of the driver that all classes share is cached."""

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

from tetris.files.cache import cache_folder, read_cached, write_cached
from tetris.homework.runner.cpp.toolchain import (
    COMPILE_SECONDS,
    NATIVE,
    RUNTIME,
    Errand,
    Toolchain,
    forgiving_flags,
    runtime_flags,
    unit_of,
)
from tetris.homework.runner.errors import MachineError, NoCompiler
from tetris.homework.runner.process import subprocesses

_RUNTIME = (*RUNTIME, "process.cpp")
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


def run(
    command: Sequence[str], folder: Path, given: bytes = b"", meanwhile: Errand = None
) -> tuple[bool, str]:
    """Whether a tool succeeded, and what it printed. A tool that the machine stops raises."""
    name = Path(command[0]).name
    with TemporaryFile(dir=folder) as log, TemporaryFile(dir=folder) as feed:
        feed.write(given)
        feed.seek(0)
        limit = "ulimit -v 4194304 2>/dev/null"
        child = subprocesses.start(
            command, folder, prologue=limit, stdin=feed, stdout=log, stderr=log
        )
        try:
            if meanwhile:
                meanwhile()
            deadline = time.monotonic() + COMPILE_SECONDS
            while (status := child.poll()) is None:
                if time.monotonic() > deadline:
                    raise MachineError(f"{name} runs past the limit of {COMPILE_SECONDS} seconds")
                time.sleep(0.001)
        finally:
            subprocesses.end(child)
        log.seek(0)
        said = log.read(_LONGEST_OUTPUT).decode(errors="replace")
    subprocesses.require_room(folder)  # on a full disk, a tool may cut its output short and succeed
    if status and said.startswith(("bwrap: ", "landlock: ")):
        raise MachineError(said.strip())
    if status and (cause := limit_behind(said, status)):
        raise MachineError(f"{name} was stopped by {cause}")
    return status == 0, said


class InstalledToolchain(Toolchain):
    """Its programs run as processes."""

    def __init__(self, folder: Path) -> None:
        if subprocesses.WINDOWS:
            raise NoCompiler("on Windows, this command can build C++ only under WSL")
        self._compiler = find_compiler()
        super().__init__(folder, Path(self._compiler[0]).name, shlex.join(self._compiler))
        works, macros = self.run("-dM", "-E", "probe.cpp")
        if not works:  # as on a Mac without Apple's tools, whose g++ only offers to fetch them
            raise NoCompiler(self.failure("compile C++", macros))
        self.flags = ["-pipe", *forgiving_flags(macros)]
        self.link_flags = [] if "__APPLE__" in macros else ["-no-pie"]
        self.hook_flags = _hook_flags(macros)
        self._macros, self.is_clang = macros, "__clang__" in macros

    def run(self, *arguments: str) -> tuple[bool, str]:
        return run([*self._compiler, *arguments], self.folder)

    def can_hook(self) -> bool:
        """If a driver with hooks is in the cache, it could before."""
        is_known = self._cached_runtime(hooked=True).exists()
        return is_known or self.run(*self.hook_flags, "-c", "probe.cpp")[0]

    def link_driver(
        self, objects: Sequence[str], *, hooked: bool, meanwhile: Errand = None
    ) -> tuple[bool, str]:
        runtime = self.folder / f"runtime-{hooked:d}.o"
        if not runtime.exists():
            self._make_runtime(runtime, hooked=hooked)
        arguments = [*self.link_flags, str(runtime), *objects, "-ldl", "-o", "driver"]
        return run([*self._compiler, *arguments], self.folder, meanwhile=meanwhile)

    def source_lines(self, program: Path, addresses: Sequence[int]) -> list[str]:
        tools = {"addr2line": "-e", "llvm-addr2line": "-e", "atos": "-o"}
        for tool, flag in tools.items():
            if found := shutil.which(tool):
                asked = "".join(f"{address:#x}\n" for address in addresses).encode()
                _, said = run([found, flag, str(program)], self.folder, asked)
                return [text for text in said.splitlines() if not text.startswith((tool, found))]
        return []

    def _cached_runtime(self, *, hooked: bool) -> Path:
        sources = [(NATIVE / name).read_bytes() for name in (*_RUNTIME, "runtime.h", "driver.h")]
        parts = [self._compiler, self._macros, runtime_flags(hooked=hooked), sources]
        return cache_folder() / f"driver-{hashlib.sha256(repr(parts).encode()).hexdigest()[:24]}"

    def _make_runtime(self, target: Path, *, hooked: bool) -> None:
        """From the cache, if it is there and whole."""
        cached, flags = self._cached_runtime(hooked=hooked), runtime_flags(hooked=hooked)
        if stored := read_cached(cached):
            with suppress(OSError):  # then the compiler will say what is wrong
                target.write_bytes(stored)
                return
        (self.folder / "runtime.cpp").write_text(unit_of(_RUNTIME))
        self.must(
            "compile the driver", *flags, f"-I{NATIVE}", "-c", "runtime.cpp", "-o", str(target)
        )
        write_cached(cached, target.read_bytes())


def find_compiler() -> list[str]:
    chosen = os.environ.get("CXX", "").strip()
    for command in [chosen] if chosen else ["g++", "clang++"]:
        program, *flags = [command] if shutil.which(command) else command.split()
        if found := shutil.which(program):
            return [str(Path(found).absolute()), *flags]
    raise NoCompiler(
        f"no C++ compiler: $CXX is {chosen!r}, which was not found"
        if chosen
        else "no C++ compiler: install g++ or clang++, or set $CXX"
    )


def _hook_flags(macros: str) -> list[str]:
    """Make the compiler call native/hooks.cpp."""
    flags = ["-fsanitize-coverage=trace-pc", "-U__SANITIZE_THREAD__"]
    if "__clang__" in macros:
        every_read = ["-mllvm", "-tsan-instrument-read-before-write"]  # as in `++count`
        return [*flags, "-fsanitize=thread,array-bounds", *every_read]
    return [*flags, "-fsanitize=thread,bounds"]
