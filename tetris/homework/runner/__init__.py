"""Find, unpack, build and drive a student's code. What it does comes back as heap values."""

__all__: list[str] = []
