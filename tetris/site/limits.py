"""What the site takes. The page refuses by these too, before it reads a file."""

from typing import NamedTuple

from tetris.homework.runner.files import MOST_FILES, MOST_MEGABYTES


class Limit(NamedTuple):
    """The most that is allowed, and what is said of more."""

    most: int
    refusal: str


def _limit(most: int, words: str, unit: int = 1) -> Limit:
    return Limit(most * unit, f"On this site, {words.format(f'{most:,}')}.")


_MIB = 2**20
STUCK_SECONDS = 12  # with no sign of life from a student's code
COMPILE_SECONDS = 180  # for one run of the compiler, on a device that may be slow
CHARACTERS = _limit(40_000, "a script may have {} characters")  # an address must hold them
CALLS = _limit(1_000, "a script may have {} calls that make or change a board")
COLUMNS = _limit(200, "a board may have 1 to {} columns")
PRINTED = _limit(1, "a script may print {} MiB", _MIB)
TEXT_BYTES = _limit(4, "a script's file or an output may have {} MiB", _MIB)
WORK_FILES = _limit(MOST_FILES, "a class may come in {} files")
WORK_BYTES = _limit(MOST_MEGABYTES, "a class's files may have {} MiB in all", _MIB)
