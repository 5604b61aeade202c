"""A submission that is ready to play."""

from dataclasses import dataclass

from tetris.homework.runner.duties import Duties
from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.player import Player


@dataclass(frozen=True)
class Program:
    """A student's class, built and loaded. This is all that the judge knows of it."""

    player: Player
    index: SourceIndex
    duties: Duties
