"""Find the mistakes in a student's board: what `tetris check` does."""

__all__: list[str] = []
