"""The findings that need no example: what is not written, the handout's rules and warnings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tetris.files.styled import counted
from tetris.homework.assignment import Area
from tetris.homework.judge.cases import AREA_OF_METHOD
from tetris.homework.judge.evidence import Occurrence
from tetris.homework.judge.explain import wording
from tetris.homework.judge.explain.costs import Charge
from tetris.homework.judge.explain.grouping import QUERIES
from tetris.homework.judge.findings import Finding, Severity, Urgency
from tetris.homework.judge.settings import Settings
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind
from tetris.script.calls import Method

_MOST_WARNINGS = 8
_RULES = {
    Kind.FORBIDDEN_CONTAINER: "It uses {}; the handout asks for plain arrays.",
    Kind.EXTRA_MEMBER: "It also has {}; the handout allows only width, heights and data.",
}
_MAKE_IT_STATIC = " If a constant is the same for every board, `static constexpr` mends that."


def unwritten(program: Program, occurrences: list[Occurrence]) -> Iterator[Charge]:
    """One charge at most, for the methods that are empty and those that are not there at all."""
    required, index = program.required, program.index
    lacking = [each for each in occurrences if each.mistake.kind is Kind.MISSING_METHOD]
    if not (methods := {each.case.method for each in lacking}):
        return
    empty = methods & required.offered
    lists = {"Still empty": empty, "Not there, or with other parameters": methods - empty}
    failing = {each.case.method for each in occurrences if each.mistake.spoils} - methods
    called = {name for each in failing for name in index.called_by(required.as_written(each))}
    is_needed = Method.NEW in empty or empty & called & set(QUERIES)
    lines = (index.first_line(required.as_written(m)) for m in AREA_OF_METHOD if m in methods)
    finding = Finding(
        Kind.MISSING_METHOD,
        " ".join(
            f"{k}: {', '.join(wording.names_of(v, required))}." for k, v in lists.items() if v
        ),
        frozenset(AREA_OF_METHOD[method] for method in methods),
        source=next(filter(None, lines), None),
        methods=wording.names_of(methods, required),
        urgency=Urgency.OTHERS_STAND_ON_IT if is_needed else Urgency.NOT_BEGUN,
    )
    yield Charge(finding, lacking)


def broken_rules(
    program: Program, settings: Settings, occurrences: list[Occurrence]
) -> Iterator[Charge]:
    """The handout allows no containers, and only three fields."""
    for each in occurrences:
        if (kind := each.mistake.kind) in _RULES:
            index, is_member = program.index, kind is Kind.EXTRA_MEMBER
            lines = index.extra_members() if is_member else index.containers()
            detail = _RULES[kind].format(wording.quoted(lines))
            first = next(iter(lines.values()))
            if is_member and any(e and "const" in index.code_of(e).split() for e in lines.values()):
                detail += _MAKE_IT_STATIC
            finding = Finding(kind, detail, frozenset({Area.SIZES}), source=first)
            finding = replace(finding, severity=settings.severity(kind))
            yield Charge(_in_its_function(finding, program), [each])


def warnings(program: Program) -> Iterator[Finding]:
    """For a class with no error. They are notes even with --strict, since the code may be right."""
    by_words = defaultdict(list)
    for words, source, is_serious in program.index.warnings():
        if is_serious:
            by_words[words].append(source)
    for words, (source, *others) in list(by_words.items())[:_MOST_WARNINGS]:
        more = f" It says so of {counted(len(others), 'more line')}." if others else ""
        detail = f"It says: {words.rstrip('.')}.{more}"
        finding = Finding(Kind.COMPILER_WARNING, detail, frozenset({Area.BASICS}), source=source)
        yield _in_its_function(replace(finding, severity=Severity.NOTE), program)


def _in_its_function(finding: Finding, program: Program) -> Finding:
    name = program.index.function_at(finding.source) if finding.source else ""
    if name in ("Tetris", "__init__"):
        name = program.required.spoken(Method.NEW)
    return replace(finding, methods=(name,) if name else ())
