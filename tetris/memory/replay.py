"""Write a live board's recorded calls as a script. What a script cannot replay is refused."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

from tetris import arguments
from tetris.board import Tetris
from tetris.errors import FormatError, TetrisError
from tetris.files.styled import joined
from tetris.memory.model.change import Change
from tetris.pieces import SHAPES, Shapes
from tetris.script.calls import COURSE_METHODS, Call, Method

_NAME = "t"


class Keyword:
    """Shows as `name=value` among a call's arguments."""

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value

    def __repr__(self) -> str:
        return f"{self.name}={self.value!r}"

    def __int__(self) -> int:
        return int(self.value)


def script_of(changes: Sequence[Change], board: Any) -> str:
    """The first change is the board as the trace found it."""
    start = changes[0].after
    if not start.width or any(start.contents()):
        raise _refusal("a script starts with an empty board, and this trace does not")
    calls = [Call(Method.NEW, (start.width,), _NAME)]
    for number in range(1, len(changes)):
        change = changes[number]
        if change.before.contents() != changes[number - 1].after.contents():
            raise _refusal(f"the board was changed outside the trace, before step {number}")
        try:
            calls.append(_scripted(change.call, board))
        except TetrisError as error:
            raise _refusal(f"step {number}: {error}") from None

    lines = [call.statement() for call in calls]
    shapes = board.SHAPES if isinstance(board, Tetris) else SHAPES
    pieces = {call.args[0] for call in calls if call.method == Method.ADD_PIECE}
    if own := [piece for piece in sorted(pieces) if _is_own(piece, shapes)]:
        lines.insert(0, f"# Run this with an --assignment that defines {joined(own)}.")
    return "".join(f"{text}\n" for text in lines)


def _refusal(cause: str) -> FormatError:
    return FormatError(f"no script can replay this trace: {cause}")


def _is_own(piece: str, shapes: Shapes) -> bool:
    return piece not in SHAPES or shapes.get(piece) != SHAPES[piece]


def _scripted(call: Call, board: Any) -> Call:
    """With plain arguments in their order, whatever the class calls its parameters."""
    if call.method not in COURSE_METHODS:
        raise FormatError(f"a script has only the course's methods, and not {call.method}")
    if call.method != Method.ADD_PIECE:
        if call.args:
            raise FormatError(f"in a script, {call.method} takes no arguments")
        return Call(call.method, (), _NAME)

    positional = [each for each in call.args if not isinstance(each, Keyword)]
    named = {each.name: each.value for each in call.args if isinstance(each, Keyword)}
    bound = signature(board.add_piece).bind(*positional, **named)
    bound.apply_defaults()
    if len(bound.args) != 3 or len(positional) + len(named) > 3:
        raise FormatError("in a script, add_piece takes a piece, a rotation and a column")
    piece, rotation, column = bound.args
    letter = chr(arguments.letter(piece)).upper()
    numbers = arguments.integer(rotation, "rotation") % 360, arguments.integer(column, "column")
    return Call(Method.ADD_PIECE, (letter, *numbers), _NAME)
