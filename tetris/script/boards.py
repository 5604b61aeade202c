"""The boards on which a script's calls are made."""

from abc import ABC, abstractmethod
from typing import Any, Protocol, Self, TypeVar

from tetris.board import Tetris
from tetris.script.calls import DEFINITIONS, Call, Method


class ScriptBoard(Protocol):
    """What a script needs of a board, besides `str` and `==`."""

    @property
    def width(self) -> int:
        """0 once it is destroyed."""

    def copy(self) -> Self: ...


Board = TypeVar("Board", bound=ScriptBoard)


class NamedBoards(dict[str, Board], ABC):
    """Boards by name, ours or a student's."""

    assisted = False  # the script's line says PUT_RIGHT, which matters to a student's class

    @abstractmethod
    def perform(self, call: Call) -> Any:
        """Make the call, and return its result."""

    @abstractmethod
    def columns(self, name: str) -> tuple[str, ...]:
        """A board's cells, each column bottom first. Empty if there is no such board any more."""

    def will_print(self, name: str) -> None:
        """The script prints a board, whether or not anyone wants its output."""

    def is_alive(self, name: str) -> bool:
        return name in self and self[name].width > 0

    def leave_scope(self, name: str) -> None:
        """As C++ does at the end of a block."""
        if self.is_alive(name):
            self.perform(Call(Method.DESTROY, (), name))


class Boards(NamedBoards[Tetris]):
    """Our own boards, by name."""

    def __init__(self, board_class: type[Tetris] = Tetris) -> None:
        self.board_class = board_class

    def perform(self, call: Call) -> Any:
        method, args, name = call
        if method not in DEFINITIONS:
            return getattr(self[name], method)(*args)
        if method == Method.NEW:
            self[name] = self.board_class(*args)
        elif not call.is_self_assignment:
            self[name] = self[args[0]].copy()
        return None

    def columns(self, name: str) -> tuple[str, ...]:
        return self[name].columns() if self.is_alive(name) else ()
