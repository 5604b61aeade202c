"""Run a whole C++ test program, and answer its calls from named boards."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, count
from pathlib import Path
from typing import Any

from tetris.errors import FormatError, TetrisError
from tetris.files.reader import Source
from tetris.homework.debug.student_boards import MOST_CALLS, STANDARD_ERROR
from tetris.homework.runner.channel import Reply, Silence
from tetris.homework.runner.cpp.whole_program import WholeProgram
from tetris.homework.runner.player import sudden_end
from tetris.homework.runner.protocol import MOST_COLUMNS
from tetris.homework.runner.source_file import MAX_SOURCE_BYTES
from tetris.homework.runner.time_limits import CALL_SECONDS
from tetris.memory.model.recording import TracedCall
from tetris.memory.script_trace import Tracing
from tetris.script.boards import NamedBoards
from tetris.script.calls import CONSTRUCTORS, COPYING, DEFINITIONS, Call, Method, Place, Spelling
from tetris.script.player import Stopped


class CompiledScript:
    """What `--compile` plays in the place of a parsed script."""

    def __init__(self, script: Source, folder: Path) -> None:
        path = Path(script.name)
        self._name = "main.cpp" if script.name == "<stdin>" else path.name
        if len(script.raw()) > MAX_SOURCE_BYTES:
            raise FormatError(f"{script.name}: --compile takes at most 1 MiB of source")
        self._lines = list(script.lines())
        beside = path.parent if path.is_file() else None
        self._program = WholeProgram(self._name, self._lines, beside, folder)
        self._names: dict[int, str] = {}  # of the live boards, by the program's numbers for them

    def play(
        self, boards: NamedBoards[Any], write: Callable[[str], object] | None
    ) -> Iterator[int]:
        """Yields the address from which each call came, once it is made or has failed."""
        try:
            with closing(self._program.start(STANDARD_ERROR)) as channel:
                for calls in count(1):
                    channel.spent = 0
                    if isinstance(request := channel.receive(CALL_SECONDS), Silence):
                        return self._end(request, channel.close())
                    try:
                        if calls > MOST_CALLS:
                            raise FormatError(f"--compile takes at most {MOST_CALLS:,} calls")
                        channel.send(" ".join(map(str, self._answer(request, boards))))
                    except TetrisError as error:
                        yield request["at"]
                        kind = Stopped if isinstance(error, Stopped) else FormatError
                        raise kind(f"{self._where(request['at'])}: {error}") from None
                    yield request["at"]
        finally:
            if write:
                write(self._program.output())

    def traced_calls(self, boards: Tracing[Any]) -> list[TracedCall]:
        made: list[tuple[TracedCall, int]] = []
        try:
            for address in self.play(boards, None):
                made += [(traced, address) for traced in boards.take_calls()]
        except Stopped as failure:
            boards.fail(failure)
        if not made:
            raise FormatError(f"{self._name} makes no board")
        numbers = self._program.line_numbers([address for _, address in made])
        return [self._placed(traced, numbers[address]) for traced, address in made]

    def _placed(self, traced: TracedCall, number: int) -> TracedCall:
        text = self._lines[number - 1]
        place = Place(number, len(text) - len(text.lstrip()), len(text))
        return traced.at(place, traced.change.call.statement(Spelling.CPP).removesuffix(";"))

    def _where(self, address: int) -> str:
        return f"{self._name}:{self._program.line_numbers([address])[address]}"

    def _end(self, silence: Silence, status: int) -> None:
        if silence is Silence.LATE:
            raise Stopped(f"{self._name}: it runs for {CALL_SECONDS:g} seconds without a call")
        if silence is Silence.TOO_LARGE:
            raise Stopped(f"{self._name}: it takes too much memory")
        if status:
            raise Stopped(f"{self._name}: {sudden_end(status).detail}")

    def _answer(self, request: Reply, boards: NamedBoards[Any]) -> list[int]:
        """The numbers that the bridge reads back: the result, the board, and any print."""
        call = self._call(request)
        if call.method == Method.DESTRUCTOR:
            del self._names[request["board"]]
            boards.leave_scope(call.board)
            return [0, 0]
        if call.method not in (*DEFINITIONS, Method.DESTROY) and not boards.is_alive(call.board):
            raise FormatError(f"{call.board} was destroyed and cannot be used again")
        if call.method == Method.PRINT:
            boards.will_print(call.board)
        printed = f"{boards[call.board]}\n" if call.method == Method.PRINT else ""
        result = len(printed) if call.method == Method.PRINT else boards.perform(call)
        columns = boards.columns(call.board)
        numbers = [result if isinstance(result, int) else 0, len(columns)]
        for cells in columns:
            numbers += [len(cells), *map(ord, cells)]
        return [*numbers, *map(ord, printed)]

    def _call(self, request: Reply) -> Call:
        method, number, (first, *rest) = (
            Method(request["method"]),
            request["board"],
            request["args"],
        )
        names = self._names
        if method is Method.NEW and first > MOST_COLUMNS:
            raise FormatError(f"--compile takes at most {MOST_COLUMNS:,} columns")
        if method in CONSTRUCTORS:
            names[number] = self._new_name(request["at"])
        if number not in names or (method in COPYING and first not in names):
            raise FormatError("this uses a board that no longer exists")
        if method is Method.NEW:
            return Call(method, (first,), names[number])
        if method in COPYING:
            return Call(method, (names[first],), names[number])
        if method is Method.ADD_PIECE:
            return Call(method, (chr(first), *rest), names[number])
        return Call(method, (), names[number])

    def _new_name(self, address: int) -> str:
        """As the line declares it, if that can be told, and else with a number."""
        declared = self._program.boards_declared(address) or ["board"]
        numbered = (f"{declared[0]}{number}" for number in count(2))
        taken = set(self._names.values())
        return next(name for name in chain(declared, numbered) if name not in taken)
