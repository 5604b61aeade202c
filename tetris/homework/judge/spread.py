"""Choose between two lines by how widely a mistake is seen.

A mistake in a shared helper shows for most of its callers. One that shows for a single piece, or
a single change of width, more likely lies in what that caller asks for.
"""

import re
from collections.abc import Sequence

from tetris.homework.judge.occurrence import ABOUT_SIZES, Occurrence
from tetris.homework.judge.suspects import BlamedLine, named
from tetris.homework.runner.index import SourceIndex
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import WIDTH_CHANGES, Method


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
    if stack and (found := _choice_of_shape(stack[-1], mistake, group, program.index)):
        return found
    if is_narrow and len(stack) > 1 and (blamed.deed or stack[0] == blamed.source):
        helper, call = program.index.function_at(stack[-2]), stack[-1]
        if helper and program.index.count_calls(helper) > 1:
            inner = f"{named(blamed.source, call)} {blamed.deed or 'goes wrong'}"
            sentence = f"The line shown calls `{helper}`, where {inner}. Other calls of it do not"
            rest = blamed.sentence.removeprefix(f"The line shown {blamed.deed}.")
            return BlamedLine(call, f"{sentence} show this mistake.{rest if blamed.deed else ''}")
    return blamed


def _choice_of_shape(
    line: SourceLine, mistake: Mistake, group: list[Occurrence], index: SourceIndex
) -> BlamedLine | None:
    """For a piece that is turned, or that is wrong in a table: where its rotation is looked at."""
    names = index.parameters(Method.ADD_PIECE)
    if mistake.kind is not Kind.WRONG_SHAPE or len(names) < 2:
        return None
    uses = index.lines_above(line, rf"\b{re.escape(names[1])}\b")
    uses = [each for each in uses if "add_piece" not in index.code_of(each)]
    if not uses:
        return None
    has_branches = any(re.search(r"\b(?:if|elif|switch)\b", index.code_of(each)) for each in uses)
    if mistake.variety is Variety.TURNED:
        return BlamedLine(
            uses[0], f"The line shown looks at `{names[1]}` before the piece is written."
        )
    sizes_agree = not any(each.mistake.kind in ABOUT_SIZES for each in group)
    if not has_branches and sizes_agree and _is_narrow(group):
        sentence = "The other pieces do not show this, so look at the shape that the line shown"
        return BlamedLine(uses[0], f"{sentence} picks.")
    return None


def _is_narrow(group: list[Occurrence]) -> bool:
    cases = {each.case for each in group}
    pieces = {case.orientation and case.orientation[0] for case in cases}
    methods = {case.method for case in cases}
    if len(methods) == 1 and methods <= set(WIDTH_CHANGES):
        return True
    return len(pieces) == 1 and None not in pieces
