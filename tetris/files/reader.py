"""The one reader of users' files: any usual encoding and line ending, within stated limits."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

from tetris.errors import FormatError

MAX_FILE_BYTES = 128 * 2**20
MAX_LINE_CHARACTERS = 2_000_000  # twice the widest board
_CHUNK = 2**18

_MARKS = (  # UTF-32's mark starts with UTF-16's, so it goes first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_ENCODING_NAMES = {"utf-8-sig": "UTF-8 with a byte-order mark", "cp1252": "Windows-1252"}
_ENDING_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
_AS_TYPED = str.maketrans(
    dict.fromkeys("\xa0\u2007\u2009\u202f", " ") | {"\u200b": "", "\ufeff": ""}
)


class Source:
    """A text that can be read a line at a time, as often as needed."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name = name
        self._file = file
        self._encoding = self._find_encoding()
        self._endings = ""
        self._unfinished = False

    @classmethod
    def of(cls, text: str, name: str = "<text>") -> "Source":
        return cls(name, io.BytesIO(text.encode("utf-8", "replace")))

    def lines(self) -> Iterator[str]:
        """Each line, without its ending."""
        self._file.seek(0)
        # Any byte may stand in a print whose cells were never initialised.
        errors = "replace" if self._encoding == "cp1252" else "strict"
        characters = codecs.getincrementaldecoder(self._encoding)(errors)
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        count, rest, more = 0, "", True
        while more:
            chunk = self._file.read(_CHUNK)
            more = bool(chunk)
            try:
                *lines, rest = (rest + decoder.decode(chunk, final=not more)).split("\n")
            except UnicodeError:
                raise FormatError(
                    f"{self.name}: it starts as {self._encoding_name} but is damaged or cut "
                    "short; save it again as UTF-8"
                ) from None
            # Only a line that spans chunks can be too long: the first here, or the last.
            _check_line(self.name, count + 1, lines[0] if lines else rest)
            count += len(lines)
            yield from lines
        seen = decoder.newlines or "\n"
        endings = [seen] if isinstance(seen, str) else seen
        self._endings = " and ".join(_ENDING_NAMES[ending] for ending in endings)
        self._unfinished = bool(rest)
        if rest:
            yield rest

    def saved_as(self) -> str:
        """The encoding and line endings. Known once `lines` has been read to the end."""
        last = ", no final newline" if self._unfinished else ""
        return f"{self._encoding_name}, {self._endings} line endings{last}"

    def raw(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    @property
    def _encoding_name(self) -> str:
        return _ENCODING_NAMES.get(self._encoding, self._encoding.upper())

    def _find_encoding(self) -> str:
        self._file.seek(0)
        start = self._file.read(8192)
        if encoding := _evident_encoding(self.name, start):
            return encoding
        self._file.seek(0)
        try:
            for _ in codecs.iterdecode(iter(lambda: self._file.read(_CHUNK), b""), "utf-8"):
                pass
        except UnicodeError:
            return "cp1252"
        return "utf-8"


def _evident_encoding(name: str, start: bytes) -> str | None:
    """The encoding, where a file's first bytes give it away."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd, half = start[0::2].count(0), start[1::2].count(0), len(start) / 2
    if len(start) >= 4 and max(even, odd) > 0.7 * half and min(even, odd) < 0.1 * half:
        return "utf-16-le" if odd > even else "utf-16-be"
    if _looks_binary(start):
        raise FormatError(f"{name}: this is a binary file; give a plain text file")
    return None


def _looks_binary(start: bytes) -> bool:
    if re.search(rb"(?m)^-+ *\r?\n[0-9 ]+\r?$", start):
        return False  # a board, whatever rubbish its cells hold
    controls = len(re.findall(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]", start))
    return controls > max(1, 0.03 * len(start)) or start.count(0) > max(1, 0.3 * len(start))


@contextmanager
def opened(path: str, limit: int = MAX_FILE_BYTES) -> Iterator[Source]:
    """Read a file, or standard input for `-`. A copy on disk keeps memory flat."""
    name = "<stdin>" if path == "-" else path
    with SpooledTemporaryFile(_CHUNK) as copy:
        if path == "-":
            _copy(name, _standard_input(), copy, limit)
        else:
            with Path(path).open("rb") as file:
                check_size(name, os.fstat(file.fileno()).st_size, limit)
                _copy(name, file, copy, limit)
        yield Source(name, copy)


def _standard_input() -> io.BufferedReader:
    if sys.stdin is None:
        raise FormatError("standard input is closed")
    return cast(io.BufferedReader, sys.stdin.buffer)


def typed_lines() -> Iterator[str]:
    """Standard input, each line as soon as it is typed."""
    stream = _standard_input()
    if not (start := stream.peek()):
        return
    # What someone types is never a binary file, however many control keys are in it.
    encoding = sys.stdin.encoding if stream.isatty() else _evident_encoding("<stdin>", start)
    text = io.TextIOWrapper(stream, encoding or "utf-8", errors="replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 2), ""), 1):
            _check_line("<stdin>", number, line.removesuffix("\n"))
            yield as_typed(line)
    finally:
        text.detach()


def _check_line(name: str, number: int, line: str) -> None:
    if len(line) > MAX_LINE_CHARACTERS:
        raise FormatError(
            f"{name}:{number}:1: a line may have {MAX_LINE_CHARACTERS:,} characters, "
            "and this one has more"
        )


def _copy(name: str, file: IO[bytes], copy: IO[bytes], limit: int) -> None:
    while chunk := file.read(_CHUNK):
        check_size(name, copy.tell() + len(chunk), limit)
        copy.write(chunk)


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FormatError(f"{name}: the limit is {limit // 2**20} MiB, and this is larger")


def as_typed(text: str) -> str:
    """Undo the odd spaces that web pages and word processors put into pasted text."""
    return text if text.isascii() else text.translate(_AS_TYPED)


def toml_table(text: str) -> dict[str, Any]:
    """Curly quotes are taken for straight ones only if the text is not TOML as it stands."""
    import tomllib  # late, as scripts and prints have no use for it

    failures = []
    for attempt in (text, text.translate(str.maketrans("“”‘’", "\"\"''"))):
        try:
            return tomllib.loads(attempt)
        except (ValueError, RecursionError) as error:
            failures.append(error)
    raise FormatError(f"this is not valid TOML: {failures[0]}")
