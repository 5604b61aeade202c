"""Calls as values: one vocabulary, shared by scripts, the trace and the checker."""

from enum import Enum, StrEnum
from typing import Any, NamedTuple


class Method(StrEnum):
    """What can be done to a board."""

    # The three ways in which a name gets a board. The last two take the original's name.
    NEW = "Tetris"
    COPY = "copy"
    ASSIGN = "="

    ADD_PIECE = "add_piece"
    REMOVE_FULL_ROWS = "remove_full_rows"
    ADD_LEFT_COLUMN = "add_left_column"
    ADD_RIGHT_COLUMN = "add_right_column"
    REMOVE_LEFT_COLUMN = "remove_left_column"
    REMOVE_RIGHT_COLUMN = "remove_right_column"
    CLEAR = "clear"
    DESTROY = "destroy"
    GET_WIDTH = "get_width"
    GET_MAX_HEIGHT = "get_max_height"
    COUNT_SQUARES = "count_squares"
    PRINT = "print"

    # A script cannot call these.
    PLACE = "place"
    REMOVE_ROW = "remove_row"
    DESTRUCTOR = "destructor"


COPYING = (Method.COPY, Method.ASSIGN)
DEFINITIONS = (Method.NEW, *COPYING)
CONSTRUCTORS = (Method.NEW, Method.COPY)
WIDENING = (Method.ADD_LEFT_COLUMN, Method.ADD_RIGHT_COLUMN)
NARROWING = (Method.REMOVE_LEFT_COLUMN, Method.REMOVE_RIGHT_COLUMN)
WIDTH_CHANGES = (*WIDENING, *NARROWING)
QUERIES = (Method.GET_WIDTH, Method.GET_MAX_HEIGHT, Method.COUNT_SQUARES)
READ_ONLY = (*QUERIES, Method.PRINT)
GIVE_NUMBERS = (Method.REMOVE_FULL_ROWS, *QUERIES)
COURSE_METHODS = (
    *(Method.ADD_PIECE, Method.REMOVE_FULL_ROWS),
    *WIDTH_CHANGES,
    *(Method.CLEAR, Method.DESTROY),
    *READ_ONLY,
)
_SHIFTS: dict[str, int] = {Method.ADD_LEFT_COLUMN: +1, Method.REMOVE_LEFT_COLUMN: -1}

# A comment with which a script asks that a student's class be given the line's right result.
PUT_RIGHT = "put right by the checker"


class Spelling(Enum):
    """A script can be written in the style of either language."""

    PYTHON = "python"
    CPP = "cpp"

    def comment(self, words: str) -> str:
        return f"// {words}" if self is Spelling.CPP else f"# {words}"

    def assertion(self, claim: str) -> str:
        return f"assert({claim});" if self is Spelling.CPP else f"assert {claim}"


class Call(NamedTuple):
    """A method with its arguments, on a named board."""

    method: Method | str  # a `Trace` also records the methods that a user's class adds
    args: tuple[Any, ...] = ()
    board: str = ""

    def __str__(self) -> str:
        if self.method == Method.COPY:
            return f"{self.args[0]}.copy()"
        if self.method == Method.ASSIGN:
            return f"{self.board} = {self.args[0]}"
        return f"{self.method}({', '.join(map(repr, self.args))})"

    def statement(self, spelling: Spelling = Spelling.PYTHON) -> str:
        """The call as a line of a script."""
        if self.method in CONSTRUCTORS:
            if spelling is Spelling.CPP:
                return f"Tetris {self.board}({self.args[0]});"
            return f"{self.board} = {self}"
        text = str(self) if self.method == Method.ASSIGN else f"{self.board}.{self}"
        return f"{text};" if spelling is Spelling.CPP else text

    @property
    def original(self) -> str | None:
        """The board that a copy or an assignment reads."""
        return self.args[0] if self.method in COPYING else None

    @property
    def is_self_assignment(self) -> bool:
        return self.method == Method.ASSIGN and self.original == self.board

    @property
    def shift(self) -> int:
        """How far to the right the call moves the columns that survive it."""
        return _SHIFTS.get(self.method, 0)


class Place(NamedTuple):
    """Where a call stands in a script."""

    line: int
    start: int
    end: int
