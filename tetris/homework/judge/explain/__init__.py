"""From evidence to findings. It may replay calls and read source, and cannot change a point."""

__all__: list[str] = []
