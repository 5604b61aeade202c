"""The whole score: the areas' points, less the penalties, and under the caps."""

from collections.abc import Mapping
from typing import NamedTuple

from tetris.homework.assignment import Area
from tetris.homework.deductions import Cap, Deduction, Minimum, tidy
from tetris.homework.judge.evidence import ABOUT_SIZES, Evidence, Occurrence
from tetris.homework.judge.score.areas import Credit, Scorecard
from tetris.homework.judge.settings import Settings
from tetris.memory.model.mistake import Kind
from tetris.script.calls import Method


class Score(NamedTuple):
    """What is earned, and what is taken off that."""

    credits: Mapping[Area, Credit]
    deductions: Mapping[Deduction, float]

    @property
    def points(self) -> float:
        earned = sum(credit.points for credit in self.credits.values())
        return max(0, tidy(earned - sum(self.deductions.values())))


def score(evidence: Evidence, settings: Settings, extra_credit: float = 0) -> Score:
    """A pure function. The extra credit matters only because a cap holds for it too."""
    card, assignment = Scorecard(evidence, settings), settings.assignment
    credits, penalties = card.credits(), assignment.penalties_in_points
    earned, taken = sum(each.points for each in credits.values()), dict[Deduction, float]()
    if least := penalties.get(Minimum.PER_AREA):
        taken[Minimum.PER_AREA] = max(0, tidy(earned - max(0, card.ceiling(least))))
    kinds = {each.mistake.kind for each in evidence.occurrences if each.is_proved}
    taken |= {kind: points for kind, points in penalties.items() if kind in kinds}
    # A cap comes last, so that a penalty which shows only later cannot take the score under it.
    caps = {cap: most for cap, most in settings.caps.items() if cap not in evidence.lifted}
    if held := [cap for cap in caps if any(holds_back(each, cap) for each in card.errors)]:
        lowest = min(held, key=caps.__getitem__)
        taken[lowest] = max(0, tidy(earned + extra_credit - sum(taken.values()) - caps[lowest]))
    return Score(credits, {key: lost for key, lost in taken.items() if lost or key in kinds})


def holds_back(error: Occurrence, cap: Cap) -> int:
    """2 if it is the very mistake that the cap is for, and 1 if it hides what the method can do.

    A cap needs such an error, so that a lesson which we merely failed to see costs nothing.
    """
    method, mistake = error.case.method, error.mistake
    if cap is Cap.NO_BOARD:
        return method is Method.NEW and mistake.spoils
    if cap is Cap.NO_FREE:
        ends_nothing = method in (Method.DESTROY, Method.CLEAR) and mistake.spoils
        return 2 if mistake.kind is Kind.LEAK else ends_nothing
    return method is Method.ADD_PIECE and (2 if mistake.kind in ABOUT_SIZES else mistake.spoils)
