"""What both workers share: how a request is answered, and what travels with it."""

from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from tetris.errors import TetrisError
from tetris.homework.assignment import FILE_NAME, Assignment, load_assignment

Answer: TypeAlias = dict[str, Any]


class File(TypedDict):
    """One that was dropped on the page, or that the page is to save."""

    name: str
    bytes: bytes


def site_assignment() -> Assignment:
    """It travels beside this package, if the site has one."""
    file = Path(__file__).parents[3] / FILE_NAME
    return load_assignment(str(file)) if file.exists() else Assignment()


def answer(requests: object, name: str, arguments: dict[str, Any]) -> Answer:
    """Call a method. What the command would print as an error is a `refusal`."""
    try:
        return {"result": getattr(requests, name)(**arguments)}
    except TetrisError as error:
        return {"refusal": str(error)}
