"""Join the groups that one typo gives. A *guest* joins a *host* only if it is never seen alone."""

from tetris.homework.judge.evidence import ABOUT_RESULTS
from tetris.homework.judge.explain.grouping import BAD_READS, TOO_LOW, Group
from tetris.memory.model.mistake import Cause, Kind, Variety

_LEAD_TO_BAD_READS = (*TOO_LOW, Kind.WRONG_SHAPE, Kind.WRONG_ROWS, Kind.UNDERSIZED_ARRAY)
_WIDESPREAD = 9  # orientations, which is more than any one branch is for


class _Seen:
    """A group, and the calls in which it is seen."""

    def __init__(self, group: Group) -> None:
        self.group, self.mistake = list(group), group[0].mistake
        # The occurrences of one call share the very tuple, which is slow to compare.
        self.calls = {id(each.calls) for each in group}
        self.spoilt = {id(each.calls) for each in group if each.mistake.spoils}
        self.scopes = {each.case.orientation or each.case.method for each in group}

    @property
    def is_tidy(self) -> bool:
        """It is wrong in a way that leaves memory alone, such as a whole piece a row too high."""
        kind, variety = self.mistake.kind, self.mistake.variety
        return kind in (Kind.LANDS_TOO_HIGH, *ABOUT_RESULTS) or variety is Variety.WRONG_LETTER

    @property
    def does_damage(self) -> bool:
        """It is caught at something that other mistakes are known to follow from."""
        is_freed = self.mistake.kind in (Kind.USE_AFTER_FREE, Kind.DOUBLE_FREE)
        return self.mistake.cause is Cause.STRAY_WRITE or (is_freed and self.mistake.is_caught)


def merged(groups: list[Group]) -> list[Group]:
    """The groups that remain, each with the occurrences of its guests after its own."""
    # What is caught in the act comes first, since its line is known.
    remaining = sorted(map(_Seen, groups), key=lambda each: not each.does_damage)
    for rule in (_only_on_wrong_boards, _caught_beside, _spoiling_beside):
        for guest in remaining[::-1]:
            if host := rule(guest, [each for each in remaining if each is not guest]):
                host.group += guest.group
                host.spoilt |= guest.spoilt
                remaining.remove(guest)
    return [each.group for each in remaining]


def _only_on_wrong_boards(guest: _Seen, others: list[_Seen]) -> _Seen | None:
    """Example: a Z lands too low, so its new array is too short for the cells copied into it.

    Or too many rows go, and once in a while the board ends right, but not the count. Or most
    pieces land too low, and an upright I, on its like, only seems to lack squares.
    """
    hosts = [e for e in others if not e.mistake.is_caught and not guest.scopes.isdisjoint(e.scopes)]
    if guest.mistake.kind is Kind.WRONG_RESULT:
        hosts = [e for e in hosts if e.mistake.miscounts and len(e.calls) > 2 * len(guest.calls)]
    elif guest.mistake.kind is Kind.WRONG_SQUARES and guest.group[0].case.orientation:
        hosts = [e for e in others if e.mistake.kind in TOO_LOW and len(e.scopes) > _WIDESPREAD]
    elif not all(each.mistake.spoils or each.mistake.beside for each in guest.group):
        return None
    elif guest.mistake.cause in BAD_READS:
        hosts = [each for each in hosts if each.mistake.kind in _LEAD_TO_BAD_READS]
    else:
        is_overrun = guest.mistake.kind is Kind.OUT_OF_BOUNDS
        hosts = [each for each in hosts if is_overrun and each.mistake.kind in TOO_LOW]
    return next(iter(hosts), None)


def _caught_beside(guest: _Seen, others: list[_Seen]) -> _Seen | None:
    """Example: `grown[c + 2] = ...` overruns in each such call, and leaves a height unset."""
    for host in others:
        if host.does_damage and guest.calls <= host.calls and guest.scopes == host.scopes:
            return host
    return None


def _spoiling_beside(guest: _Seen, others: list[_Seen]) -> _Seen | None:
    """Example: a height is set too low, so the board is wrong and the array too large."""
    is_a_habit = guest.mistake.kind is Kind.BAD_FREE and guest.mistake.array is not None
    hosts = [each for each in others if each.spoilt & guest.calls and not each.is_tidy]
    if is_a_habit or guest.calls - set().union(*(each.spoilt for each in hosts)):
        return None
    return max(hosts, key=lambda host: len(host.spoilt & guest.calls))
