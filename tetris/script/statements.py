"""What a script's lines are parsed into."""

from typing import NamedTuple, TypeAlias

from tetris.script.calls import Call


class Do(NamedTuple):
    """A call on a board. Every `offset` here is a position in the line, for error messages."""

    call: Call
    offset: int
    declares: bool = False  # the board is declared as in C++, where `=` copies


class Name(NamedTuple):
    """The name of a board or of a number."""

    text: str
    offset: int


Value: TypeAlias = int | str | Do | Name


class Print(NamedTuple):
    """`print(...)` or `cout << ...`."""

    parts: tuple[Value, ...]
    separator: str
    end: str


class Assert(NamedTuple):
    """`assert left == right, message`."""

    left: Value
    right: Value
    message: str
    offset: int


class Keep(NamedTuple):
    """`score = 0` or `score += t.remove_full_rows()`: a name gets the sum of some terms."""

    name: str
    terms: tuple[Value, ...]
    offset: int
    declares: bool = False  # as in C++, where the name lasts until its block ends


class Brace(NamedTuple):
    """The start or the end of a C++ block."""

    opens: bool
    offset: int


Statement: TypeAlias = Do | Print | Assert | Keep | Brace
Extent: TypeAlias = tuple[int, int]  # where a statement starts and ends in its line
Statements: TypeAlias = tuple[tuple[Statement, Extent], ...]
