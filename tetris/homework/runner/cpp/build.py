"""Build a student's C++ class with our driver."""

import posixpath
import re
from pathlib import Path

from tetris.homework.runner.channel import Launch
from tetris.homework.runner.cpp import index as cpp_text
from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.locator import Locator
from tetris.homework.runner.cpp.toolchain import NATIVE, Toolchain, run
from tetris.homework.runner.driver import Driver
from tetris.homework.runner.files import CPP_BODIES, Files, is_set_aside, suffix
from tetris.homework.runner.program import Program, Sources, Unrunnable
from tetris.memory.model.kinds import Kind

# The flags of each attempt, and what is remarked if it is the first that works.
DIALECTS = {
    ("-std=gnu++17",): "",
    ("-std=gnu++17", "-DADD_HEADERS"): (
        "It compiles only with standard headers that it does not include."
    ),
    (
        "-std=gnu++11",
        "-DADD_HEADERS",
    ): "It compiles only as C++11, with the standard headers added.",
    ("-std=gnu++20", "-DADD_HEADERS"): "It compiles only as C++20.",
}
_INCLUDE = re.compile(r'(\s*#\s*include\s*)(?:"([^"]+)"|<((?i:tetris)[^>]*)>)')
_OVERLAP_OF_A_COPY = 3  # methods that a file shares with the main one


def build(files: Files, main: str, folder: Path, toolchain: Toolchain) -> Program:
    sources = {name: lines for name, lines in files.sources.items() if suffix(name) != ".py"}
    work = folder / "work"
    resolved = {name: with_includes_resolved(name, sources) for name in sources}
    files.copy_to(work, resolved, with_data=True)
    hooked = toolchain.can_hook()
    builder = _Builder(sources, work, toolchain, hooked)
    try:
        if not builder.build(main):  # it uses a hook that the driver lacks
            builder = _Builder(sources, work, toolchain, hooked := False)
            builder.build(main)
    except Unrunnable as error:
        error.used = included(main, resolved) | ({error.source.file} if error.source else set())
        raise

    remarks = [f"C++, compiled by {toolchain.name}.", *builder.remarks]
    if not hooked:
        remarks[0] += " It cannot watch each access here, so stray reads may be missed."
    driver = Driver(Launch([str(folder / "driver")], work, {}, native=True))
    driver.used_files = {each for name in builder.built for each in included(name, resolved)}
    hints = tool_output.missing_returns(builder.warnings, sources)
    locator = Locator(folder / "driver", work, sources)
    return Program(driver, True, sources, locator.locate, remarks=remarks, hints=hints)


def with_includes_resolved(name: str, sources: Sources) -> list[str]:
    """The author's system may not tell Tetris.H from tetris.h, or may know more folders."""
    here = posixpath.dirname(name)

    def resolved(found: re.Match[str]) -> str:
        wanted = (found[2] or found[3]).replace("\\", "/")
        meant = posixpath.normpath(posixpath.join(here, wanted))
        alike = [n for n in sources if _base(n) == _base(wanted) and n != name]
        if not alike:
            return found[0]
        best = min(alike, key=lambda n: (n != meant, n.lower() != meant.lower(), is_set_aside(n)))
        return f'{found[1]}"{posixpath.relpath(best, here or ".")}"'

    return [
        _INCLUDE.sub(resolved, text, 1) if _INCLUDE.match(text) else text for text in sources[name]
    ]


def _base(name: str) -> str:
    return posixpath.basename(name).lower()


def included(name: str, sources: Sources) -> set[str]:
    """A file, and all of the submission's files that it includes."""
    found, waiting = set(), [name]
    while waiting:
        if (each := waiting.pop()) in sources and each not in found:
            found.add(each)
            wanted = [match[2] for text in sources[each] if (match := _INCLUDE.match(text))]
            here = posixpath.dirname(each)
            waiting += [posixpath.normpath(posixpath.join(here, w)) for w in wanted if w]
    return found


class _Builder:
    def __init__(self, sources: Sources, work: Path, toolchain: Toolchain, hooked: bool) -> None:
        self.built: list[str] = []
        self.remarks: list[str] = []
        self.warnings = ""
        self._sources, self._work, self._toolchain = sources, work, toolchain
        self._flags = toolchain.flags + toolchain.hook_flags * hooked
        self._runtime = toolchain.runtime(hooked=hooked)

    def build(self, main: str) -> bool:
        """Other files are added only if they define something that is still missing."""
        self._compile_main(main)
        self.built = [main]
        linked, said = self._link()
        for helper in [] if linked else self._helpers(main):
            missing = tool_output.undefined_symbols(said)
            if not linked and self._add(helper, missing):
                linked, again = self._link()
                if tool_output.has_duplicates(again):
                    self.built.pop()
                else:
                    said = again
        missing = tool_output.undefined_symbols(said)
        if any(re.match(r"_+(tsan|ubsan)", symbol) for symbol in missing):
            return False
        if not linked:  # perhaps only because a method is declared and never written
            self._compile(main, 0, adapter=" ".join(tool_output.undefined_methods(missing)))
            linked, said = self._link()
        if not linked:
            self._toolchain.require_linker()
            raise self._refusal(said)
        return True

    def _compile_main(self, main: str) -> None:
        if self._compile(main, 0, adapter="") is None:
            return
        # Without our adapter after it, an error can only be in the student's own lines.
        if said := self._compile(main, 0, adapter=None):
            raise self._refusal(said)
        raise Unrunnable(
            Kind.MISSING_FIELD,
            "It compiles, but the class must be Tetris, with the members int width, "
            "int* heights and char** data.",
        )

    def _helpers(self, main: str) -> list[str]:
        code = {name: cpp_text.code_of(lines) for name, lines in self._sources.items()}
        own = cpp_text.defined_methods(code[main])
        names = [
            name
            for name in code
            if name != main
            and suffix(name) in CPP_BODIES
            and len(cpp_text.defined_methods(code[name]) & own) < _OVERLAP_OF_A_COPY
        ]
        return sorted(names, key=lambda name: (cpp_text.has_main(code[name]), is_set_aside(name)))

    def _add(self, helper: str, missing: list[str]) -> bool:
        code = cpp_text.code_of(self._sources[helper])
        names = [re.escape(tool_output.plain_name(symbol)) for symbol in missing]
        if not any(re.search(rf"\b{name}\b", code) for name in names):
            return False
        if said := self._compile(helper, len(self.built), adapter=None):
            defines = any(re.search(rf"\b{name}\s*\([^;{{}}]*\)[\s\w]*{{", code) for name in names)
            if defines and not cpp_text.has_main(code) and not is_set_aside(helper):
                raise self._refusal(said)
            return False
        self.built.append(helper)
        return True

    def _compile(self, name: str, number: int, adapter: str | None) -> str | None:
        """Returns the complaint, if no dialect works. `adapter` lists the unwritten methods."""
        unit = [str(self._work / name)]
        if adapter is not None:
            unit = [f'-DUNDEFINED=" {adapter} "', "-include", *unit, str(NATIVE / "adapter.cpp")]
        before = [f"-DTETRIS_THEIR_MAIN=their_main_{number}", "-include", str(NATIVE / "prelude.h")]
        complaints = []
        for dialect in DIALECTS:
            works, said = self._run(
                *self._flags, *dialect, *before, "-x", "c++", *unit, "-c", "-o", f"{number}.o"
            )
            if works:
                self.warnings += said
                self.remarks += {DIALECTS[dialect]} - {"", *self.remarks}
                return None
            complaints.append(said)
            if complaints[1:] and said.partition("error: ")[2].startswith("expected"):
                break  # no other standard will mend a slip of syntax
        return complaints[1]  # with the headers added, so that it is the real error

    def _link(self) -> tuple[bool, str]:
        objects = [str(self._runtime), *(f"{number}.o" for number in range(len(self.built)))]
        return self._run(*self._toolchain.link_flags, *objects, "-ldl", "-o", "driver")

    def _run(self, *arguments: str) -> tuple[bool, str]:
        works, said = run([*self._toolchain.compiler, *arguments], self._work.parent)
        return works, tool_output.in_their_terms(said, self._work)

    def _refusal(self, said: str) -> Unrunnable:
        shown, source = tool_output.first_error(said, self._sources)
        return Unrunnable(Kind.COMPILE_ERROR, f"The compiler says:\n{shown}", source)
