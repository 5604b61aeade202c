"""Runs of LLVM's tools as plain values, and those that build our own part of the driver."""

from typing import NamedTuple, Protocol

from tetris.homework.runner.cpp.toolchain import NATIVE, RUNTIME, runtime_flags, unit_of
from tetris.homework.runner.cpp.wasm.call_sites import BORDERS, IN_A_LIBRARY

NATIVE_FOLDER = "/native"  # as the tools know it
_RUNTIME = ("wasm/first.cpp", *RUNTIME, "wasm/host.cpp", "wasm/stack.cpp", "wasm/library.cpp")
LIBRARY_ARRAY = "include/c++/v1/array"
_INDEX_CHECK = (
    b'_LIBCPP_ASSERT_VALID_ELEMENT_ACCESS(__n < _Size, "out-of-bounds access in std::array<T, N>");'
    b"\n    return __elems_[__n];"
)


class Job(NamedTuple):
    """One run of one of LLVM's tools. What it makes goes to its standard output."""

    command: tuple[str, ...]
    files: tuple[tuple[str, bytes], ...]  # each with its whole path


class Done(NamedTuple):
    """What came of a job."""

    works: bool
    output: bytes
    said: str


class Tools(Protocol):
    """They remember what came of their latest jobs."""

    def run(self, job: Job) -> Done: ...

    def if_done(self, job: Job) -> Done | None:
        """If it is not done yet, they do it once nobody is waiting for them."""


def prebuilding_jobs() -> dict[str, Job]:
    """Our own part of the driver, by the name of the file that each job makes."""
    files = (*native_files().items(), ("/runtime.cpp", unit_of(_RUNTIME).encode()))
    flags = [*runtime_flags(hooked=True), "-fno-exceptions", f"-I{NATIVE_FOLDER}"]
    units = {"runtime": [*flags, f"-DTETRIS_IN_A_LIBRARY={IN_A_LIBRARY}", "/runtime.cpp"]}
    units |= {
        name: [f"-DTETRIS_BORDER={name}", f"{NATIVE_FOLDER}/wasm/border.cpp"] for name in BORDERS
    }
    return {
        f"{name}.o": Job(("clang++", *unit, "-c", "-o", "-"), files) for name, unit in units.items()
    }


def with_indexes_checked(array_header: bytes) -> bytes:
    """Clang's <array>, with the check that prelude.h puts into GNU's."""
    assert _INDEX_CHECK in array_header
    return array_header.replace(_INDEX_CHECK, b"\n    return __TETRIS_ITEM(__elems_, __n, _Size);")


def native_files() -> dict[str, bytes]:
    paths = sorted(path for path in NATIVE.rglob("*") if path.suffix in (".h", ".cpp"))
    return {f"{NATIVE_FOLDER}/{p.relative_to(NATIVE).as_posix()}": p.read_bytes() for p in paths}
