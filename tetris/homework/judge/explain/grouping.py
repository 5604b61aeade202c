"""Give each occurrence a *signature*. Those with the same one have one cause, as far as we know."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TypeAlias

from tetris.homework.judge.evidence import ABOUT_RESULTS, NOTES, SLOW, Occurrence
from tetris.homework.judge.findings import Urgency
from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Site
from tetris.script.calls import Method

Group: TypeAlias = list[Occurrence]  # the first shows it best
LineOf: TypeAlias = Callable[[Site], SourceLine | None]

QUERIES = (Method.GET_WIDTH, Method.GET_MAX_HEIGHT)  # those that other methods call
BAD_READS = (Cause.STRAY_READ, Cause.NULL_POINTER)
_BAD_ADDRESS = (*BAD_READS, Cause.STRAY_WRITE, Cause.UNSET_POINTER, Cause.SIGNAL)
TOO_LOW = (Kind.OVERWRITES_SQUARE, Kind.LANDS_TOO_LOW)
_MISPLACED = (Kind.WRONG_SHAPE, *TOO_LOW, Kind.LANDS_TOO_HIGH, Kind.WRONG_SQUARES)
_REPORT_ORDER = {kind: rank for rank, kind in enumerate(Kind)}


def signature(occurrence: Occurrence, line_of: LineOf) -> Hashable:
    mistake, case = occurrence.mistake, occurrence.case
    line = line_of(mistake.site) if mistake.is_caught else None
    if mistake.variety is Variety.STALE:  # one unset `data[c]`, however many methods free it
        return Variety.STALE, "unset" if mistake.array is None else "dangling"
    if mistake.kind in SLOW:  # an endless loop stops at line 40 in one game, and 41 in the next
        return Kind.HANG, case.method
    if mistake.cause in _BAD_ADDRESS and line:  # past a short column, or through a null one
        return line
    if mistake.cause is Cause.UNSET_VALUE:
        line = line_of(mistake.origin) or line
    if mistake.is_caught:
        return mistake.kind, mistake.cause, mistake.exception, line or case.method
    if mistake.kind in NOTES:  # `append`, in any method, resizes in place and leaves spare room
        return Kind.SPARE_CAPACITY if mistake.kind is Kind.RESIZED_IN_PLACE else mistake.kind
    if mistake.kind in ABOUT_RESULTS:
        return mistake.kind, case.method
    is_special = mistake.variety in (Variety.NOTHING_DONE, Variety.WRONG_LETTER)
    return mistake.kind, case.area, mistake.variety if case.orientation and is_special else None


def grouped(occurrences: list[Occurrence], line_of: LineOf) -> list[Group]:
    """A T of the wrong shape also lands wrongly, so each orientation goes by its worst mistake."""
    groups: dict[Hashable, Group] = defaultdict(list)
    worst: dict[Hashable, Hashable] = {}
    for each in sorted(occurrences, key=_vagueness):
        key = signature(each, line_of)
        if each.case.orientation and is_misplacement(each.mistake):
            key = worst.setdefault(each.case.orientation, key)
        groups[key].append(each)
    return list(groups.values())


def _vagueness(occurrence: Occurrence) -> tuple[bool, int]:
    """A piece that lands wholly on squares like its own seems to add nothing."""
    mistake = occurrence.mistake
    return mistake.variety is Variety.NOTHING_DONE, _REPORT_ORDER[mistake.kind]


def is_misplacement(mistake: Mistake) -> bool:
    return mistake.kind in _MISPLACED and mistake.variety is not Variety.WRONG_LETTER


def order_of_groups(group: Group) -> tuple[int, ...]:
    """Of two groups with one line to fix, the earlier gives the example."""
    mistake = group[0].mistake
    is_vague = not _is_certain(group), not mistake.is_caught
    return mistake.kind in NOTES, urgency(group), *is_vague, _REPORT_ORDER[mistake.kind]


def urgency(group: Group) -> Urgency:
    spoilt = {each.case.method for each in group if each.mistake.spoils}
    if Method.NEW in spoilt:
        return Urgency.OTHERS_STAND_ON_IT
    if all(each.assisted for each in group):
        return Urgency.SHOWS_ONLY_WITH_HELP
    if not spoilt.isdisjoint(QUERIES):
        return Urgency.OTHERS_STAND_ON_IT
    return Urgency.STOPS_THE_PROGRAM if _is_certain(group) else Urgency.ORDINARY


def _is_certain(group: Group) -> bool:
    """Whether it is caught in the act of doing harm, so that its line is certain."""
    mistake = group[0].mistake
    does_harm = mistake.cause is Cause.STRAY_WRITE or any(each.mistake.spoils for each in group)
    return mistake.is_caught and does_harm and mistake.cause is not Cause.ARRAY_SIZE
