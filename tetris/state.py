"""What a pickle or a copy of a board holds: its columns, and a subclass's own attributes.

The columns are stored as plain strings, so a pickle does not depend on the arrays' type.
"""

from typing import Any, TypeVar

from tetris.errors import FormatError, quoted

VERSION = 1

Board = TypeVar("Board")


def new_board(subclass: type[Board], width: int) -> Board:
    """A board with the attributes that a new one has, if its `__init__` needs only a `width`.

    We could not guess any other argument, so otherwise `__init__` is not called.
    """
    from inspect import signature  # late, so that `import tetris` stays quick

    given = {"width": width}
    try:
        signature(subclass.__init__).bind("self", **given)
    except TypeError:
        return object.__new__(subclass)
    return subclass(**given)


def of(board: object, columns: list[str]) -> dict[str, Any]:
    return {"version": VERSION, "columns": columns, **attributes_of(board)}


def attributes_of(board: object) -> dict[str, dict[str, Any]]:
    """What a subclass has added to the three fields, in its `__dict__` and in its `__slots__`."""
    default: Any = object.__getstate__(board)  # what Python would store for any object
    in_dict, in_slots = default
    del in_slots["width"], in_slots["heights"], in_slots["data"]
    found = {}
    if in_dict:
        found["__dict__"] = in_dict.copy()  # so that editing a state leaves the board as it is
    if in_slots:
        found["__slots__"] = in_slots
    return found


def set_attributes(board: object, state: dict[str, Any]) -> None:
    """Give a board the attributes in a state, in the way that `pickle` and `copy` would."""
    if "__dict__" in state:
        vars(board).update(state["__dict__"])
    for name, value in state.get("__slots__", {}).items():
        setattr(board, name, value)


def columns_in(state: object) -> list[str]:
    match state:
        case {"version": version} if version != VERSION:
            raise FormatError(
                f"this board was pickled in format {quoted(version)}, and this release reads "
                f"format {VERSION}: upgrade dynamic-tetris"
            )
        case {"version": _, "columns": list(columns)} if all(map(_is_column, columns)):
            return columns
    raise FormatError(f"not the state of a pickled board: {quoted(state)}")


def _is_column(cells: object) -> bool:
    return isinstance(cells, str) and cells.isascii() and cells.isprintable() and cells[-1:] != " "
