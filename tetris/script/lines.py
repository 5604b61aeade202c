"""Read a script as lines of statements. A statement may run over several lines of the file."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.reader import Source, as_typed
from tetris.files.styled import cell_width, visible
from tetris.script.calls import Place
from tetris.script.parser import Brace, Extent, Statements, Unfinished, parse_line, parse_lines
from tetris.script.tokens import LineError

MAX_STATEMENT_LINES = 100
_GOES_ON = re.compile(r"\s*(<<|\.[^\W\d]|==?|\+|\()")  # no statement starts so


class ScriptLine(NamedTuple):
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
        text = line.text.split("\n")[number - line.number]
        start = max(0, offset - 60)
        excerpt = visible(text[start : start + 120].replace("\t", " "))
        caret = " " * cell_width(excerpt[: offset - start]) + "^"
        place = visible(f"{line.file}:{number}:{offset + 1}: {cause}")
        super().__init__(f"{place}\n    {excerpt}\n    {caret}")


def parse(source: Source) -> Iterator[ScriptLine]:
    """The lines that hold statements."""
    opener: ScriptLine | None = None  # the line that began an unfinished /* comment
    blocks: list[tuple[ScriptLine, int]] = []
    earlier: list[str] = []  # the start of a statement that runs on
    empty = True
    texts = chain(map(as_typed, source.lines()), [None])
    for number, (text, following) in enumerate(pairwise(texts), 1):
        assert text is not None
        may_go_on = following is not None and len(earlier) < MAX_STATEMENT_LINES
        if (
            may_go_on
            and following
            and _GOES_ON.match(following)
            and not text.rstrip().endswith(";")
        ):
            earlier.append(text)
            continue
        try:
            if earlier:
                statements, in_comment = parse_lines([*earlier, text], opener is not None)
            else:
                statements, in_comment = parse_line(text, opener is not None)
        except LineError as error:
            if may_go_on and isinstance(error, Unfinished):
                earlier.append(text)
                continue
            line = ScriptLine(source.name, number - len(earlier), "\n".join([*earlier, text]), ())
            too_long = following is not None and isinstance(error, Unfinished)
            cause = f"a statement may have {MAX_STATEMENT_LINES} lines" if too_long else str(error)
            raise ScriptError(line, error.offset, cause) from None
        if earlier:
            number, text, earlier = number - len(earlier), "\n".join([*earlier, text]), []
        line = ScriptLine(source.name, number, text, statements)
        opener = (opener or line) if in_comment else None
        if statements:
            empty = False
            if "{" in text or "}" in text:
                _match_braces(line, blocks)
            yield line
    if opener:
        raise ScriptError(opener, opener.text.rfind("/*"), "this comment never ends")
    if blocks:
        raise ScriptError(*blocks[-1], "this block is never closed")
    if empty:
        raise FormatError(f"{source.name}:1:1: there are no calls; start with t = Tetris(6)")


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
