"""Read a script as lines of statements. A statement may run over several lines of the file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.reader import Source, as_typed
from tetris.files.styled import cell_width, visible
from tetris.script.brackets import never_closed
from tetris.script.calls import Place
from tetris.script.parser import Unfinished, parse_line, parse_lines
from tetris.script.statements import Brace, Extent, Statements
from tetris.script.tokens import LineError

MAX_STATEMENT_LINES = 100
_GOES_ON = re.compile(r"\s*(<<|\.[^\W\d]|==?|\+|\()")  # no statement starts so


class ScriptLine(NamedTuple):
    """A line of a script, or several if a statement runs on, with its statements."""

    file: str
    number: int
    text: str  # with newlines in it, where a statement runs on
    statements: Statements

    def place(self, extent: Extent) -> Place:
        """A statement is marked in the first of its lines."""
        start, end = extent
        if "\n" not in self.text:
            return Place(self.number, start, end)
        first = self.text.rfind("\n", 0, start) + 1
        last = min(end, f"{self.text}\n".index("\n", start))
        return Place(self.number + self.text.count("\n", 0, start), start - first, last - first)


class ScriptError(FormatError):
    """A fault at a place in a script."""

    def __init__(self, line: ScriptLine, offset: int, cause: str) -> None:
        number, offset, _ = line.place((offset, offset))
        self.line, self.column, self.cause = number, offset + 1, cause
        text = line.text.split("\n")[number - line.number]
        start = max(0, offset - 60)
        excerpt = visible(text[start : start + 120].replace("\t", " "))
        caret = " " * cell_width(excerpt[: offset - start]) + "^"
        place = visible(f"{line.file}:{number}:{self.column}: {cause}")
        super().__init__(f"{place}\n    {excerpt}\n    {caret}")

    def __reduce__(self) -> tuple[type[FormatError], tuple[str]]:
        """A pool of processes sends errors back as pickles, and only the message matters there."""
        return FormatError, (str(self),)


def parse(source: Source) -> Iterator[ScriptLine]:
    """The lines that hold statements."""
    opener: ScriptLine | None = None  # the line that began an unfinished /* comment
    blocks: list[tuple[ScriptLine, int]] = []
    empty = True
    for line, in_comment in _parsed_lines(source):
        opener = (opener or line) if in_comment else None
        if line.statements:
            empty = False
            if "{" in line.text or "}" in line.text:
                _match_braces(line, blocks)
            yield line
    if opener:
        raise ScriptError(opener, opener.text.rfind("/*"), "this comment never ends")
    if blocks:
        raise ScriptError(*blocks[-1], "this block is never closed")
    if empty:
        raise FormatError(f"{source.name}:1:1: there are no calls; start with t = Tetris(6)")


def next_gap(source: Source, number: int) -> int:
    """The first line, from this one on, that ends outside any statement and any comment."""
    with suppress(ScriptError):
        for line, in_comment in _parsed_lines(source):
            last = line.number + line.text.count("\n")
            if last >= number and not in_comment:
                return last
    return number


def _parsed_lines(source: Source) -> Iterator[tuple[ScriptLine, bool]]:
    """Every line, and whether it ends inside a /* comment */."""
    earlier: list[str] = []  # the start of a statement that runs on
    in_comment = False
    texts = chain(map(as_typed, source.lines()), [None])
    for number, (text, following) in enumerate(pairwise(texts), 1):
        assert text is not None
        may_go_on = following is not None and len(earlier) < MAX_STATEMENT_LINES
        if may_go_on and _GOES_ON.match(following or "") and not text.rstrip().endswith(";"):
            earlier.append(text)
            continue
        whole = "\n".join([*earlier, text]) if earlier else text
        first = number - len(earlier)
        try:
            if earlier:
                statements, in_comment = parse_lines([*earlier, text], in_comment)
            else:
                statements, in_comment = parse_line(text, in_comment)
        except LineError as error:
            is_unfinished = isinstance(error, Unfinished) and following is not None
            if is_unfinished and may_go_on:
                earlier.append(text)
                continue
            line = ScriptLine(source.name, first, whole, ())
            later = filter(None, chain([following], islice(texts, MAX_STATEMENT_LINES)))
            bracket = never_closed(chain(earlier, [text], later), error.offset, in_comment)
            if bracket is not None:
                raise ScriptError(line, bracket, "this bracket is never closed") from None
            cause = f"a statement may have {MAX_STATEMENT_LINES} lines" if is_unfinished else error
            raise ScriptError(line, error.offset, str(cause)) from None
        earlier = []
        yield ScriptLine(source.name, first, whole, statements), in_comment


def _match_braces(line: ScriptLine, blocks: list[tuple[ScriptLine, int]]) -> None:
    for statement, _ in line.statements:
        if not isinstance(statement, Brace):
            continue
        if statement.opens:
            blocks.append((line, statement.offset))
        elif blocks:
            blocks.pop()
        else:
            raise ScriptError(line, statement.offset, "there is no block to close here")
