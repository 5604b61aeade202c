"""What both workers share: how a request is answered, and what travels with it."""

from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from tetris.errors import TetrisError
from tetris.homework.assignment import FILE_NAME, Assignment, load_assignment

Answer: TypeAlias = dict[str, Any]
BESIDE_THE_PACKAGE = Path(__file__).parents[3]
PREBUILT = "prebuilt"  # a folder there, with our own part of the C++ driver


class CompilerNeeded(Exception):
    """Python cannot wait for a download. The worker fetches the compiler, and asks again."""


class File(TypedDict):
    """One that was dropped on the page, or that the page is to save."""

    name: str
    bytes: bytes


def site_assignment() -> Assignment:
    """It travels beside this package, if the site has one."""
    file = BESIDE_THE_PACKAGE / FILE_NAME
    return load_assignment(str(file)) if file.exists() else Assignment()


def answer(requests: object, name: str, arguments: dict[str, Any]) -> Answer:
    """Call a method. What the command would print as an error is a `refusal`."""
    try:
        return {"result": getattr(requests, name)(**arguments)}
    except CompilerNeeded:
        return {"needsCompiler": True}
    except TetrisError as error:
        return {"refusal": str(error)}
