"""Compile a student's tetris.cpp with our driver."""

import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from tetris.check import process
from tetris.check.findings import SourceLine, Unrunnable
from tetris.check.submission import Program, read_source, source_line, write_sources
from tetris.errors import TetrisError

COMPILE_SECONDS = 60
_MEMORY = "ulimit -v 4194304"  # for the compiler; AddressSanitizer cannot run under one
_SANITIZER = ["-fsanitize=address", "-fsanitize-recover=address"]
_SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "halt_on_error=0:detect_leaks=0:symbolize=0:handle_segv=0:handle_sigbus=0:"
    "handle_sigfpe=0:use_sigaltstack=0:print_legend=0:print_summary=0:hard_rss_limit_mb=2048:"
    "detect_stack_use_after_return=0"
}
# What the linker calls the methods whose names it does not give as they are.
_SPECIAL = {r"Tetris\(Tetris": "copy", r"operator=\(": "assign", r"~Tetris\(": "destructor"}
_ATTEMPTS = (["-std=gnu++17"], ["-std=gnu++17", "-DADD_HEADERS"], ["-std=gnu++11", "-DADD_HEADERS"])


class NoCompiler(TetrisError):
    pass


def _run(command: Sequence[str], folder: Path, limits: str = _MEMORY) -> tuple[bool, str]:
    """Whether it succeeded, and the start of what it printed."""
    log = folder / ".log"
    with log.open("wb") as file:
        child = process.start(
            command, folder, limits, env=_SANITIZER_OPTIONS, stdout=file, stderr=subprocess.STDOUT
        )
    deadline = time.monotonic() + COMPILE_SECONDS
    try:
        while child.poll() is None:
            process.check_cancelled()
            if time.monotonic() > deadline:
                raise Unrunnable("compile-error", f"It takes over {COMPILE_SECONDS} seconds.")
            time.sleep(0.005)
    finally:
        process.end(child)
    with log.open("rb") as file:
        said = file.read(2**18).decode(errors="replace")
    return child.returncode == 0, said.replace(f"{folder}/", "")


class Toolchain:
    """The compiler, and the part of the driver that all submissions share."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._compiler = _find_compiler()
        for file in files(__package__).joinpath("native").iterdir():
            (folder / file.name).write_bytes(file.read_bytes())
        (folder / "probe.cpp").write_text("int main() {}\n")
        works, macros = _run([*self._compiler, "-dM", "-E", "probe.cpp"], folder)
        if not works:
            raise NoCompiler(f"{shlex.join(self._compiler)} cannot compile C++: {macros[:300]}")
        self._flags = _forgiving_flags(macros)
        self._link = ["-no-pie"]
        self.sanitized = (
            _run([*self._compiler, *_SANITIZER, *self._link, "probe.cpp", "-o", "probe"], folder)[0]
            and _run(["./probe"], folder, limits="")[0]
        )
        if self.sanitized:
            self._flags += _SANITIZER
            self._link += _SANITIZER
        limits = [f"-DCPU_SECONDS={process.CPU_SECONDS}", f"-DWAIT_SECONDS={process.WAIT_SECONDS}"]
        flags = ["-std=gnu++17", "-O1", "-fno-builtin", *limits, *["-DSANITIZED"] * self.sanitized]
        works, said = _run([*self._compiler, *flags, "-c", "driver.cpp", "heap.cpp"], folder)
        if not works:
            raise NoCompiler(
                f"{shlex.join(self._compiler)} cannot compile the driver: {said[:900]}"
            )

    def build(self, main: Path, folder: Path) -> Program:
        sources = _copy_sources(main, folder)
        remarks = [
            f"C++, compiled by {Path(self._compiler[0]).name} with AddressSanitizer."
            if self.sanitized
            else f"C++, compiled by {Path(self._compiler[0]).name}. AddressSanitizer does not work "
            "here, so stray writes are caught but stray reads may be missed."
        ]
        complaints = []
        for attempt in _ATTEMPTS:
            works, warnings = self._compile(folder, attempt, [])
            if works:
                break
            complaints.append(warnings)
        else:
            raise _compile_error(complaints[1], sources)
        if complaints:
            remarks.append("It compiles only with standard headers that it does not include.")
        if complaints[1:]:
            remarks[-1] = "It compiles only as C++11, with the standard headers added."

        works, said = self._link_driver(folder)
        if not works:  # perhaps only because a method is declared and never written
            self._compile(folder, attempt, _undefined_methods(said))
            works, said = self._link_driver(folder)
        if not works:
            raise _compile_error(said, sources)
        limits = "" if self.sanitized else _MEMORY
        driver = process.Driver([str(folder / "driver")], folder, limits, _SANITIZER_OPTIONS)
        locate = partial(_locate, folder, sources)
        return Program(driver, True, locate, remarks, _missing_returns(warnings, sources))

    def _compile(self, folder: Path, attempt: list[str], undefined: list[str]) -> tuple[bool, str]:
        listed = f'-DUNDEFINED=" {" ".join(undefined)} "'
        adapter = ["-iquote", ".", "-c", str(self._folder / "adapter.cpp"), "-o", "student.o"]
        works, said = _run([*self._compiler, *self._flags, *attempt, listed, *adapter], folder)
        return works, said.replace(f"{self._folder}/", "").replace("./", "")

    def _link_driver(self, folder: Path) -> tuple[bool, str]:
        ours = [str(self._folder / name) for name in ("driver.o", "heap.o")]
        works, said = _run(
            [*self._compiler, *self._link, "student.o", *ours, "-o", "driver"], folder
        )
        return works, said.replace(f"{self._folder}/", "")


def _find_compiler() -> list[str]:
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


def _forgiving_flags(macros: str) -> list[str]:
    """Let untidy code run as it did for its author, and the same way every time."""
    flags = ["-O0", "-gdwarf-4", "-fno-access-control", "-Wreturn-type", "-Wno-narrowing"]
    unset_locals = "-ftrivial-auto-var-init=pattern"
    if "__clang__" in macros:
        return [
            *flags,
            unset_locals,
            "-fno-strict-return",
            "-Wno-register",
            "-Wno-error=return-type",
        ]
    found = re.search(r"__GNUC__ (\d+)", macros)
    version = int(found[1]) if found else 0
    flags += [unset_locals] * (version >= 12) + ["-fno-unreachable-traps"] * (version >= 13)
    return [*flags, "-fpermissive"]


def _copy_sources(main: Path, folder: Path) -> dict[str, list[str]]:
    headers = [f for f in sorted(main.parent.iterdir()) if f.suffix.lower() in (".h", ".hpp")]
    sources = {file.name: read_source(file) for file in [main, *headers] if file.is_file()}
    write_sources(sources, folder)
    # The author's file system may not have told Tetris.h from tetris.h.
    for name in sources:
        for spelling in (name.lower(), name.capitalize()):
            if not (folder / spelling).exists():
                (folder / spelling).write_text(f'#include "{name}"\n', "utf-8")
    return sources


def _undefined_methods(said: str) -> list[str]:
    wanted = re.findall(r"""(?:reference to [`']|symbol: |^ +")Tetris::(.*)""", said, re.M)
    special = [name for sign, name in _SPECIAL.items() for w in wanted if re.match(sign, w)]
    plain = [found[1] for each in wanted if (found := re.match(r"(\w+)\((?!Tetris)", each))]
    return special + plain


def _compile_error(said: str, sources: dict[str, list[str]]) -> Unrunnable:
    lines = [text for text in said.splitlines() if not re.match(r"In file inc| +from ", text)]
    first = next((n for n, text in enumerate(lines) if re.search(r"\berror\b|undefined", text)), 0)
    shown = "\n".join(text[:200] for text in lines[max(0, first - 1) :][:25])
    place = re.match(r"([^:]+):(\d+):", lines[first]) if lines else None
    if place and place[1] == "adapter.cpp":
        shown += (
            "\nThe class must be Tetris, with the members int width, int* heights, char** data."
        )
    source = source_line(sources, place[1], int(place[2])) if place else None
    return Unrunnable("compile-error", f"The compiler says:\n{shown}", source)


def _missing_returns(warnings: str, sources: dict[str, list[str]]) -> dict[str, SourceLine]:
    found = {}
    for name, number in re.findall(r"^([^:\n]+):(\d+):\d+: warning: .*return-type", warnings, re.M):
        above = "\n".join(sources.get(name, [])[: int(number)])
        methods = re.findall(r"Tetris\s*::\s*(\w+)\s*\(", above)
        if methods and (line := source_line(sources, name, int(number))):
            found[methods[-1]] = line
    return found


def _locate(folder: Path, sources: dict[str, list[str]], addresses: Any) -> SourceLine | None:
    """The innermost frame that is in the student's own files."""
    program = shutil.which("addr2line") or shutil.which("llvm-addr2line")
    if not (program and addresses):
        return None
    # A return address is just past its call.
    _, said = _run([program, "-e", "driver", *(hex(address - 1) for address in addresses)], folder)
    places = re.findall(r"([^/\n]+):(\d+)", said)
    return next(filter(None, (source_line(sources, n, int(line)) for n, line in places)), None)
