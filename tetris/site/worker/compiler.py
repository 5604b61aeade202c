"""The checker worker's C++ compiler. `page/workers/compiler.js` has the other half."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol, TypeAlias

from tetris.homework.runner.cpp.wasm.build import WasmBuilder
from tetris.homework.runner.cpp.wasm.call_sites import with_calls_noted
from tetris.homework.runner.cpp.wasm.jobs import Done, Job
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.player import Connect
from tetris.site.worker.channel import Bytes, CppChannel, CppDriver
from tetris.site.worker.requests import Needed
from tetris.site.worker.starting import BESIDE_THE_PACKAGE, PREBUILT

_Files: TypeAlias = Sequence[tuple[str, bytes]]
_REMEMBERED_JOBS = 32  # so that a replay after a check compiles nothing again


class _Ran(Protocol):
    works: bool
    output: Bytes
    said: str
    problem: str  # a limit of the browser


class Program(Protocol):
    """A compiled class, with the files that it may read and write."""

    def driver(self) -> CppDriver: ...


class Clang(Protocol):
    """What the browser offers. It is fetched only when it is first needed."""

    isLoaded: bool

    def run(self, command: Sequence[str], files: _Files) -> _Ran: ...

    def program(self, module: bytes, files: _Files) -> Program: ...


class Compiler:
    """Gives a builder for each request. They share what has been compiled before."""

    def __init__(self, clang: Clang) -> None:
        self._clang = clang
        self._done: dict[Job, Done] = {}  # the latest comes last
        self._put_off: list[Job] = []

    def builder(self) -> WasmBuilder:
        self._put_off = []
        return WasmBuilder(self, _prebuilt(), self._connect)

    def run(self, job: Job) -> Done:
        self._done[job] = done = self._done.pop(job, None) or self._run(job)
        if len(self._done) > _REMEMBERED_JOBS:
            del self._done[next(iter(self._done))]
        return done

    def if_done(self, job: Job) -> Done | None:
        if job in self._done:
            return self.run(job)
        self._put_off.append(job)
        return None

    def catch_up(self) -> None:
        """Do the jobs that the latest builder would have liked to find done."""
        while self._put_off:
            self.run(self._put_off.pop(0))

    def program(self, folder: Path) -> Program:
        """Of a finished build."""
        work = folder / "work"
        paths = (path for path in work.rglob("*") if path.is_file())
        files = [(path.relative_to(work).as_posix(), path.read_bytes()) for path in paths]
        return self._clang.program(with_calls_noted((folder / "driver").read_bytes()), files)

    def _connect(self, folder: Path) -> Connect:
        program = self.program(folder)
        return lambda _: CppChannel(program.driver())

    def _run(self, job: Job) -> Done:
        if not self._clang.isLoaded:
            raise Needed("compiler")
        ran = self._clang.run(job.command, job.files)
        if ran.problem:
            raise MachineError(ran.problem)
        return Done(ran.works, ran.output.to_bytes(), ran.said)


@cache
def _prebuilt() -> dict[str, bytes]:
    folder = BESIDE_THE_PACKAGE / PREBUILT
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
