"""The files that a check did not use, and that may be part of the class all the same.

Such a file may be a later version of a helper, or one that we failed to find. We cannot tell that
from a draft, so a class that loses points without it has no certain grade.
"""

import re
from posixpath import dirname

from tetris.homework.assignment import Language
from tetris.homework.runner.cpp.source import quick_scan as cpp
from tetris.homework.runner.cpp.source.includes import starter_folders
from tetris.homework.runner.file_choice.main_file import scan_of
from tetris.homework.runner.file_choice.neighbours import asked_for, needed_by
from tetris.homework.runner.files import (
    SOURCE_SUFFIXES,
    Files,
    is_named_tetris,
    is_old,
    language_of,
    original_name,
    suffix,
)
from tetris.homework.runner.index import Sources
from tetris.homework.runner.python import index as python

_ADDED_ON_SAVING = re.compile(r"(\.txt|\.\d+| ?\(\d+\))$", re.IGNORECASE)


def possible_parts(files: Files, main: str, used: set[str]) -> list[str]:
    """A file may be one if the class names it, or uses a name that it defines.

    So may code that an editor or a browser has renamed, such as `tetris.py.txt`.
    """
    everything = {**files.sources, **files.sources_elsewhere}
    code = {n: lines for n, lines in everything.items() if language_of(n) is language_of(main)}
    ran = {name: lines for name, lines in code.items() if name in used}
    starters = starter_folders(code) - {dirname(main)}
    own_versions = set(map(original_name, filter(is_named_tetris, ran)))

    def is_surely_spare(name: str) -> bool:
        is_a_copy = code.get(name) in ran.values()
        is_the_starter = name in code and scan_of(code, name).is_starter
        is_its_header = original_name(name) in own_versions and dirname(name) in starters
        return is_old(name) or is_a_copy or is_the_starter or is_its_header

    unused = (name for name in (*files.names, *files.elsewhere) if name not in used)
    names = [name for name in unused if not is_surely_spare(name)]
    named = set(asked_for(names, ran))
    words = set(re.findall(r"\w+", "\n".join(text for lines in ran.values() for text in lines)))
    return [
        name
        for name in names
        if name in named or _is_renamed_code(name) or words & _offered_by(code, name)
    ]


def never_reached(files: Files, main: str) -> set[str]:
    """For a class that does not compile: the files that it would have used next.

    Python that parses has failed on an import, which may be for want of just those files.
    """
    language = language_of(main)
    if language is Language.PYTHON and python.parses("\n".join(files.sources.get(main, []))):
        return set()
    return needed_by(main, files.sources_in(language))


def _is_renamed_code(name: str) -> bool:
    before = _ADDED_ON_SAVING.sub("", name)
    return before != name and suffix(before) in SOURCE_SUFFIXES


def _offered_by(code: Sources, name: str) -> set[str]:
    """The names that a file could give the class. A program that uses the class gives none."""
    text = "\n".join(code.get(name, []))
    if language_of(name) is Language.CPP:
        return set() if cpp.defines(text, "main") else cpp.outer_names(text)
    is_a_program = scan_of(code, name).borrows_class or ".Tetris(" in text
    return set() if is_a_program else python.outer_names(text)
