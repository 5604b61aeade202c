"""Files in the user's cache folder. Each starts with its digest, so a damaged one is not used."""

import hashlib
from contextlib import suppress
from pathlib import Path

from tetris.files.writer import replace_file

_DIGEST_BYTES = 32


def cache_folder() -> Path:
    from platformdirs import user_cache_path  # late, as many runs have no use for it

    return user_cache_path("dynamic-tetris", appauthor=False)


def read_cached(file: Path) -> bytes | None:
    """None unless it is there and whole."""
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    digest, contents = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return contents if digest == hashlib.sha256(contents).digest() else None


def write_cached(file: Path, contents: bytes) -> None:
    with suppress(OSError):  # without a cache it is only slower
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(file, [hashlib.sha256(contents).digest(), contents])
