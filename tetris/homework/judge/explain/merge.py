"""Join the findings that one typo gives: those that are never seen without another one."""

from collections.abc import Hashable

from tetris.homework.judge.evidence import ABOUT_RESULTS, NOTES, Occurrence
from tetris.memory.model.mistake import Cause, Kind, Variety
from tetris.memory.model.snapshot import Field
from tetris.script.calls import Method
from tetris.script.legal import Game

_LASTING = (Kind.OVERSIZED_ARRAY, Kind.STALE_POINTER)  # they may not be put right
_IN_EVERY_GAME = (Method.NEW, Method.ADD_PIECE)


class _Group:
    """A finding's occurrences, and the calls in which they are seen."""

    def __init__(self, occurrences: list[Occurrence]) -> None:
        self.occurrences, self.mistake = list(occurrences), occurrences[0].mistake
        # The occurrences of one call share the very tuple, which is slow to compare.
        self.calls = {id(each.calls) for each in occurrences}
        self.spoilt = {id(each.calls) for each in occurrences if each.mistake.spoils}
        self.scopes: set[Hashable] = {e.case.orientation or e.case.method for e in occurrences}

    def take(self, other: "_Group") -> None:
        self.occurrences += other.occurrences
        self.spoilt |= other.spoilt

    @property
    def is_tidy(self) -> bool:
        """It is wrong in a way that leaves memory alone, such as a whole piece a row too high."""
        kind, variety = self.mistake.kind, self.mistake.variety
        return kind in (Kind.LANDS_TOO_HIGH, *ABOUT_RESULTS) or variety is Variety.WRONG_LETTER

    @property
    def leaves_a_height_too_large(self) -> bool:
        """The column's array is right, and its height is not."""
        label = self.mistake.label
        is_a_height = label is not None and label.field is Field.HEIGHTS and label.is_column
        return is_a_height and self.mistake.kind is Kind.UNDERSIZED_ARRAY

    @property
    def does_damage(self) -> bool:
        """It is caught at something that other mistakes are known to follow from."""
        is_freed = self.mistake.kind in (Kind.USE_AFTER_FREE, Kind.DOUBLE_FREE)
        return self.mistake.cause is Cause.STRAY_WRITE or (is_freed and self.mistake.is_caught)


def with_companions(groups: list[list[Occurrence]]) -> list[list[Occurrence]]:
    """The groups that remain, each with the occurrences of its companions after its own."""
    # What is caught in the act comes first, since its line is known.
    remaining = sorted(map(_Group, groups), key=lambda group: not group.does_damage)
    for guest in remaining[::-1]:
        others = [each for each in remaining if each is not guest]
        rules = (_caught_beside, _spoiling_beside, _unsound_before, _trusting_a_wrong_height)
        if host := next(filter(None, (rule(guest, others) for rule in rules)), None):
            host.take(guest)
            remaining.remove(guest)
    return [group.occurrences for group in remaining]


def _caught_beside(guest: _Group, others: list[_Group]) -> _Group | None:
    """Example: `grown[c + 2] = ...` overruns in each such call, and leaves a height unset."""
    for host in others:
        if host.does_damage and guest.calls <= host.calls and guest.scopes == host.scopes:
            return host
    return None


def _spoiling_beside(guest: _Group, others: list[_Group]) -> _Group | None:
    """Example: a height is set too low, so the board is wrong and the array too large."""
    is_a_habit = guest.mistake.kind is Kind.BAD_FREE and guest.mistake.array is not None
    hosts = [each for each in others if each.spoilt & guest.calls and not each.is_tidy]
    if is_a_habit or guest.calls - set().union(*(each.spoilt for each in hosts)):
        return None
    return max(hosts, key=lambda host: len(host.spoilt & guest.calls))


def _unsound_before(guest: _Group, others: list[_Group]) -> _Group | None:
    """Example: in a class that keeps spare entries, later calls go wrong only after one more."""
    for host in others:
        lasting = [each for each in host.occurrences if each.mistake.kind in _LASTING]
        if host.mistake.kind in NOTES or any(e.case.method in _IN_EVERY_GAME for e in lasting):
            continue
        games = {each.calls for each in lasting}
        if games and all(_comes_after(each, games) for each in guest.occurrences):
            return host
    return None


def _trusting_a_wrong_height(guest: _Group, others: list[_Group]) -> _Group | None:
    """Example: a column shrinks and its height stays, so the next row is read past its end."""
    is_a_bad_read = guest.mistake.cause in (Cause.STRAY_READ, Cause.NULL_POINTER)
    mistakes = [each.mistake for each in guest.occurrences]
    if not is_a_bad_read or not all(each.spoils or each.beside for each in mistakes):
        return None
    hosts = [each for each in others if each.leaves_a_height_too_large]
    return next((host for host in hosts if guest.scopes <= host.scopes), None)


def _comes_after(occurrence: Occurrence, games: set[Game]) -> bool:
    """Whether one of these games leads to the occurrence, with nothing put right in between."""
    first = max(occurrence.assisted, default=-1) + 2
    return any(occurrence.calls[:end] in games for end in range(first, len(occurrence.calls)))
