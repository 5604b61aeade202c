"""Find the mistakes in a running class, and score it."""

__all__: list[str] = []
