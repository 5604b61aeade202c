"""Show how two printed boards differ, and say it in the board's terms."""

from itertools import islice, zip_longest
from typing import NamedTuple

from tetris.compare.prints import Printed
from tetris.files.styled import Line, cell_width, counted, line, visible
from tetris.text import SHOWN_SPACE

_COLUMNS, _ROWS, _SENTENCES = 22, 24, 6
_NAMES = {" ": "air", "\t": "a tab", "\0": "a NUL", "\xa0": "a no-break space"}
_MEANINGS = {SHOWN_SPACE: "space", "→": "tab", "␀": "NUL", "⍽": "no-break space", "x": "differs"}


def explain(expected: Printed, actual: Printed) -> list[Line]:
    return [*side_by_side(expected, actual), *map(line, sentences(expected, actual))]


def sentences(expected: Printed, actual: Printed) -> list[str]:
    if actual.is_near_miss:
        return _near_miss(expected, actual)
    if expected.width != actual.width:
        return [f"expected width {expected.width}, got {actual.width}"]
    heights = enumerate(zip(expected.heights(), actual.heights(), strict=True))
    wrong = _wrong_rows(expected, actual)
    said = (_column(expected, actual, c, *pair, wrong.get(c, [])) for c, pair in heights)
    found = list(filter(None, said))
    if len(found) > _SENTENCES:
        return [*found[:_SENTENCES], f"and {counted(len(found) - _SENTENCES, 'more column')}"]
    if found:
        return found
    if expected.rows != actual.rows:
        return [f"expected {counted(expected.rows, 'row')} above the dashes, got {actual.rows}"]
    if [each.rstrip(" ") for each in expected.lines] == [each.rstrip(" ") for each in actual.lines]:
        return ["only trailing spaces differ"]
    return ["the squares and heights agree, but the marked characters differ"]


def _near_miss(expected: Printed, actual: Printed) -> list[str]:
    pairs = zip_longest(expected.lines[expected.rows :], actual.lines[actual.rows :], fillvalue="")
    for index, (wanted, got) in enumerate(pairs):
        characters = zip_longest(wanted.rstrip(" "), got.rstrip(" "), fillvalue="")
        for column, (a, b) in enumerate(characters):
            if a != b:
                names = [
                    {"": "nothing", " ": "a space"}.get(c) or _NAMES.get(c, repr(c)) for c in (a, b)
                ]
                where = "the heights" if index else "the line of dashes"
                cause = f"column {column}: expected {names[0]}, got {names[1]}"
                return [f"this is nearly a board, but in {where}, {cause}"]
    return ["this is nearly a board, but the marked characters differ"]


def _wrong_rows(expected: Printed, actual: Printed) -> dict[int, list[int]]:
    """For each column. It goes by lines, so that stripped ones cost only their length."""
    wrong: dict[int, list[int]] = {}
    for row in range(max(expected.rows, actual.rows)):
        if (a := expected.row(row)) != (b := actual.row(row)):
            for column, (x, y) in enumerate(zip_longest(a, b, fillvalue=" ")):
                if x != y:
                    wrong.setdefault(column, []).append(row)
    return wrong


def _column(
    expected: Printed, actual: Printed, column: int, wanted: str, got: str, wrong: list[int]
) -> str:
    if wanted != got:
        top = int(got) - 1 if got.isdecimal() else -1
        air = ", with air on top" if top >= 0 and actual.cell(column, top) == " " else ""
        return f"column {column}: expected height {wanted or 'blank'}, got {got or 'a blank'}{air}"
    if not wrong:
        return ""
    a, b = expected.cell(column, wrong[0]), actual.cell(column, wrong[0])
    more = f" (and {counted(len(wrong) - 1, 'more cell')} above)" if len(wrong) > 1 else ""
    names = [_NAMES.get(cell, repr(cell)) for cell in (a, b)]
    return f"column {column}, row {wrong[0]}: expected {names[0]}, got {names[1]}{more}"


class _PairedLine(NamedTuple):
    """One line of each print, and under `marks` an x for each character that differs."""

    expected: str
    actual: str
    marks: str


def side_by_side(expected: Printed, actual: Printed) -> list[Line]:
    """Both boards, level at the dashes, and a map of the cells that differ."""
    rows = max(expected.rows, actual.rows)
    pairs = _paired_lines(expected, actual, rows)
    # A large board is cut down to a window about the first difference.
    first = next((index for index, pair in enumerate(pairs) if "x" in pair.marks), 0)
    widest = max(len(pair.marks) for pair in pairs)
    left = max(0, min(pairs[first].marks.find("x") - _COLUMNS // 2, widest - _COLUMNS))
    top = max(0, min(first - 2, rows - _ROWS))
    panel = max(len("expected"), min(widest, _COLUMNS)) + 3
    margin = max(3, len(str(rows))) + 2

    drawn = [line(f"{'row':>{margin - 2}}  {'expected':{panel}}{'actual':{panel}}differs", "dim")]
    for index in [*islice(range(top, rows), _ROWS), *range(rows, len(pairs))]:
        label = f"{rows - 1 - index}  " if index < rows else ""
        cells = _panels(pairs[index], slice(left, left + _COLUMNS), panel)
        drawn.append(line(label.rjust(margin), "dim") + cells)
    notes = _legend(drawn)
    if widest > _COLUMNS:
        notes.append(f"columns {left} to {left + _COLUMNS - 1} shown")
    if rows > _ROWS:
        notes.append(f"rows {rows - top - _ROWS} to {rows - top - 1} shown")
    if notes:
        drawn.append(line(" " * margin + f"({', '.join(notes)})", "dim"))
    return drawn


def _paired_lines(expected: Printed, actual: Printed, rows: int) -> list[_PairedLine]:
    length = rows + max(len(board.lines) - board.rows for board in (expected, actual))
    pairs = list(zip(_padded(expected, rows, length), _padded(actual, rows, length), strict=True))
    # Trailing spaces are marked only where nothing else is wrong.
    exact = all(a.rstrip(" ") == b.rstrip(" ") for a, b in pairs)
    return [_PairedLine(a, b, _marks(a, b, exact)) for a, b in pairs]


def _panels(pair: _PairedLine, columns: slice, panel_width: int) -> Line:
    marks = pair.marks[columns]
    spans = []
    for text, style in ((pair.expected, "bold green"), (pair.actual, "bold red")):
        cells = "".join(map(_glyph, text[columns])).ljust(panel_width)
        spans += [(cell, style if marks[n : n + 1] == "x" else "") for n, cell in enumerate(cells)]
    return spans + [(mark, "bold red" if mark == "x" else "dim") for mark in marks]


def _legend(drawn: list[Line]) -> list[str]:
    used = {text for spans in drawn for text, _ in spans}
    return [f"{glyph} {meaning}" for glyph, meaning in _MEANINGS.items() if glyph in used]


def _padded(board: Printed, rows: int, length: int) -> list[str]:
    lines = [""] * (rows - board.rows) + board.lines
    return lines + [""] * (length - len(lines))


def _marks(a: str, b: str, exact: bool) -> str:
    width, filler = max(len(a), len(b)), "\n" if exact else " "
    pairs = zip(a.ljust(width, filler), b.ljust(width, filler), strict=True)
    return "".join("." if x == y else "x" for x, y in pairs)


def _glyph(cell: str) -> str:
    glyph = SHOWN_SPACE if cell == " " else visible(cell)
    return glyph if glyph in _MEANINGS or cell_width(glyph) == 1 else "\ufffd"
