"""What a whole class needs beyond its checks: the gradebook, adjustments and earlier results."""

__all__: list[str] = []
