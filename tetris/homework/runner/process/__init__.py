"""Start a student's code as a process, within limits and in a sandbox."""

__all__: list[str] = []
