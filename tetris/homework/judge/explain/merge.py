"""Join the groups that one typo gives. A *guest* joins a *host* only if it is never seen alone."""

from tetris.homework.judge.evidence import ABOUT_RESULTS
from tetris.homework.judge.explain.grouping import BAD_READS, TOO_LOW, Group
from tetris.memory.model.mistake import Cause, Kind, Variety

_LEAD_TO_BAD_READS = (*TOO_LOW, Kind.WRONG_SHAPE, Kind.WRONG_ROWS, Kind.UNDERSIZED_ARRAY)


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


def merged(groups: list[Group]) -> list[Group]:
    """The groups that remain, each with the occurrences of its guests after its own."""
    # A stray write is the likeliest cause of what is seen beside it, so it is the last to join.
    remaining = sorted(map(_Seen, groups), key=lambda e: e.mistake.cause is not Cause.STRAY_WRITE)
    for rule in (_only_on_wrong_boards, _spoiling_beside):
        for guest in remaining[::-1]:
            if host := rule(guest, [each for each in remaining if each is not guest]):
                host.group += guest.group
                host.spoilt |= guest.spoilt
                remaining.remove(guest)
    return [each.group for each in remaining]


def _only_on_wrong_boards(guest: _Seen, others: list[_Seen]) -> _Seen | None:
    """Example: a Z lands too low, so its new array is too short for the cells copied into it.

    Or too many rows go, and once in a while the board ends right, but not the count.
    """
    hosts = [e for e in others if not e.mistake.is_caught and not guest.scopes.isdisjoint(e.scopes)]
    if guest.mistake.kind is Kind.WRONG_RESULT:
        hosts = [e for e in hosts if e.mistake.miscounts and len(e.calls) > 2 * len(guest.calls)]
    elif not all(each.mistake.spoils or each.mistake.beside for each in guest.group):
        return None
    elif guest.mistake.cause in BAD_READS:
        hosts = [each for each in hosts if each.mistake.kind in _LEAD_TO_BAD_READS]
    else:
        is_overrun = guest.mistake.kind is Kind.OUT_OF_BOUNDS
        hosts = [each for each in hosts if is_overrun and each.mistake.kind in TOO_LOW]
    return next(iter(hosts), None)


def _spoiling_beside(guest: _Seen, others: list[_Seen]) -> _Seen | None:
    """Example: a height is set too low, so the board is wrong and the array too large."""
    is_a_habit = guest.mistake.kind is Kind.BAD_FREE and guest.mistake.array is not None
    hosts = [each for each in others if each.spoilt & guest.calls and not each.is_tidy]
    if is_a_habit or guest.calls - set().union(*(each.spoilt for each in hosts)):
        return None
    return max(hosts, key=lambda host: len(host.spoilt & guest.calls))
