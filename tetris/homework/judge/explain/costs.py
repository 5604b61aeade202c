"""What each finding costs: the score's own function, on that finding's evidence alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tetris.homework.deductions import tidy
from tetris.homework.judge.evidence import Evidence, Occurrence
from tetris.homework.judge.findings import Finding, Severity, Urgency
from tetris.homework.judge.score.areas import Scorecard
from tetris.homework.judge.score.total import holds_back, score
from tetris.homework.judge.settings import Settings


class Charge(NamedTuple):
    """A finding, with all the occurrences that mending it would put an end to."""

    finding: Finding
    occurrences: list[Occurrence]

    def alone_in(self, evidence: Evidence) -> Evidence:
        return evidence._replace(occurrences=tuple(e for e in self.occurrences if e.graded))


def priced(charges: Sequence[Charge], evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    """A cap is laid on the one finding that is most to blame for it."""
    alone = [charge.alone_in(evidence) for charge in charges]
    blamed = {}
    for cap in settings.caps.keys() - evidence.lifted:
        errors = (Scorecard(each, settings).errors for each in alone)
        blames = [max((holds_back(each, cap) for each in its), default=0) for its in errors]
        blamed[cap] = blames.index(max(blames)) if blames else None
    whole = score(Evidence(evidence.cases), settings).points
    for number, (finding, _) in enumerate(charges):
        lifted = frozenset(cap for cap in settings.caps if blamed.get(cap) != number)
        left = score(alone[number]._replace(lifted=lifted), settings)
        finding = replace(finding, cost=tidy(whole - left.points))
        for cap in (each for each in settings.caps if each in left.deductions):
            words = f"The score is at most {left.points:g} until the checker sees that"
            urgency = min(finding.urgency, Urgency.CAPS_THE_SCORE)
            finding = replace(_saying(finding, f"{words} {cap.lifted_when}."), urgency=urgency)
        yield finding


def with_extra_credit(
    findings: list[Finding], charges: Sequence[Charge], extra: Evidence, settings: Settings
) -> list[Finding]:
    """The extra pieces' findings are notes. One that the others show too is still told once."""
    findings, most = list(findings), settings.assignment.extra_credit
    places = {(each.kind, each.source): n for n, each in enumerate(findings)}
    for charge in charges:
        cost = tidy(most - Scorecard(charge.alone_in(extra), settings).extra_credit(most).points)
        note = replace(charge.finding, severity=Severity.NOTE, cost=cost)
        if not note.source or (number := places.get((note.kind, note.source))) is None:
            findings.append(_saying(note, "It concerns only the extra credit."))
        elif cost:
            words = f"It also costs {cost:g} of the extra credit."
            findings[number] = _saying(findings[number], words)
    return findings


def _saying(finding: Finding, sentence: str) -> Finding:
    return replace(finding, detail=f"{finding.detail} {sentence}")
