"""Compile the #includes at the top of a file once, and not again after each edit below them.

To read <iostream> takes a browser several times as long as to compile a whole class.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tetris.homework.runner.cpp.source.tokens import start_of_code
from tetris.homework.runner.cpp.wasm.jobs import Job

PRECOMPILED = "/precompiled"
_UP_TO_THE_LAST_INCLUDE = re.compile(r"(?ms:.*^)[ \t]*#[ \t]*include\b(?:.*\\\n)*.*\n?")


class Halves(NamedTuple):
    """Together they do what one job did: the compiler sees the same text in the same order."""

    preamble: Job
    rest: Job  # as the file PRECOMPILED, it needs what the preamble makes, or for `-E` its macros

    def macros(self) -> Job:
        """For `-E`, which cannot use a precompiled header: list what the preamble defines."""
        return self.preamble._replace(command=(*self.preamble.command, "-dM"))


def halves(command: Sequence[str], files: Mapping[str, bytes], theirs: str) -> Halves | None:
    """Of a command that compiles or preprocesses `theirs`, if that begins with #includes."""
    text = files[theirs].decode("utf-8", "surrogateescape")
    if not (top := preamble_of(text)):
        return None
    reading = "-include" if "-E" in command else "-include-pch"
    flags, includes = _apart(command[: command.index(theirs)])
    others = {name: contents for name, contents in files.items() if name != theirs}
    header = f"{theirs}.preamble.h"  # in the same folder, so that it finds the same files
    others[header] = f'#line 1 "{theirs}"\n{top}'.encode("utf-8", "surrogateescape")
    rest = "\n" * top.count("\n") + text[len(top) :]
    return Halves(
        Job((*flags, *includes, "-x", "c++-header", header, "-o", "-"), tuple(others.items())),
        Job(
            (*flags, reading, PRECOMPILED, *command[len(flags) + len(includes) :]),
            (*others.items(), (theirs, rest.encode("utf-8", "surrogateescape"))),
        ),
    )


def preamble_of(text: str) -> str:
    """The lines up to the last #include, unless there is code among them.

    No #include may be left for the rest. Clang would open each precompiled header that it leads
    to and never close it, and in a browser it soon runs out of open files.

    The lines may end in a comment or an #if. Then they do not compile alone, and are not used.
    """
    found = _UP_TO_THE_LAST_INCLUDE.match(text)
    return found[0] if found and found.end() <= start_of_code(text) else ""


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
