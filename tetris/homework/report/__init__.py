"""A check's results as text, HTML, JSON and gradebooks."""

__all__: list[str] = []
