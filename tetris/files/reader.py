"""The one reader of users' files: any usual encoding and line ending, within stated limits."""

import codecs
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TypeAlias, cast

from tetris.errors import FormatError, wrong_type
from tetris.files.encoding import UNICODE, encoding_of

TextOrPath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 128 * 2**20
MAX_LINE_CHARACTERS = 2_000_000  # twice the widest board
_CHUNK = 2**18
_EXAMINED_BYTES = 2**20  # of a large file, to find its encoding

_ENCODING_NAMES = {"utf_8_sig": "UTF-8 with a byte-order mark", "cp1252": "Windows-1252"}
_ENDING_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
_AS_TYPED = str.maketrans(
    dict.fromkeys("\xa0\u2007\u2009\u202f", " ") | {"\u200b": "", "\ufeff": ""}
)


class Source:
    """A text that can be read a line at a time, as often as needed."""

    def __init__(
        self, name: str, file: IO[bytes], encoding: str = "utf_8", errors: str = "replace"
    ) -> None:
        self.name = name
        self._file = file
        self.encoding, self._errors = encoding, errors  # as Python's codecs know them
        self._endings = ""
        self._unfinished = False

    @classmethod
    def of(cls, text: str, name: str = "<text>") -> "Source":
        """As if it were saved in UTF-8. Lone surrogates are kept, so that they stay distinct."""
        encoding = "utf_8_sig" if text.startswith("\ufeff") else "utf_8"
        file = io.BytesIO(text.encode("utf-8", "surrogatepass"))
        return cls(name, file, encoding, "surrogatepass")

    def lines(self) -> Iterator[str]:
        """Each line, without its ending."""
        self._file.seek(0)
        characters = codecs.getincrementaldecoder(self.encoding)(self._errors)
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        count, rest, more = 0, "", True
        while more:
            chunk = self._file.read(_CHUNK)
            more = bool(chunk)
            *lines, rest = (rest + decoder.decode(chunk, final=not more)).split("\n")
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
        codec = self.encoding
        encoding = _ENCODING_NAMES.get(codec, codec.upper().replace("_", "-"))
        last = ", no final newline" if self._unfinished else ""
        return f"{encoding}, {self._endings} line endings{last}"

    def raw(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    def require_text(self) -> None:
        require_text(self.name, _start_of(self._file), self.encoding)


class Transcript:
    """Keeps what a script prints, up to the limit on a file."""

    def __init__(self, name: str) -> None:
        self._name, self._file = name, io.BytesIO()

    def write(self, text: str) -> None:
        self._file.write(text.encode("utf-8", "replace"))
        check_size(self._name, self._file.tell())

    def source(self) -> Source:
        return Source(self._name, self._file)


@contextmanager
def given(value: object, name: str, *, is_output: bool = False) -> Iterator[Source]:
    """A function's argument that stands where a command takes a file: its text, or its `Path`."""
    if isinstance(value, str):
        check_size(f"<{name}>", len(value))
        yield Source.of(value, f"<{name}>")
    elif isinstance(value, os.PathLike):
        path = os.fsdecode(value)
        with (opened_output if is_output else opened)("./-" if path == "-" else path) as source:
            yield source
    else:
        raise wrong_type(name, "the text itself, as a string, or a file's Path", value)


def given_bytes(contents: bytes, name: str, *, is_output: bool = False) -> Source:
    """A file that is in memory, read as `opened` or `opened_output` would read it."""
    file = io.BytesIO(contents)
    source = Source(name, file, encoding_of(_start_of(file)))
    if not is_output:
        source.require_text()
    return source


@contextmanager
def opened(
    path: str, limit: int = MAX_FILE_BYTES, encodings: Sequence[str] = UNICODE
) -> Iterator[Source]:
    """A file that someone wrote, or standard input for `-`."""
    with _opened(path, limit, encodings) as source:
        source.require_text()
        yield source


@contextmanager
def opened_output(path: str) -> Iterator[Source]:
    """What a program printed. Cells that were never initialised can hold any byte."""
    with _opened(path, MAX_FILE_BYTES, UNICODE) as source:
        yield source


def read_text(path: str, limit: int = MAX_FILE_BYTES) -> str:
    with opened(path, limit) as source:
        return "\n".join(source.lines())


def name_of(path: str) -> str:
    return "<stdin>" if path == "-" else path


@contextmanager
def _opened(path: str, limit: int, encodings: Sequence[str]) -> Iterator[Source]:
    """A copy on disk keeps memory flat, and lets a pipe be read twice."""
    name = name_of(path)
    with SpooledTemporaryFile(_CHUNK) as copy:
        if path == "-":
            _copy(name, _standard_input(), copy, limit)
        else:
            with Path(path).open("rb") as file:
                check_size(name, os.fstat(file.fileno()).st_size, limit)
                _copy(name, file, copy, limit)
        yield Source(name, copy, encoding_of(_start_of(copy), encodings))


def _start_of(file: IO[bytes]) -> bytes:
    file.seek(0)
    blocks = [file.read(_EXAMINED_BYTES)]
    while not blocks[-1][-4:].isascii():  # so that no character is cut in two
        blocks.append(file.read(4096))
    return b"".join(blocks)


def _standard_input() -> io.BufferedReader:
    if sys.stdin is None:
        raise FormatError("standard input is closed")
    return cast(io.BufferedReader, sys.stdin.buffer)


def typed_lines() -> Iterator[str]:
    """Standard input, each line as soon as it is typed."""
    stream = _standard_input()
    if not (start := stream.peek()):
        return
    encoding = sys.stdin.encoding if stream.isatty() else encoding_of(start)
    require_text("<stdin>", start, encoding)
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 2), ""), 1):
            _check_line("<stdin>", number, line.removesuffix("\n"))
            yield as_typed(line)
    finally:
        text.detach()


def require_text(name: str, start: bytes, encoding: str) -> None:
    if "\0" in start.decode(encoding, "replace"):
        raise FormatError(
            f"{name}: this is a binary file, or UTF-16 that is damaged, cut short or without its "
            "byte-order mark; give plain text, saved as UTF-8"
        )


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
