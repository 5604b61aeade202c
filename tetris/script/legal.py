"""Turn any sequence of calls into one that a board accepts."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, TypeAlias

from tetris.pieces import Shapes
from tetris.script.calls import CONSTRUCTORS, NARROWING, WIDENING, Call, Method

Game: TypeAlias = tuple[Call, ...]


class Repertoire(NamedTuple):
    """The methods and the pieces that a game may use."""

    methods: Collection[str]
    shapes: Shapes

    def legal(self, calls: Iterable[Call]) -> Game:
        """The nearest legal game: pieces are moved onto the board, impossible calls dropped."""
        widths: dict[str, int] = {}  # of the live boards
        game = []
        for call in calls:
            width = _width_after(call, widths)
            if call.method not in self.methods or width < 1:
                continue
            legal = self._moved_onto(call, width) if call.method == Method.ADD_PIECE else call
            if legal is None:
                continue
            game.append(legal)
            widths[call.board] = width
            if call.method == Method.DESTROY:
                del widths[call.board]
        return tuple(game)

    def _moved_onto(self, drop: Call, width: int) -> Call | None:
        piece, rotation, column = drop.args
        if piece not in self.shapes:
            return None
        last = width - len(self.shapes[piece][rotation])
        if last < 0:
            return None
        return Call(drop.method, (piece, rotation, max(0, min(column, last))), drop.board)


def _width_after(call: Call, widths: dict[str, int]) -> int:
    """0 if the call cannot be made."""
    method, args, name = call
    if method in CONSTRUCTORS:
        if name in widths:
            return 0
        return int(args[0]) if method == Method.NEW else widths.get(args[0], 0)
    if name not in widths:
        return 0
    if method in WIDENING:
        return widths[name] + 1
    if method in NARROWING:
        return widths[name] - 1
    return widths.get(call.original or name, 0)
