"""Check submissions: build each, play the games, and shrink what goes wrong."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tetris.calls import ASSIGN, COPY, NEW, Boards
from tetris.check import cpp, games, process, python
from tetris.check.edition import Edition, edition_of
from tetris.check.findings import AREA_OF_METHOD, NOTES, Finding, Result, Symptom, Unrunnable
from tetris.check.games import Game, Repertoire
from tetris.check.judge import Judge
from tetris.check.shrink import shrink, size
from tetris.check.submission import Program, main_file
from tetris.check.triage import mistakes
from tetris.pieces import SHAPES

SUBMISSION_SECONDS = 60
_SLOW_FAULTS = 2  # of one method or piece, before it is left out of the remaining games
_CPP_NAMES = {NEW: "the constructor", COPY: "the copy constructor", ASSIGN: "operator="}


class Settings(NamedTuple):
    seed: int = 0
    pieces: str = "".join(SHAPES)
    strict: bool = False


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="tetris-check-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        try:
            yield folder
        finally:
            process.end_strays(folder)


def check_all(
    paths: Sequence[str], settings: Settings, on_done: Callable[[], object] = lambda: None
) -> list[Result]:
    """One thread for each core: the work is in the compilers and the drivers."""
    process.cancelled.clear()
    with _scratch() as shared, ThreadPoolExecutor(os.cpu_count()) as pool:
        lock, toolchains = threading.Lock(), list[cpp.Toolchain]()

        def build(main: Path, folder: Path) -> Program:
            if main.suffix.lower() == ".py":
                return python.build(main, folder)
            with lock:
                toolchains[:] = toolchains or [cpp.Toolchain(shared)]
            return toolchains[0].build(main, folder)

        futures = [pool.submit(_check, path, settings, build) for path in paths]
        try:
            for future in as_completed(futures):
                future.result()
                on_done()
        finally:
            process.cancelled.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


def _check(path: str, settings: Settings, build: Callable[[Path, Path], Program]) -> Result:
    result = Result(path)
    try:
        with _scratch() as folder:
            program = build(main_file(Path(path)), folder)
            with closing(program.driver):
                _Examination(program, settings, result).run()
    except Unrunnable as error:
        result.findings.append(error.finding)
    except cpp.NoCompiler:
        raise
    except Exception as error:  # whatever one submission provokes must not stop the rest
        result.findings.append(Finding("crash", f"It could not be checked: {error!r}"))
    return result


class _Examination:
    def __init__(self, program: Program, settings: Settings, result: Result) -> None:
        self.program, self.settings, self.result = program, settings, result
        self.names = dict(_CPP_NAMES) if program.cpp else {NEW: "the constructor"}
        self.deadline = time.monotonic() + SUBMISSION_SECONDS
        self.ending = "destroy"

    def run(self) -> None:
        greeting = self.program.driver.greet()
        if "fault" in greeting:
            detail = f"Before any call, {greeting['detail']}."
            if greeting["fault"] == "no-submission":
                detail = f"{greeting['detail']}."
            raise Unrunnable(greeting["fault"], detail, self.program.locate(greeting["where"]))
        self.result.remarks += filter(None, [*self.program.remarks, greeting.get("remark")])
        repertoire = self._repertoire(edition_of(self.program, greeting["methods"].split()))
        for kind, symptoms in mistakes(self._explore(repertoire)).items():
            own = [symptom for symptom in symptoms if symptom.kind == kind] or symptoms
            shortest = min(own, key=lambda symptom: size(symptom.calls))
            example = shrink(shortest, repertoire, lambda game: self._play(game).symptoms)
            self.result.findings.append(self._finding(example, symptoms))

    def _repertoire(self, edition: Edition) -> Repertoire:
        """The methods to call. Those that the edition needs and lacks become a finding."""
        self.ending = edition.ending
        if edition.ending == "destructor":
            self.names["destroy"] = "the destructor"
        self.result.remarks += filter(None, [edition.remark])
        if missing := [m for m in AREA_OF_METHOD if m in edition.wanted - edition.offered]:
            detail = f"Not there, or with other parameters: {', '.join(map(self._name, missing))}."
            areas = frozenset(AREA_OF_METHOD[method] for method in missing)
            self.result.findings.append(Finding("missing-method", detail, areas))
        return Repertoire(edition.wanted & edition.offered, self.settings.pieces)

    def _name(self, method: str) -> str:
        return self.names.get(method, method)

    def _play(self, game: Game) -> Judge:
        if time.monotonic() > self.deadline:
            raise Unrunnable("hang", f"The whole check takes over {SUBMISSION_SECONDS} seconds.")
        sent = [c._replace(method=self.ending) if c.method == "destroy" else c for c in game]
        return Judge(game, self.program.driver.play(sent))

    def _explore(self, repertoire: Repertoire) -> list[Symptom]:
        fixed = list(games.set_games())
        symptoms: list[Symptom] = []
        slow = Counter[str]()
        drawn = games.random_games(self.settings.seed, self.settings.pieces)
        for number, calls in enumerate([*fixed, *drawn]):
            if not (game := repertoire.legal(calls)):
                continue
            judge = self._play(game)
            symptoms += judge.symptoms
            self.result.exercised |= judge.exercised
            self.result.games += 1
            self.result.random_games += number >= len(fixed)
            for symptom in judge.symptoms:
                if symptom.kind in ("hang", "memory-limit"):
                    call = symptom.calls[-1]
                    culprit = call.args[0] if call.method == "add_piece" else call.method
                    slow[culprit] += 1
                    if slow[culprit] == _SLOW_FAULTS:
                        repertoire = repertoire.without(culprit)
        if dropped := [self._name(name) for name in slow if slow[name] >= _SLOW_FAULTS]:
            self.result.remarks.append(f"To save time, later games leave out {', '.join(dropped)}.")
        return symptoms

    def _finding(self, example: Symptom, symptoms: list[Symptom]) -> Finding:
        call = example.calls[-1]
        own_source = call.method == ASSIGN and call.args == (call.board,)
        place = "self-assignment" if own_source else self.names.get(call.method, call)
        sentences = [f"In {place}, {example.detail}."]
        source = self.program.locate(example.where)
        if example.kind == "wrong-result" and call.method in self.program.hints:
            sentences = [f"{call.method} can end without a return statement."]
            source = self.program.hints[call.method]
        elif source and example.kind in ("leak", "oversized-array", "undersized-array", *NOTES):
            sentences.append("The line shown allocates it.")
        methods = {symptom.method for symptom in symptoms} - {call.method}
        if others := [method for method in AREA_OF_METHOD if method in methods]:
            sentences.append(f"It also happens in {', '.join(map(self._name, others))}.")
        moves = sorted({s.calls[-1].args[:2] for s in symptoms if s.method == "add_piece"})
        if example.prints and 1 < len(moves) <= 8:
            sentences.append(f"Seen with {', '.join(f'{p} at {r}' for p, r in moves)}.")
        return Finding(
            example.kind,
            " ".join(sentences),
            frozenset(area for symptom in symptoms for area in symptom.areas),
            "note" if example.kind in NOTES and not self.settings.strict else "error",
            self._script(example),
            source,
            example.prints,
        )

    def _script(self, symptom: Symptom) -> str:
        cpp, last = self.program.cpp, symptom.calls[-1]
        lines = [call.statement(cpp=cpp) for call in symptom.calls]
        if symptom.kind == "wrong-result":
            boards = Boards()
            right = [boards.perform(call) for call in symptom.calls if call.method != "print"][-1]
            claim = f"{last.statement()} == {right}"
            lines[-1] = f"assert({claim});" if cpp else f"assert {claim}"
        elif last.method == "destroy" and self.ending == "destructor":
            lines[-1] += "  // the destructor"
        return "".join(f"{text}\n" for text in lines)
