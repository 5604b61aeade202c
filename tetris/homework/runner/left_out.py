"""The files that a check did not use, and that may be part of the class all the same.

Such a file may be a later version of a helper, or one that we failed to find. We cannot tell that
from a draft, so a class that loses points without it has no certain grade.
"""

import re
from posixpath import dirname

from tetris.homework.assignment import Language
from tetris.homework.runner.cpp import glance as cpp
from tetris.homework.runner.cpp.includes import starter_folders
from tetris.homework.runner.files import Files, is_named_tetris, is_old, language_of, original_name
from tetris.homework.runner.index import Sources
from tetris.homework.runner.main_file import glance_at
from tetris.homework.runner.neighbours import asked_for

_DEFINES_SOMETHING = re.compile(r"[={]|\bdef\b")


def possible_parts(files: Files, main: str, used: set[str]) -> list[str]:
    """Code in the class's language that is no test program, and any file that the class names."""
    everything = {**files.sources, **files.sources_elsewhere}
    code = {n: lines for n, lines in everything.items() if language_of(n) is language_of(main)}
    ran = {name: lines for name, lines in code.items() if name in used}
    starters = starter_folders(code) - {dirname(main)}
    own_versions = set(map(original_name, filter(is_named_tetris, ran)))

    def is_surely_spare(name: str) -> bool:
        is_a_copy = code.get(name) in ran.values()
        is_the_starter = name in code and glance_at(code, name).is_starter
        is_its_header = original_name(name) in own_versions and dirname(name) in starters
        return is_old(name) or is_a_copy or is_the_starter or is_its_header

    unused = (name for name in (*files.names, *files.elsewhere) if name not in used)
    names = [name for name in unused if not is_surely_spare(name)]
    named = asked_for(names, ran)
    return [name for name in names if name in named or (name in code and _is_a_helper(code, name))]


def _is_a_helper(code: Sources, name: str) -> bool:
    """Whether it has something to give the class, and is not a program that uses the class."""
    text = "\n".join(code[name])
    if language_of(name) is Language.CPP:
        is_a_program = cpp.defines(text, "main")
    else:
        is_a_program = glance_at(code, name).borrows_class or ".Tetris(" in text
    return not is_a_program and bool(_DEFINES_SOMETHING.search(text))
