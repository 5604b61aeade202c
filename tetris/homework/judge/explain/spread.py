"""Choose what to show by how widely a mistake is seen.

A mistake in a shared helper shows for most of its callers. One that shows for a few pieces, or a
single method, more likely lies in that piece's branch, or in what that caller asks for.
"""

import re

from tetris.homework.judge.evidence import ABOUT_SIZES, SLOW
from tetris.homework.judge.explain.examples import Example
from tetris.homework.judge.explain.grouping import Group
from tetris.homework.judge.explain.search import MAY_BE_EARLIER, BlamedLine, doing, named
from tetris.homework.runner.index import Span
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Cause, Kind, Variety
from tetris.pieces import ROTATIONS
from tetris.script.calls import Method


def is_narrow(group: Group, pieces: str) -> bool:
    """Whether it is seen in a third of the orientations at most, or in one other method alone."""
    methods = {each.case.method for each in group}
    if methods == {Method.ADD_PIECE}:
        return 3 * len({each.case.orientation for each in group}) <= len(pieces) * len(ROTATIONS)
    return len(methods) == 1


class Spread:
    """How widely the occurrences of one finding are seen."""

    def __init__(self, group: Group, pieces: str, program: Program) -> None:
        self._group, self._program, self._index = group, program, program.index
        # Hangs are grouped by method, so their group says nothing of the other callers.
        self._is_narrow = group[0].mistake.kind not in SLOW and is_narrow(group, pieces)

    def likelier_line(self, example: Example) -> BlamedLine:
        if all(each.calls[-1].is_self_assignment for each in self._group):
            sentence = "Only `a = a` shows this. operator= must do nothing if `this == &other`."
            return BlamedLine(self._index.first_line(Method.ASSIGN), sentence)
        blamed = example.blamed
        if blamed.source and example.stack:
            rules = self._declaration, self._choice_of_shape, self._call_of_a_helper
            blamed = next(filter(None, (rule(example) for rule in rules)), blamed)
        mistake, method = example.occurrence.mistake, example.occurrence.case.method
        if not blamed.source and (site := self._program.player.locate(mistake.site)):
            blamed = BlamedLine(site) if mistake.is_caught else doing(site, "allocates it")
        # A piece that is turned has taken another's branch, so the mistake is in a condition.
        is_open = (blamed.is_a_guess and mistake.variety is not Variety.TURNED) or not blamed.source
        if is_open and (branch := self._branch(example)):
            return _within(branch, blamed, "Few pieces show this, so look in this drop's branch")
        whole = self._index.span(self._program.required.as_written(method))
        if whole and (not blamed.source or mistake.kind is Kind.WRONG_RESULT):
            return _within(whole, blamed, "Look in the whole method")
        return blamed

    def _branch(self, example: Example) -> Span | None:
        """One that is for all of a piece's rotations is suspect only if they all go wrong."""
        if not self._is_narrow or not (orientation := example.occurrence.case.orientation):
            return None
        wrong = {each.case.orientation for each in self._group}
        all_turns = wrong >= {(orientation[0], rotation) for rotation in ROTATIONS}
        branch = self._index.branch_taken(example.ran, *orientation, example.stack)
        return branch.span if branch and (all_turns or branch.is_by_rotation) else None

    def _declaration(self, example: Example) -> BlamedLine | None:
        """A value that is unset for only one piece was forgotten in that piece's branch."""
        mistake, use = example.occurrence.mistake, example.blamed.source
        made = self._program.player.locate(mistake.origin)
        if mistake.cause is not Cause.UNSET_VALUE or not use or not made or made == use:
            return None
        if self._is_narrow and example.occurrence.case.orientation:
            return BlamedLine(use, f"It is made at {named(made, use)}.")
        sentence = f"The line shown gives it no value, and {named(use, made)} uses it."
        return BlamedLine(made, sentence)

    def _choice_of_shape(self, example: Example) -> BlamedLine | None:
        """For a piece that is turned, or wrong in a table: where its rotation is looked at."""
        index, names = self._index, self._index.parameters(Method.ADD_PIECE)
        mistake = example.occurrence.mistake
        if mistake.kind is not Kind.WRONG_SHAPE or len(names) < 2:
            return None
        uses = index.lines_above(example.stack[-1], rf"^(?!.*add_piece).*\b{re.escape(names[1])}\b")
        last = next((line for line in uses if line in example.ran), None)
        has_branches = any(re.search(r"\b(?:if|elif|switch)\b", index.code_of(e)) for e in uses)
        sizes_agree = not any(each.mistake.kind in ABOUT_SIZES for each in self._group)
        is_in_a_table = self._is_narrow and sizes_agree and not has_branches
        if not last or not (is_in_a_table or mistake.variety is Variety.TURNED):
            return None
        advice = "Look at where its shape comes from: the line shown is the last to use"
        return BlamedLine(last, f"{advice} `{names[1]}`.", is_a_guess=True)

    def _call_of_a_helper(self, example: Example) -> BlamedLine | None:
        """Example: `stack(p + 1, base, 3, piece)` asks a sound helper for a square too many."""
        (mistake, case, *_), blamed, stack = example.occurrence, example.blamed, example.stack
        if mistake.is_caught and not case.orientation:
            return None  # a helper's wrong bound overruns at one end only, so for one caller
        is_inside = len(stack) > 1 and (blamed.deed or stack[0] == blamed.source)
        if not self._is_narrow or not is_inside or not blamed.source:
            return None
        helper, call = self._index.function_at(stack[-2]), stack[-1]
        if not helper or self._index.count_calls(helper) < 2:
            return None
        inside = f"{named(blamed.source, call)} {blamed.deed or 'goes wrong'}"
        rest = blamed.sentence.removeprefix(f"The line shown {blamed.deed}.") if blamed.deed else ""
        sentence = f"The line shown calls `{helper}`, where {inside}. Not every call shows this."
        return BlamedLine(call, sentence + rest, is_a_guess=True)


def _within(span: Span, guess: BlamedLine, advice: str) -> BlamedLine:
    """A range to look in. The guess stays marked only if it lies in that range."""
    first, lines = span
    if len(lines) == 1:
        return guess if guess.source == first else BlamedLine(first, f"{advice}, the line shown.")
    advice = f"{advice}, lines {lines[0]} to {lines[-1]}."
    if guess.source and guess.source.file == first.file and guess.source.line in lines:
        sentence = f"{guess.sentence.removesuffix(MAY_BE_EARLIER)} {advice}"
        return guess._replace(sentence=sentence, span=lines, is_a_guess=True)
    sentence = f"The line is not known. {advice}"
    return BlamedLine(first, sentence, span=lines, is_a_guess=True, marks_a_line=False)
