"""Play a script on real boards."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

from tetris import text
from tetris.board import Tetris
from tetris.errors import FormatError, TetrisError, quoted
from tetris.files.reader import Source
from tetris.script.boards import Boards, NamedBoards, ScriptBoard
from tetris.script.calls import (
    COPYING,
    DEFINITIONS,
    PUT_RIGHT,
    Call,
    Method,
    Place,
)
from tetris.script.lines import ScriptError, ScriptLine, parse
from tetris.script.statements import Assert, Brace, Do, Extent, Keep, Name, Print, Statement, Value
from tetris.script.tokens import LineError

MAX_COLUMNS = 10_000_000  # of all a script's boards together, as they were made
_PRINT, _DESTROY = Method.PRINT, Method.DESTROY  # an enum's members are slow to look up


class Stopped(TetrisError):
    """A student's class does not return from a call."""

    exit_status = 1


class Failure(ScriptError):
    """The script is sound, but an assertion is false or a student's class stops."""

    exit_status = 1
    place: Place
    statement: str


class _Failed(LineError):
    """A `Failure` whose line is not yet known."""


def play_script(
    source: Source, write: Callable[[str], object], boards: NamedBoards[Any] | None = None
) -> None:
    """Play a whole script. A misspelt one is refused before it prints anything."""
    player = Player(Boards() if boards is None else boards, write)
    for _ in player.play(list(parse(source))):
        pass
    player.finish()


def play_for_boards(
    source: Source, boards: NamedBoards[Any]
) -> Iterator[tuple[ScriptLine, Extent]]:
    """Play for what happens to `boards`, and print nothing. Yields as `Player.play` does."""
    yield from Player(boards).play(parse(source))
    require_a_board(source, boards)


def require_a_board(source: Source, boards: NamedBoards[Any]) -> None:
    if not boards:
        raise FormatError(f"{source.name}: there is no board here; start with t = Tetris(6)")


class Player:
    """Plays on `boards`. With no `write`, prints are checked but not made."""

    def __init__(
        self, boards: NamedBoards[Any], write: Callable[[str], object] | None = None
    ) -> None:
        self.boards = boards
        self.write = write
        self.has_printed = False
        self.last_board: ScriptBoard | None = None
        self._numbers: dict[str, int] = {}
        self._spellings: dict[str, str] = {}  # each name in lower case, and as defined
        self._declared_boards: set[str] = set()
        self._blocks: list[dict[str, str]] = []  # the names that each declares, and their keys
        self._widths: dict[str, int] = {}
        self._columns = 0

    def play(self, lines: Iterable[ScriptLine]) -> Iterator[tuple[ScriptLine, Extent]]:
        """After each statement, yields where it stands."""
        for line in lines:
            self.boards.assisted = PUT_RIGHT in line.text
            for statement, extent in line.statements:
                try:
                    self._execute(statement)
                except _Failed as error:
                    failure = Failure(line, error.offset, str(error))
                    failure.place, failure.statement = line.place(extent), line.text[slice(*extent)]
                    raise failure from None
                except LineError as error:
                    raise ScriptError(line, error.offset, str(error)) from None
                yield line, extent

    def finish(self) -> None:
        """A script that has printed nothing prints its last board."""
        if not self.has_printed and self.last_board is not None:
            self.print([self.last_board], "", "\n")

    def print(self, values: list[int | str | ScriptBoard], separator: str, end: str) -> None:
        assert self.write
        for count, value in enumerate(values):
            if count > 0:
                self.write(separator)
            if isinstance(value, Tetris):  # in chunks, and less the last newline, as str() is
                for chunk, _ in pairwise(text.chunks(value.columns(), value.heights)):
                    self.write(chunk)
            else:
                self.write(str(value))
        self.write(end)

    def _execute(self, statement: Statement) -> None:
        match statement:
            case Do(call, offset) if call.method == _PRINT:
                self._execute(Print((Name(self._board(call.board, offset), offset),), "", "\n"))
            case Do(call, offset, declares) if call.method in COPYING and (
                self._defined(call.args[0]) in self._numbers
            ):
                self._keep(Keep(call.board, (Name(call.args[0], offset),), offset, declares))
            case Do():
                self._perform(statement)
            case Print(parts, separator, end):
                values = [self._evaluate(part) for part in parts]
                for part, value in zip(parts, values, strict=True):
                    if isinstance(part, Name) and not isinstance(value, int):
                        self.boards.will_print(self._board(part.text, part.offset))
                self.has_printed = True
                if self.write:
                    self.print(values, separator, end)
            case Keep():
                self._keep(statement)
            case Assert():
                self._check(statement)
            case Brace(opens=True):
                self._blocks.append({})
            case Brace(offset=offset):
                self._close_block(offset)

    def _keep(self, keep: Keep) -> None:
        typed, terms, offset, declares = keep
        total = 0
        for term in terms:
            if isinstance(term, Name) and self._defined(term.text) not in self._numbers:
                raise LineError(term.offset, f"{quoted(term.text)} has no number yet")
            value = self._evaluate(term)
            if not isinstance(value, int):
                raise _Failed(offset, f"the call returns {value}, not a number")
            total += value
        if declares:
            name = self._declared(typed)
        elif terms and isinstance(terms[0], Name) and terms[0].text == typed:  # as in `n += 1`
            name = self._defined(typed)
        else:
            name = self._key(typed)
        if self.boards.is_alive(name):
            raise LineError(offset, f"{quoted(typed)} is a board; use another name")
        if total.bit_length() > 63:
            raise LineError(offset, "a number must be an integer of at most 18 digits")
        self._numbers[name] = total
        self._spellings[name.lower()] = name

    def _declared(self, name: str) -> str:
        """The key of a name that C++ declares. One that hides an outer name gets a prime."""
        if not self._blocks:
            return name
        key = self._key(name)
        if name not in self._blocks[-1]:
            while key in self._numbers or self.boards.is_alive(key):
                key += "′"
        return self._blocks[-1].setdefault(name, key)

    def _key(self, name: str) -> str:
        return next((block[name] for block in reversed(self._blocks) if name in block), name)

    def _close_block(self, offset: int) -> None:
        """Its boards are destroyed, last first, as their destructors would."""
        for key in reversed(self._blocks[-1].values()):
            if self._numbers.pop(key, None) is None and self.boards[key].width:
                self._perform(Do(Call(Method.DESTROY, (), key), offset))
        self._blocks.pop()

    def _check(self, assertion: Assert) -> None:
        left, right, message, offset = assertion
        if isinstance(left, int):
            left, right = right, left
        got, expected = self._evaluate(left), self._evaluate(right)
        if isinstance(got, str) or type(got) is not type(expected):
            raise LineError(offset, "an assertion compares two numbers, or two boards")
        if got != expected:
            cause = f"assertion failed: {_spoken(left)} is {got!r}, not {expected!r}"
            raise _Failed(offset, f"{cause}: {message}" if message else cause)

    def _evaluate(self, value: Value) -> int | str | ScriptBoard:
        if isinstance(value, Do):
            return self._perform(value)
        if not isinstance(value, Name):
            return value
        name = self._defined(value.text)
        if name in self._numbers:
            return self._numbers[name]
        board: ScriptBoard = self.boards[self._board(value.text, value.offset)]
        return board

    def _perform(self, do: Do) -> int:
        call = do.call
        defines, destroys = call.method in DEFINITIONS, call.method == _DESTROY
        if defines:
            call = self._defining(do)
        elif (name := self._board(call.board, do.offset, alive=not destroys)) != call.board:
            call = call._replace(board=name)
        if destroys and self.write and not self.has_printed and self.boards[call.board].width:
            self.last_board = self.boards[call.board].copy()  # it may be printed at the end
        try:
            result: int = self.boards.perform(call)
        except Stopped as error:
            raise _Failed(do.offset, str(error)) from None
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
        if call.method != Method.NEW:
            call = call._replace(args=(self._board(call.args[0], do.offset),))
        if call.method == Method.ASSIGN:
            call = call._replace(board=self._defined(call.board))
            if call.board not in self._declared_boards and call.board != call.args[0]:
                raise LineError(
                    do.offset,
                    "in Python this makes a second name for one board, and in C++ a copy: write "
                    f"{call.board} = {call.args[0]}.copy() or Tetris {call.board}({call.args[0]})",
                )
        elif self._blocks:
            call = call._replace(board=(self._declared if do.declares else self._key)(call.board))
        if do.declares:
            self._declared_boards.add(call.board)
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
        if self._blocks:
            name = self._key(name)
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


def _spoken(value: Value) -> str:
    if isinstance(value, Name):
        return value.text
    return str(value.call) if isinstance(value, Do) else "it"
