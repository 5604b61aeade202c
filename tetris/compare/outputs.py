"""Compare two outputs, and report how they differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from tetris.compare.align import Pair, align
from tetris.compare.explain import explain
from tetris.compare.near_miss import near_miss
from tetris.compare.prints import Printed, find_boards
from tetris.compare.runaway import read_actual
from tetris.errors import FormatError
from tetris.files.reader import Source
from tetris.files.styled import Line, counted, line, shortened

_DETAILED, _NEAR_MISS_TRIES = 5, 500


@dataclass(frozen=True)
class Options:
    strict: bool = False
    ignore_trailing_space: bool = False
    boards_only: bool = False


class Report(NamedTuple):
    matches: bool
    lines: list[Line]


class _TextLine(NamedTuple):
    number: int
    text: str


class _Difference(NamedTuple):
    """Two boards or two lines of text. None stands for one that is not there."""

    expected: Printed | _TextLine | None
    actual: Printed | _TextLine | None

    @property
    def only_spaces(self) -> bool:
        return bool(self.expected and self.actual and _key(self.expected) == _key(self.actual))


def compare(expected: Source, actual: Source, options: Options) -> Report:
    strips = options.ignore_trailing_space
    left = _stripped(list(expected.lines())) if strips else list(expected.lines())
    wanted = find_boards(left)
    if not wanted:
        expected.require_text()
    if options.boards_only and not wanted:
        raise FormatError(f"{expected.name}: there is no board here to compare with")
    texts = (text.rstrip(" ") for text in actual.lines()) if strips else actual.lines()
    right, got, read, unread = read_actual(
        texts, left, boards_only=options.boards_only, ignores_blanks=strips
    )
    if not got and right != left:
        actual.require_text()
    right = _stripped(right) if strips else right
    found = list(_differences(left, right, wanted, got, options)) if left != right else []
    matches = not (found or unread) and not (options.strict and expected.raw() != actual.raw())

    lines = _details(found)
    wrong = sum(isinstance(difference.expected, Printed) for difference in found)
    summary = f"{len(wanted) - wrong:,} of {len(wanted):,} boards match"
    lines.append(line(_summary(summary, found, options), "bold green" if matches else "bold red"))
    forms = f"expected: {expected.saved_as()}; actual: {actual.saved_as()}"
    if unread:
        lines.append(
            line(
                f"The actual output runs on for {counted(unread, 'more line')} "
                f"after line {read:,}, which were not compared."
            )
        )
    elif not matches and not found:
        lines.append(line(f"But the bytes differ, which --strict forbids ({forms})."))
    elif expected.saved_as() != actual.saved_as():
        lines.append(line(f"Note: the files are saved differently ({forms}).", "dim"))
    spaces = [difference.only_spaces for difference in found]
    if found and (all(spaces) or _stripped(left) == _stripped(right)):
        what = "trailing spaces" if all(spaces) else "trailing spaces or final empty lines"
        lines.append(line(f"Only {what} differ; --ignore-trailing-space accepts that."))
    elif any(spaces):
        lines.append(line("Some trailing spaces differ too; --ignore-trailing-space hides that."))
    elif found and not options.boards_only and not any(map(_is_board, found)):
        lines.append(line("Only the text between the boards differs; --boards ignores it."))
    return Report(matches, lines)


def explain_print(expected: str, actual: str) -> list[Line]:
    """How one board's print differs, with no headings or summary. Empty if it does not."""
    left, right = (list(Source.of(text).lines()) for text in (expected, actual))
    found = list(_differences(left, right, find_boards(left), find_boards(right), Options()))
    lines: list[Line] = []
    for difference in found[:2]:
        lines += _detail(difference)[all(isinstance(side, Printed) for side in difference) :]
    return lines


def _stripped(lines: list[str]) -> list[str]:
    lines = [text.rstrip(" ") for text in lines]
    while lines and not lines[-1]:  # editors that strip spaces strip these too
        lines.pop()
    return lines


def _key(item: Printed | _TextLine) -> str:
    lines = item.lines if isinstance(item, Printed) else [item.text]
    return "\n".join([text.rstrip(" ") for text in lines])


def _differences(
    left: list[str], right: list[str], wanted: list[Printed], got: list[Printed], options: Options
) -> Iterator[_Difference]:
    keys = [([_key(b) for b in wanted], [_key(b) for b in got])]
    if not options.boards_only:
        keys.append(([b.caption for b in wanted], [b.caption for b in got]))
    i = j = 0  # where the text starts that is not yet compared
    intact = True  # no board is missing or extra in that text; its caption would be as well
    for a, b in _with_near_misses(align(*keys), wanted, got, right):
        if a and b:
            if intact and not options.boards_only:
                yield from _text_differences(left[i : a.start], right[j : b.start], i, j)
            i, j = a.end, b.end
        intact = bool(a and b)
        if not (a and b) or a.lines != b.lines:
            yield _Difference(a, b)
    if intact and not options.boards_only:
        yield from _text_differences(left[i:], right[j:], i, j)


def _with_near_misses(
    pairs: list[Pair], wanted: list[Printed], got: list[Printed], lines: list[str]
) -> Iterator[tuple[Printed | None, Printed | None]]:
    start = following = tries = 0  # of the actual text that no board has, and the next board
    for x, y in pairs:
        a, b = _at(wanted, x), _at(got, y)
        following = following if y is None else y + 1
        if a and not b and tries < _NEAR_MISS_TRIES:
            stop = got[following].start if following < len(got) else len(lines)
            b, tries = near_miss(a, lines, start, min(stop, len(lines))), tries + 1
        start = b.end if b else start
        yield a, b


def _at(boards: list[Printed], index: int | None) -> Printed | None:
    return None if index is None else boards[index]


def _text_differences(left: list[str], right: list[str], i: int, j: int) -> Iterator[_Difference]:
    if left == right:
        return
    for x, y in align(([t.rstrip(" ") for t in left], [t.rstrip(" ") for t in right])):
        a = None if x is None else _TextLine(i + x + 1, left[x])
        b = None if y is None else _TextLine(j + y + 1, right[y])
        if not (a and b) or a.text != b.text:
            yield _Difference(a, b)


def _is_board(difference: _Difference) -> bool:
    return isinstance(difference.expected or difference.actual, Printed)


def _details(found: list[_Difference]) -> list[Line]:
    """The differences that matter most: real boards first, then text, then one of spaces."""
    real = [difference for difference in found if not difference.only_spaces]
    shown = sorted(real, key=lambda difference: not _is_board(difference))[:_DETAILED]
    shown += islice((difference for difference in found if difference.only_spaces), not shown)
    lines = [each for difference in shown for each in (*_detail(difference), line())]
    if len(found) > len(shown):
        lines.append(line(f"{counted(len(found) - len(shown), 'more difference')} not shown."))
    return lines


def _detail(difference: _Difference) -> list[Line]:
    match difference:
        case (Printed() as a, Printed() as b):
            where = f"expected line {a.start + 1}, actual line {b.start + 1}"
            return [line(f"Board {_title(a)} differs ({where})", "bold"), *explain(a, b)]
        case (Printed() as a, _):
            return [line(f"Board {_title(a)} is missing (expected line {a.start + 1})", "bold")]
        case (_, Printed() as b):
            return [line(f"Actual board {_title(b)} is extra (actual line {b.start + 1})", "bold")]
    sides = [
        (side, item)
        for side, item in zip(("expected", "actual"), difference, strict=True)
        if isinstance(item, _TextLine)
    ]
    verdict = "differs" if sides[1:] else "is missing" if difference.expected else "is extra"
    where = ", ".join(f"{side} line {item.number}" for side, item in sides)
    same = _shared_start(*(item.text for _, item in sides)) if sides[1:] else 0
    return [
        line(f"A line of text {verdict} ({where})", "bold"),
        *(line(f"  {side + ':':10}{_excerpt(item.text, same)}") for side, item in sides),
    ]


def _shared_start(left: str, right: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(differing, min(len(left), len(right)))


def _title(board: Printed) -> str:
    under = f', under "{shortened(board.caption, 90)}",' if board.caption else ""
    return f"{board.number}{under}"


def _excerpt(text: str, first_difference: int) -> str:
    text = text.rstrip(" ").ljust(len(text), "·")
    start = first_difference - 30 if len(text) > 70 and first_difference > 40 else 0
    return shortened(("…" if start else "") + text[start:]) or "(an empty line)"


def _summary(boards: str, found: list[_Difference], options: Options) -> str:
    missing = sum(isinstance(d.expected, Printed) and not d.actual for d in found)
    extra = sum(isinstance(d.actual, Printed) and not d.expected for d in found)
    spaces = sum(_is_board(d) and d.only_spaces for d in found)
    texts = sum(not _is_board(d) for d in found)
    parts = [
        (missing, f"{missing:,} missing"),
        (extra, f"{extra:,} extra"),
        (spaces, f"{spaces:,} wrong only in trailing spaces"),
        (texts, f"text differs in {counted(texts, 'line')}"),
    ]
    tail = "" if found or options.boards_only else ", and so does all other text"
    return "; ".join([boards, *(text for count, text in parts if count)]) + tail + "."
