"""What we ask of a C++ compiler, whether it is the machine's own or runs in a browser."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tetris.homework.runner import protocol
from tetris.homework.runner.cpp.source import compiler_warnings
from tetris.homework.runner.errors import MachineError
from tetris.memory.model import snapshot

Errand: TypeAlias = Callable[[], object] | None
COMPILE_SECONDS = 60
NATIVE = Path(__file__).with_name("native")
PROBE = "#include <cstddef>\nint main() {}\n"
# The part of the driver that every class and every host shares.
RUNTIME = (
    "heap.cpp",
    "allocators.cpp",
    "hooks.cpp",
    "strings.cpp",
    "unset_values.cpp",
    "replies.cpp",
    "driver.cpp",
)
# The driver is compiled with these, so that it cannot disagree with us.
_SHARED_NUMBERS = {
    "TETRIS_MOST_BOARDS": protocol.MOST_BOARDS,
    "TETRIS_MOST_COLUMNS": protocol.MOST_COLUMNS,
    "TETRIS_MOST_CELLS": protocol.MOST_CELLS,
    "TETRIS_MOST_RECORDED_BYTES": protocol.MOST_RECORDED_BYTES,
    "TETRIS_FIELDS": protocol.FIELDS,
    "TETRIS_STRAYS": protocol.STRAYS,
    "TETRIS_UNWRITTEN": ord(snapshot.UNWRITTEN),
    "TETRIS_GUARD": ord(snapshot.FROM_OUTSIDE),
    "TETRIS_FREED": ord(snapshot.FROM_FREED),
}


class Dialect(NamedTuple):
    """A way to compile, and what the report says if it is the first that works."""

    flags: tuple[str, ...]
    remark: str


HEADERS = str(NATIVE / "headers.h")
_WITH_HEADERS = ("-include", HEADERS)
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


class Toolchain(ABC):
    """A compiler, its linker and its symbolizer, at work in one folder."""

    flags: list[str]  # for all of a student's code
    hook_flags: list[str]  # they make that code call native/hooks.cpp
    link_flags: list[str]
    is_clang: bool

    def __init__(self, folder: Path, name: str, command: str) -> None:
        """A report gives its `name`, and an error of the machine its whole `command`."""
        self.folder, self.name, self._command = folder, name, command
        (folder / "probe.cpp").write_text(PROBE)

    @abstractmethod
    def run(self, *arguments: str) -> tuple[bool, str]:
        """Whether the compiler succeeded, and what it said. One that the machine stops raises."""

    @abstractmethod
    def can_hook(self) -> bool: ...

    @abstractmethod
    def link_driver(
        self, objects: Sequence[str], *, hooked: bool, meanwhile: Errand = None
    ) -> tuple[bool, str]:
        """With our own part, into the file `driver`. It may run an errand meanwhile."""

    @abstractmethod
    def source_lines(self, program: Path, addresses: Sequence[int]) -> list[str]:
        """What the symbolizer says of each address."""

    def with_lines(self, said: str, objects: Mapping[str, str]) -> str:
        """What a link has said, for the student. `objects` gives the source of each object file."""
        return said  # most linkers name the files and lines by themselves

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
        return (self.folder / "unit.ii").read_bytes()

    def require_linker(self) -> None:
        self.must("link a program", *self.link_flags, "probe.cpp", "-o", "probe")

    def must(self, aim: str, *arguments: str) -> str:
        """For work of our own, whose failure is the machine's."""
        works, said = self.run(*arguments)
        if not works:
            raise MachineError(self.failure(aim, said))
        return said

    def failure(self, aim: str, said: str) -> str:
        return f"{self._command} cannot {aim}: {said[:900]}"


def unit_of(files: Iterable[str]) -> str:
    return "".join(f'#include "{name}"\n' for name in files)


def runtime_flags(*, hooked: bool) -> list[str]:
    flags = ["-std=gnu++17", "-O1", "-fno-builtin", "-U_FORTIFY_SOURCE", f"-DHOOKED={hooked:d}"]
    return flags + [f"-D{name}={value}" for name, value in _SHARED_NUMBERS.items()]


def forgiving_flags(macros: str) -> list[str]:
    """Let untidy code run as it did for its author, and the same way every time."""
    flags = ["-O0", "-gdwarf-4", "-fno-access-control", "-Wno-narrowing"]
    flags.append("-fsigned-char")  # as on most students' computers, though not on Linux for Arm
    flags.append("-fno-builtin")  # so that each strcpy and memcpy is a call that we see
    flags += compiler_warnings.FLAGS
    if "__clang__" in macros:
        return [*flags, "-fno-strict-return", "-Wno-register", "-Wno-error=return-type"]
    found = re.search(r"__GNUC__ (\d+)", macros)
    if found and int(found[1]) >= 13:
        flags.append("-fno-unreachable-traps")
    return [*flags, "-fpermissive"]
