"""What comes along with a file that is named by itself: only the code that it needs.

Its folder may be anyone's, such as the instructor's downloads. So no other kind of file comes
along, and no other board.
"""

import re
from collections import Counter
from pathlib import Path, PurePosixPath

from tetris.files.styled import some
from tetris.homework.assignment import Language
from tetris.homework.runner.cpp.source.includes import included, with_includes_resolved
from tetris.homework.runner.file_choice.main_file import candidates, foremost, scan_of
from tetris.homework.runner.files import (
    CPP_BODIES,
    SOURCE_SUFFIXES,
    Files,
    language_of,
    leads_out,
    nearby,
    original_name,
    project_root,
    suffix,
)
from tetris.homework.runner.index import Sources


def with_its_code(file: Path) -> Files:
    """A header or a `main.cpp` only points to the class, so then no file counts as named."""
    root, language = project_root(file.parent), language_of(file.name)
    named = (file.parent.resolve() / file.name).relative_to(root).as_posix()
    beside = [name for name in nearby(root) if name != named]
    code = [n for n in beside if suffix(n) in SOURCE_SUFFIXES and language_of(n) is language]
    near = Files(root, [named, *(name for name in code if not leads_out(root, name))])
    if named not in near.sources:
        return Files(root, [named], named)
    is_body = suffix(named) in CPP_BODIES and named in candidates(near.sources)
    if language is Language.CPP and not is_body:
        return Files(root, sorted(_linked(named, near.sources)))
    needed = needed_by(named, _without_other_boards(named, near.sources))
    files = Files(root, [named, *sorted(needed - {named})], named)
    files.withheld = asked_for([name for name in beside if name not in needed], files.sources)
    return files


def needed_by(name: str, sources: Sources) -> set[str]:
    """A file and the rest of its program, as far as can be told by reading."""
    return (_linked if language_of(name) is Language.CPP else _imported)(name, sources)


def what_is_withheld(files: Files) -> str:
    wanted = some(files.withheld)
    return f"it may need {wanted}, which does not come along with one file; name the whole folder"


def asked_for(names: list[str], sources: Sources) -> list[str]:
    """Those that the code quotes or imports. What it does only as a program does not count."""
    texts = (re.split(r"(?m)^if __name__", "\n".join(lines))[0] for lines in sources.values())
    code = "\n".join(texts)
    quoted = set(re.findall(r"""['"/]([^'"/\n]+)(?=['"])""", code.lower()))
    imported = set(re.findall(r"(?m)^\s*(?:from|import)\s+\.?(\w+)", code))
    return [
        name
        for name in names
        if original_name(name) in quoted
        or (suffix(name) == ".py" and _top(name).removesuffix(".py") in imported)
    ]


def _without_other_boards(named: str, sources: Sources) -> Sources:
    """Another board shares a method with a file that is no less likely. Its folder goes too."""
    methods = {name: scan_of(sources, name).methods for name in (*candidates(sources), named)}
    likely = {named, *foremost(sources)}
    uses = Counter(method for name in likely for method in methods[name])
    others = {n for n in methods if any(uses[each] > (n in likely) for each in methods[n])}
    folders = {_top(name) for name in others} - {_top(named)}
    return {
        name: lines
        for name, lines in sources.items()
        if name == named or (name not in others and _top(name) not in folders)
    }


def _top(name: str) -> str:
    return name.partition("/")[0]


def _linked(named: str, sources: Sources) -> set[str]:
    """What it includes, and each file that includes any of that, with what those include."""
    resolved = with_includes_resolved(sources)
    units = [included(name, resolved) for name in sources if suffix(name) in CPP_BODIES]
    needed = included(named, resolved)
    while more := set().union(*(unit for unit in units if unit & needed)) - needed:
        needed |= more
    return needed


def _imported(named: str, sources: Sources) -> set[str]:
    """The modules whose names it holds, and so on. Any word counts, as it may import by hand."""
    paths = {name: set(PurePosixPath(name).with_suffix("").parts) for name in sources}
    needed, words, more = set[str](), {"__init__"}, {named}
    while more:
        needed |= more
        words.update(*(re.findall(r"\w+", "\n".join(sources[name])) for name in more))
        more = {name for name in sources if paths[name] <= words} - needed
    return needed
