"""Compile a student's C++ files, and link them with our driver."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from tetris.files.styled import joined
from tetris.homework.assignment import Language
from tetris.homework.runner.cpp import sure_errors, tool_output
from tetris.homework.runner.cpp.locator import Locator
from tetris.homework.runner.cpp.source import compiler_warnings, instrument, portability, quick_scan
from tetris.homework.runner.cpp.source.includes import included, with_includes_resolved
from tetris.homework.runner.cpp.source.index import CppIndex
from tetris.homework.runner.cpp.source.tokens import own_parts
from tetris.homework.runner.cpp.toolchain import DIALECTS, NATIVE, Dialect, Errand, Toolchain
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import CPP_BODIES, Files, is_old, suffix, write_sources
from tetris.homework.runner.index import Sources, misspelling_of
from tetris.homework.runner.protocol import word_for
from tetris.memory.model.mistake import Kind
from tetris.memory.model.snapshot import FIELDS

_UNMARKED = "-D__TETRIS_UNMARKED"
_PLAIN_TYPE = re.compile(r"int\*?|char\*\*")
_OVERLAP_OF_A_COPY = 3  # methods that a file shares with the main one


class CompileError(Unrunnable):
    """`said` is all that the compiler or the linker said, with some `headers` left out."""

    def __init__(self, said: str, sources: Sources, headers: Sequence[str]) -> None:
        shown, source = tool_output.first_error(said, sources)
        lack = f"Without {joined(headers)}, which cannot be found, the" if headers else "The"
        super().__init__(Kind.COMPILE_ERROR, f"{lack} compiler says:\n{shown}", source)
        self.said = said
        self.doubt = ""  # why that may be no mistake of the student's

    @property
    def why_no_grade(self) -> str:
        line = tool_output.error_line(self.said)
        return self.doubt and f"{self.doubt}. The compiler says: {line}"


def compiled(files: Files, main: str, toolchain: Toolchain) -> "Compilation":
    """It leaves the program `driver` in the toolchain's folder, and their files in `work`."""
    sources = files.sources_in(Language.CPP)
    verbatim = portability.with_comments_ended(files.verbatim_in(Language.CPP))
    resolved = with_includes_resolved(verbatim)
    files.copy_to(toolchain.folder / "work", resolved)
    compilation = Compilation(sources, resolved, toolchain, hooked=toolchain.can_hook())
    try:
        if not compilation.build(main):
            compilation = Compilation(sources, resolved, toolchain, hooked=False)
            compilation.build(main)
    except Unrunnable as error:
        error.used = included(main, resolved) | compilation.files_so_far()
        if error.source:
            error.used.add(error.source.file)
        raise
    return compilation


class Compilation:
    """Compiles the main file with our adapter, adds the files that it needs, and links them."""

    def __init__(
        self, sources: Sources, resolved: Sources, toolchain: Toolchain, *, hooked: bool
    ) -> None:
        """`sources` are as the student wrote them, and `resolved` as they are compiled."""
        self._sources, self._resolved = sources, resolved
        self._toolchain, self._work, self._hooked = toolchain, toolchain.folder / "work", hooked
        self._flags = [*toolchain.flags, "-idirafter", f"{self._work}/"]  # for `<pieces.h>`
        if hooked:
            self._flags += toolchain.hook_flags
        self._built: list[str] = []
        self._own_objects: dict[str, str] = {}
        self._dialects: dict[str, Dialect] = {}  # in which each file compiled
        self._warnings: list[compiler_warnings.Said] = []
        self._refused_helpers: dict[str, str] = {}  # with what the compiler or the linker said
        self._units: dict[str, list[tuple[str, int, str]]] = {}  # each file, preprocessed
        self._changes: list[portability.Change] = []
        self._is_unmarked = False
        self._class = "Tetris"  # with its namespace, if it has one

    def build(self, main: str) -> bool:
        """False if the code needs a hook that the driver lacks."""
        self._compile_main(main)
        self._built = [main]
        linked, said = self._link(meanwhile=self._preprocessed)  # most classes need no other file
        if not linked:
            linked, said = self._link_with_helpers(main, said)
        missing = [] if linked else tool_output.undefined_symbols(said)
        if tool_output.lacks_a_hook(missing):
            return False
        if not linked:  # perhaps only because a method is declared and never written
            self._compile_marked(main, 0, self._with_adapter(main, missing))
            linked, said = self._link()
        if linked and any(each.is_about_return for each in self._warnings):
            linked = self._mark_missing_returns(main, missing)
        if not linked:
            raise self._link_error(said)
        return True

    def add_test_program(self, name: str) -> None:
        """Link again, so that the driver can call the `main` of that file."""
        if name not in self._built:
            if complaint := self._compile(name, len(self._built), self._alone(name)):
                raise self._error(complaint, name)
            self._built.append(name)
        flags = [_UNMARKED, *_before_their_code(self._built.index(name))]
        caller = str(NATIVE / "wasm" / "test_program.cpp")
        self._toolchain.must("compile our part", *flags, caller, "-c", "-o", "caller.o")
        self._own_objects = {"caller.o": caller}
        linked, said = self._link()
        if not linked:
            linked, said = self._link_with_helpers(self._built[0], said)
        if not linked:
            raise self._link_error(said)

    def files_so_far(self) -> set[str]:
        """Those that had a part in a build that failed."""
        return {file for name in self._built for file in included(name, self._resolved)}

    @property
    def built_by(self) -> str:
        return f"C++, compiled by {self._toolchain.name}."

    def remarks(self) -> list[str]:
        remarks = [self._dialects[name].remark for name in self._built]
        if headers := self._headers_left_out():
            remarks.append(f"It compiles without {joined(headers)}, which cannot be found.")
        if not self._hooked:
            remarks.append("The compiler cannot watch each access, so stray reads may be missed.")
        if self._is_unmarked:
            remarks.append("Its locals cannot be watched, so an unset one may be missed.")
        return list(filter(None, dict.fromkeys(remarks)))

    def index(self, members: Sequence[str] = ()) -> CppIndex:
        return CppIndex(self._sources, self._preprocessed(), self._warnings, members)

    def _preprocessed(self) -> list[list[tuple[str, int, str]]]:
        for number, name in enumerate(self._built):
            if name not in self._units:
                flags = [*self._flags, *self._dialects[name].flags, *_before_their_code(number)]
                text = self._toolchain.preprocessed(self._work / name, [*flags, _UNMARKED])
                self._units[name] = list(own_parts(text, self._work))
        return [self._units[name] for name in self._built]

    def locator(self) -> Locator:
        return Locator(self._toolchain, "driver", self._sources)

    def _compile_main(self, main: str) -> None:
        self._mark()
        if self._compile(main, 0, self._with_adapter(main, []), DIALECTS[:1]) is None:
            return
        # Without our marks and our adapter, an error can only be in the student's own lines.
        if complaint := self._compile(main, 0, self._alone(main)):
            raise self._error(complaint, main)
        self._built = [main]
        classes = self.index().classes()
        self._class = next((name for name in classes if name.endswith("::Tetris")), self._class)
        if self._compile_marked(main, 0, self._with_adapter(main, [])) is not None:
            raise _wrong_class(self.index())

    def _mark(self) -> None:
        returnless = {(each.file, each.line) for each in self._warnings if each.is_about_return}
        write_sources(self._work, instrument.marked(self._resolved, returnless))

    def _mark_missing_returns(self, main: str, missing: list[str]) -> bool:
        """Only the compiler knows where they are, so this takes a second round."""
        self._mark()
        self._compile_marked(main, 0, self._with_adapter(main, missing))
        for number, helper in enumerate(self._built[1:], 1):
            self._compile_marked(helper, number, [str(self._work / helper)])
        return self._link()[0]

    def _alone(self, name: str) -> list[str]:
        return [_UNMARKED, str(self._work / name)]

    def _compile_marked(self, name: str, number: int, unit: Sequence[str]) -> str | None:
        """For a file whose dialect is known. Code that we misread still compiles without marks."""
        dialects = [self._dialects[name]]
        if self._compile(name, number, unit, dialects) is None:
            return None
        self._is_unmarked = True
        return self._compile(name, number, [_UNMARKED, *unit], dialects)

    def _with_adapter(self, main: str, missing: list[str]) -> list[str]:
        unwritten = " ".join(map(word_for, tool_output.undefined_methods(missing)))
        return [
            f'-D__TETRIS_UNWRITTEN=" {unwritten} "',
            f"-D__TETRIS_CLASS={self._class}",
            *("-include", str(NATIVE / "adapter.h")),
            *("-include", str(self._work / main)),
            str(NATIVE / "adapter.cpp"),
        ]

    def _link_with_helpers(self, main: str, said: str) -> tuple[bool, str]:
        """Another file is added only if it defines something that is still missing."""
        untried = [name for name in self._helpers(main) if name not in self._built]
        while helper := self._likeliest(untried, missing := tool_output.undefined_symbols(said)):
            untried.remove(helper)
            versions = self._other_versions(helper, untried, missing)
            for other in versions:
                self._require_no_clash(helper, other)
            if not self._add(helper, missing, is_the_only_one=not versions):
                continue
            linked, again = self._link()
            if linked:
                return True, again
            if tool_output.has_duplicates(again):
                self._refused_helpers[helper] = self._toolchain.with_lines(again, self._objects())
                self._built.pop()
            elif set(missing) <= set(tool_output.undefined_symbols(again)):
                self._built.pop()  # it only uses what is missing, as a test program does
            else:
                said = again
        return False, said

    def _other_versions(self, helper: str, others: list[str], missing: list[str]) -> list[str]:
        """The files that seem to define what a helper does, and are not copies of it.

        Test programs are tried last. Each may well have its own version of a function.
        """
        if not self._is_part_of_the_work(helper):
            return []
        defined = [symbol for symbol in missing if self._defines(helper, symbol)]
        return [
            other
            for other in filterfalse(is_old, others)
            if self._text(other) != self._text(helper)
            and any(self._defines(other, symbol) for symbol in defined)
        ]

    def _require_no_clash(self, *helpers: str) -> None:
        """If both compile and define one thing, we cannot tell which the student meant."""
        before = list(self._built)
        try:
            for helper in helpers:
                if self._compile(helper, len(self._built), self._alone(helper)):
                    return
                self._built.append(helper)
            if tool_output.has_duplicates(self._link()[1]):  # or else they are overloads
                raise MachineError(
                    f"{' and '.join(helpers)} define the same thing; "
                    "keep one, or add _old to the other's name"
                )
        finally:
            self._built = before

    def _defines(self, helper: str, symbol: str) -> bool:
        has = quick_scan.defines if "(" in symbol else quick_scan.initialises
        return has(self._text(helper), tool_output.plain_name(symbol))

    def _likeliest(self, helpers: list[str], missing: list[str]) -> str | None:
        names = list(map(tool_output.plain_name, missing))
        mentioning = (
            h for h in helpers if any(quick_scan.mentions(self._text(h), n) for n in names)
        )
        return next(mentioning, None)

    def _helpers(self, main: str) -> list[str]:
        own = quick_scan.defined_methods(self._text(main))
        names = [name for name in self._sources if name != main and suffix(name) in CPP_BODIES]
        helpers = [
            name
            for name in names
            if len(own & quick_scan.defined_methods(self._text(name))) < _OVERLAP_OF_A_COPY
        ]
        return sorted(helpers, key=lambda name: (is_old(name), self._has_main(name)))

    def _add(self, helper: str, missing: list[str], *, is_the_only_one: bool) -> bool:
        text, names = self._text(helper), list(map(tool_output.plain_name, missing))
        number = len(self._built)
        if complaint := self._compile(helper, number, self._alone(helper)):
            is_needed = is_the_only_one and any(quick_scan.defines(text, name) for name in names)
            if is_needed and self._is_part_of_the_work(helper):
                self._built.append(helper)
                raise self._error(complaint)
            self._refused_helpers[helper] = complaint
            return False
        self._compile_marked(helper, number, [str(self._work / helper)])
        self._built.append(helper)
        return True

    def _text(self, name: str) -> str:
        return "\n".join(self._sources[name])

    def _has_main(self, name: str) -> bool:
        return quick_scan.defines(self._text(name), "main")

    def _is_part_of_the_work(self, helper: str) -> bool:
        return not self._has_main(helper) and not is_old(helper)

    def _compile(
        self, name: str, number: int, unit: Sequence[str], dialects: Sequence[Dialect] = DIALECTS
    ) -> str | None:
        """Returns the compiler's complaint, if it has one."""
        arguments = [*self._flags, *_before_their_code(number), "-x", "c++", *unit]
        dialect, said = self._toolchain.in_any_dialect(
            [*arguments, "-c", "-o", f"{number}.o"], dialects
        )
        said = tool_output.in_their_terms(said, self._work)
        if dialect is None:
            return self._compile(name, number, unit, dialects) if self._adapt_to(said) else said
        self._dialects[name] = dialect
        self._warnings += compiler_warnings.warnings_in(said)
        return None

    def _adapt_to(self, said: str) -> bool:
        """Whether our copy of the source could be changed in answer to a complaint."""
        changes = list(portability.changes_for(said, self._resolved))
        for file, line, text, _ in changes:
            self._resolved[file][line - 1] = text
        if changes:
            self._changes += changes
            self._mark()
        return bool(changes)

    def _headers_left_out(self, *more_files: str) -> list[str]:
        """Not those of a file that was only tried."""
        files = self.files_so_far().union(*(included(each, self._resolved) for each in more_files))
        headers = (f"`{e.header}`" for e in self._changes if e.header and e.file in files)
        return list(dict.fromkeys(headers))

    def _error(self, said: str, *more_files: str) -> CompileError:
        error = CompileError(said, self._sources, headers := self._headers_left_out(*more_files))
        if headers:
            error.doubt = (
                f"it may need {joined(headers)}, which cannot be found. Hand in each header of "
                "your own with the class, and use nothing that only one system has"
            )
        else:
            is_clang = self._toolchain.is_clang
            error.doubt = sure_errors.doubt_about(said, self._resolved, is_clang=is_clang)
        return error

    def _link_error(self, said: str) -> CompileError:
        self._toolchain.require_linker()
        if helper := self._refused_helper_with(tool_output.undefined_symbols(said)):
            self._built.append(helper)
            placed = self._refused_helpers[helper]  # that is the error to mend
        else:
            placed = self._toolchain.with_lines(said, self._objects())
        return self._error(tool_output.in_their_terms(placed, self._work))

    def _refused_helper_with(self, missing: list[str]) -> str | None:
        for helper in filter(self._is_part_of_the_work, self._refused_helpers):
            if any(self._defines(helper, symbol) for symbol in missing):
                return helper
        return None

    def _objects(self) -> dict[str, str]:
        return {f"{number}.o": name for number, name in enumerate(self._built)} | self._own_objects

    def _link(self, meanwhile: Errand = None) -> tuple[bool, str]:
        objects, link = list(self._objects()), self._toolchain.link_driver
        linked, said = link(objects, hooked=self._hooked, meanwhile=meanwhile)
        return linked, tool_output.in_their_terms(said, self._work)


def _before_their_code(number: int) -> list[str]:
    return [f"-D__TETRIS_THEIR_MAIN=__tetris_main_{number}", "-include", str(NATIVE / "prelude.h")]


def _wrong_class(index: CppIndex) -> Unrunnable | MachineError:
    """For code that compiles alone, and not with our adapter."""
    names = {name.rpartition("::")[2]: source for name, source in index.classes().items()}
    if "Tetris" not in names and (alike := misspelling_of("Tetris", names)):
        detail = f"The class is named `{alike}`, and must be named `Tetris`."
        return Unrunnable(Kind.MISSING_FIELD, detail, names[alike])
    types = index.field_types()
    if len(types) == len(FIELDS):  # the class may well be right, and we cannot look into it
        odd = {name: its for name, its in types.items() if not _PLAIN_TYPE.fullmatch(its)} or types
        fields = joined([f"`{name}` is `{its}`" for name, its in odd.items()])
        return MachineError(
            f"{fields}; only int width, int* heights and char** data can be checked"
        )
    detail = (
        "It compiles, but the class must be Tetris, with the members int width, "
        "int* heights and char** data."
    )
    return Unrunnable(Kind.MISSING_FIELD, detail, names.get("Tetris"))
