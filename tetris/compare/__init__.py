"""Find the boards in two outputs, line them up and explain the difference."""

from tetris.compare.outputs import Comparison, Options, compare_sources
from tetris.files.reader import TextOrPath, given

__all__ = ["Comparison", "compare"]


def compare(
    expected: TextOrPath,
    actual: TextOrPath,
    *,
    boards: bool = False,
    ignore_trailing_space: bool = False,
    strict: bool = False,
) -> Comparison:
    """`tetris compare` on two texts or `Path`s. Each option is one of the command's flags.

    >>> result = compare("OO\\n--\\n11\\n", "OO\\n--\\n12\\n")
    >>> result.same, str(result).splitlines()[-1]
    (False, '0 of 1 boards match.')
    """
    options = Options(strict, ignore_trailing_space, boards)
    with (
        given(expected, "expected", is_output=True) as wanted,
        given(actual, "actual", is_output=True) as got,
    ):
        return compare_sources(wanted, got, options)
