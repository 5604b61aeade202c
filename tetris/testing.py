"""Help for tests of code that uses a board."""

import re

from tetris.arguments import wrong_type
from tetris.board import Tetris
from tetris.compare.outputs import explain_print
from tetris.errors import FormatError
from tetris.reader import Source, as_typed
from tetris.styled import plain

__all__ = ["assert_prints"]


def assert_prints(board: Tetris, expected: str) -> None:
    """Raise AssertionError, with `tetris compare`'s report, unless `board` prints as `expected`.

    Source code cannot be trusted to keep them, so indentation, trailing spaces and the empty
    lines around the board do not count.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    if not isinstance(expected, str):
        raise wrong_type("expected", "a string", expected)
    lines = list(Source.of(as_typed(expected)).lines())
    floors = [floor for text in lines if (floor := re.fullmatch(r"([ \t]*)-+\s*", text))]
    if not floors:
        raise FormatError("`expected` holds no board: a print has dashes above its heights")
    wanted = "\n".join(text.removeprefix(floors[-1][1]).rstrip() for text in lines)
    got = "\n".join(text.rstrip() for text in str(board).split("\n"))
    if report := explain_print(wanted.strip("\n"), got.strip("\n")):
        raise AssertionError(f"the board does not print as expected\n{plain(report)}")
