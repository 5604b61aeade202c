"""One vocabulary of calls, shared by scripts, the trace and the checker."""

from typing import Any, NamedTuple

from tetris.board import Tetris

# The three ways in which a name gets a board. The last two take the source's name.
DEFINITIONS = NEW, COPY, ASSIGN = "Tetris", "copy", "="

WIDTH_CHANGES = ("add_left_column", "add_right_column", "remove_left_column", "remove_right_column")
QUERIES = ("get_width", "get_max_height", "count_squares")
CHANGES = ("add_piece", "remove_full_rows", *WIDTH_CHANGES, "clear", "destroy")
METHODS = (*CHANGES, *QUERIES, "print")


# A comment with which a script asks that a student's class be given the line's right result.
PUT_RIGHT = "put right by the checker"


class Call(NamedTuple):
    """A method with its arguments, on a named board."""

    method: str
    args: tuple[Any, ...] = ()
    board: str = ""

    def __str__(self) -> str:
        if self.method == COPY:
            return f"{self.args[0]}.copy()"
        if self.method == ASSIGN:
            return f"{self.board} = {self.args[0]}"
        return f"{self.method}({', '.join(map(repr, self.args))})"

    def statement(self, *, cpp: bool = False) -> str:
        """The call as a line of a script."""
        end = ";" if cpp else ""
        if self.method in (NEW, COPY):
            return f"Tetris {self.board}({self.args[0]});" if cpp else f"{self.board} = {self}"
        return f"{self}{end}" if self.method == ASSIGN else f"{self.board}.{self}{end}"

    @property
    def original(self) -> str | None:
        """The board that a copy or an assignment reads."""
        return self.args[0] if self.method in (COPY, ASSIGN) else None

    @property
    def shift(self) -> int:
        """How far to the right the call moves the columns that survive it."""
        return {"add_left_column": 1, "remove_left_column": -1}.get(self.method, 0)


class Place(NamedTuple):
    """Where a call stands in a script."""

    line: int
    start: int
    end: int


class Boards(dict[str, Tetris]):
    """Boards by name."""

    assisted = False  # the script's line says PUT_RIGHT, which matters to a student's class

    def __init__(self, board_class: type[Tetris] = Tetris) -> None:
        self.board_class = board_class

    def perform(self, call: Call) -> Any:
        method, args, name = call
        if method == NEW:
            self[name] = self.board_class(*args)
        elif method in (COPY, ASSIGN):
            if args[0] != name or method == COPY:
                self[name] = self[args[0]].copy()
        else:
            return getattr(self[name], method)(*args)
        return None

    def leave_scope(self, name: str) -> None:
        """As C++ does at the end of a block."""
        if self[name].width:
            self.perform(Call("destroy", (), name))

    def columns(self, name: str) -> tuple[str, ...]:
        """A board's cells, each column bottom first. Empty if there is no such board any more."""
        data = self[name].data if name in self else None
        return tuple([column.decode() if column else "" for column in data or ()])
