"""Tell which of a submission's files make up the class."""

__all__: list[str] = []
