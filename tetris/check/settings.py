"""What a check is asked to do."""

from typing import NamedTuple

from tetris.check import sequences
from tetris.check.findings import Severity
from tetris.check.symptoms import NOTES
from tetris.errors import FormatError, quoted
from tetris.heap.kinds import Kind
from tetris.pieces import SHAPES


class Settings(NamedTuple):
    seed: int = 0
    pieces: str = "".join(SHAPES)
    strict: bool = False
    random_games: int = sequences.RANDOM_GAMES

    def severity(self, kind: Kind) -> Severity:
        return Severity.NOTE if kind in NOTES and not self.strict else Severity.ERROR


def settings_from(seed: int = 0, pieces: str | None = None, strict: bool = False) -> Settings:
    known = "".join(SHAPES)
    letters = set(known if pieces is None else pieces.upper()) - set(", ")
    if not letters or not letters <= set(known):
        hint = "; for the square, use the letter O" if "0" in letters else ""
        raise FormatError(f"--pieces takes letters from {known}, not {quoted(pieces)}{hint}")
    chosen = "".join(piece for piece in known if piece in letters)
    return Settings(seed, chosen, strict, sequences.RANDOM_GAMES)
