"""The library's refusals. Each is a `TetrisError` and the fitting built-in error too."""

import reprlib


class TetrisError(Exception):
    """The base of every refusal. The board is left exactly as it was."""


class ArgumentTypeError(TetrisError, TypeError):
    """An argument has the wrong type."""


class PlacementError(TetrisError, ValueError):
    """A piece, rotation, column, row or letter is not allowed."""


class WidthError(TetrisError, ValueError):
    """A board would be too narrow or too wide."""


class DestroyedError(TetrisError, ValueError):
    """A board was used after `destroy()`."""


class FormatError(TetrisError, ValueError):
    """Text or stored data cannot be read."""


def quoted(value: object) -> str:
    """A `repr` that is short enough for a message, whatever the value."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of over 38 digits"  # Python refuses to print the longest ones
    return reprlib.repr(value)


def wrong_type(name: str, allowed: str, value: object) -> ArgumentTypeError:
    return ArgumentTypeError(
        f"{name} must be {allowed}, not {quoted(value)} ({type(value).__name__})"
    )


def destroyed() -> DestroyedError:
    return DestroyedError(
        "this board was destroyed and cannot be used again: "
        "make a new one, or call clear() to empty a board and keep it"
    )
