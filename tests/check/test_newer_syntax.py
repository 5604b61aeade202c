"""Warnings of syntax that Python 3.11 refuses. On 3.11 itself, the lists are held to the real thing."""

import sys

import pytest

from tetris.homework.runner.python.newer_syntax import newer_syntax

NEWER = [
    'f"{shapes["I"]}"',
    "f'{f'{x}'}'",
    "f\"{'\\n'.join(rows)}\"",
    "f'{x +\n1}'",
    "f'''{x # why\n}'''",
    "f'{x:{widths['a']}}'",
    "f'é { x!r }'",
    "f'{x!s :>3}'",
    "type Column = list[str]",
    "def first[T](cells: list[T]): pass",
]
OLD_ENOUGH = [
    "f\"{shapes['I']}\\n\"",
    'f"""{shapes["I"] +\n1}"""',
    "f'it\\'s {x:#x} # {f\"{y}\"}'",
    "rf'\\d{x}' f'{{\"}}'",
    "f'{ x !r} !r {x != 1 }!'",
    "try: pass\nexcept* ValueError: pass",
]


@pytest.mark.parametrize("code", NEWER)
def test_newer_syntax_is_found_at_its_line(code):
    if sys.version_info >= (3, 12):
        [(line, warning)] = newer_syntax(f"x = 1\n{code}\n")
        assert line == 2 and "3.12" in warning
    else:
        with pytest.raises(SyntaxError):
            compile(code, "code", "exec")


@pytest.mark.parametrize("code", OLD_ENOUGH)
def test_older_syntax_gets_no_warning(code):
    compile(code, "code", "exec")
    assert newer_syntax(code) == []


def test_a_syntax_error_is_left_to_the_report():
    assert newer_syntax('f"{shapes["I"]}" +') == []
