"""Clang as WebAssembly. It has no files of its own, so each run is given those that it needs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.toolchain import HEADERS, NATIVE, Errand, Toolchain, forgiving_flags
from tetris.homework.runner.cpp.wasm.call_sites import BORDERS, first_calls_of_imports
from tetris.homework.runner.cpp.wasm.jobs import NATIVE_FOLDER, Done, Job, Tools, native_files
from tetris.homework.runner.cpp.wasm.preamble import PRECOMPILED, Halves, halves
from tetris.homework.runner.cpp.wasm.rewriting import rewritten
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.files import CPP_HEADERS, SOURCE_SUFFIXES, suffix

# Where the tools find things. With the same paths each time, a run can be remembered.
_WORK, _PREBUILT = "/build/work/", "/prebuilt"
_FLAGS = (
    *("-gline-tables-only", "-fignore-exceptions"),
    *("-D_GNU_SOURCE", "-Wno-return-mismatch", "-Wno-vla-cxx-extension"),  # as g++ has it
    *("-D_WASI_EMULATED_PROCESS_CLOCKS", "-D_WASI_EMULATED_SIGNAL"),  # for clock() and <csignal>
    *("-isystem", f"{_PREBUILT}/include", "-isystem", f"{NATIVE_FOLDER}/wasm/include"),
)
_CHECKS = "array-bounds,integer-divide-by-zero,shift-exponent"
_HOOK_FLAGS = (
    "-fsanitize-coverage=trace-pc,bb,no-prune",  # or `for (;;);` would take no step
    *("-Xclang", f"-fsanitize=thread,{_CHECKS}"),  # -Xclang, since the target has no sanitizers
    *("-Xclang", f"-fsanitize-recover={_CHECKS}"),
    *("-mllvm", "-tsan-instrument-read-before-write"),
    *("-mllvm", "-tsan-instrument-func-entry-exit=0"),
    *("-mllvm", "-tsan-instrument-atomics=0"),
)
_LINK_FLAGS = (
    "-nostartfiles",
    "-Wl,--no-entry,--export=__stack_pointer,--error-limit=0",
    "-Wl,--stack-first,-z,stack-size=8388608",  # as large as on Linux, and an overflow traps
    "-Wl,--no-gc-sections",  # as on Linux, code that is never called must link too
)
_LIBRARIES = (
    "-lwasi-emulated-process-clocks",
    "-lwasi-emulated-signal",
    "-lc-printscan-long-double",
)
_INCLUDE = re.compile(rb"#\s*include\b.*")
_DUPLICATE = re.compile(
    r"wasm-ld: error: (?P<message>duplicate symbol: (?P<name>.*)\n.*\n.* in (?P<object>\d+\.o))"
)
_BYTES_OF_A_FUNCTIONS_SIZE = 3  # at most. They come first, and belong to no line


class WasmToolchain(Toolchain):
    """`prebuilt` has the files that are made once, when the site is."""

    is_clang = True

    def __init__(
        self, folder: Path, tools: Tools, prebuilt: Mapping[str, bytes], *, widens_long: bool
    ) -> None:
        super().__init__(folder, "clang++ in the browser", "the browser's clang++")
        self._tools, self._widens_long = tools, widens_long
        self._work = f"{folder / 'work'}/"
        self._own_files = native_files()
        self._own_files |= {f"{_PREBUILT}/{name}": each for name, each in prebuilt.items()}
        self.flags = [*forgiving_flags("__clang__"), *_FLAGS]
        self.hook_flags, self.link_flags = list(_HOOK_FLAGS), list(_LINK_FLAGS)

    def run(self, *arguments: str) -> tuple[bool, str]:
        *given, _, made = arguments  # it ends with `-o FILE`
        done = self._compile(given)
        if done.works:
            (self.folder / made).write_bytes(done.output)
        return done.works, done.said

    def _compile(self, arguments: list[str]) -> Done:
        if "-c" in arguments and HEADERS in arguments:
            return self._with_all_headers(arguments)
        job = self._job("clang++", *arguments, "-o", "-")
        finish = self._after_macros if "-E" in arguments else self._after_preamble
        parts = self._halves(job)
        return (parts and finish(parts)) or self._do(job)

    def _with_all_headers(self, arguments: list[str]) -> Done:
        """An error is tried in each dialect, and to read all their headers takes seconds."""
        standard, _, _, *rest = arguments  # as a dialect's flags begin
        flags = (standard, *self.flags, *self.hook_flags, "-x", "c++-header", self._inner(HEADERS))
        headers = self._do(Job(("clang++", *flags, "-o", "-"), tuple(self._own_files.items())))
        if not headers.works:
            raise MachineError(self.failure("compile the standard headers", headers.said))
        job = self._job("clang++", standard, "-include-pch", PRECOMPILED, *rest, "-o", "-")
        return self._do(job, headers)

    def _halves(self, job: Job) -> Halves | None:
        files = dict(job.files)
        theirs = next(
            (each for each in job.command if each.startswith(_WORK) and each in files), ""
        )
        if not theirs or Path(theirs).name.encode() in self._includes():
            return None
        return halves(job.command, files, theirs)

    def _after_preamble(self, parts: Halves) -> Done | None:
        top = self._if_ready(parts.preamble)
        return top and self._do(parts.rest, top)

    def _after_macros(self, parts: Halves) -> Done | None:
        top, macros = self._if_ready(parts.preamble), self._if_ready(parts.macros())
        if not (top and macros):
            return None
        rest = self._do(parts.rest, macros)
        return rest._replace(output=top.output + rest.output)

    def _if_ready(self, job: Job) -> Done | None:
        """None unless it is done already, and gave no warning."""
        done = self._tools.if_done(job)
        return done if done and done.works and not done.said else None

    def can_hook(self) -> bool:
        return True

    def preprocessed(self, file: Path, flags: Sequence[str]) -> bytes:
        # To print the library's headers would take longer than to compile them.
        text = super().preprocessed(file, [*flags, "-fkeep-system-includes"])
        return text.replace(f'"{_WORK}'.encode(), f'"{self._work}'.encode())

    def link_driver(
        self, objects: Sequence[str], *, hooked: bool, meanwhile: Errand = None
    ) -> tuple[bool, str]:
        before, after = (f"{_PREBUILT}/{name}.o" for name in BORDERS)
        parts = [f"{_PREBUILT}/runtime.o", before, *objects, after]
        return self.run(*self.link_flags, *parts, *_LIBRARIES, "-o", "driver")

    def with_lines(self, said: str, objects: Mapping[str, str]) -> str:
        if missing := tool_output.undefined_symbols(said):
            said = self._errors_at_calls(missing, objects) or said
        said = _DUPLICATE.sub(self._error_at_definition, said)
        return re.sub(r"\b\d+\.o\b", lambda found: objects.get(found[0], found[0]), said)

    def _errors_at_calls(self, missing: list[str], objects: Iterable[str]) -> str:
        """If what is missing may be imported, the program links, and its calls can be found."""
        if not self.link_driver([*objects, "-Wl,--allow-undefined"], hooked=True)[0]:
            return ""
        program = self.folder / "driver"
        calls = first_calls_of_imports(program.read_bytes())
        names = self._run("c++filt", *calls).output.decode().splitlines()
        places = dict(zip(names, self.source_lines(program, list(calls.values())), strict=True))
        return "".join(
            self._error_at(places.get(name, ""), f"undefined symbol: {name}\n") for name in missing
        )

    def _error_at_definition(self, duplicate: re.Match[str]) -> str:
        """Only a function has a line."""
        symbols = self._run("nm", "--demangle", duplicate["object"]).output.decode(errors="replace")
        if not (start := re.search(rf"(?m)^(\w+) T {re.escape(duplicate['name'])}$", symbols)):
            return duplicate[0]
        address = int(start[1], 16) + _BYTES_OF_A_FUNCTIONS_SIZE
        [place] = self.source_lines(self.folder / duplicate["object"], [address])
        return self._error_at(place, duplicate["message"])

    def _error_at(self, place: str, message: str) -> str:
        line = re.match(rf"{re.escape(self._work)}.*:\d+", place)
        return f"{line[0]}:1: error: {message}" if line else f"wasm-ld: error: {message}"

    def source_lines(self, program: Path, addresses: Sequence[int]) -> list[str]:
        places = map(hex, addresses)
        said = self._run("addr2line", "-e", program.name, *places).output.decode(errors="replace")
        return said.replace(_WORK, self._work).splitlines()

    def _run(self, tool: str, *arguments: str) -> Done:
        return self._do(self._job(tool, *arguments))

    def _job(self, tool: str, *arguments: str) -> Job:
        made = {path.name: path for path in self.folder.iterdir() if path.is_file()}
        files = self._own_files | self._sources(arguments)
        files |= {f"/{name}": made[name].read_bytes() for name in arguments if name in made}
        return Job((tool, *map(self._inner, arguments)), tuple(files.items()))

    def _do(self, job: Job, precompiled: Done | None = None) -> Done:
        if precompiled:
            job = job._replace(files=(*job.files, (PRECOMPILED, precompiled.output)))
        done = self._tools.run(job)
        return done._replace(said=done.said.replace(_WORK, self._work))

    def _their_paths(self) -> list[Path]:
        return sorted(path for path in Path(self._work).rglob("*") if path.is_file())

    def _includes(self) -> bytes:
        """Every line of theirs that includes a file."""
        paths = (path for path in self._their_paths() if suffix(path.name) in SOURCE_SUFFIXES)
        return b"".join(line for path in paths for line in _INCLUDE.findall(path.read_bytes()))

    def _sources(self, arguments: Sequence[str]) -> dict[str, bytes]:
        """Those that a run may read. It is remembered until one of these changes."""
        includes = self._includes()
        sources = {}
        for path in self._their_paths():
            is_included = suffix(path.name) in CPP_HEADERS or path.name.encode() in includes
            if is_included or str(path) in arguments:
                name, text = self._inner(str(path)), path.read_text("utf-8", "surrogateescape")
                text = rewritten(text, name, widens_long=self._widens_long)
                sources[name] = text.encode("utf-8", "surrogateescape")
        return sources

    def _inner(self, argument: str) -> str:
        return argument.replace(self._work, _WORK).replace(str(NATIVE), NATIVE_FOLDER)
