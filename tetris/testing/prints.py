"""Assert what a board prints."""

import io
import re
from contextlib import redirect_stdout

from tetris.compare.outputs import explain_print
from tetris.errors import FormatError, wrong_type
from tetris.files.reader import Source, as_typed
from tetris.files.styled import plain
from tetris.text import SHOWN_SPACE


def assert_prints(board: object, expected: str) -> None:
    """Raise AssertionError, with `tetris compare`'s report, unless `board` prints as `expected`.

    Source code cannot be trusted to keep them, so indentation, trailing spaces and the empty
    lines around the board do not count. Air may be written `·`, as the report shows it.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    if not isinstance(expected, str):
        raise wrong_type("expected", "a string", expected)
    lines = list(Source.of(as_typed(expected).replace(SHOWN_SPACE, " ")).lines())
    floors = [floor for text in lines if (floor := re.fullmatch(r"([ \t]*)-+\s*", text))]
    if not floors:
        raise FormatError("`expected` holds no board: a print has dashes above its heights")
    wanted = "\n".join(text.removeprefix(floors[-1][1]).rstrip() for text in lines)
    got = "\n".join(text.rstrip() for text in _print_of(board).split("\n"))
    if report := explain_print(wanted.strip("\n"), got.strip("\n")):
        raise AssertionError(f"the board does not print as expected\n{plain(report)}")


def _print_of(board: object) -> str:
    """The course's own class has `print()` and no `__str__`."""
    method = getattr(board, "print", None)
    if type(board).__str__ is not object.__str__ or not callable(method):
        return str(board)
    with redirect_stdout(io.StringIO()) as printed:
        method()
    return printed.getvalue()
