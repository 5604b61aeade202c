"""Which of a student's files holds the class."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from tetris.homework.assignment import Language
from tetris.homework.runner.cpp import glance as cpp
from tetris.homework.runner.errors import Unrunnable
from tetris.homework.runner.files import (
    CPP_BODIES,
    CPP_HEADERS,
    Files,
    is_named_tetris,
    is_set_aside,
    language_of,
    original_name,
    suffix,
)
from tetris.homework.runner.index import Glance
from tetris.homework.runner.python import index as python
from tetris.memory.model.mistake import Kind

_GLANCES = {Language.CPP: cpp.glance, Language.PYTHON: python.glance}


class _Doubts(NamedTuple):
    """What speaks against a file being the main one, weightiest first."""

    borrows_class: bool
    has_no_work: bool  # the starter code, or a header that only declares
    is_set_aside: bool
    is_python: bool  # beside C++ it is more likely a test script
    is_header: bool
    has_another_name: bool
    depth: int
    is_renumbered: bool  # `tetris (1).py`
    lack_of_methods: int


def glance_at(files: Files, name: str) -> Glance:
    return _GLANCES[language_of(name)]("\n".join(files.sources.get(name, [])))


def defines_class(text: str) -> bool:
    """In either language."""
    return any(glance(text).defines_class for glance in _GLANCES.values())


def candidates(files: Files) -> list[str]:
    """The files that may hold the class, likeliest first."""
    doubted = [(doubts, name) for name in files.sources if (doubts := _doubts(files, name))]
    return [name for _, name in sorted(doubted)]


def main_file(files: Files, title: str, language: Language | None = None) -> str:
    found = _likeliest(files, title)
    if language is None or language_of(found) is language:
        return found
    others = [name for name in candidates(files) if language_of(name) is language]
    if files.named or not others:
        cause = f"The assignment is set in {language.spoken}, and {found} is not."
        raise Unrunnable(Kind.NO_SUBMISSION, cause)
    return others[0]


def other_boards(files: Files, main: str) -> list[str]:
    """The other files that could as well be the work."""
    if files.named:
        return []
    return [
        name
        for name in candidates(files)
        if glance_at(files, name).is_a_board
        and not glance_at(files, name).is_starter
        and is_set_aside(name) <= is_set_aside(main)
        and files.sources[name] != files.sources[main]
    ]


def whole_programs(files: Files) -> list[str]:
    """The C++ files that have a `main`, likeliest first."""
    bodies = [name for name in files.sources if suffix(name) in CPP_BODIES]
    found = [name for name in bodies if cpp.defines("\n".join(files.sources[name]), "main")]
    return sorted(found, key=lambda name: (is_set_aside(name), original_name(name) != "main.cpp"))


def are_as_likely(files: Files, first: str, second: str) -> bool:
    """Whether only a tie-break puts one before the other."""
    one, other = (_doubts(files, name) for name in (first, second))
    no_tie_breaks: dict[str, Any] = {"is_renumbered": False, "lack_of_methods": 0}
    return bool(one and other and one._replace(**no_tie_breaks) == other._replace(**no_tie_breaks))


def _likeliest(files: Files, title: str) -> str:
    if files.named in files.sources and _can_be_main(files, files.named):
        return files.named
    for name, cause in files.unreadable.items():
        if name == files.named or (is_named_tetris(name) and not is_set_aside(name)):
            raise Unrunnable(Kind.COMPILE_ERROR, cause)
    for name in candidates(files):
        if not files.named or language_of(name) is Language.CPP:  # a header may have been named
            return name
    cause = f"{title} holds no tetris.cpp, and no other file with a Tetris class."
    raise Unrunnable(Kind.NO_SUBMISSION, cause)


def _can_be_main(files: Files, named: str) -> bool:
    if language_of(named) is Language.PYTHON:
        return True
    return suffix(named) in CPP_BODIES and _doubts(files, named) is not None


def _doubts(files: Files, name: str) -> _Doubts | None:
    """None if the file surely does not hold the class."""
    seen, is_header = glance_at(files, name), suffix(name) in CPP_HEADERS
    promises_it = is_named_tetris(name) and not is_header
    if not (seen.defines_class or seen.borrows_class or promises_it):
        return None
    return _Doubts(
        borrows_class=not seen.defines_class and not promises_it,
        has_no_work=seen.is_starter or (is_header and not seen.is_a_board),
        is_set_aside=is_set_aside(name),
        is_python=language_of(name) is Language.PYTHON,
        is_header=is_header,
        has_another_name=not is_named_tetris(name),
        depth=name.count("/"),
        is_renumbered=original_name(name) != PurePosixPath(name).name.lower(),
        lack_of_methods=-seen.methods,
    )
