"""Find the boards in two outputs, line them up and explain the difference."""

__all__: list[str] = []
