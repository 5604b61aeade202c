"""Build, drive and read a class in C++."""

__all__: list[str] = []
