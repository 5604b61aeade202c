"""What a check is asked to do."""

from typing import NamedTuple

from tetris.errors import FormatError, quoted
from tetris.homework.assignment import Assignment
from tetris.homework.judge import games
from tetris.homework.judge.findings import Severity
from tetris.homework.judge.occurrence import NOTES
from tetris.memory.model.mistake import Kind


class Settings(NamedTuple):
    """The assignment, and the options of this run."""

    assignment: Assignment
    seed: int
    pieces: str  # the required ones that are played
    extra_pieces: str
    strict: bool
    random_games: int

    def severity(self, kind: Kind) -> Severity:
        is_note = kind in NOTES and not self.strict and kind not in self.assignment.penalties
        return Severity.NOTE if is_note else Severity.ERROR


def settings_from(
    seed: int = 0,
    pieces: str | None = None,
    strict: bool = False,
    assignment: Assignment | None = None,
) -> Settings:
    assignment = assignment or Assignment()
    known = assignment.pieces + assignment.extra_credit_pieces
    letters = set(known if pieces is None else str(pieces).upper()) - set(", ")
    required, extra = (
        "".join(piece for piece in listed if piece in letters)
        for listed in (assignment.pieces, assignment.extra_credit_pieces)
    )
    if not required or not letters <= set(known):
        hint = ""
        if extra and not required:
            hint = "; one at least must be a required piece"
        elif "0" in letters:
            hint = "; for the square, use the letter O"
        raise FormatError(f"--pieces takes letters from {known}, not {quoted(pieces)}{hint}")
    return Settings(assignment, seed, required, extra, strict, games.RANDOM_GAMES)
