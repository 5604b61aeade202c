"""Play scripts on a student's class (--with), and whole C++ test programs (--compile)."""

__all__: list[str] = []
