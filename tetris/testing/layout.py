"""Assert that a board's arrays fit exactly."""

from tetris.memory.layout_audit import audit


def assert_exact_fit(board: object) -> None:
    """Raise AssertionError with all that `tetris.memory.audit` finds."""
    __tracebackhide__ = True  # pytest then points at the caller
    if problems := audit(board):
        listed = "".join(f"\n  {problem.kind}: {problem}" for problem in problems)
        raise AssertionError(f"the board's arrays do not fit exactly{listed}")
