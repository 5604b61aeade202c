"""Downloads and archives: which files are whose."""

__all__: list[str] = []
