"""The best scores of each rule set, in one versioned file."""

import json
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from tetris.errors import FormatError
from tetris.files.reader import opened
from tetris.files.writer import replace_file

VERSION = 1
KEPT = 10
_LOCK_SECONDS = 3


class Score(NamedTuple):
    """Better scores sort higher."""

    score: int
    rows: int
    speed: int
    crazy: bool
    date: str


class ScoreError(Exception):
    """Scores cannot be read or saved. The game says so, and goes on."""


class _Damaged(ScoreError):
    """The score file can be opened, but what it holds is not scores."""


def default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("dynamic-tetris", appauthor=False) / "scores.json"


def load(path: Path) -> dict[str, list[Score]]:
    try:
        with opened(str(path)) as source:
            stored = json.loads("\n".join(source.lines()))
        if stored["version"] > VERSION:
            raise ScoreError("The score file is from a newer release, and is left as it is.")
        return {name: list(map(_score, entries)) for name, entries in stored["scores"].items()}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise ScoreError(f"The score file cannot be read: {error.strerror}.") from None
    except (FormatError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise _Damaged("The score file is damaged. The next score will set it aside.") from None


def _score(entry: dict[str, Any]) -> Score:
    score = Score(**entry)
    if list(map(type, score)) != [int, int, int, bool, str]:
        raise TypeError(entry)
    return score


def record(path: Path, rules: str, score: Score) -> str:
    """Add a score, and say what came of it."""
    from filelock import FileLock  # slow to import, and not needed until a game ends

    note = ""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Held from the read to the write, or two games ending together would lose a score.
        with FileLock(f"{path}.lock", timeout=_LOCK_SECONDS):
            try:
                scores = load(path)
            except _Damaged:
                names = (path.with_suffix(f".damaged-{n}.json") for n in count(1))
                aside = path.rename(next(name for name in names if not name.exists()))
                scores, note = {}, f" The damaged file is now {aside.name}."
            place = 1 + sum(other >= score for other in scores.get(rules, []))
            scores[rules] = sorted([*scores.get(rules, []), score], reverse=True)[:KEPT]
            tables = {name: [each._asdict() for each in best] for name, best in scores.items()}
            text = json.dumps({"version": VERSION, "scores": tables}, indent=1)
            replace_file(path, [text.encode(), b"\n"])
    except OSError as error:
        raise ScoreError(
            f"The score is not saved: {error.strerror or 'the file is busy'}."
        ) from None
    return (f"Number {place} in the best scores." if place <= KEPT else "") + note
