"""A beginner's common errors, each recognised by what went wrong *and* by the source."""

import re

from tetris.homework.judge.evidence import Occurrence
from tetris.homework.judge.explain.search import BlamedLine, named
from tetris.homework.runner.index import misspelling_of
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import FIELDS
from tetris.script.calls import Method

_ROUND_BRACKETS = re.compile(r"\bnew ((?:unsigned )?(?:char|int)(?: \*)?) \( [^)]")
_FROM_MALLOC = re.compile(r"\b([cm]alloc|realloc|strn?dup) \(")
_STORES_A_LOCAL = re.compile(r"(?:\bheights|\bdata(?: \[.*\])?) = (\w+) ;")
_OF_A_SINGLE_VALUE = (Kind.OUT_OF_BOUNDS, Kind.BAD_FREE, Kind.UNDERSIZED_ARRAY)
_LEAVE_A_FIELD_ALONE = (
    *(Kind.UNINITIALISED, Kind.UNDERSIZED_ARRAY, Kind.OVERSIZED_ARRAY, Kind.USE_AFTER_FREE),
    *(Kind.WRONG_WIDTH, Kind.WRONG_SQUARES, Kind.LEAK),
)
_SPECIAL_METHODS = {Method.COPY: "copy constructor", Method.ASSIGN: "operator="}


def common_cause(
    occurrence: Occurrence, program: Program, suspect: SourceLine | None
) -> BlamedLine | None:
    """`suspect` is the line that a recording of the call points to."""
    if found := _round_brackets(occurrence, program, suspect):
        return found
    if found := _local_array(occurrence, program, suspect):
        return found
    if occurrence.mistake.kind is Kind.MISSING_FIELD and occurrence.case.method is Method.NEW:
        return found if (found := cause_of_missing_fields(program)).source else None
    rules = (_malloc_for_new, _hidden_field, _misspelt_init, _compilers_own_copy)
    return next(filter(None, (rule(occurrence, program) for rule in rules)), None)


def cause_of_missing_fields(program: Program) -> BlamedLine:
    for name, line in program.index.hidden_fields(Method.NEW).items():
        return BlamedLine(line, _hiding_words(name, program))
    members = program.index.extra_members()
    for field in FIELDS:
        if typo := misspelling_of(field, members):
            return BlamedLine(members[typo], f"The line shown sets `{typo}`. Is `{field}` meant?")
    return BlamedLine()


def _round_brackets(
    occurrence: Occurrence, program: Program, suspect: SourceLine | None
) -> BlamedLine | None:
    mistake = occurrence.mistake
    if mistake.kind not in _OF_A_SINGLE_VALUE:
        return None
    made = program.player.locate(mistake.origin if mistake.is_caught else mistake.site) or suspect
    code = program.index.code_of(made) if made else ""
    if not (found := _ROUND_BRACKETS.search(code)):
        return None
    item = found[1].replace(" *", "*")
    return BlamedLine(
        made,
        f"The cause is the round brackets on the line shown: `new {item}(n)` makes one {item} "
        f"with the value n. An array of n is `new {item}[n]`.",
    )


def _local_array(
    occurrence: Occurrence, program: Program, suspect: SourceLine | None
) -> BlamedLine | None:
    """Example: `char grown[height];`, and then `data[c] = grown;`."""
    if occurrence.mistake.kind is not Kind.UNINITIALISED or not suspect:
        return None
    for name in _STORES_A_LOCAL.findall(program.index.code_of(suspect)):
        if made := program.index.lines_above(suspect, rf"\b(?:char|int)(?: \*)? {name} \["):
            return BlamedLine(
                made[0],
                f"The line shown makes `{name}` a local array, which is gone when its block ends, "
                f"and {named(suspect, made[0])} points to it. Make it with `new[]`.",
            )
    return None


def _malloc_for_new(occurrence: Occurrence, program: Program) -> BlamedLine | None:
    """In a class that never calls `free`, the odd one out is the allocation."""
    mistake = occurrence.mistake
    made = program.player.locate(mistake.origin) if mistake.kind is Kind.BAD_FREE else None
    found = _FROM_MALLOC.search(program.index.code_of(made)) if made else None
    if not found or program.index.count_calls("free"):
        return None
    return BlamedLine(made, f"The line shown takes it from `{found[1]}`. Use `new[]` there.")


def _hidden_field(occurrence: Occurrence, program: Program) -> BlamedLine | None:
    mistake, method = occurrence.mistake, occurrence.case.method
    if mistake.is_caught or mistake.kind not in _LEAVE_A_FIELD_ALONE:
        return None
    hidden = program.index.hidden_fields(program.required.as_written(method))
    if mistake.kind is Kind.LEAK:
        made = program.player.locate(mistake.site)
        hidden = {name: line for name, line in hidden.items() if line == made}
    elif mistake.spot:
        concerned = mistake.label.field if mistake.label else "width"
        hidden = {name: line for name, line in hidden.items() if name == concerned}
    for name, line in hidden.items():
        return BlamedLine(line, _hiding_words(name, program))
    return None


def _hiding_words(name: str, program: Program) -> str:
    cure = program.index.how_to_set_a_field.format(name)
    return f"The line shown makes a local `{name}`, so the field of that name is not set. {cure}"


def _misspelt_init(occurrence: Occurrence, program: Program) -> BlamedLine | None:
    if occurrence.case.method is not Method.NEW or program.index.first_line(Method.NEW):
        return None
    methods = program.index.methods()
    if not (name := misspelling_of("__init__", methods)):
        return None
    sentence = f"`{name}` is never called: the constructor must be spelt `__init__`, with two"
    return BlamedLine(methods[name], f"{sentence} underscores on each side.")


def _compilers_own_copy(occurrence: Occurrence, program: Program) -> BlamedLine | None:
    method, index = occurrence.case.method, program.index
    if occurrence.mistake.kind is not Kind.SHARED_ARRAY or method not in _SPECIAL_METHODS:
        return None
    if index.first_line(method) or program.required.assigns_by_copy:
        return None
    missing = [name for each, name in _SPECIAL_METHODS.items() if not index.first_line(each)]
    return BlamedLine(
        next((line for name, line in index.classes().items() if name.endswith("Tetris")), None),
        f"The class has no {' and no '.join(missing)} of its own. The one that C++ supplies "
        "copies the pointers, and not the arrays.",
    )
