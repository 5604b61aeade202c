"""Clang as WebAssembly. It has no files of its own, so each run is given those that it needs."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.toolchain import (
    HEADERS,
    NATIVE,
    RUNTIME,
    Toolchain,
    forgiving_flags,
    runtime_flags,
    unit_of,
)
from tetris.homework.runner.cpp.wasm.call_sites import BORDERS, IN_A_LIBRARY, first_calls_of_imports
from tetris.homework.runner.cpp.wasm.rewriting import rewritten, with_arrays_zeroed
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import CPP_HEADERS, SOURCE_SUFFIXES, suffix

# Where the compiler finds things. With the same paths each time, a run can be remembered.
_BUILD, _NATIVE, _PREBUILT = "/build", "/native", "/prebuilt"
_PRECOMPILED = "/headers.pch"
_RUNTIME = ("wasm/first.cpp", *RUNTIME, "wasm/host.cpp", "wasm/stack.cpp", "wasm/library.cpp")
_CHECKS = "array-bounds,integer-divide-by-zero,shift-exponent"
_INCLUDE = re.compile(rb"#\s*include\b.*")
_REFUSED_ARRAY = re.compile(r"(?m)^(.*):(\d+):\d+: error: variable-sized object may not be init")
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


Tools: TypeAlias = Callable[[Job], Done]


class WasmToolchain(Toolchain):
    """`prebuilt` has the files that are made once, when the site is."""

    def __init__(
        self, folder: Path, tools: Tools, prebuilt: Mapping[str, bytes], *, widens_long: bool
    ) -> None:
        super().__init__(folder, "clang++ in the browser", "the browser's clang++")
        self._tools, self._widens_long = tools, widens_long
        self._refused: set[tuple[str, str]] = set()  # the file and line of each such array
        self._own_files = _native_files()
        self._own_files |= {f"{_PREBUILT}/{name}": each for name, each in prebuilt.items()}
        self.flags = [*forgiving_flags("__clang__"), "-gline-tables-only", "-fignore-exceptions"]
        self.flags += ["-D_GNU_SOURCE", "-Wno-return-mismatch", "-Wno-vla-cxx-extension"]  # as g++
        self.flags += ["-D_WASI_EMULATED_PROCESS_CLOCKS"]  # for clock()
        for headers in (f"{_PREBUILT}/include", f"{_NATIVE}/wasm/include"):
            self.flags += ["-isystem", headers]
        self.hook_flags = [
            "-fsanitize-coverage=trace-pc,bb,no-prune",  # or `for (;;);` would take no step
            *(
                "-Xclang",
                f"-fsanitize=thread,{_CHECKS}",
                "-Xclang",
                f"-fsanitize-recover={_CHECKS}",
            ),
            *("-mllvm", "-tsan-instrument-read-before-write"),
            *(
                "-mllvm",
                "-tsan-instrument-func-entry-exit=0",
                "-mllvm",
                "-tsan-instrument-atomics=0",
            ),
        ]
        self.link_flags = [
            "-nostartfiles",
            "-Wl,--no-entry,--export=__stack_pointer,--error-limit=0",
            "-Wl,--stack-first,-z,stack-size=8388608",  # as on Linux; an overflow traps
            "-Wl,--no-gc-sections",  # as on Linux, code that is never called must link too
        ]

    def run(self, *arguments: str) -> tuple[bool, str]:
        *given, _, made = arguments  # it ends with `-o FILE`
        done = self._compile(given)
        while not done.works and (new := set(_REFUSED_ARRAY.findall(done.said)) - self._refused):
            self._refused |= new
            done = self._compile(given)
        if done.works:
            (self.folder / made).write_bytes(done.output)
        return done.works, done.said

    def _compile(self, arguments: list[str]) -> Done:
        """An error is tried in each dialect, and to read all their headers takes seconds."""
        if HEADERS not in arguments or "-E" in arguments:
            return self._run("clang++", *arguments, "-o", "-")
        standard, _, _, *rest = arguments  # as a dialect's flags begin
        flags = (standard, *self.flags, *self.hook_flags, "-x", "c++-header", self._inner(HEADERS))
        headers = self._tools(Job(("clang++", *flags, "-o", "-"), tuple(self._own_files.items())))
        if not headers.works:
            raise MachineError(self.failure("compile the standard headers", headers.said))
        command = ("clang++", standard, "-include-pch", _PRECOMPILED, *rest, "-o", "-")
        return self._run(*command, more={_PRECOMPILED: headers.output})

    def can_hook(self) -> bool:
        return True

    def preprocessed(self, file: Path, flags: Sequence[str]) -> bytes:
        # To print the library's headers would take longer than to compile them.
        text = super().preprocessed(file, [*flags, "-fkeep-system-includes"])
        return text.replace(f'"{_BUILD}/'.encode(), f'"{self.folder}/'.encode())

    def link_driver(self, objects: Sequence[str], *, hooked: bool) -> tuple[bool, str]:
        before, after = (f"{_PREBUILT}/{name}.o" for name in BORDERS)
        parts = [f"{_PREBUILT}/runtime.o", before, *objects, after]
        return self.run(*self.link_flags, *parts, "-lwasi-emulated-process-clocks", "-o", "driver")

    def with_lines(self, said: str, objects: Sequence[str]) -> str:
        """If what is missing may be imported, the program links, and its calls can be found."""
        said = re.sub(r"\S*\d+\.o: ", "", said)
        missing = tool_output.undefined_symbols(said)
        if not missing or not self.link_driver([*objects, "-Wl,--allow-undefined"], hooked=True)[0]:
            return said
        program = self.folder / "driver"
        calls = first_calls_of_imports(program.read_bytes())
        names = self._run("c++filt", *calls).output.decode().splitlines()
        places = dict(zip(names, self.source_lines(program, list(calls.values())), strict=True))
        errors = []
        for name in missing:
            place = re.match(rf"{re.escape(str(self.folder))}/.*:\d+", places.get(name, ""))
            errors.append(
                f"{f'{place[0]}:1' if place else 'wasm-ld'}: error: undefined symbol: {name}\n"
            )
        return "".join(errors)

    def source_lines(self, program: Path, addresses: Sequence[int]) -> list[str]:
        places = map(hex, addresses)
        said = self._run("addr2line", "-e", str(program), *places).output.decode(errors="replace")
        return self._with_real_paths(said).splitlines()

    def _run(self, tool: str, *arguments: str, more: Mapping[str, bytes] | None = None) -> Done:
        inputs = [self.folder / each for each in arguments if each.endswith((".o", "/driver"))]
        files = self._own_files | self._sources(arguments) | dict(more or {})
        files |= {self._inner(str(path)): path.read_bytes() for path in inputs if path.is_file()}
        files[f"{_BUILD}/probe.cpp"] = (self.folder / "probe.cpp").read_bytes()
        named = {path.name: path for path in (*inputs, self.folder / "probe.cpp")}
        command = (tool, *(self._inner(str(named.get(each, each))) for each in arguments))
        done = self._tools(Job(command, tuple(files.items())))
        return done._replace(said=self._with_real_paths(done.said))

    def _sources(self, arguments: Sequence[str]) -> dict[str, bytes]:
        """Those that a run may read. It is remembered until one of these changes."""
        paths = sorted(path for path in (self.folder / "work").rglob("*") if path.is_file())
        texts = (path.read_bytes() for path in paths if suffix(path.name) in SOURCE_SUFFIXES)
        includes = b"".join(line for text in texts for line in _INCLUDE.findall(text))
        sources = {}
        for path in paths:
            is_included = suffix(path.name) in CPP_HEADERS or path.name.encode() in includes
            if is_included or str(path) in arguments:
                name, text = self._inner(str(path)), path.read_text("utf-8", "surrogateescape")
                text = rewritten(text, name, widens_long=self._widens_long)
                lines = {int(n) for file, n in self._refused if Path(file).resolve() == path}
                text = with_arrays_zeroed(text, lines)
                sources[name] = text.encode("utf-8", "surrogateescape")
        return sources

    def _inner(self, argument: str) -> str:
        return argument.replace(f"{self.folder}/", f"{_BUILD}/").replace(str(NATIVE), _NATIVE)

    def _with_real_paths(self, said: str) -> str:
        return said.replace(f"{_BUILD}/work/", f"{self.folder}/work/").replace(f"{_BUILD}/", "")


def prebuilding_jobs() -> dict[str, Job]:
    """Our own part of the driver, by the name of the file that each job makes."""
    files = (*_native_files().items(), ("/runtime.cpp", unit_of(_RUNTIME).encode()))
    flags = [*runtime_flags(hooked=True), "-fno-exceptions", f"-I{_NATIVE}"]
    units = {"runtime": [*flags, f"-DTETRIS_IN_A_LIBRARY={IN_A_LIBRARY}", "/runtime.cpp"]}
    units |= {name: [f"-DTETRIS_BORDER={name}", f"{_NATIVE}/wasm/border.cpp"] for name in BORDERS}
    return {
        f"{name}.o": Job(("clang++", *unit, "-c", "-o", "-"), files) for name, unit in units.items()
    }


def with_indexes_checked(array_header: bytes) -> bytes:
    """Clang's <array>, with the check that prelude.h puts into GNU's."""
    assert _INDEX_CHECK in array_header
    return array_header.replace(_INDEX_CHECK, b"\n    return __TETRIS_ITEM(__elems_, __n, _Size);")


def _native_files() -> dict[str, bytes]:
    paths = sorted(path for path in NATIVE.rglob("*") if path.suffix in (".h", ".cpp"))
    return {f"{_NATIVE}/{p.relative_to(NATIVE).as_posix()}": p.read_bytes() for p in paths}
