"""Choose between two lines by how widely a mistake is seen.

A mistake in a shared helper shows for most of its callers. One that shows for a single piece, or
a single change of width, more likely lies in what that caller asks for.
"""

from collections.abc import Sequence

from tetris.homework.judge.occurrence import Occurrence
from tetris.homework.judge.suspects import BlamedLine, named
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Cause, Mistake
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import WIDTH_CHANGES


def by_its_spread(
    blamed: BlamedLine,
    stack: Sequence[SourceLine],
    mistake: Mistake,
    group: list[Occurrence],
    program: Program,
) -> BlamedLine:
    """`stack` has the line of the blamed frame, and then the lines that called its function."""
    if not blamed.source:
        return blamed
    is_narrow = _is_narrow(group)
    declared = program.player.locate(mistake.origin) if mistake.cause is Cause.UNSET_VALUE else None
    if declared and declared != blamed.source:
        if is_narrow:
            return blamed._replace(sentence=f"It is made at {named(declared, blamed.source)}.")
        use = named(blamed.source, declared)
        return BlamedLine(declared, f"The line shown gives it no value, and {use} uses it.")
    if is_narrow and len(stack) > 1 and stack[0] == blamed.source:
        helper, call = program.index.function_at(stack[-2]), stack[-1]
        if helper and program.index.count_calls(helper) > 1:
            inner = f"{named(blamed.source, call)} {blamed.deed or 'goes wrong'}"
            sentence = f"The line shown calls `{helper}`, where {inner}. Other calls of it do not"
            return BlamedLine(call, f"{sentence} show this mistake.")
    return blamed


def _is_narrow(group: list[Occurrence]) -> bool:
    cases = {each.case for each in group}
    pieces = {case.orientation and case.orientation[0] for case in cases}
    methods = {case.method for case in cases}
    if len(methods) == 1 and methods <= set(WIDTH_CHANGES):
        return True
    return len(pieces) == 1 and None not in pieces
