"""Find the boards in two outputs, line them up and explain the difference."""

from tetris.compare.outputs import Comparison, Options, compare_sources
from tetris.files.reader import given_text

__all__ = ["Comparison", "compare"]


def compare(
    expected: str,
    actual: str,
    *,
    boards: bool = False,
    ignore_trailing_space: bool = False,
    strict: bool = False,
) -> Comparison:
    """`tetris compare` on two texts. Each option is one of the command's flags.

    >>> result = compare("OO\\n--\\n11\\n", "OO\\n--\\n12\\n")
    >>> result.same, str(result).splitlines()[-1]
    (False, '0 of 1 boards match.')
    """
    options = Options(strict, ignore_trailing_space, boards)
    return compare_sources(given_text(expected, "expected"), given_text(actual, "actual"), options)
