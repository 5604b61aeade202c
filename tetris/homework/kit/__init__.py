"""Everything that an instructor needs, made from one assignment file: `tetris kit`."""

__all__: list[str] = []
