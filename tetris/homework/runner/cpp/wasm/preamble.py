"""Compile the #includes at the top of a file once, and not again after each edit below them.

To read <iostream> takes a browser several times as long as to compile a whole class.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tetris.homework.runner.cpp.source.tokens import start_of_code
from tetris.homework.runner.cpp.wasm.jobs import Job

PRECOMPILED = "/headers.pch"
_UP_TO_THE_LAST_INCLUDE = re.compile(r"(?s:.*)^[ \t]*#[ \t]*include\b.*(?<!\\)\n", re.MULTILINE)


class Halves(NamedTuple):
    """Together they do what one job did: the compiler sees the same text in the same order."""

    preamble: Job
    rest: Job  # it needs what the preamble makes, as the file PRECOMPILED


def halves(command: Sequence[str], files: Mapping[str, bytes], theirs: str) -> Halves | None:
    """Of a command that compiles the file `theirs`, if that begins with #includes."""
    text = files[theirs].decode("utf-8", "surrogateescape")
    if not (top := preamble_of(text)):
        return None
    flags, includes = _apart(command[: command.index(theirs)])
    others = {name: contents for name, contents in files.items() if name != theirs}
    header = f"{theirs}.preamble.h"  # in the same folder, so that it finds the same files
    others[header] = f'#line 1 "{theirs}"\n{top}'.encode("utf-8", "surrogateescape")
    rest = "\n" * top.count("\n") + text[len(top) :]
    return Halves(
        Job((*flags, *includes, "-x", "c++-header", header, "-o", "-"), tuple(others.items())),
        Job(
            (*flags, "-include-pch", PRECOMPILED, *command[len(flags) + len(includes) :]),
            (*others.items(), (theirs, rest.encode("utf-8", "surrogateescape"))),
        ),
    )


def preamble_of(text: str) -> str:
    """The lines before any code, up to the last #include.

    They may end within a comment or an #if. Then they do not compile alone, and are not used.
    """
    found = _UP_TO_THE_LAST_INCLUDE.match(text, endpos=start_of_code(text))
    return found[0] if found else ""


def _apart(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The plain flags, and each `-include FILE`. One with no file yet is for the student's."""
    flags: list[str] = []
    includes: list[str] = []
    for number, argument in enumerate(arguments):
        if argument == "-include" and number + 1 < len(arguments):
            includes += arguments[number : number + 2]
        elif "-include" not in (argument, *arguments[number - 1 : number]):
            flags.append(argument)
    return flags, includes
