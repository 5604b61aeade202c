"""A submission's `#include`s of its own files."""

import posixpath
import re

from tetris.homework.runner.files import is_set_aside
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
    alike = [each for each in sources if _base(each) == _base(wanted) and each != name]
    if not alike:
        return text
    best = min(alike, key=lambda n: (n != meant, n.lower() != meant.lower(), is_set_aside(n)))
    return f'{found[1]}"{posixpath.relpath(best, here or ".")}"{text[found.end() :]}'


def _base(name: str) -> str:
    return posixpath.basename(name).lower()


def included(name: str, sources: Sources) -> set[str]:
    """A file and all that it includes, for when the compiler fails and so cannot say."""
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
