"""Scripts and the comparison of prints: what `tetris run` and `tetris compare` do."""

__all__: list[str] = []
