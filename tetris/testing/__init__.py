"""Help for tests of code that uses a board, ours or a student's."""

from tetris.testing.games import legal_games
from tetris.testing.layout import assert_exact_fit
from tetris.testing.prints import assert_prints, pytest_assertrepr_compare
from tetris.testing.retention import assert_nothing_retained

__all__ = [
    "assert_exact_fit",
    "assert_nothing_retained",
    "assert_prints",
    "legal_games",
    "pytest_assertrepr_compare",
]
