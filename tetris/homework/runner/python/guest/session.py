"""Obey the player's commands on a student's class. protocol.py describes them."""

import gc
from collections.abc import Iterable, Iterator, Sized
from functools import partial
from types import FunctionType
from typing import Any, NoReturn

from tetris.homework.runner.python.guest.filler import Filler
from tetris.homework.runner.python.guest.output import captured, flush_prints
from tetris.homework.runner.python.guest.shared_state import SharedState
from tetris.homework.runner.python.guest.unavailable import UnboundNames
from tetris.homework.runner.python.guest.watch import Watch
from tetris.homework.runner.python.guest.wire import Wire, refusal
from tetris.memory.model.mistake import Kind
from tetris.memory.model.snapshot import FIELDS
from tetris.memory.observer import attributes, entries, field, number, spellings
from tetris.script.calls import COURSE_METHODS, GIVE_NUMBERS, Method

_LONGEST_PRINT = 2**23
_LARGEST_RESULT = 10**9
_SPARE_BYTES = 2**22
_ONLY_SEQUENCES = "only an array that has a `len` and takes an index can be checked"
_HELPERS_NAMES = (Method.COPY, Method.CLEAR, Method.PRINT)  # a helper may well be called so


class _Refused(BaseException):
    """The class is not one that can be checked. A student's `except Exception` cannot catch it."""

    def __init__(self, kind: Kind, detail: str) -> None:
        self.reply = refusal(kind, detail)


class Session:
    """Plays games on a class that is loaded. It needs no process of its own."""

    def __init__(self, wire: Wire, board_class: Any, unbound: UnboundNames) -> None:
        self._wire, self._class, self._unbound = wire, board_class, unbound
        self._filler = Filler(board_class, wire.root.parent / "forms.json")
        self._watch = Watch(wire)
        self._shared = SharedState(wire.name_of)
        self._members: set[str] = set()
        self._spare = bytes(_SPARE_BYTES)  # room to report in, if the class takes all the rest

    def greet(self, remarks: list[str]) -> None:
        offered = filter(self._offers, (*COURSE_METHODS, Method.COPY))
        self._wire.send(methods=" ".join([Method.NEW, *offered]), remarks=remarks)

    def _offers(self, method: str) -> bool:
        function = getattr(self._class, method, None)
        if method in _HELPERS_NAMES and isinstance(function, FunctionType):
            is_static = any(
                isinstance(vars(k).get(method), staticmethod) for k in self._class.__mro__
            )
            needed = function.__code__.co_argcount - len(function.__defaults__ or ())
            return needed <= 1 and not is_static  # no more than `self`
        return function is not None

    def obey(self, line: str) -> None:
        try:
            for command in line.split(";")[:-1]:
                self._obey_one(*command.split())
            return
        except _Refused as refused:
            self._wire.send(**refused.reply)
        except BaseException as error:
            self._spare = b""
            self._watch = Watch(self._wire)  # lets go of the boards, if memory has run out
            self._wire.send(**self._wire.mistake(self._unbound.cause_of(error)))
        self._wire.send(end=0)

    def _obey_one(self, command: str, first: str, *rest: str) -> None:
        if command == "game":
            self._watch = Watch(self._wire, int(first))
            gc.freeze()  # then a collection looks only at this game's objects
        elif command == "changed":
            self._watch = Watch(self._wire)
            self._wire.send(changed=self._shared.has_changed())
        elif command == "record":
            self._watch.record(int(first))
        elif command == "steps":
            self._watch.most_steps = int(first)
        else:
            self._watch.call += 1
            slot = int(first)
            play = self._put if command == "put" else partial(self._call, command)
            try:
                result = play(slot, *rest)
            finally:
                flush_prints()
            self._report(slot, result)

    def _put(self, slot: int, construct: str, _new: str, _width: str, *columns: str) -> Any:
        cells = [bytes.fromhex(column[1:]).decode("latin-1") for column in columns]
        self._watch.boards[slot] = self._filler.board(cells, construct == "1")

    def _call(self, method: str, slot: int, piece: str, first: str, second: str) -> Any:
        watch, boards, result = self._watch, self._watch.boards, None
        if method == Method.PRINT:
            with captured() as printed:
                boards[slot].print()
            return printed.getvalue()[:_LONGEST_PRINT]
        with watch.recording():
            if method == Method.ADD_PIECE:
                result = boards[slot].add_piece(piece, int(first), int(second))
            elif method == Method.NEW:
                self._construct(slot, int(first))
            elif method == Method.COPY:
                with watch.looking_for_a_copy(slot, self._class):
                    result = boards[slot] = boards[int(first)].copy()
            else:
                result = getattr(boards[slot], method)()
        if method in GIVE_NUMBERS:
            return _as_sent(result)
        if method == Method.COPY and result is None:
            raise TypeError("copy() returns None, not a board")
        if method == Method.DESTROY:
            watch.destroyed.append(boards.pop(slot))
        return None

    def _construct(self, slot: int, width: int) -> None:
        plain = type(self._class) is type and not any(
            "__new__" in vars(base) for base in self._class.__mro__[:-1]
        )
        if plain and self._class.__init__ is not object.__init__:
            # In two steps, so that the fields can be watched as they are set.
            board = self._watch.boards[slot] = object.__new__(self._class)
            board.__init__(width)
        else:
            self._watch.boards[slot] = self._class(width)

    def _report(self, slot: int, result: Any) -> None:
        watch, extra = self._watch, []
        if (board := watch.boards.get(slot)) is not None:
            _require_fields(board)
            extra = self._new_members(board)
        try:
            boards = watch.snapshots()
            if board is not None:
                self._filler.learn(board)
        except (MemoryError, OSError):
            raise
        except Exception as error:
            self._refuse_unreadable(error)
        steps = watch.counter.taken()
        self._wire.send(result=result, boards=boards, leaks=watch.leaks(), extra=extra, steps=steps)

    def _refuse_unreadable(self, error: Exception) -> NoReturn:
        """A type that the class always uses may be right. One that turns up later is a slip."""
        for board in self._watch.boards.values():
            for place, name, value in _arrays_of(board):
                if not _is_a_sequence(value):
                    cause = f"`{name}` is of type {type(value).__name__}"
                    if self._filler.has_seen(place):
                        raise _Refused(Kind.MISSING_FIELD, f"{cause}, and should be a sequence")
                    self._wire.leave(machine=f"{cause}; {_ONLY_SEQUENCES}")
        self._wire.leave(machine=f"when its fields are read, {self._wire.words(error)}")

    def _new_members(self, board: object) -> list[str]:
        known = self._members
        if known and known.issuperset(getattr(board, "__dict__", ())):
            return []
        known.update(each for name in FIELDS for each in spellings(board, name))
        new = [name for name in attributes(board) if name not in known and name[:2] != "__"]
        known.update(new)
        return new


def _arrays_of(board: object) -> Iterator[tuple[str, str, Any]]:
    """Each with the filler's word for it, and the student's."""
    yield from ((name, name, field(board, name)) for name in ("heights", "data"))
    for c, column in enumerate(entries(field(board, "data"))):
        if column is not None:
            yield "column", f"data[{c}]", column


def _is_a_sequence(value: object) -> bool:
    return isinstance(value, Sized) and (
        hasattr(value, "__getitem__") or isinstance(value, Iterable)
    )


def _require_fields(board: object) -> None:
    for name in FIELDS:
        if field(board, name) is None:
            is_there = any(hasattr(board, each) for each in spellings(board, name))
            detail = f"`{name}` is None" if is_there else f"the board has no `{name}` or `_{name}`"
            raise _Refused(Kind.MISSING_FIELD, detail)
    if number(width := field(board, "width")) is None:
        detail = f"`width` is of type {type(width).__name__}, and should be a whole number"
        raise _Refused(Kind.MISSING_FIELD, detail)


def _as_sent(result: Any) -> int | str | None:
    """A whole number within bounds, or else what sort of thing was returned."""
    if result is None:
        return None
    whole = None if isinstance(result, float) else number(result)
    if whole is None:
        return f"a value of type {type(result).__name__}"
    return max(-_LARGEST_RESULT, min(whole, _LARGEST_RESULT))
