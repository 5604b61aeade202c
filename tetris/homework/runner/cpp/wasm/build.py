"""Build a student's C++ class as WebAssembly, to be played in a browser."""

from collections.abc import Callable, Mapping
from pathlib import Path

from tetris.homework.assignment import Language
from tetris.homework.runner.channel import Reply, Silence
from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.compilation import Compilation, CompileError, compiled
from tetris.homework.runner.cpp.player import CppPlayer
from tetris.homework.runner.cpp.source.includes import included, with_includes_resolved
from tetris.homework.runner.cpp.wasm import differences
from tetris.homework.runner.cpp.wasm.jobs import Tools
from tetris.homework.runner.cpp.wasm.toolchain import WasmToolchain
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import Files
from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.player import Connect, Player
from tetris.memory.model.mistake import Cause
from tetris.memory.model.outcome import SourceLine


class WasmPlayer(CppPlayer):
    """The usual one, except that it knows that no `catch` runs."""

    def __init__(self, connect: Connect, compilation: Compilation) -> None:
        super().__init__(connect, compilation.locator().locate)
        self.index = compilation.index(self.seen_members)
        self.built_by = compilation.built_by
        self.remarks += [*compilation.remarks(), *differences.remarks(self.index)]
        self.used_files |= self.index.used_sources().keys()

    def require_uncaught(self, reply: Reply) -> None:
        """Raises if the reply is of an exception that a `catch` of theirs may be meant for."""
        if reply.get("cause") not in (Cause.EXCEPTION, Cause.ARRAY_SIZE):
            return
        stack = self.stack(tuple(reply["at"]))
        if tried := next(filter(None, map(self.index.try_around, stack)), None):
            raise MachineError(differences.caught_exception(stack[0], tried))

    def _receive(self, seconds: float) -> Reply | Silence:
        reply = super()._receive(seconds)
        if isinstance(reply, dict):
            self.require_uncaught(reply)
        return reply


class WasmBuilder:
    """Builds one class, and remembers what the browser may have done to its grade."""

    def __init__(
        self, tools: Tools, prebuilt: Mapping[str, bytes], driver_of: Callable[[Path], Connect]
    ) -> None:
        """`driver_of` is given the folder of a build, and says how to start its driver."""
        self._tools, self._prebuilt, self._driver_of = tools, prebuilt, driver_of
        self.errors: list[tuple[SourceLine, str]] = []  # all of the compiler's
        self.doubt = ""  # why a mistake in the games may be none for `tetris check`

    def __call__(self, files: Files, main: str, folder: Path, _: int) -> tuple[Player, SourceIndex]:
        player = self.build(files, main, folder)
        return player, player.index

    def build(self, files: Files, main: str, folder: Path, test_program: str = "") -> WasmPlayer:
        sources = files.sources_in(Language.CPP)
        if main in included(test_program, with_includes_resolved(sources)):
            main = test_program  # it is the whole program by itself
        try:
            compilation, is_long_wide = self._compiled(files, main, folder, test_program)
        except CompileError as error:
            self.errors = tool_output.errors(error.said, sources)
            raise
        player = WasmPlayer(self._driver_of(folder), compilation)
        self.doubt = differences.doubt_about_mistakes(player.index, is_long_wide=is_long_wide)
        return player

    def _compiled(
        self, files: Files, main: str, folder: Path, test_program: str
    ) -> tuple[Compilation, bool]:
        """And whether its `long` has 8 bytes."""

        def attempt(*, widens_long: bool) -> Compilation:
            toolchain = WasmToolchain(folder, self._tools, self._prebuilt, widens_long=widens_long)
            compilation = compiled(files, main, toolchain)
            if test_program:
                compilation.add_test_program(test_program)
            return compilation

        if differences.can_widen_long(files.sources_in(Language.CPP)):
            try:
                return attempt(widens_long=True), True
            except Unrunnable:
                pass  # the error may be our doing, and should quote their own line
        return attempt(widens_long=False), False
