"""A submission's `#include`s of its own files."""

import posixpath
import re

from tetris.homework.runner.files import is_set_aside, original_name
from tetris.homework.runner.index import Sources

_INCLUDE = re.compile(r'(\s*#\s*include\s*)(?:"([^"]+)"|<((?i:tetris)[^>]*)>)')


def with_includes_resolved(sources: Sources) -> Sources:
    """The author's system may not tell Tetris.H from tetris.h, or may know more folders."""
    return {
        name: [_resolved(text, name, sources) for text in lines] for name, lines in sources.items()
    }


def _resolved(text: str, name: str, sources: Sources) -> str:
    if not (found := _INCLUDE.match(text)):
        return text
    here, wanted = posixpath.dirname(name), (found[2] or found[3]).replace("\\", "/")
    meant = posixpath.normpath(posixpath.join(here, wanted))
    alike = [n for n in sources if original_name(n) == original_name(wanted) and n != name]
    if not alike:
        return text

    def doubts(other: str) -> tuple[bool, ...]:
        is_elsewhere = posixpath.dirname(other) != posixpath.dirname(meant)
        return other != meant, other.lower() != meant.lower(), is_set_aside(other), is_elsewhere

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
