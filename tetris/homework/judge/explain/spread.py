"""Choose between two lines by how widely a mistake is seen.

A mistake in a shared helper shows for most of its callers. One that shows for a few pieces, or
a single change of width, more likely lies in what that caller asks for.
"""

import re
from collections.abc import Sequence

from tetris.homework.judge.cases import Case
from tetris.homework.judge.evidence import ABOUT_SIZES, SLOW, Occurrence
from tetris.homework.judge.explain.search import BlamedLine, named
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.pieces import ROTATIONS
from tetris.script.calls import WIDTH_CHANGES, Method


class Spread:
    """How widely the occurrences of one finding are seen."""

    def __init__(self, group: list[Occurrence], pieces: str, program: Program) -> None:
        self._player, self._index = program.player, program.index
        self._sizes_agree = not any(each.mistake.kind in ABOUT_SIZES for each in group)
        # Hangs are grouped by method, so their group says nothing of the other callers.
        is_slow = group[0].mistake.kind in SLOW
        self._is_narrow = not is_slow and _is_narrow({each.case for each in group}, pieces)
        self._changes_the_width = group[0].case.method in WIDTH_CHANGES
        self._is_only_self_assignment = all(each.calls[-1].is_self_assignment for each in group)

    def likelier_line(
        self, blamed: BlamedLine, stack: Sequence[SourceLine], mistake: Mistake
    ) -> BlamedLine:
        """`stack` has the blamed frame's line, and then the lines that called its function."""
        if self._is_only_self_assignment and (start := self._index.first_line(Method.ASSIGN)):
            sentence = "Only `a = a` shows this. operator= must do nothing if `this == &other`."
            return BlamedLine(start, sentence)
        if not blamed.source or not stack:
            return blamed
        return (
            self._declaration(blamed.source, mistake)
            or self._choice_of_shape(stack[-1], mistake)
            or self._call_of_a_helper(blamed, stack, mistake)
            or blamed
        )

    def _declaration(self, use: SourceLine, mistake: Mistake) -> BlamedLine | None:
        """A value that is unset for only one piece was forgotten in that piece's branch."""
        made = self._player.locate(mistake.origin) if mistake.cause is Cause.UNSET_VALUE else None
        if not made or made == use:
            return None
        if self._is_narrow:
            return BlamedLine(use, f"It is made at {named(made, use)}.")
        return BlamedLine(
            made, f"The line shown gives it no value, and {named(use, made)} uses it."
        )

    def _choice_of_shape(self, line: SourceLine, mistake: Mistake) -> BlamedLine | None:
        """For a piece that is turned, or wrong in a table: where its rotation is looked at."""
        index, names = self._index, self._index.parameters(Method.ADD_PIECE)
        if mistake.kind is not Kind.WRONG_SHAPE or len(names) < 2:
            return None
        uses = index.lines_above(line, rf"^(?!.*add_piece).*\b{re.escape(names[1])}\b")
        if uses and mistake.variety is Variety.TURNED:
            sentence = f"The line shown looks at `{names[1]}` before the piece is written."
            return BlamedLine(uses[0], sentence)
        has_branches = any(
            re.search(r"\b(?:if|elif|switch)\b", index.code_of(each)) for each in uses
        )
        if uses and not has_branches and self._sizes_agree and self._is_narrow:
            advice = "Most pieces do not show this, so look at where this one's shape comes from."
            return BlamedLine(uses[0], f"{advice} The line shown is the last to use `{names[1]}`.")
        return None

    def _call_of_a_helper(
        self, blamed: BlamedLine, stack: Sequence[SourceLine], mistake: Mistake
    ) -> BlamedLine | None:
        """Example: `stack(p + 1, base, 3, piece)` asks a sound helper for a square too many."""
        if mistake.is_caught and self._changes_the_width:
            return None  # a helper's wrong bound overruns at one end only, so for one caller
        is_inside = len(stack) > 1 and (blamed.deed or stack[0] == blamed.source)
        if not self._is_narrow or not is_inside or not blamed.source:
            return None
        helper, call = self._index.function_at(stack[-2]), stack[-1]
        if not helper or self._index.count_calls(helper) < 2:
            return None
        inside = f"{named(blamed.source, call)} {blamed.deed or 'goes wrong'}"
        rest = blamed.sentence.removeprefix(f"The line shown {blamed.deed}.") if blamed.deed else ""
        opening = f"The line shown calls `{helper}`, where {inside}."
        return BlamedLine(call, f"{opening} Not every call of it shows this mistake.{rest}")


def _is_narrow(cases: set[Case], pieces: str) -> bool:
    """One change of width, or a third of the orientations at most."""
    methods = {case.method for case in cases}
    if methods == {Method.ADD_PIECE}:
        return 3 * len({case.orientation for case in cases}) <= len(pieces) * len(ROTATIONS)
    return len(methods) == 1 and methods <= set(WIDTH_CHANGES)
