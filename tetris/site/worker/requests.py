"""What both workers share: how a request is answered, and what travels with it."""

from typing import Any, Literal, TypeAlias, TypedDict

from tetris.errors import TetrisError

Answer: TypeAlias = dict[str, Any]


class Needed(BaseException):
    """Python cannot wait for a download. The worker fetches the part, and asks again.

    It is no `Exception`, so that no library on the way takes it for a failure of its own.
    """

    def __init__(self, part: Literal["compiler", "modules"]) -> None:
        self.part = part


class File(TypedDict):
    """One that was dropped on the page, or that the page is to save."""

    name: str
    bytes: bytes


def in_bulk(text: str) -> Answer:
    """A long text, which the worker decodes. Pyodide would copy it a character at a time."""
    return {"utf8": text.encode()}


def answer(requests: object, name: str, arguments: dict[str, Any]) -> Answer:
    """Call a method. What the command would print as an error is a `refusal`."""
    try:
        return {"result": getattr(requests, name)(**arguments)}
    except Needed as needed:
        return {"needs": needed.part}
    except TetrisError as error:
        return {"refusal": str(error)}
