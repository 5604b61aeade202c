"""Play the parent's commands on a student's class. protocol.py describes them."""

import gc
import io
import signal
import sys
from contextlib import redirect_stdout, suppress
from types import FrameType
from typing import Any

from tetris.board import Tetris
from tetris.homework.runner.python.guest.filler import Filler
from tetris.homework.runner.python.guest.holders import attributes
from tetris.homework.runner.python.guest.loader import Loader
from tetris.homework.runner.python.guest.watch import Watch
from tetris.homework.runner.python.guest.wire import Wire
from tetris.memory.model.kinds import Kind
from tetris.memory.model.observer import FIELDS, field, number, spellings
from tetris.script.calls import COURSE_METHODS, GIVE_NUMBERS, Method

_LONGEST_PRINT = 2**23


class _Refused(BaseException):
    def __init__(self, kind: Kind, detail: str) -> None:
        self.reply = {"fault": kind, "detail": detail, "at": []}


class _Player:
    def __init__(self, wire: Wire, loader: Loader, board_class: Any) -> None:
        self._wire, self._loader, self._class = wire, loader, board_class
        self._filler = Filler(board_class, wire.root.parent / "forms.json")
        self._watch = Watch(wire)
        self._members: set[str] = set()

    def obey(self, line: str) -> None:
        try:
            for command in line.split(";")[:-1]:
                method, *words = command.split()
                if method == "game":
                    self._watch = Watch(self._wire, int(words[0]))
                    gc.freeze()  # then a collection looks only at this game's objects
                    continue
                if method == "record":
                    self._watch.record(int(words[0]))
                    continue
                self._watch.call += 1
                slot = int(words[0])
                if method == "put":
                    self._put(slot, *words[1:])
                self._report(slot, None if method == "put" else self._call(method, *words))
            return
        except _Refused as refusal:
            self._wire.send(**refusal.reply)
        except BaseException as error:
            self._watch = Watch(self._wire)  # lets go of the boards, if memory has run out
            if isinstance(error, NameError) and (missing := self._loader.missing_module()):
                self._wire.check_machine(missing)
            self._wire.send(**self._wire.fault(error))
        self._wire.send(end=0)

    def _put(self, slot: int, construct: str, _: str, *columns: str) -> None:
        pairs = [column.split(":") for column in columns]
        self._watch.boards[slot] = self._filler.board(
            [int(height) for height, _ in pairs],
            [bytes.fromhex(cells).decode("latin-1") for _, cells in pairs],
            construct == "1",
        )

    def _call(self, method: str, index: str, piece: str, first: str, second: str) -> Any:
        watch, slot = self._watch, int(index)
        boards, result = watch.boards, None
        if method == Method.PRINT:
            with redirect_stdout(io.StringIO()) as printed:
                boards[slot].print()
            return printed.getvalue()[:_LONGEST_PRINT]
        with watch.recording():
            if method == Method.NEW:
                self._construct(slot, int(first))
            elif method == Method.COPY:
                result = boards[slot] = boards[int(first)].copy()
            else:
                arguments = (piece, int(first), int(second)) if method == Method.ADD_PIECE else ()
                result = getattr(boards[slot], method)(*arguments)
        if method == Method.COPY and result is None:
            raise TypeError("copy() returns None, not a board")
        if method == Method.DESTROY:
            watch.destroyed.append(boards.pop(slot))
        if method not in GIVE_NUMBERS or result is None:
            return None
        whole = None if isinstance(result, float) else number(result)
        return f"a {type(result).__name__}" if whole is None else max(-(10**9), min(whole, 10**9))

    def _construct(self, slot: int, width: int) -> None:
        plain = type(self._class) is type and not any(
            "__new__" in vars(k) for k in self._class.__mro__[:-1]
        )
        if plain:  # in two steps, so that the fields can be watched as they are set
            board = self._watch.boards[slot] = object.__new__(self._class)
            board.__init__(width)
        else:
            self._watch.boards[slot] = self._class(width)

    def _report(self, slot: int, result: Any) -> None:
        watch, extra = self._watch, []
        if (board := watch.boards.get(slot)) is not None:
            for name in FIELDS:
                if field(board, name) is None:
                    raise _Refused(Kind.MISSING_FIELD, f"the board has no `{name}` or `_{name}`")
            extra = self._new_members(board)
        try:
            boards = watch.snapshots()
            if board is not None:
                self._filler.learn(board)
        except (TypeError, ValueError) as error:
            detail = f"heights, data and its columns must be sequences: {error}"
            raise _Refused(Kind.MISSING_FIELD, detail) from None
        self._wire.send(result=result, boards=boards, lost=watch.lost(), extra=extra)

    def _new_members(self, board: object) -> list[str]:
        known = self._members
        if known and known.issuperset(getattr(board, "__dict__", ())):
            return []
        known.update(each for name in FIELDS for each in spellings(board, name))
        new = [name for name in attributes(board) if name not in known]
        known.update(new)
        return new


def _forbid_borrowing() -> None:
    def refuse(*_: object) -> None:
        detail = "it hands its work to the library's Tetris; write the class yourself"
        raise _Refused(Kind.BORROWED_BOARD, detail)

    for method in ("__init__", Method.ADD_PIECE, Method.REMOVE_FULL_ROWS):
        setattr(Tetris, method, refuse)


def main() -> None:
    name, *skipped = sys.argv[1:]
    wire = Wire()

    def say_where(_: int, frame: FrameType | None) -> None:
        wire.leave(fault=Kind.HANG, detail="", at=wire.stack(frame))

    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, say_where)
    wire.send(started=True)
    sys.dont_write_bytecode = True
    loader = Loader(wire, skipped)
    board_class = loader.load(name)
    _forbid_borrowing()
    offered = [each for each in (*COURSE_METHODS, Method.COPY) if hasattr(board_class, each)]
    wire.send(methods=" ".join([Method.NEW, *offered]), remarks=loader.remarks)
    player = _Player(wire, loader, board_class)
    for line in wire.lines():
        player.obey(line)
        with suppress(Exception):
            sys.stdout.flush()
    wire.leave()
