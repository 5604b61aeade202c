"""Sort occurrences into mistakes: each is reported once, and none hides another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import TypeAlias

from tetris.homework.judge.occurrence import NOTES, Occurrence, Variety
from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import Access, SourceLine
from tetris.memory.model.snapshot import Site

LineOf: TypeAlias = Callable[[Site], SourceLine | None]

# A piece that lands too low gets an array too short for the cells that are copied into it.
_SUNKEN = (Kind.OVERWRITES_SQUARE, Kind.LANDS_TOO_LOW)
# One bad pointer or index can read outside an array, or through null, as the board has it.
_BAD_ADDRESS = (Access.READ, Access.WRITE, "null", "unset", "signal")
# One orientation goes wrong in one way, however it shows. The first that is seen names it.
_PLACEMENTS = (Kind.WRONG_SHAPE, *_SUNKEN, Kind.LANDS_TOO_HIGH, Kind.WRONG_SQUARES)
_RANKS = {kind: rank for rank, kind in enumerate(Kind)}


def signature(occurrence: Occurrence, line_of: LineOf) -> Hashable:
    """Sightings with one signature are one mistake."""
    symptom, case = occurrence.symptom, occurrence.case
    kind = symptom.kind
    if kind in (Kind.HANG, Kind.MEMORY_LIMIT):  # where it is stopped is a matter of chance
        return Kind.HANG, case.method
    if symptom.cause in _BAD_ADDRESS and (line := line_of(symptom.site)):
        return line
    if symptom.cause is not None:
        return kind, symptom.cause, line_of(symptom.site) or case.method
    if kind in NOTES:
        return Kind.SPARE_CAPACITY if kind is Kind.RESIZED_IN_PLACE else kind
    if kind in (Kind.WRONG_RESULT, Kind.WRONG_PRINT):
        return kind, case.method
    # A method that never removes a row and one that misses some are the same to their author.
    variety = symptom.variety if case.orientation else Variety.PLAIN
    return kind, variety, case.area


def mistakes(occurrences: list[Occurrence], line_of: LineOf) -> list[list[Occurrence]]:
    """Each mistake's occurrences. Those that show it best come first, its consequences after."""
    signatures = [signature(occurrence, line_of) for occurrence in occurrences]
    names = _names(occurrences, signatures)
    # A fault that is also seen beside a right board is a mistake of its own.
    unprovoked = {
        key
        for (symptom, *_), key in zip(occurrences, signatures, strict=True)
        if not symptom.spoils and not symptom.beside
    }
    counts = Counter(signatures)
    # What is a consequence in one orientation is taken for one where its cause went unseen.
    causes: dict[Hashable, Hashable] = {}
    explained = []
    for occurrence, key in zip(occurrences, signatures, strict=True):
        symptom = occurrence.symptom
        kind, name = names.get(_scope(occurrence), (None, key))
        if symptom.cause is not None:
            overrun = symptom.kind is Kind.OUT_OF_BOUNDS and kind in _SUNKEN
            misled = symptom.spoils and symptom.beside is not None
            follows = (overrun or misled) and key not in unprovoked
        elif symptom.kind is Kind.WRONG_RESULT:  # removing the wrong rows can end right, by luck
            follows = kind is Kind.WRONG_ROWS and 2 * counts[key] < counts[name]
        else:
            follows = bool(occurrence.case.orientation) and _is_placement(occurrence)
        explained.append(name if follows else key)
        vague = symptom.cause is not None or symptom.kind is Kind.WRONG_SQUARES
        if follows and name != key and vague and kind in _SUNKEN:
            causes[key] = name
    own: dict[Hashable, list[Occurrence]] = defaultdict(list)
    following: dict[Hashable, list[Occurrence]] = defaultdict(list)
    for occurrence, key, name in zip(occurrences, signatures, explained, strict=True):
        name = causes.get(name, name)
        (own if name == key else following)[name].append(occurrence)
    groups = [sorted(own[key], key=_rank) + following[key] for key in own]
    return sorted(groups, key=lambda group: _rank(group[0]))


def _rank(occurrence: Occurrence) -> int:
    return _RANKS[occurrence.symptom.kind]


def _scope(occurrence: Occurrence) -> Hashable:
    return occurrence.case.orientation or occurrence.case.method


def _is_placement(occurrence: Occurrence) -> bool:
    symptom = occurrence.symptom
    return symptom.kind in _PLACEMENTS and symptom.variety is not Variety.WRONG_LETTER


def _names(
    occurrences: list[Occurrence], signatures: list[Hashable]
) -> dict[Hashable, tuple[Kind, Hashable]]:
    """For each orientation or method that leaves wrong squares by itself, how it goes wrong."""
    ranks = {kind: rank for rank, kind in enumerate((*_PLACEMENTS, Kind.WRONG_ROWS))}
    candidates = defaultdict(list)
    for occurrence, key in zip(occurrences, signatures, strict=True):
        symptom = occurrence.symptom
        if symptom.kind is Kind.WRONG_ROWS or _is_placement(occurrence):
            # A piece that lands wholly on squares like its own seems to add nothing.
            doubtful = symptom.variety is Variety.NOTHING_DONE
            candidates[_scope(occurrence)].append(
                ((doubtful, ranks[symptom.kind]), (symptom.kind, key))
            )
    return {scope: min(found, key=lambda each: each[0])[1] for scope, found in candidates.items()}
