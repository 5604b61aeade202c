"""One diagram layout, drawn in characters and as SVG, and the words that go with it."""

__all__: list[str] = []
