"""The Python driver. All of this runs beside the student's code."""

__all__: list[str] = []
