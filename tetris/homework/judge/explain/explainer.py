"""Make the findings: give each its example and its line, and say what happened."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

from tetris.homework.judge.evidence import Evidence, Occurrence
from tetris.homework.judge.explain import from_source, wording
from tetris.homework.judge.explain.common_errors import common_cause
from tetris.homework.judge.explain.costs import Charge, priced, with_extra_credit
from tetris.homework.judge.explain.examples import Example, Examples
from tetris.homework.judge.explain.grouping import (
    QUERIES,
    Group,
    grouped,
    is_misplacement,
    order_of_groups,
    urgency,
)
from tetris.homework.judge.explain.merge import merged
from tetris.homework.judge.explain.search import named
from tetris.homework.judge.explain.shrink import complexity
from tetris.homework.judge.explain.spread import Spread, is_narrow
from tetris.homework.judge.findings import Effect, Finding, Severity
from tetris.homework.judge.score.areas import failures
from tetris.homework.judge.settings import Settings
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.script.calls import Method

Told: TypeAlias = tuple[Example, Group]
_MOST_WARNINGS = 2  # for one finding


def explain(
    evidence: Evidence,
    extra: Evidence,
    more: list[Occurrence],
    program: Program,
    settings: Settings,
) -> tuple[list[Finding], list[str]]:
    """The findings in the order to mend them, and remarks on how they were found."""
    occurrences = [*evidence.occurrences, *more]
    charges = _Explainer(program, settings, settings.pieces).charges(occurrences)
    charges += from_source.unwritten(program, occurrences)
    charges += from_source.broken_rules(program, settings, occurrences)
    unproved = _lost_unproved(evidence, settings)
    for each in unproved:
        _lay_on_its_cause(each, charges, program)
    findings = sorted(
        priced(charges, evidence, settings),
        key=lambda each: (each.severity is Severity.NOTE, each.urgency, -each.cost),
    )
    all_pieces = settings.pieces + settings.extra_pieces
    charges = _Explainer(program, settings, all_pieces).charges(list(extra.occurrences))
    findings = with_extra_credit(findings, charges, extra, settings)
    if all(each.severity is Severity.NOTE for each in findings):
        findings += from_source.warnings(program)
    remarks = [wording.PUT_RIGHT_MEANS] if any(each.is_assisted for each in findings) else []
    unreached = {e.case for e in (*unproved, *_lost_unproved(extra, settings)) if e.mistake.spoils}
    return findings, remarks + ([wording.not_reached(unreached, program)] if unreached else [])


def _lost_unproved(evidence: Evidence, settings: Settings) -> list[Occurrence]:
    """Those that are not proved, and fail a case that nothing else does."""
    errors = [each for each in evidence.occurrences if each.mistake.kind not in settings.forgiven]
    lost = {failure for each in errors if each.is_proved for failure in failures(each)}
    return [each for each in errors if not each.is_proved and not lost.issuperset(failures(each))]


def _lay_on_its_cause(unproved: Occurrence, charges: list[Charge], program: Program) -> None:
    """That is the first call of its game which had to be put right."""
    calls = unproved.calls[: min(unproved.assisted, default=0) + 1]

    def likeness(number: int) -> tuple[bool, bool]:
        its = [e for e in charges[number].occurrences if e.case.method == calls[-1].method]
        return any(each.calls == calls and each.is_proved for each in its), bool(its)

    number = max(range(len(charges)), key=likeness)
    (finding, occurrences), mistake = charges[number], unproved.mistake
    occurrences.append(unproved)
    is_hidden = mistake.kind is Kind.OUT_OF_BOUNDS and finding.kind is Kind.OVERSIZED_ARRAY
    if is_hidden and all(each.kind is not mistake.kind for each in finding.effects):
        where = program.required.spoken(unproved.case.method)
        detail = f"The spare cells hide it. In {where}, on a board with none, {mistake.detail}."
        effect = Effect(mistake.kind, detail, program.player.locate(mistake.site))
        charges[number] = Charge(replace(finding, effects=(*finding.effects, effect)), occurrences)


class _Explainer:
    """Turns the occurrences of one set of games into findings."""

    def __init__(self, program: Program, settings: Settings, pieces: str) -> None:
        self._program, self._settings, self._pieces = program, settings, pieces
        self._examples = Examples(program, settings.assignment.board_class, pieces)

    def charges(self, occurrences: list[Occurrence]) -> list[Charge]:
        played = [each for each in occurrences if each.calls and each.is_proved]
        sites = {site for each in played for site in (each.mistake.site, each.mistake.origin)}
        groups = grouped(played, self._program.player.locate_all(sites).get)
        groups = sorted(merged(self._by_branch(groups)), key=order_of_groups)
        examples = self._examples.plainest(groups)
        told = self._by_line(zip(examples, groups, strict=True), is_final=False)
        told = self._by_line(((self._blamed(*each), each[1]) for each in told), is_final=True)
        wrong = {e.occurrence.case.method for e, _ in told if e.occurrence.mistake.spoils}
        return [Charge(self._finding(example, group, wrong), group) for example, group in told]

    def _by_branch(self, groups: list[Group]) -> list[Group]:
        """A few orientations that go wrong alike, each in a branch of its own, have a slip each."""
        narrow = [g for g in groups if g[0].case.orientation and is_narrow(g, self._pieces)]
        branches = self._examples.branches([each for group in narrow for each in group])
        parts: dict[Hashable, Group] = defaultdict(list)
        for number, group in enumerate(groups):
            splits = any(group is each for each in narrow)
            for each in group:
                parts[number, splits and branches.get(each.case.orientation)].append(each)
        return list(parts.values())

    def _by_line(self, told: Iterable[Told], *, is_final: bool) -> list[Told]:
        """Join those that show the same line, unless that may be chance.

        It is done again once the lines are final, as a drop's may move into its own branch.
        """
        kept: list[Told] = []
        for example, group in told:
            second = example, group
            hosts = (first[1] for first in kept if self._is_one(first, second, is_final))
            if host := next(hosts, None):
                host += group
            else:
                kept.append((example, group))
        return kept

    def _is_one(self, first: Told, second: Told, is_final: bool) -> bool:
        (one, other), both = (first[0].blamed, second[0].blamed), first[1] + second[1]
        is_same_line = one.source is not None and one.source == other.source
        is_certain = not (one.is_a_guess or other.is_a_guess)
        if all(each.case.orientation for each in both):
            is_same_branch = one.span is not None and one.span == other.span
            is_shared = is_certain or not is_narrow(both, self._pieces)
            return is_final and (is_same_branch or (is_same_line and is_shared))
        # A wrong board and a spare cell are two things, though one line may write both.
        are_alike = first[0].occurrence.mistake.spoils == second[0].occurrence.mistake.spoils
        return is_same_line and (is_certain or (is_final and are_alike))

    def _blamed(self, example: Example, group: Group) -> Example:
        blamed = common_cause(example.occurrence, self._program, example.blamed.source)
        if not blamed:
            blamed = Spread(group, self._pieces, self._program).likelier_line(example)
        return example._replace(blamed=blamed)

    def _finding(self, example: Example, group: Group, wrong: set[Method]) -> Finding:
        occurrence, blamed, required = example.occurrence, example.blamed, self._program.required
        own, others = _own_and_others(occurrence, group)
        sentences = [wording.opening(occurrence, required), blamed.sentence]
        sentences += wording.extent(occurrence, own, required, self._pieces)
        sentences += self._leads(example, wrong)
        if not any(each.graded for each in group):
            sentences.append("Only the games of --seed show it, so it does not change the score.")
        severities = {self._settings.severity(each.mistake.kind) for each in group}
        first = (occurrence.prepared_by or occurrence.case).method  # the one to mend
        also = wording.names_of({each.case.method for each in own} - {first}, required)
        return Finding(
            occurrence.mistake.kind,
            " ".join(filter(None, sentences)),
            *wording.areas_of(group),
            Severity.ERROR if Severity.ERROR in severities else Severity.NOTE,
            wording.script_of(occurrence, self._settings.assignment.board_class, required),
            blamed.source,
            occurrence.mistake.prints,
            example.replay,
            span=blamed.span,
            marks_a_line=blamed.marks_a_line,
            effects=tuple(self._effect(kin, example) for kin in others),
            methods=(required.spoken(first), *also),
            urgency=urgency(group),
            is_assisted=bool(occurrence.assisted),
        )

    def _leads(self, example: Example, wrong: set[Method]) -> Iterator[str]:
        """What else is known of the lines that ran in the call."""
        index, shown, stack = self._program.index, example.blamed.source, example.stack
        method, is_caught = example.occurrence.case.method, example.occurrence.mistake.is_caught
        if is_caught and stack and stack[0] == shown and stack[-1] != shown:
            yield f"The call gets there from {named(stack[-1], shown)}."
        # Anywhere else, an empty `clear` does no harm before its own stage.
        helpers = (*QUERIES, Method.CLEAR) if method is Method.DESTROY else QUERIES
        called = index.called_by(self._program.required.as_written(method)) - {method}
        for helper in (each for each in helpers if each in called):
            if index.is_stub(helper):
                yield f"It calls {helper}, which is still empty, so write that first."
            elif helper in wrong and helper in map(index.function_at, example.ran):
                yield f"It calls {helper}, which is wrong too, so mend that first."
        warned = [each for each in index.warnings() if each.source in example.ran]
        warned.sort(key=lambda each: abs(each.source.line - (shown.line if shown else 0)))
        for words, line, _ in warned[:_MOST_WARNINGS]:
            where = "the line shown" if line == shown else f"{named(line, shown)}, which ran"
            yield f"The compiler warns of {where}: {words.rstrip('.')}."
        if example.needs_other_boards:
            yield "It needs the earlier boards of its script: is some state shared by them all?"

    def _effect(self, occurrences: Group, shown: Example) -> Effect:
        """As the finding's own script shows it, if it does."""
        likeness, required = _likeness(occurrences[0].mistake), self._program.required
        here = [each for each in shown.beside if _likeness(each.mistake) == likeness]
        example = min(here or occurrences, key=complexity)
        mistake, sentences = example.mistake, [wording.opening(example, required)]
        if shown.replay and not here:  # without a replay, we cannot tell
            sentences.append("That is in another game than the one shown.")
        sentences += wording.extent(example, occurrences, required, self._pieces)
        source = self._program.player.locate(mistake.site) if mistake.is_caught else None
        return Effect(mistake.kind, " ".join(sentences), source)


def _own_and_others(example: Occurrence, group: Group) -> tuple[Group, list[Group]]:
    """The occurrences that are like the example, and the others by their kinds."""
    misplaces = example.case.orientation and is_misplacement(example.mistake)
    by_kind = defaultdict(list)
    for each in group:
        by_kind[_likeness(each.mistake)].append(each)
    own = by_kind.pop(_likeness(example.mistake), [example])
    # A piece of the wrong shape also lands wrongly, in more ways than are worth telling.
    told = {each.case.orientation for each in own} if misplaces else set()
    others = [
        [
            each
            for each in kin
            if not (is_misplacement(each.mistake) and each.case.orientation in told)
        ]
        for kin in by_kind.values()
    ]
    return own, list(filter(None, others))


def _likeness(mistake: Mistake) -> Hashable:
    """Two exceptions, two unset variables, or spare cells and spare entries, are two things."""
    is_a_variable = mistake.cause is Cause.UNSET_VALUE and mistake.variety is not Variety.STALE
    origin = mistake.origin if is_a_variable else None
    return mistake.kind, mistake.exception, mistake.is_spare_entries, origin
