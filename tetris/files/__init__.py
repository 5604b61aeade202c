"""Users' files in, whole files out, and text made harmless."""

__all__: list[str] = []
