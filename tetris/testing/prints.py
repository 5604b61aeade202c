"""Assert what a board prints, and tell pytest how two boards differ."""

import io
from contextlib import redirect_stdout
from itertools import takewhile

from tetris import text
from tetris.arguments import MAX_WIDTH
from tetris.compare.explain import sentences, side_by_side
from tetris.compare.outputs import explain_print
from tetris.compare.prints import find_boards
from tetris.errors import FormatError
from tetris.files.reader import Source, TextOrPath, as_typed, given
from tetris.files.styled import counted, plain, visible


def assert_prints(board: object, expected: TextOrPath) -> None:
    """Raise AssertionError, with `tetris compare`'s report, unless `board` prints as `expected`.

    `expected` is a print, a picture with `.` for air, or the `Path` of a file that holds either.
    Source code cannot be trusted to keep them, so indentation, trailing spaces and the empty
    lines around the board do not count. Air may be written `·`, as the report shows it.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    with given(expected, "expected") as source:
        wanted = _print_in(source)
    if report := _difference(wanted, _print_of(board)):
        where = "" if isinstance(expected, str) else f" in {visible(source.name)}"
        raise AssertionError(f"the board does not print as expected{where}\n{report}")


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    """What pytest shows when `assert a == b` fails on two boards. Import it in a `conftest.py`.

    It is not a plugin, which would import us first and so hide a student's own `tetris.py`.
    """
    if op != "==" or not all(hasattr(type(each), "add_piece") for each in (left, right)):
        return None
    try:
        (actual,), (expected,) = (find_boards(_print_of(b).split("\n")) for b in (left, right))
    except Exception:  # a student's print may be broken, and pytest's own words must then stand
        return None
    if actual.lines == expected.lines:
        return ["two boards print the same, but are not ==; see what their __eq__ compares"]
    return [
        "two boards differ: the left one is 'actual', and the right one 'expected'",
        *sentences(expected, actual),  # first, since pytest shows only eight lines by default
        *plain(side_by_side(expected, actual)).split("\n"),
    ]


def _print_in(source: Source) -> str:
    """A print is taken as it stands, even a wrong one. A picture is turned into its print."""
    typed = [as_typed(line) for line in source.lines()]
    lines = [line.replace(text.SHOWN_SPACE, " ") for line in typed]
    if floors := [floor for line in lines if (floor := text.FLOOR.fullmatch(line))]:
        return "\n".join(line.removeprefix(floors[-1][1]) for line in lines)
    try:
        columns = text.parse("\n".join(typed), MAX_WIDTH)
    except FormatError as error:
        is_file_name = len(typed) == 1 and typed[0].endswith(".txt")
        cause = "give a file as a Path, and not as a string" if is_file_name else error
        raise FormatError(f"{source.name}: {cause}") from None
    return text.render(columns, [len(cells) for cells in columns])


def _difference(wanted: str, got: str) -> str:
    """Empty if there is none."""
    if report := explain_print(_trimmed(wanted), _trimmed(got)):
        has_stray_dots = "." in wanted and "." not in got
        return plain(report) + (f"\n({text.DOT_HINT})" if has_stray_dots else "")
    if (extra := _blank_rows_on_top(got) - _blank_rows_on_top(wanted)) > 0:
        return f"it prints {counted(extra, 'row')} of spaces above its highest square"
    return ""


def _trimmed(printed: str) -> str:
    return "\n".join(line.rstrip() for line in printed.split("\n")).strip("\n")


def _blank_rows_on_top(printed: str) -> int:
    """Once trimmed, they would pass for the empty line before a board."""
    lines = printed.split("\n")
    blank_row = " " * max(line.count("-") for line in lines)  # as wide as the dashes
    return list(takewhile(lambda line: not line.strip(), lines)).count(blank_row)


def _print_of(board: object) -> str:
    """The course's own class has `print()` and no `__str__`."""
    method = getattr(board, "print", None)
    if type(board).__str__ is not object.__str__ or not callable(method):
        return str(board)
    with redirect_stdout(io.StringIO()) as printed:
        method()
    return printed.getvalue()
