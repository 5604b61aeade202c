"""Put right boards into a student's fields, so that their next call starts from them."""

from collections.abc import Mapping

from tetris.homework.runner.program import Program
from tetris.memory.model.snapshot import Columns


class Repairer:
    """The boards are exact: no array has a spare cell, and an empty column is null."""

    def __init__(self, program: Program) -> None:
        self._player, self._index = program.player, program.index
        self._constructs = True  # the constructor can be trusted to return

    def put(self, boards: Mapping[str, Columns]) -> bool:
        """In a new game, since a stray write may have spoilt the old one. False if it fails."""
        put, by_new = self._player.put, self._index.allocates_only_by_new
        while True:
            self._player.begin()
            if all(put(name, cells, self._constructs, by_new) for name, cells in boards.items()):
                return True
            if not self._constructs:
                return False
            self._constructs = False
