"""The Python driver. All of this runs in the child process, beside the student's code."""

__all__: list[str] = []
