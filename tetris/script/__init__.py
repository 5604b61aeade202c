"""Parse and play scripts: what `tetris run` does."""

__all__: list[str] = []
