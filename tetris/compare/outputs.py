"""Compare two outputs, and report how they differ."""

from dataclasses import dataclass

from tetris.compare.differences import Difference, Output, TextLine, differences
from tetris.compare.explain import explain
from tetris.compare.prints import Printed, find_boards
from tetris.compare.runaway import Reading, read_actual
from tetris.errors import FormatError
from tetris.files.reader import Source
from tetris.files.styled import Line, counted, line, plain, shortened

_DETAILED = 5  # how many differences are shown


@dataclass(frozen=True)
class Options:
    """How exact a comparison is. Each field is a flag of `tetris compare`."""

    strict: bool = False
    ignore_trailing_space: bool = False
    boards_only: bool = False

    def __post_init__(self) -> None:
        if self.strict and (self.boards_only or self.ignore_trailing_space):
            raise FormatError("--strict compares bytes: drop --boards and --ignore-trailing-space")


@dataclass(frozen=True)
class Comparison:
    """Whether two outputs are the `same`. `str()` gives the report."""

    same: bool
    styled_lines: list[Line]

    def __bool__(self) -> bool:
        """Otherwise `assert compare(a, b)` could never fail."""
        return self.same

    def __str__(self) -> str:
        return plain(self.styled_lines)

    def __repr__(self) -> str:
        """A notebook and the prompt show this, and there the report is what is wanted."""
        return f"<Comparison same={self.same}\n{self}>"


def compare_sources(
    expected: Source, actual: Source, options: Options, *, advises: bool = True
) -> Comparison:
    """The advice is on flags, and on how the files are saved."""
    wanted = _read_expected(expected, options)
    got, reading = _read_actual(actual, wanted, options)
    found = []
    if wanted.lines != got.lines:
        found = list(differences(wanted, got, boards_only=options.boards_only))
    same = not found and not reading.unread
    if same and options.strict:
        same = expected.raw() == actual.raw()

    lines = _details(found)
    summary = _summary(len(wanted.boards), found, options)
    lines.append(line(summary, "bold green" if same else "bold red"))
    forms = f"expected: {expected.saved_as()}; actual: {actual.saved_as()}"
    if reading.unread:
        lines.append(
            line(
                f"The actual output runs on for {counted(reading.unread, 'more line')} "
                f"after line {reading.read:,}, which were not compared."
            )
        )
    elif not same and not found:
        lines.append(line(f"But the bytes differ, which --strict forbids ({forms})."))
    elif advises and expected.saved_as() != actual.saved_as():
        lines.append(line(f"Note: the files are saved differently ({forms}).", "dim"))
    if advises and found and (hint := _flag_that_would_help(found, wanted, got, options)):
        lines.append(line(hint))
    return Comparison(same, lines)


def explain_print(expected: str, actual: str) -> list[Line]:
    """How one board's print differs, with no headings or summary. Empty if it does not."""
    wanted, got = (list(Source.of(text).lines()) for text in (expected, actual))
    found = differences(
        Output(wanted, find_boards(wanted)), Output(got, find_boards(got)), boards_only=False
    )
    lines: list[Line] = []
    for difference in list(found)[:2]:
        if isinstance(difference.expected, Printed) and isinstance(difference.actual, Printed):
            lines += explain(difference.expected, difference.actual)
        else:
            lines += _detail(difference)
    return lines


def _read_expected(expected: Source, options: Options) -> Output:
    lines = list(expected.lines())
    if options.ignore_trailing_space:
        lines = _stripped(lines)
    boards = find_boards(lines)
    if not boards:
        expected.require_text()
        if options.boards_only:
            raise FormatError(f"{expected.name}: there is no board here to compare with")
    return Output(lines, boards)


def _read_actual(actual: Source, wanted: Output, options: Options) -> tuple[Output, Reading]:
    strips = options.ignore_trailing_space
    texts = (text.rstrip(" ") for text in actual.lines()) if strips else actual.lines()
    reading = read_actual(
        texts, wanted.lines, boards_only=options.boards_only, ignores_blanks=strips
    )
    if not reading.boards and reading.lines != wanted.lines:
        actual.require_text()
    return Output(_stripped(reading.lines) if strips else reading.lines, reading.boards), reading


def _stripped(lines: list[str]) -> list[str]:
    lines = [text.rstrip(" ") for text in lines]
    while lines and not lines[-1]:  # editors that strip spaces strip these too
        lines.pop()
    return lines


def _flag_that_would_help(
    found: list[Difference], wanted: Output, got: Output, options: Options
) -> str | None:
    accepted = "--ignore-trailing-space accepts that."
    if all(difference.only_spaces for difference in found):
        return f"Only trailing spaces differ; {accepted}"
    if _stripped(wanted.lines) == _stripped(got.lines):
        return f"Only trailing spaces or final empty lines differ; {accepted}"
    if any(difference.only_spaces for difference in found):
        return "Some trailing spaces differ too; --ignore-trailing-space hides that."
    if not options.boards_only and not any(difference.is_of_boards for difference in found):
        return "Only the text between the boards differs; --boards ignores it."
    return None


def _details(found: list[Difference]) -> list[Line]:
    """Those that matter most: boards, then text. One of spaces is shown if there is no other."""
    real = [difference for difference in found if not difference.only_spaces]
    boards_first = sorted(real, key=lambda difference: not difference.is_of_boards)
    shown = boards_first[:_DETAILED] or found[:1]
    lines = []
    for difference in shown:
        lines += [*_detail(difference), line()]
    if len(found) > len(shown):
        lines.append(line(f"{counted(len(found) - len(shown), 'more difference')} not shown."))
    return lines


def _detail(difference: Difference) -> list[Line]:
    match difference:
        case (Printed() as a, Printed() as b):
            where = f"expected line {a.start + 1}, actual line {b.start + 1}"
            return [line(f"Board {_title(a)} differs ({where})", "bold"), *explain(a, b)]
        case (Printed() as a, _):
            return [line(f"Board {_title(a)} is missing (expected line {a.start + 1})", "bold")]
        case (_, Printed() as b):
            return [line(f"Actual board {_title(b)} is extra (actual line {b.start + 1})", "bold")]
    return _text_detail(difference)


def _text_detail(difference: Difference) -> list[Line]:
    sides = {
        side: item
        for side, item in (("expected", difference.expected), ("actual", difference.actual))
        if isinstance(item, TextLine)
    }
    if len(sides) == 2:
        verdict, same = "differs", _shared_start(sides["expected"].text, sides["actual"].text)
    else:
        verdict, same = "is missing" if difference.expected else "is extra", 0
    where = ", ".join(f"{side} line {item.number}" for side, item in sides.items())
    return [
        line(f"A line of text {verdict} ({where})", "bold"),
        *(line(f"  {side + ':':10}{_excerpt(item.text, same)}") for side, item in sides.items()),
    ]


def _shared_start(left: str, right: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(differing, min(len(left), len(right)))


def _title(board: Printed) -> str:
    under = f', under "{shortened(board.caption, 90)}",' if board.caption else ""
    return f"{board.number}{under}"


def _excerpt(text: str, first_difference: int) -> str:
    text = text.rstrip(" ").ljust(len(text), "·")
    if len(text) > 70 and first_difference > 40:
        text = "…" + text[first_difference - 30 :]
    return shortened(text) or "(an empty line)"


def _summary(expected_boards: int, found: list[Difference], options: Options) -> str:
    boards = [difference for difference in found if difference.is_of_boards]
    missing = sum(difference.actual is None for difference in boards)
    extra = sum(difference.expected is None for difference in boards)
    spaces = sum(difference.only_spaces for difference in boards)
    texts = len(found) - len(boards)
    matching = expected_boards - (len(boards) - extra)
    parts = [f"{matching:,} of {expected_boards:,} boards match"]
    if missing:
        parts.append(f"{missing:,} missing")
    if extra:
        parts.append(f"{extra:,} extra")
    if spaces:
        parts.append(f"{spaces:,} wrong only in trailing spaces")
    if texts:
        parts.append(f"text differs in {counted(texts, 'line')}")
    tail = "" if found or options.boards_only else ", and so does all other text"
    return "; ".join(parts) + tail + "."
