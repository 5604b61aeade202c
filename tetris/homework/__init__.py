"""Everything about a student's own class: setting it, running it and grading it."""

__all__: list[str] = []
