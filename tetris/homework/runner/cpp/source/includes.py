"""A submission's `#include`s of its own files."""

import posixpath
import re

from tetris.homework.runner.cpp.source.quick_scan import scan
from tetris.homework.runner.files import is_set_aside, original_name
from tetris.homework.runner.index import Sources

_INCLUDE = re.compile(r'(\s*#\s*include\s*)(?:"([^"]+)"|<((?i:tetris)[^>]*)>)')


def with_includes_resolved(sources: Sources) -> Sources:
    """The author's system may not tell Tetris.H from tetris.h, or may know more folders."""
    starters = starter_folders(sources)
    return {
        name: [_resolved(text, name, sources, starters) for text in lines]
        for name, lines in sources.items()
    }


def starter_folders(sources: Sources) -> set[str]:
    """Those that hold the untouched starter. A header there is likely to be the starter's."""
    starters = (name for name, lines in sources.items() if scan("\n".join(lines)).is_starter)
    return set(map(posixpath.dirname, starters))


def _resolved(text: str, name: str, sources: Sources, starters: set[str]) -> str:
    if not (found := _INCLUDE.match(text)):
        return text
    here, wanted = posixpath.dirname(name), (found[2] or found[3]).replace("\\", "/")
    meant = posixpath.normpath(posixpath.join(here, wanted))
    alike = [n for n in sources if original_name(n) == original_name(wanted) and n != name]
    if not alike:
        return text

    def doubts(other: str) -> tuple[bool, bool, bool, bool, int]:
        folder = posixpath.dirname(other)
        is_elsewhere = folder != posixpath.dirname(meant)
        is_spare = is_set_aside(other) or folder in starters
        steps_up = posixpath.relpath(other, here or ".").count("../")
        return other != meant, other.lower() != meant.lower(), is_elsewhere, is_spare, steps_up

    best = min(alike, key=doubts)
    return f'{found[1]}"{posixpath.relpath(best, here or ".")}"{text[found.end() :]}'


def included(name: str, sources: Sources) -> set[str]:
    """A file and all that it includes, as far as can be told without a compiler."""
    found, waiting = set(), [name]
    while waiting:
        file = waiting.pop()
        if file in found or file not in sources:
            continue
        found.add(file)
        for text in sources[file]:
            if (match := _INCLUDE.match(text)) and match[2]:
                waiting.append(
                    posixpath.normpath(posixpath.join(posixpath.dirname(file), match[2]))
                )
    return found
