"""A Tetris board whose arrays are always exactly as large as their contents."""

from tetris.board import Tetris
from tetris.errors import (
    ArgumentTypeError,
    DestroyedError,
    FormatError,
    PlacementError,
    TetrisError,
    WidthError,
)
from tetris.pieces import with_pieces

__version__ = "0.3.0"

__all__ = [
    "ArgumentTypeError",
    "DestroyedError",
    "FormatError",
    "PlacementError",
    "Tetris",
    "TetrisError",
    "WidthError",
    "with_pieces",
]
