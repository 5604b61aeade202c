"""Play a script on real boards."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tetris.board import Tetris
from tetris.calls import ASSIGN, DEFINITIONS, NEW, Boards, Call
from tetris.errors import FormatError, TetrisError, quoted
from tetris.reader import Source, as_typed
from tetris.script.parser import (
    Assert,
    Do,
    Extent,
    Keep,
    Name,
    Print,
    Statement,
    Statements,
    Value,
    parse_line,
)
from tetris.script.tokens import LineError
from tetris.styled import cell_width, visible

MAX_COLUMNS = 10_000_000  # of all a script's boards together, as they were made


class ScriptLine(NamedTuple):
    file: str
    number: int
    text: str
    statements: Statements


class ScriptError(FormatError):
    """A fault at a place in a script."""

    def __init__(self, name: str, number: int, text: str, offset: int, cause: str) -> None:
        start = max(0, offset - 60)
        excerpt = visible(text[start : start + 120].replace("\t", " "))
        caret = " " * cell_width(excerpt[: offset - start]) + "^"
        place = visible(f"{name}:{number}:{offset + 1}: {cause}")
        super().__init__(f"{place}\n    {excerpt}\n    {caret}")


class FailedAssertion(ScriptError):
    """The script is sound, and one of its assertions is false."""

    exit_status = 1


class _False(LineError):
    pass


def parse(source: Source) -> Iterator[ScriptLine]:
    """The lines that hold statements."""
    opener: tuple[int, str] | None = None  # the line that began an unfinished /* comment
    empty = True
    for number, text in enumerate(map(as_typed, source.lines()), 1):
        try:
            statements, in_comment = parse_line(text, opener is not None)
        except LineError as error:
            raise ScriptError(source.name, number, text, error.offset, str(error)) from None
        opener = (opener or (number, text)) if in_comment else None
        if statements:
            empty = False
            yield ScriptLine(source.name, number, text, statements)
    if opener:
        raise ScriptError(source.name, *opener, opener[1].rfind("/*"), "this comment never ends")
    if empty:
        raise FormatError(f"{source.name}:1:1: there are no calls; start with t = Tetris(6)")


def run(source: Source, write: Callable[[str], object]) -> None:
    """Play a whole script. A misspelt one is refused before it prints anything."""
    player = Player(Boards(), write)
    for _ in player.play(list(parse(source))):
        pass
    if not player.has_printed and player.last_board is not None:
        write(f"{player.last_board}\n")


def play_for_boards(source: Source, boards: Boards) -> Iterator[tuple[ScriptLine, Extent]]:
    """Play for what happens to `boards`, and print nothing. Yields as `Player.play` does."""
    yield from Player(boards).play(parse(source))
    if not boards:
        raise FormatError(f"{source.name}: there is no board here; start with t = Tetris(6)")


class Player:
    """Plays on `boards`. With no `write`, prints are checked but not made."""

    def __init__(self, boards: Boards, write: Callable[[str], object] | None = None) -> None:
        self.boards = boards
        self.write = write
        self.has_printed = False
        self.last_board: Tetris | None = None
        self._numbers: dict[str, int] = {}
        self._spellings: dict[str, str] = {}  # each name in lower case, and as defined
        self._cpp_boards: set[str] = set()
        self._widths: dict[str, int] = {}
        self._columns = 0

    def play(self, lines: Iterable[ScriptLine]) -> Iterator[tuple[ScriptLine, Extent]]:
        """After each statement, yields where it stands."""
        for line in lines:
            for statement, extent in line.statements:
                try:
                    self._execute(statement)
                except LineError as error:
                    kind = FailedAssertion if isinstance(error, _False) else ScriptError
                    raise kind(*line[:3], error.offset, str(error)) from None
                yield line, extent

    def _execute(self, statement: Statement) -> None:
        match statement:
            case Do(call, offset) if call.method == "print":
                self._execute(Print((Name(self._board(call.board, offset), offset),), "", "\n"))
            case Do():
                self._perform(statement)
            case Print(parts, separator, end):
                values = [self._evaluate(part) for part in parts]
                self.has_printed = True
                if self.write:
                    self.write(separator.join(map(str, values)) + end)
            case Keep(name, value):
                if name in self.boards:
                    raise LineError(value.offset, f"{quoted(name)} is a board; use another name")
                self._numbers[name] = self._perform(value)
                self._spellings[name.lower()] = name
            case Assert():
                self._check(statement)

    def _check(self, assertion: Assert) -> None:
        left, right, message, offset = assertion
        if isinstance(left, int):
            left, right = right, left
        got, expected = self._evaluate(left), self._evaluate(right)
        if isinstance(got, str) or type(got) is not type(expected):
            raise LineError(offset, "an assertion compares two numbers, or two boards")
        if got != expected:
            what = (
                left.text if isinstance(left, Name) else left.call if isinstance(left, Do) else ""
            )
            cause = f"assertion failed: {what or 'it'} is {got!r}, not {expected!r}"
            raise _False(offset, f"{cause}: {message}" if message else cause)

    def _evaluate(self, value: Value) -> int | str | Tetris:
        if isinstance(value, Do):
            return self._perform(value)
        if not isinstance(value, Name):
            return value
        name = self._defined(value.text)
        if name in self._numbers:
            return self._numbers[name]
        return self.boards[self._board(value.text, value.offset)]

    def _perform(self, do: Do) -> int:
        call = do.call
        defines, destroys = call.method in DEFINITIONS, call.method == "destroy"
        if defines:
            call = self._defining(do)
        elif (name := self._board(call.board, do.offset, alive=not destroys)) != call.board:
            call = call._replace(board=name)
        if destroys and self.write and not self.has_printed and self.boards[call.board].width:
            self.last_board = self.boards[call.board].copy()  # it may be printed at the end
        try:
            result: int = self.boards.perform(call)
        except TetrisError as error:
            raise LineError(do.offset, str(error)) from None
        if self.write and not destroys:
            self.last_board = self.boards[call.board]
        if defines:
            self._count_columns(call.board, do.offset)
        return result

    def _defining(self, do: Do) -> Call:
        """The definition's call, with its names resolved."""
        call = do.call
        if call.method != NEW:
            call = call._replace(args=(self._board(call.args[0], do.offset),))
        if call.method == ASSIGN:
            call = call._replace(board=self._defined(call.board))
            if call.board not in self._cpp_boards and call.board != call.args[0]:
                raise LineError(
                    do.offset,
                    "in Python this makes a second name for one board, and in C++ a copy: write "
                    f"{call.board} = {call.args[0]}.copy() or Tetris {call.board}({call.args[0]})",
                )
        if do.cpp:
            self._cpp_boards.add(call.board)
        self._numbers.pop(call.board, None)
        self._spellings[call.board.lower()] = call.board
        return call

    def _count_columns(self, name: str, offset: int) -> None:
        self._columns += self.boards[name].width - self._widths.get(name, 0)
        self._widths[name] = self.boards[name].width
        if self._columns > MAX_COLUMNS:
            raise LineError(offset, f"a script's boards may have {MAX_COLUMNS:,} columns in all")

    def _defined(self, name: str) -> str:
        """Letter case matters only between two names that differ in nothing else."""
        if name in self.boards or name in self._numbers:
            return name
        return self._spellings.get(name.lower(), name)

    def _board(self, typed: str, offset: int, *, alive: bool = True) -> str:
        name = self._defined(typed)
        if name not in self.boards:
            known = ", ".join(list(self.boards)[:5])
            hint = f"the boards so far: {known}" if known else f"start with {name[:30]} = Tetris(6)"
            raise LineError(offset, f"there is no board named {quoted(typed)}; {hint}")
        if alive and not self.boards[name].width:
            raise LineError(offset, f"{quoted(name)} was destroyed and cannot be used again")
        return name
