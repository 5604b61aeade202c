"""The services' downloads. Two have a file that says who is who; the rest say it in each name."""

__all__: list[str] = []
