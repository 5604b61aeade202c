"""Write the site's folder. None of this runs in a browser."""

__all__: list[str] = []
