"""List the ways in which a live board breaks the exact-size layout."""

from dataclasses import dataclass

from tetris.memory.model.kinds import Kind
from tetris.memory.model.layout import Breach, breaches, sharing
from tetris.memory.model.observer import Observer, require_board

# With no call to blame, the array is as likely to be right as the number that measures it.
_MISFITS = (Kind.OVERSIZED_ARRAY, Kind.UNDERSIZED_ARRAY, Kind.UNINITIALISED)


@dataclass(frozen=True)
class Problem:
    kind: str
    array: str
    message: str

    def __str__(self) -> str:
        return self.message


def audit(board: object) -> list[Problem]:
    """Every fault in the layout of any object with `width`, `heights` and `data`."""
    require_board(board)
    snapshot = Observer().snapshot(board)
    return [_problem(breach) for breach in breaches(snapshot) + sharing({"": snapshot})]


def _problem(breach: Breach) -> Problem:
    kind, label = breach.kind.value, breach.label
    if breach.kind in _MISFITS:
        kind = "wrong-height" if label and label.is_column else "wrong-length"
    return Problem(kind, str(label or "width"), breach.message)
