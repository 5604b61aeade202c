"""Write the site's folder. None of this runs in the browser."""

__all__: list[str] = []
