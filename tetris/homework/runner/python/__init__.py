"""Load, drive and read a class in Python."""

__all__: list[str] = []
