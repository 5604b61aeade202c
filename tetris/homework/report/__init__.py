"""A check's results as text, HTML, JSON and CSV. `words` has what they all say."""

__all__: list[str] = []
