"""Play the games on a class, and gather the evidence."""

__all__: list[str] = []
