"""A submission that is ready to play."""

from dataclasses import dataclass

from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.player import Player
from tetris.homework.runner.required_methods import RequiredMethods


@dataclass(frozen=True)
class Program:
    """A student's class, built and loaded. This is all that the judge knows of it."""

    player: Player
    index: SourceIndex
    required: RequiredMethods
