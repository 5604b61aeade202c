"""Build a C++ test program against a thin tetris.h, and answer its calls from named boards."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import cast

from tetris.board import Tetris
from tetris.errors import FormatError, TetrisError
from tetris.files.reader import Source
from tetris.homework.debug.their_boards import MOST_CALLS, STANDARD_ERROR, Seen
from tetris.homework.runner import process
from tetris.homework.runner.channel import OUTPUT_FILE, Channel, Launch, Reply, Silence
from tetris.homework.runner.cpp import index as cpp_text
from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.build import DIALECTS, with_includes_resolved
from tetris.homework.runner.cpp.locator import Locator
from tetris.homework.runner.cpp.toolchain import NATIVE, Toolchain, run
from tetris.homework.runner.driver import CALL_SECONDS, sudden_end
from tetris.homework.runner.files import CPP_HEADERS, MAX_SOURCE_BYTES, Files, suffix
from tetris.homework.runner.program import Sources
from tetris.homework.runner.protocol import MOST_COLUMNS
from tetris.memory.model.replay import TracedCall
from tetris.memory.model.snapshot import Columns, printed
from tetris.memory.script_trace import RecordedBoards
from tetris.script.boards import Boards
from tetris.script.calls import CONSTRUCTORS, COPYING, Call, Method, Place
from tetris.script.player import Stopped

_THIN = Path(__file__).with_name("native")


class CompiledTest:
    def __init__(self, script: Source, folder: Path) -> None:
        self.name = "main.cpp" if script.name == "<stdin>" else Path(script.name).name
        if len(script.raw()) > MAX_SOURCE_BYTES:
            raise FormatError(f"{script.name}: --compile takes at most 1 MiB of source")
        self.lines = list(script.lines())
        self._folder, self._work = folder, folder / "work"
        self._sources = self._write_sources(Path(script.name))
        self._build()
        self._locator = Locator(folder / "program", self._work, self._sources)

    def _write_sources(self, path: Path) -> Sources:
        """The file and the headers beside it, with ours in the place of the class's."""
        files = Files(path.parent)
        sources = {
            name: lines
            for name, lines in (files.sources.items() if path.is_file() else ())
            if suffix(name) in CPP_HEADERS and Path(name).stem.lower() != "tetris"
        }
        sources |= {
            self.name: self.lines,
            "tetris.h": (_THIN / "tetris.h").read_text().splitlines(),
        }
        for name in sources:
            (self._work / name).parent.mkdir(parents=True, exist_ok=True)
            text = "\n".join(with_includes_resolved(name, sources)) + "\n"
            (self._work / name).write_text(text, "utf-8")
        return {self.name: self.lines}

    def _build(self) -> None:
        toolchain, code = Toolchain(self._folder), cpp_text.code_of(self.lines)
        is_const = not re.search(r"Tetris\s*::\s*print\s*\([^)]*\)\s*\{", code)
        common = [*toolchain.compiler, f"-DTETRIS_PRINT_IS_CONST={'const' * is_const}"]
        works, said = run([*common, "-std=gnu++11", "-c", str(_THIN / "bridge.cpp")], self._folder)
        if not works:
            raise process.MachineError(f"{toolchain.name} cannot compile our part: {said[:900]}")
        complaints = []
        for dialect in DIALECTS:
            headers = ["-include", str(NATIVE / "headers.h")]
            unit = ["-x", "c++", str(self._work / self.name), "-x", "none", "bridge.o"]
            flags = [*toolchain.flags, *toolchain.link_flags, *dialect, *headers]
            works, said = run([*common, *flags, *unit, "-o", "program"], self._folder)
            if works:
                return
            complaints.append(tool_output.in_their_terms(said, self._work))
        toolchain.require_linker()
        shown, _ = tool_output.first_error(complaints[1], self._sources)
        raise FormatError(f"{self.name} does not compile:\n{shown}")

    def play(self, boards: Boards, write: Callable[[str], object] | None) -> Iterator[int]:
        """Yields the address from which each call came, once it is made or has failed."""
        launch = Launch([str(self._folder / "program")], self._work, {}, True, STANDARD_ERROR, True)
        names: dict[int, str] = {}
        try:
            with closing(Channel(launch)) as channel:
                for calls in count(1):
                    channel.spent = 0
                    if isinstance(request := channel.receive(CALL_SECONDS), Silence):
                        return self._end(request, channel.close())
                    try:
                        if calls > MOST_CALLS:
                            raise FormatError(f"--compile takes at most {MOST_CALLS:,} calls")
                        channel.send(self._answer(request, boards, names))
                    except TetrisError as error:
                        yield request["at"]
                        kind = Stopped if isinstance(error, Stopped) else FormatError
                        raise kind(f"{self._where(request['at'])}: {error}") from None
                    yield request["at"]
        finally:
            if write and (self._folder / OUTPUT_FILE).exists():
                write((self._folder / OUTPUT_FILE).read_bytes().decode(errors="replace"))

    def trace(self, boards: RecordedBoards) -> list[tuple[TracedCall, Place]]:
        made: list[tuple[TracedCall, int]] = []
        try:
            for address in self.play(boards, None):
                made += [(traced, address) for traced in boards.take_calls()]
        except Stopped as failure:
            boards.fail(failure)
        if not made:
            raise FormatError(f"{self.name} makes no board")
        places = self._places([address for _, address in made])
        return [(traced, places[address]) for traced, address in made]

    def _places(self, addresses: list[int]) -> dict[int, Place]:
        """A call that comes from a header is put down to the first line."""
        found = self._locator.locate(addresses)
        numbers = {each: source.line if (source := found[each]) else 1 for each in addresses}
        texts = {each: self.lines[number - 1] for each, number in numbers.items()}
        return {
            each: Place(numbers[each], len(text) - len(text.lstrip()), len(text))
            for each, text in texts.items()
        }

    def _where(self, address: int) -> str:
        return f"{self.name}:{self._places([address])[address].line}"

    def _end(self, silence: Silence, status: int) -> None:
        if silence is not Silence.ENDED:
            cause = (
                f"runs for {CALL_SECONDS:g} seconds without a call"
                if silence is Silence.LATE
                else "takes too much memory"
            )
            raise Stopped(f"{self.name}: it {cause}")
        if status:
            raise Stopped(f"{self.name}: {sudden_end(status).detail}")

    def _answer(self, request: Reply, boards: Boards, names: dict[int, str]) -> str:
        method, number, (first, *_) = request["method"], request["board"], request["args"]
        if method == Method.NEW and first > MOST_COLUMNS:
            raise FormatError(f"--compile takes at most {MOST_COLUMNS:,} columns")
        if method in CONSTRUCTORS:
            names[number] = self._name(request["at"], set(names.values()))
        if number not in names or (method in COPYING and first not in names):
            raise FormatError("this uses a board that no longer exists")
        name, result, extra = names[number], 0, ""
        if method == Method.DESTRUCTOR:
            del names[number]
            boards.leave_scope(name)
            return "0 0"
        if (
            method not in (Method.NEW, Method.COPY, Method.ASSIGN, Method.DESTROY)
            and not boards[name].width
        ):
            raise FormatError(f"{name} was destroyed and cannot be used again")
        if method == Method.PRINT:
            extra = (
                f"{boards[name]}\n"
                if isinstance(boards[name], Seen)
                else printed(boards.columns(name))
            )
            result = len(extra)
        else:
            args: dict[str, tuple[object, ...]] = {
                Method.NEW: (first,),
                Method.COPY: (names.get(first),),
                Method.ASSIGN: (names.get(first),),
            }
            args[Method.ADD_PIECE] = (chr(first & 255), *request["args"][1:])
            result = boards.perform(Call(method, args.get(method, ()), name))
        columns = _columns(boards, name)
        numbers = [result if isinstance(result, int) else 0, len(columns)]
        numbers += [each for cells in columns for each in (len(cells), *map(ord, cells))]
        return " ".join(map(str, [*numbers, *map(ord, extra)]))

    def _name(self, address: int, taken: set[str]) -> str:
        """As the line declares it, if it can be told."""
        text = self.lines[self._places([address])[address].line - 1]
        found = re.findall(r"\bTetris\s*\*?\s*(\w+)\s*[({=]", text)
        name = next((each for each in found if each not in taken), found[0] if found else "board")
        return next(
            each for n in count(1) if (each := f"{name}{n}" if n > 1 else name) not in taken
        )


def _columns(boards: Boards, name: str) -> Columns:
    board = cast(Tetris | Seen, boards[name])
    return board.contents if isinstance(board, Seen) else boards.columns(name)
