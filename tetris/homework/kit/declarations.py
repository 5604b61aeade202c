"""The methods that an assignment asks for, as the starter code and the handout declare them."""

from typing import NamedTuple

from tetris.homework.assignment import Assignment, Edition, Language
from tetris.script.calls import CONSTRUCTORS, Method


class Declaration(NamedTuple):
    """One method in both languages, and what it must do."""

    method: Method
    what: str
    cpp_returns: str
    cpp_signature: str
    python_name: str = ""
    python_parameters: tuple[str, ...] = ()

    @property
    def cpp(self) -> str:
        return f"{self.cpp_returns} {self.cpp_signature}".lstrip()

    @property
    def cpp_name(self) -> str:
        """The two constructors have one name, so they keep their parameters."""
        name = self.cpp_signature.partition("(")[0]
        return self.cpp_signature if self.method in CONSTRUCTORS else name


def _plain(method: Method, what: str, returns: str = "void", ending: str = "") -> Declaration:
    return Declaration(method, what, returns, f"{method}(){ending}", method)


_ALWAYS = (
    Declaration(
        Method.NEW,
        "Make an empty board of this width.",
        "",
        "Tetris(int w)",
        "__init__",
        ("width",),
    ),
    _plain(Method.GET_WIDTH, "The number of columns.", "int", " const"),
    _plain(Method.GET_MAX_HEIGHT, "The height of the tallest column.", "int", " const"),
    _plain(Method.COUNT_SQUARES, "The number of cells that are not air.", "int", " const"),
    Declaration(
        Method.ADD_PIECE,
        "Drop a piece, turned clockwise, with its leftmost square in `column`.",
        "void",
        "add_piece(char piece, int rotation, int column)",
        Method.ADD_PIECE,
        ("piece", "rotation", "column"),
    ),
    _plain(
        Method.REMOVE_FULL_ROWS,
        "Remove each row that has a square in every column, and return how many went.",
        "int",
    ),
    _plain(Method.ADD_LEFT_COLUMN, "Add an empty column on the left."),
    _plain(Method.ADD_RIGHT_COLUMN, "Add an empty column on the right."),
    _plain(Method.REMOVE_LEFT_COLUMN, "Remove the column on the left, with its squares."),
    _plain(Method.REMOVE_RIGHT_COLUMN, "Remove the column on the right, with its squares."),
)
_WITH_DESTROY = (
    _plain(Method.DESTROY, "Free the columns, `heights` and `data`. The board is not used again."),
)
_WITH_A_DESTRUCTOR = (
    _plain(Method.CLEAR, "Free every column, and keep the width."),
    Declaration(
        Method.COPY,
        "Make a board with the same squares that shares no array.",
        "",
        "Tetris(const Tetris& other)",
        Method.COPY,
    ),
    Declaration(
        Method.ASSIGN,
        "Free this board's arrays, and become a copy. `t = t` must be safe.",
        "Tetris&",
        "operator=(const Tetris& other)",
    ),
    Declaration(Method.DESTRUCTOR, "Free the columns, `heights` and `data`.", "", "~Tetris()"),
)


def declarations(assignment: Assignment) -> list[Declaration]:
    ending = _WITH_A_DESTRUCTOR if assignment.edition is Edition.DESTRUCTOR else _WITH_DESTROY
    if assignment.language is Language.PYTHON:
        return [each for each in (*_ALWAYS, *ending) if each.python_name]
    return [*_ALWAYS, *ending]
