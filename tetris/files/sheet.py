"""A CSV file as a service or a spreadsheet saved it, in which single cells can be changed."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.encoding import ANY_LANGUAGE
from tetris.files.reader import as_typed, name_of, opened

MAX_BYTES = 16 * 2**20
_DELIMITERS = ",;\t"
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d+)?|[.,]\d+)")


class Row(NamedTuple):
    """One record, which may span lines."""

    line: int
    cells: list[str]  # without the spaces around them
    raw: str  # as it stands in the file, with its line ending

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet:
    """`starts_the_table` knows the first row that matters, and so tells which delimiter is used."""

    def __init__(self, path: str, starts_the_table: Callable[[list[str]], bool]) -> None:
        self.name = name_of(path)
        with opened(path, MAX_BYTES, ANY_LANGUAGE) as source:
            self._encoding = source.encoding
            try:
                self._text = source.raw().decode(self._encoding, "surrogateescape")
            except UnicodeError:
                raise FormatError(f"{self.name}: the file is damaged or cut short") from None
        self.delimiter = _DELIMITERS[0]
        self.start: int | None = None  # in `rows`; None if no row starts the table
        for delimiter in _DELIMITERS:
            rows = enumerate(self._rows(delimiter, strict=False))
            self.start = next((n for n, row in rows if starts_the_table(row.cells)), None)
            if self.start is not None:
                self.delimiter = delimiter
                break
        self.rows = list(self._rows(self.delimiter, strict=self.start is not None))

    def _rows(self, delimiter: str, *, strict: bool) -> Iterator[Row]:
        lines = list(io.StringIO(self._text, newline=""))
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        done = 0
        try:
            for cells in reader:
                raw = "".join(lines[done : reader.line_num])
                yield Row(done + 1, [as_typed(cell).strip() for cell in cells], raw)
                done = reader.line_num
        except csv.Error as error:
            if strict:
                cause = f"this is not valid CSV ({error}); is a quote missing?"
                raise FormatError(f"{self.name}:{done + 1}: {cause}") from None

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with new values in one column, by their rows' lines. No other byte changes."""
        texts = [
            self._with_cell(row, column, values[row.line]) if row.line in values else row.raw
            for row in self.rows
        ]
        return "".join(texts).encode(self._encoding, "surrogateescape")

    def _with_cell(self, row: Row, column: int, value: str) -> str:
        delimiter, body = self.delimiter, row.raw.rstrip("\r\n")
        cells = re.findall(rf'{delimiter}( *"(?:[^"]|"")*"|[^{delimiter}]*)', delimiter + body)
        cells += [""] * (column + 1 - len(cells))
        is_quoted = delimiter in value or cells[column].startswith('"')
        cells[column] = f'"{value}"' if is_quoted else value
        return delimiter.join(cells) + row.raw[len(body) :]


def number_in(cell: str) -> float | None:
    """With a decimal point or a decimal comma, and any of the usual minus signs."""
    text = re.sub("^[−–] ?", "-", cell)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
