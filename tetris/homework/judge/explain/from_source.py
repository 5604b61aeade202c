"""The findings that need no example: what is not written, the handout's rules and warnings."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from tetris.files.styled import counted, joined
from tetris.homework.assignment import Area
from tetris.homework.judge.cases import AREA_OF_METHOD, Case
from tetris.homework.judge.evidence import NOTES, Occurrence
from tetris.homework.judge.explain import wording
from tetris.homework.judge.explain.grouping import QUERIES
from tetris.homework.judge.findings import Finding, Severity, Urgency
from tetris.homework.judge.score.total import Charge
from tetris.homework.judge.settings import Settings
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import Method

_MOST_WARNINGS = 8


def stubs(program: Program, occurrences: list[Occurrence]) -> set[Method]:
    """The methods that have no work in them, and are seen to fail for it."""
    failing = {each.case.method for each in occurrences if each.mistake.kind not in NOTES}
    return {each for each in failing if program.index.is_stub(program.required.as_written(each))}


def unwritten(
    program: Program, empty: set[Method], occurrences: list[Occurrence], cases: Collection[Case]
) -> Iterator[Charge]:
    """One charge at most, for the `empty` methods and those that are not there at all."""
    required = program.required
    absent = required.wanted - required.offered
    methods = [method for method in AREA_OF_METHOD if method in absent | empty]
    if not methods:
        return
    sentences = []
    if empty:
        sentences.append(f"Still empty: {', '.join(wording.names_of(empty, required))}.")
    if absent:
        names = ", ".join(wording.names_of(absent, required))
        sentences.append(f"Not there, or with other parameters: {names}.")
    is_needed = Method.NEW in empty or _call_an_empty_query(program, empty, occurrences)
    lines = (program.index.first_line(required.as_written(each)) for each in methods)
    finding = Finding(
        Kind.MISSING_METHOD,
        " ".join(sentences),
        frozenset(AREA_OF_METHOD[method] for method in methods),
        source=next(filter(None, lines), None),
        methods=wording.names_of(methods, required),
        urgency=Urgency.OTHERS_STAND_ON_IT if is_needed else Urgency.NOT_BEGUN,
    )
    lack = Mistake(Kind.MISSING_METHOD, "", spoils=True)
    lacking = [Occurrence(lack, case, ()) for case in cases if case.method in absent]
    for each in occurrences:
        if each.case.method in empty:  # even an empty destroy, which only leaks, fails its case
            lacking.append(each._replace(mistake=each.mistake._replace(spoils=True)))
    yield Charge(finding, lacking)


def _call_an_empty_query(
    program: Program, empty: set[Method], occurrences: list[Occurrence]
) -> bool:
    """Whether one of the methods that are begun, and fail, does so."""
    failing = {each.case.method for each in occurrences if each.mistake.spoils} - empty
    called = (program.index.called_by(program.required.as_written(each)) for each in failing)
    return any(names & empty & set(QUERIES) for names in called)


def broken_rules(program: Program, settings: Settings) -> Iterator[Charge]:
    """The handout allows no containers, and only three fields."""

    def charge(kind: Kind, detail: str, lines: dict[str, SourceLine | None]) -> Charge:
        first, areas = next(iter(lines.values())), frozenset({Area.SIZES})
        finding = Finding(kind, detail, areas, settings.severity(kind), source=first)
        # With --strict it must fail some case, and every class has this one.
        occurrence = Occurrence(Mistake(kind, detail), Case(Method.NEW), ())
        return Charge(_in_its_function(finding, program), [occurrence])

    if containers := program.index.containers():
        detail = f"It uses {joined(list(containers))}; the handout asks for plain arrays."
        yield charge(Kind.FORBIDDEN_CONTAINER, detail, containers)
    if members := program.index.extra_members():
        names = joined([f"`{name}`" for name in members])
        detail = f"It also has {names}; the handout allows only width, heights and data."
        yield charge(Kind.EXTRA_MEMBER, detail, members)


def warnings(program: Program, errors: list[Finding]) -> Iterator[Finding]:
    """Notes even with --strict, since the code may be right. An error on its line says more."""
    told = {finding.source for finding in errors}
    by_words = defaultdict(list)
    for words, source in program.index.warnings():
        if source not in told:
            by_words[words].append(source)
    for words, (source, *others) in list(by_words.items())[:_MOST_WARNINGS]:
        more = f" It says so of {counted(len(others), 'more line')}." if others else ""
        detail = f"It says: {words.rstrip('.')}.{more} The warning itself costs no points."
        kind, areas = Kind.COMPILER_WARNING, frozenset({Area.BASICS})
        yield _in_its_function(Finding(kind, detail, areas, Severity.NOTE, source=source), program)


def _in_its_function(finding: Finding, program: Program) -> Finding:
    name = program.index.function_at(finding.source) if finding.source else ""
    if name in ("Tetris", "__init__"):
        name = program.required.spoken(Method.NEW)
    return replace(finding, methods=(name,) if name else ())
