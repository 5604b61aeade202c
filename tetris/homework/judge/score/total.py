"""Penalties and caps, what each finding costs, and the order in which to mend them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from tetris.homework.deductions import Cap, Deduction, Minimum, tidy
from tetris.homework.judge.evidence import ABOUT_SIZES, Occurrence
from tetris.homework.judge.findings import Finding, Severity, Urgency
from tetris.homework.judge.score.areas import Scorecard
from tetris.homework.judge.settings import Settings
from tetris.memory.model.mistake import Kind
from tetris.script.calls import Method

Sharing: TypeAlias = Callable[[Iterable[Occurrence]], list[set[Method]]]


class Charge(NamedTuple):
    """A finding, with all that the score holds against it."""

    finding: Finding
    occurrences: Sequence[Occurrence] = ()
    caps: tuple[Cap, ...] = ()  # those that it keeps from being lifted

    @property
    def graded(self) -> list[Occurrence]:
        return [each for each in self.occurrences if each.graded]

    @property
    def kinds(self) -> set[Kind]:
        """Those for which it may get a penalty."""
        if not self.finding.is_graded:
            return set()
        return {self.finding.kind, *(each.kind for each in self.finding.effects if each.is_graded)}


def with_caps(charges: list[Charge], caps: Iterable[Cap]) -> list[Charge]:
    """Lay each cap on the error that is most to blame. With no such error, it does not apply."""
    charges = list(charges)
    for cap in caps:
        blames = [_blame(charge, cap) for charge in charges]
        if any(blames):
            number = blames.index(max(blames))
            charges[number] = charges[number]._replace(caps=(*charges[number].caps, cap))
    return charges


def _blame(charge: Charge, cap: Cap) -> int:
    """2 for the very mistake, 1 for another that keeps the method from showing what it can do."""
    if charge.finding.severity is Severity.NOTE:
        return 0
    spoilt = {each.case.method for each in charge.graded if each.mistake.spoils}
    kinds = {(each.case.method, each.mistake.kind) for each in charge.graded}
    if cap is Cap.NO_BOARD:
        return int(Method.NEW in spoilt)
    if cap is Cap.NO_FREE:
        if any(kind is Kind.LEAK for _, kind in kinds):
            return 2
        return int(not spoilt.isdisjoint({Method.DESTROY, Method.CLEAR}))
    if any(method is Method.ADD_PIECE and kind in ABOUT_SIZES for method, kind in kinds):
        return 2
    return int(Method.ADD_PIECE in spoilt)


class Grader:
    """Works out what is taken off a scorecard's points."""

    def __init__(self, card: Scorecard, settings: Settings, shared: Sharing) -> None:
        self._card, self._shared, self._forgiven = card, shared, settings.forgiven
        self._assignment = settings.assignment

    def deductions(self, charges: Sequence[Charge], extra_credit: float) -> dict[Deduction, float]:
        return self._deductions(self._card, charges, extra_credit)

    def priced(self, charge: Charge) -> Finding:
        """Its cost is what it would take off the score if it were the only mistake."""
        spotless = self._card.with_only(())
        card = self._card.with_only(charge.graded)
        taken = self._deductions(card, [charge], 0)
        left = max(0, self._earned(card) - sum(taken.values()))
        finding = replace(charge.finding, cost=tidy(self._earned(spotless) - left))
        for cap in (each for each in charge.caps if each in taken):
            words = f"The score is at most {left:g} until the checker sees that {cap.lifted_when}."
            urgency = min(finding.urgency, Urgency.CAPS_THE_SCORE)
            finding = replace(_saying(finding, words), urgency=urgency)
        return finding

    def _earned(self, card: Scorecard) -> float:
        return sum(credit.points for credit in card.credits(self._assignment.points).values())

    def _deductions(
        self, card: Scorecard, charges: Sequence[Charge], extra_credit: float
    ) -> dict[Deduction, float]:
        penalties, caps = self._assignment.penalties_in_points, self._assignment.caps_in_points
        earned, taken = self._earned(card), dict[Deduction, float]()
        if least := penalties.get(Minimum.PER_METHOD):
            occurrences = [each for charge in charges for each in charge.graded]
            shared = self._shared(e for e in occurrences if e.mistake.kind not in self._forgiven)
            most = max(0, card.ceiling(self._assignment.points, least, shared))
            if tidy(earned - most) > 0:
                taken[Minimum.PER_METHOD] = tidy(earned - most)
        kinds = {kind for charge in charges for kind in charge.kinds}
        taken |= {kind: points for kind, points in penalties.items() if kind in kinds}
        # A cap comes last, so that a penalty which shows only later cannot take the score under it.
        if held := [cap for charge in charges for cap in charge.caps if cap in caps]:
            lowest = min(held, key=caps.__getitem__)
            excess = earned + extra_credit - sum(taken.values()) - caps[lowest]
            if tidy(excess) > 0:
                taken[lowest] = tidy(excess)
        return taken


def with_extra_credit(findings: list[Finding], extra: list[Finding]) -> list[Finding]:
    """A mistake that the extra pieces show too is still told once."""
    findings = list(findings)
    places = {(each.kind, each.source): n for n, each in enumerate(findings)}
    for each in extra:
        number = places.get((each.kind, each.source)) if each.source else None
        if number is None:
            findings.append(_saying(each, "It concerns only the extra credit."))
        elif each.cost:
            words = f"It also costs {each.cost:g} of the extra credit."
            findings[number] = _saying(findings[number], words)
    return findings


def _saying(finding: Finding, sentence: str) -> Finding:
    return replace(finding, detail=f"{finding.detail} {sentence}")


def in_order_to_mend(findings: Iterable[Finding]) -> list[Finding]:
    """The most urgent first, then the dearest. Ties stay as they come."""
    return sorted(findings, key=lambda f: (f.severity is Severity.NOTE, f.urgency, -f.cost))
