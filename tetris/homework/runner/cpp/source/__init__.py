"""Read C++ source, and prepare our copy of it for the compiler."""

__all__: list[str] = []
