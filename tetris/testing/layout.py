"""Assert that a board's arrays fit exactly."""


def assert_exact_fit(board: object) -> None:
    """Raise AssertionError with all that `tetris.memory.audit` finds."""
    __tracebackhide__ = True  # pytest then points at the caller
    from tetris.memory import audit  # late, since it brings the drawing with it

    if problems := audit(board):
        listed = "".join(f"\n  {problem.kind}: {problem}" for problem in problems)
        raise AssertionError(f"the board's arrays do not fit exactly{listed}")
