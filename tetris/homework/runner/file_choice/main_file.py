"""Which of a student's files holds the class, and whether another could as well."""

from collections import defaultdict
from typing import NamedTuple

from tetris.homework.assignment import Language
from tetris.homework.runner.cpp.source import quick_scan as cpp
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.files import (
    CPP_BODIES,
    CPP_HEADERS,
    Files,
    is_named_tetris,
    is_old,
    is_set_aside,
    language_of,
    original_name,
    suffix,
)
from tetris.homework.runner.index import Scan, Sources
from tetris.homework.runner.python import index as python
from tetris.memory.model.mistake import Kind

_SCANS = {Language.CPP: cpp.scan, Language.PYTHON: python.scan}


class _Rank(NamedTuple):
    """All that can put one file behind another. Where it lies, and its age, cannot."""

    borrows_class: bool
    has_no_work: bool  # the starter code, or a header that only declares
    is_old: bool


def scan_of(sources: Sources, name: str) -> Scan:
    return _SCANS[language_of(name)]("\n".join(sources.get(name, [])))


def defines_class(text: str) -> bool:
    """In either language."""
    return any(scan(text).defines_class for scan in _SCANS.values())


def candidates(sources: Sources) -> list[str]:
    """The files that may hold the class. Of one program's files, the fullest body is first."""
    ranks = {name: rank for name in sources if (rank := _rank(sources, name))}

    def order(name: str) -> tuple[_Rank, bool, int]:
        return ranks[name], suffix(name) in CPP_HEADERS, -len(scan_of(sources, name).methods)

    return sorted(ranks, key=order)


def foremost(sources: Sources) -> list[str]:
    """The candidates that nothing puts behind another."""
    ranks = {name: _rank(sources, name) for name in candidates(sources)}
    best = next(iter(ranks.values()), None)
    return [name for name, rank in ranks.items() if rank == best]


def rivals(sources: Sources) -> list[str]:
    """The different boards among the foremost files, if there are two or more.

    Two files are of different boards if they differ, and yet have one name or define one method.
    """
    boards = [name for name in foremost(sources) if scan_of(sources, name).methods]
    if len(set(map(language_of, boards))) > 1:
        return boards
    definers = defaultdict(list)
    for name in boards:
        for shared in (original_name(name), *sorted(scan_of(sources, name).methods)):
            definers[shared].append(name)
    for first, *others in definers.values():
        if different := [each for each in others if not _are_copies(sources, first, each)]:
            return [first, *different]
    return []


def main_file(files: Files, title: str, language: Language | None = None) -> str:
    """The first candidate in the assignment's language, or the file that the user named."""
    for name, cause in files.unreadable.items():
        if name == files.named or (is_named_tetris(name) and not is_old(name)):
            raise MachineError(cause)
    found = [files.named] if files.named else candidates(files.sources)
    for name in found:
        if language in (None, language_of(name)):
            return name
    cause = f"{title} holds no tetris.cpp or tetris.py, and no other file with a Tetris class."
    if language and found:
        cause = f"The assignment is set in {language.spoken}, and {found[0]} is not."
    raise Unrunnable(Kind.NO_SUBMISSION, cause)


def whole_programs(files: Files) -> list[str]:
    """The C++ files that have a `main`, likeliest first."""
    bodies = [name for name in files.sources if suffix(name) in CPP_BODIES]
    found = [name for name in bodies if cpp.defines("\n".join(files.sources[name]), "main")]
    return sorted(found, key=lambda name: (is_set_aside(name), original_name(name) != "main.cpp"))


def _are_copies(sources: Sources, one: str, other: str) -> bool:
    """Two files with the same text, in projects whose other shared files are the same too."""
    ours, theirs = one.split("/")[:-1], other.split("/")[:-1]
    while ours and ours[-1:] == theirs[-1:]:  # such as `src`, beside which each has an `include`
        del ours[-1], theirs[-1]
    here, there = "/".join([*ours, ""]), "/".join([*theirs, ""])
    pairs = [(name, there + name.removeprefix(here)) for name in sources if name.startswith(here)]
    return all(sources[a] == sources.get(b, sources[a]) for a, b in [(one, other), *pairs])


def _rank(sources: Sources, name: str) -> _Rank | None:
    """None if the file surely does not hold the class."""
    seen, is_header = scan_of(sources, name), suffix(name) in CPP_HEADERS
    promises_it = is_named_tetris(name) and not is_header
    if not (seen.defines_class or seen.borrows_class or promises_it):
        return None
    return _Rank(
        borrows_class=not seen.defines_class and not promises_it,
        has_no_work=seen.is_starter or (is_header and not seen.methods),
        is_old=is_old(name),
    )
