"""List the ways in which a live board breaks the exact-size layout."""

from dataclasses import dataclass

from tetris.memory.model.layout import layout_mistakes, shared_arrays
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.observer import Observer, require_board

# With no call to blame, the array is as likely to be right as the number that measures it.
_MISFITS = (Kind.OVERSIZED_ARRAY, Kind.UNDERSIZED_ARRAY, Kind.UNINITIALISED)


@dataclass(frozen=True)
class Problem:
    """A mistake in a live board's layout, in plain strings."""

    kind: str
    array: str
    message: str

    def __str__(self) -> str:
        return self.message


def audit(board: object) -> list[Problem]:
    """Every mistake in the layout of any object with `width`, `heights` and `data`."""
    require_board(board)
    snapshot = Observer().snapshot(board)
    return [
        _problem(mistake) for mistake in layout_mistakes(snapshot) + shared_arrays({"": snapshot})
    ]


def _problem(mistake: Mistake) -> Problem:
    kind, label = mistake.kind.value, mistake.label
    if mistake.kind in _MISFITS:
        kind = "wrong-height" if label and label.is_column else "wrong-length"
    return Problem(kind, str(label or "width"), mistake.detail)
