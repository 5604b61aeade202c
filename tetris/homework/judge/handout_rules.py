"""The handout's rules on how the class is written: no containers, and only three fields."""

from collections.abc import Iterator

from tetris.files.styled import joined
from tetris.homework.runner.cpp import index as cpp_text
from tetris.homework.runner.program import Program, source_line
from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import SourceLine


def broken_rules(program: Program) -> Iterator[tuple[Kind, str, SourceLine | None]]:
    used, members = program.used_sources(), program.extra_members()
    containers: dict[str, SourceLine | None] = {}
    for file, lines in used.items() if program.cpp else ():
        for name, number in cpp_text.containers(cpp_text.code_of(lines)):
            containers.setdefault(name, source_line(used, file, number))
    if containers:
        detail = f"It uses {joined(list(containers))}; the handout asks for plain arrays."
        yield Kind.FORBIDDEN_CONTAINER, detail, next(iter(containers.values()))
    if members:
        names = joined([f"`{name}`" for name in members])
        detail = f"It also has {names}; the handout allows only width, heights and data."
        yield Kind.EXTRA_MEMBER, detail, next(iter(members.values()))
