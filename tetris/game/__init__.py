"""Three falling-block games on one engine, which needs no terminal and no clock."""

from tetris.game.engine import Fit, Game, SettingError
from tetris.game.shape_file import load_shapes

__all__ = ["Fit", "Game", "SettingError", "load_shapes"]
