"""Build a whole test program against a student's C++ class, run it, and compare what it prints."""

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tetris.compare.outputs import Options, compare_sources
from tetris.errors import FormatError
from tetris.files.reader import Source, given_bytes
from tetris.files.styled import shortened
from tetris.files.templates import render
from tetris.homework.assignment import Assignment, Edition, Language
from tetris.homework.judge.findings import TITLES
from tetris.homework.kit.stages import parts, sample_output
from tetris.homework.kit.starter import starter_files
from tetris.homework.runner.builder import running
from tetris.homework.runner.cpp.compilation import CompileError
from tetris.homework.runner.cpp.wasm.build import WasmBuilder, WasmPlayer
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.file_choice.main_file import whole_programs
from tetris.homework.runner.files import Files, is_set_aside, original_name
from tetris.homework.runner.protocol import mistake_from
from tetris.memory.model.mistake import Cause, Kind
from tetris.memory.model.outcome import SourceLine
from tetris.site import limits
from tetris.site.worker.channel import Run, replies_in
from tetris.site.worker.compiler import Compiler
from tetris.site.worker.marks import mark, of_compile_errors
from tetris.site.worker.requests import Answer

SECONDS = 10
_KITS_MAIN, _SAMPLE = "the kit's main.cpp", "sample_output.txt"
_VIEW = "site/page/templates/program.html.jinja"
_SHOWN = 2_000  # lines of the output, and characters of each


class _Mishap(NamedTuple):
    title: str
    detail: str
    source: SourceLine | None


class _Shown(NamedTuple):
    lines: list[str]
    is_cut: bool


class OwnProgram:
    """The student's `main.cpp` and sample output if they have dropped them, and else the kit's."""

    def __init__(
        self, compiler: Compiler, assignment: Assignment, files: Files, main: str, scratch: Path
    ) -> None:
        self._compiler, self._files, self._main, self._scratch = compiler, files, main, scratch
        self._assignment = replace(assignment, language=Language.CPP)

    def run(self, builder: WasmBuilder, stage: int | None) -> Answer:
        own_main = next(iter(whole_programs(self._files)), None)
        own_sample = self._own_sample()
        if not (self._assignment.edition or (own_main and own_sample)):
            self._assignment = replace(self._assignment, edition=self._edition(builder))
        name, folder = own_main or self._write_kits_main(), self._folder("program")
        player = builder.build(Files(self._files.root), self._main, folder, test_program=name)
        driver = self._compiler.program(folder).driver()
        run = driver.runTestProgram(str(stage or ""), SECONDS, limits.PRINTED.most)
        printed, complained = driver.printed.to_bytes(), driver.complained.to_bytes()
        mishaps = list(dict.fromkeys(_mishaps(run, player, len(printed) + len(complained))))

        sample = own_sample or f"the kit's {_SAMPLE}"
        expected = given_bytes(self._sample(own_sample, stage), sample, is_output=True)
        actual = given_bytes(printed, "the output", is_output=True)
        comparison = compare_sources(expected, actual, Options(), advises=False)
        has_a_sample = own_sample or not own_main or self._is_the_kits(own_main)
        view = render(
            _VIEW,
            failure=[],
            program=own_main or _KITS_MAIN,
            sample=sample if has_a_sample else None,
            stage=stage,
            mishaps=mishaps,
            doubt=builder.doubt if mishaps or (has_a_sample and not comparison) else "",
            asked_for_input=driver.askedForInput,
            is_right=has_a_sample and comparison and not mishaps,
            lines=comparison.styled_lines,
            output=_shown(actual),
            complaints=_shown(given_bytes(complained, "std::cerr", is_output=True)),
        )
        marks = [mark(each.source, each.title, each.detail) for each in mishaps if each.source]
        return {"view": view, "marks": marks}

    def _folder(self, name: str) -> Path:
        (folder := self._scratch / name).mkdir()
        return folder

    def _edition(self, builder: WasmBuilder) -> Edition:
        """As a check would tell it from the class."""
        folder, builders = self._folder("class"), {Language.CPP: builder}
        with running(self._files, self._main, folder, self._assignment, builders=builders) as built:
            return Edition.DESTRUCTOR if built.required.ends_by_destructor else Edition.DESTROY

    def _write_kits_main(self) -> str:
        name = str(PurePosixPath(self._main).with_name(_KITS_MAIN))
        (self._files.root / name).write_text(starter_files(self._assignment)["main.cpp"])
        return name

    def _is_the_kits(self, program: str) -> bool:
        """Though it may have been added to."""
        return parts(self._assignment)[0].heading in "\n".join(self._files.sources[program])

    def _own_sample(self) -> str | None:
        names = [name for name in self._files.names if original_name(name) == _SAMPLE]
        return min(names, key=is_set_aside, default=None)

    def _sample(self, own: str | None, stage: int | None) -> bytes:
        """With a stage, it ends where the next one's heading stands."""
        if own:
            text = (self._files.root / own).read_bytes()
            if len(text) > limits.TEXT_BYTES.most:
                raise FormatError(f"{own}: {limits.TEXT_BYTES.refusal}")
        else:
            text = sample_output(self._assignment).encode()
        if not stage:
            return text
        lines = list(given_bytes(text, own or _SAMPLE, is_output=True).lines())
        later = {part.heading for part in parts(self._assignment)[stage:]}
        end = next((number for number, line in enumerate(lines) if line in later), len(lines))
        return "".join(f"{line}\n" for line in lines[:end]).encode()


def failure(error: Exception, builder: WasmBuilder) -> Answer:
    """What is shown if the program cannot be built, or cannot be run to its end here."""
    said = str(error) if isinstance(error, Unrunnable) else _sentence(str(error))
    doubt = error.doubt if isinstance(error, CompileError) else ""
    has_two_prints = "duplicate symbol: Tetris::print(" in said
    view = render(_VIEW, failure=said.splitlines(), doubt=doubt, has_two_prints=has_two_prints)
    return {"view": view, "marks": list(of_compile_errors(builder.errors))}


def _shown(output: Source) -> _Shown:
    lines = list(output.lines())
    return _Shown([shortened(text, _SHOWN) for text in lines[:_SHOWN]], len(lines) > _SHOWN)


def _sentence(words: str) -> str:
    start = words[:1] if "." in words.partition(" ")[0] else words[:1].upper()  # not a file's name
    return f"{start}{words[1:]}."


def _mishaps(run: Run, player: WasmPlayer, printed_bytes: int) -> list[_Mishap]:
    if run.problem:
        raise MachineError(run.problem)
    found = []
    for reply in replies_in(f"{run.replies}\n{run.lateReplies}"):
        if "machine" in reply:
            raise MachineError(reply["machine"])
        if "mistake" not in reply or reply["cause"] == Cause.UNSET_VALUE:  # copying one is harmless
            continue
        player.require_uncaught(reply)
        mistake = mistake_from(reply)
        title, detail = TITLES[mistake.kind], mistake.detail
        if mistake.kind is Kind.HANG and printed_bytes >= limits.PRINTED.most:
            title, detail = "Stopped", f"it prints over {limits.PRINTED.most // 2**20} MiB"
        elif mistake.kind is Kind.HANG:
            title, detail = "Stopped", f"it has not ended after {SECONDS} seconds"
        elif mistake.kind is Kind.MEMORY_LIMIT:
            title, detail = "Stopped", "here a program may allocate 64 MiB in all, freed or not"
        found.append(_Mishap(title, detail, player.locate(mistake.site)))
    return found
