"""Write a live board's recorded calls as a script. What a script cannot replay is refused."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

from tetris import arguments
from tetris.board import Tetris
from tetris.doubling import DoublingTetris
from tetris.errors import FormatError, TetrisError, quoted
from tetris.files.styled import joined
from tetris.memory.captions.call_captions import rule
from tetris.memory.model.change import Change
from tetris.memory.observer import Observer
from tetris.pieces import SHAPES
from tetris.script.boards import Boards
from tetris.script.calls import COURSE_METHODS, Call, Method

_NAME = "t"
_PARAMETERS = ("piece", "rotation", "column")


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
    starts = [*(change.before for change in changes[1:]), Observer().snapshot(board)]
    for number, (change, following) in enumerate(zip(changes, starts, strict=True)):
        if following.contents() != change.after.contents():
            raise _refusal(
                f"after step {number} the board was changed by a call that raised an error, "
                "or that was not made through the trace"
            )

    writer = _Writer(start.width, board)
    for number, change in enumerate(changes[1:], 1):
        try:
            writer.add(change)
        except TetrisError as error:
            raise _refusal(f"step {number}: {error}") from None
    return writer.text()


def _refusal(cause: str) -> FormatError:
    return FormatError(f"no script can replay this trace: {cause}")


class _Writer:
    """Plays each call on a board of ours too, so that the script is known to run."""

    def __init__(self, width: int, traced_board: Any) -> None:
        self._traced_board = traced_board
        self._shapes = traced_board.SHAPES if isinstance(traced_board, Tetris) else SHAPES
        self._ours = Boards(type("Replay", (Tetris,), {"SHAPES": self._shapes}))
        self._lines: list[str] = []
        self._own_pieces: set[str] = set()
        self._is_alike = True
        self._play(Call(Method.NEW, (width,), _NAME))

    def add(self, change: Change) -> None:
        method = change.call.method
        if method not in COURSE_METHODS:
            if change.allocated or change.before.contents() != change.after.contents():
                raise FormatError(f"a script has only the course's methods, and not {method}")
            self._lines.append(f"# {quoted(str(method))} changed nothing, and is left out.")
            return
        args: tuple[Any, ...] = ()
        if method == Method.ADD_PIECE:
            args = _drop_arguments(change.call, self._traced_board)
            if self._shapes.get(args[0]) != SHAPES.get(args[0]):
                self._own_pieces.add(args[0])
        self._play(Call(method, args, _NAME))
        if self._is_alike and self._ours.columns(_NAME) != change.after.contents():
            self._is_alike = False
            self._lines[-1] += "  # here the traced board first differs from the library's"

    def _play(self, call: Call) -> None:
        self._ours.perform(call)
        self._lines.append(call.statement())

    def text(self) -> str:
        lines = self._lines
        if pieces := joined(sorted(self._own_pieces)):
            lines = [f"# Run this with an --assignment that defines {pieces}.", *lines]
        if isinstance(self._traced_board, DoublingTetris):
            lines = [f"# Trace this with --grow: {rule(self._traced_board.GROWTH)}.", *lines]
        return "".join(f"{text}\n" for text in lines)


def _drop_arguments(call: Call, board: Any) -> tuple[str, int, int]:
    """By their names if the class uses ours, and otherwise by their order."""
    positional = [each for each in call.args if not isinstance(each, Keyword)]
    named = {each.name: each.value for each in call.args if isinstance(each, Keyword)}
    bound = signature(board.add_piece).bind(*positional, **named)
    bound.apply_defaults()
    given = dict(zip(_PARAMETERS, bound.args, strict=False)) | bound.arguments | bound.kwargs
    if len(call.args) > len(_PARAMETERS) or not all(name in given for name in _PARAMETERS):
        raise FormatError("in a script, add_piece takes a piece, a rotation and a column")
    rotation = arguments.integer(given["rotation"], "rotation")
    return (
        arguments.letter(given["piece"]).upper(),
        rotation if rotation % 90 else rotation % 360,
        arguments.integer(given["column"], "column"),
    )
