"""Runs in the child process: plays games on a student's class. process.py has the protocol."""

import gc
import io
import json
import operator
import os
import re
import resource
import signal
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

from tetris.calls import METHODS, QUERIES
from tetris.check.process import BOARD_NAMES, CPU_SECONDS, WAIT_SECONDS
from tetris.memory import audit, fields

_IMPORT_SECONDS = 4
_MOST_COLUMNS, _MOST_CELLS = 64, 400


class _ImportTooSlow(BaseException):
    pass


class _Arrays:
    """Gives each array a number, and sees whether the dropped ones are really let go."""

    def __init__(self) -> None:
        self._held: dict[int, tuple[int, int, Any]] = {}  # by id: number, first call, array
        self._present: set[int] = set()
        self._count = 0

    def describe(self, array: Any, call: int, *, with_cells: bool) -> list[Any] | None:
        if array is None:
            return None
        if id(array) not in self._held:
            self._count += 1
            self._held[id(array)] = self._count, call, array
        self._present.add(id(array))
        cells = (
            fields.cells(array[:_MOST_CELLS] if len(array) > _MOST_CELLS else array)
            if with_cells
            else ""
        )
        state = "value" if isinstance(array, fields.IMMUTABLE) else "live"
        return [state, self._held[id(array)][0], len(array), [], cells]

    def lost(self) -> list[Any]:
        dropped = {key: self._held.pop(key) for key in list(self._held) if key not in self._present}
        self._present = set()
        births = {number: call for number, call, _ in dropped.values()}
        arrays = {number: array for number, _, array in dropped.values() if len(array)}
        del dropped
        if fields.let_go(arrays):
            gc.collect()  # garbage in a cycle is as good as freed
        return [[number, births[number], []] for number in fields.let_go(arrays)]


class _Player:
    def __init__(self, replies: int) -> None:
        self._replies = replies
        self._pid = os.getpid()
        self._folder = Path.cwd()

    def send(self, **reply: Any) -> None:
        if os.getpid() != self._pid:  # the submission forked
            os._exit(0)
        os.write(self._replies, json.dumps(reply).encode() + b"\n")

    def fail(self, kind: str, detail: str, frames: Any = ()) -> NoReturn:
        places = [(Path(frame.filename), frame.lineno) for frame in frames]
        theirs = [[file.name, line] for file, line in places if file.parent == self._folder]
        # Addresses and the scratch folder differ from run to run.
        detail = re.sub(r"0x[0-9a-f]{6,}", "0x...", detail.replace(f"{self._folder}/", ""))
        self.send(fault=kind, detail=detail[:300], where=theirs[-1] if theirs else [])
        os._exit(0)

    def fail_with(self, error: BaseException, kind: str = "") -> NoReturn:
        frames: list[Any] = list(traceback.extract_tb(error.__traceback__))
        if isinstance(error, SyntaxError) and error.filename:
            frames.append(error)
        kinds: dict[type, str] = {IndexError: "out-of-bounds", MemoryError: "memory-limit"}
        words = f"it raises {type(error).__name__}: {error}".removesuffix(": ")
        self.fail(kind or kinds.get(type(error), "crash"), words, frames)

    def load(self, name: str) -> Any:
        """The student's class. Test code that fails after defining it is forgiven."""
        if any(file.name == "tetris.py" for file in self._folder.iterdir()):
            for loaded in [each for each in sys.modules if each.partition(".")[0] == "tetris"]:
                del sys.modules[loaded]
        file = self._folder / name
        module = sys.modules[file.stem] = ModuleType(file.stem)
        module.__file__ = str(file)
        sys.path.insert(0, str(self._folder))
        sys.argv = [name]

        def too_slow(*_: object) -> NoReturn:
            raise _ImportTooSlow(f"importing it takes over {_IMPORT_SECONDS} seconds")

        signal.signal(signal.SIGALRM, too_slow)
        signal.alarm(_IMPORT_SECONDS)
        remark = ""
        try:
            exec(compile(file.read_text("utf-8"), file, "exec", dont_inherit=True), vars(module))
        except BaseException as error:
            if "Tetris" not in vars(module):
                self.fail_with(
                    error, "hang" if isinstance(error, _ImportTooSlow) else "compile-error"
                )
            remark = (
                f"Its top-level code ends in {type(error).__name__.strip('_')}; that is ignored."
            )
        signal.alarm(0)
        if not callable(board_class := vars(module).get("Tetris")):
            self.fail("no-submission", f"{name} defines no class named Tetris")
        offered = [each for each in (*METHODS, "copy") if hasattr(board_class, each)]
        self.send(methods=" ".join(["Tetris", *offered]), remark=remark)
        return board_class

    def play(self, board_class: Any, game: str) -> NoReturn:
        self._pid = os.getpid()
        # A long operation inside Python's own C code never lets the handler below run.
        resource.setrlimit(resource.RLIMIT_CPU, (2, 3))

        def hang(number: int, frame: FrameType | None) -> NoReturn:
            waiting = number == signal.SIGALRM
            how = f"waiting after {WAIT_SECONDS}" if waiting else f"running after {CPU_SECONDS}"
            self.fail("hang", f"it is still {how} seconds", traceback.extract_stack(frame))

        for number in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(number, hang)
        boards: list[Any] = [None] * len(BOARD_NAMES)
        destroyed, arrays = [], _Arrays()
        for count, call in enumerate(game.split(";")[:-1]):
            method, index, piece, first, second = call.split()
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            signal.alarm(WAIT_SECONDS)
            try:
                result = _perform(
                    board_class, boards, method, int(index), piece, int(first), int(second)
                )
            except BaseException as error:
                self.fail_with(error)
            signal.setitimer(signal.ITIMER_PROF, 0)
            if method == "destroy":  # it stays alive, so that what it still holds shows
                destroyed.append(boards[int(index)])
                boards[int(index)] = None
            seen = [None if b is None else self._describe(b, arrays, count) for b in boards]
            self.send(result=result, boards=seen, lost=arrays.lost())
        os._exit(0)

    def _describe(self, board: Any, arrays: _Arrays, call: int) -> dict[str, Any]:
        width, heights, data = values = [fields.field(board, name) for name in fields.FIELDS]
        for name, value in zip(fields.FIELDS, values, strict=True):
            if value is None:
                self.fail("missing-field", f"the board has no `{name}` or `_{name}`")
        try:
            return {
                "width": _number(width),
                "heights": [_number(height) for height in list(heights)[:_MOST_COLUMNS]],
                "outer": [arrays.describe(a, call, with_cells=False) for a in (heights, data)],
                "columns": [
                    arrays.describe(c, call, with_cells=True) for c in list(data)[:_MOST_COLUMNS]
                ],
                "spare": next((p.message for p in audit(board) if p.kind == "spare-capacity"), ""),
            }
        except (TypeError, ValueError) as error:
            self.fail("missing-field", f"heights, data and its columns must be sequences: {error}")


def _number(value: Any) -> int | str | None:
    if value is None or hasattr(value, "__index__"):
        return value if value is None else max(-(10**9), min(operator.index(value), 10**9))
    return f"a {type(value).__name__}"


def _perform(
    board_class: Any, boards: list[Any], method: str, index: int, piece: str, *numbers: int
) -> Any:
    if method in ("Tetris", "copy"):
        boards[index] = boards[numbers[0]].copy() if method == "copy" else board_class(numbers[0])
        if boards[index] is None:
            raise TypeError("copy() returns None, not a board")
        return None
    if method == "print":
        with redirect_stdout(io.StringIO()) as printed:
            boards[index].print()
        return printed.getvalue()[:20_000]
    result = getattr(boards[index], method)(*((piece, *numbers) if method == "add_piece" else ()))
    return _number(result) if method in (*QUERIES, "remove_full_rows") else None


def main() -> None:
    name, games, replies = sys.argv[1:]
    player = _Player(int(replies))
    board_class = player.load(name)
    gc.freeze()  # then a fork copies fewer pages, and a collection is quick
    for game in os.fdopen(int(games)):
        if (child := os.fork()) == 0:
            try:
                player.play(board_class, game)
            finally:
                os._exit(1)
        player.send(end=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os._exit(0)
