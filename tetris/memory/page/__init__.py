"""The lecture page: one HTML file that works offline."""

__all__: list[str] = []
