"""One file of a student's code, read twice: to be run, and to be shown.

No grade may depend on a guessed encoding. So the compiler and Python get the file's own bytes,
and a wrong guess spoils only a comment in a report.
"""

import io
import re
import tokenize
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tetris.files.encoding import ANY_LANGUAGE, encoding_of
from tetris.files.reader import check_size, require_text

MAX_SOURCE_BYTES = 2**20
_WIDE = ("utf_16", "utf_32")  # no compiler reads these. A byte-order mark tells them, not a guess


class SourceFile(NamedTuple):
    """Its lines have no endings."""

    encoding: str
    shown: list[str]
    verbatim: list[str]  # as UTF-8 with "surrogateescape", which gives any bytes back unchanged


def read_source(path: Path, name: str) -> SourceFile:
    check_size(name, path.stat().st_size, MAX_SOURCE_BYTES)
    raw = path.read_bytes()
    encoding = _as_python_reads_it(raw) if name.lower().endswith(".py") else None
    encoding = encoding or encoding_of(raw, ANY_LANGUAGE)
    require_text(name, raw, encoding)
    text = raw.decode(encoding, "replace")
    verbatim = text if encoding in _WIDE else raw.decode("utf_8_sig", "surrogateescape")
    return SourceFile(encoding, _lines(text), _lines(verbatim))


def _as_python_reads_it(raw: bytes) -> str | None:
    """The encoding that the file declares, or else UTF-8. None if the bytes are not in it."""
    with suppress(SyntaxError, UnicodeError, LookupError):
        encoding, _ = tokenize.detect_encoding(io.BytesIO(raw).readline)
        raw.decode(encoding)
        return encoding
    return None


def _lines(text: str) -> list[str]:
    *lines, last = re.split(r"\r\n?|\n", text)
    return [*lines, last] if last else lines
