"""Sort occurrences into findings, so that each cause is reported once and none hides another.

First each occurrence gets a *signature*, and those with the same one belong together. Then some
are recognised as *consequences*, and join the finding that explains them. Each step is a list
of rules. Last, `companions` joins the findings that are only ever seen together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeAlias

from tetris.homework.judge.cases import Case
from tetris.homework.judge.evidence import ABOUT_RESULTS, NOTES, SLOW, Occurrence
from tetris.homework.judge.explain.merge import with_companions
from tetris.homework.judge.findings import Urgency
from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Site
from tetris.script.calls import Method

LineOf: TypeAlias = Callable[[Site], SourceLine | None]
Signature: TypeAlias = Hashable

_BAD_ADDRESS = (
    Cause.STRAY_READ,
    Cause.STRAY_WRITE,
    Cause.NULL_POINTER,
    Cause.UNSET_POINTER,
    Cause.SIGNAL,
)
_TOO_LOW = (Kind.OVERWRITES_SQUARE, Kind.LANDS_TOO_LOW)
_MISPLACED = (Kind.WRONG_SHAPE, *_TOO_LOW, Kind.LANDS_TOO_HIGH, Kind.WRONG_SQUARES)
_MOST_TELLING_FIRST = (*_MISPLACED, Kind.WRONG_ROWS)
QUERIES = (Method.GET_WIDTH, Method.GET_MAX_HEIGHT)  # those that other methods call
_VARIETIES_OF_A_DROP = (Variety.NOTHING_DONE, Variety.WRONG_LETTER)
_REPORT_ORDER = {kind: rank for rank, kind in enumerate(Kind)}


# Signatures. The first rule that gives one counts. `line` is where the code was caught, or
# for an unset value where that was declared.


def _stale_pointers_go_together(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: the constructor leaves `data[c]` unset, and four methods then free it."""
    if mistake.variety is not Variety.STALE:
        return None
    return Variety.STALE, "unset" if mistake.array is None else "dangling"


def _hangs_go_by_method(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: an endless loop is stopped at line 40 in one game, and at 41 in the next."""
    return (Kind.HANG, case.method) if mistake.kind in SLOW else None


def _bad_addresses_go_by_line(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: `data[c][row]` reads past a short column, and through null for an empty one."""
    return line if mistake.cause in _BAD_ADDRESS else None


def _caught_go_by_cause(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: a KeyError and a ZeroDivisionError are two findings, even on one line."""
    if not mistake.is_caught:
        return None
    return mistake.kind, mistake.cause, mistake.exception, line or case.method


def _notes_go_by_kind(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: `append`, in any method, resizes in place and leaves spare room: one habit."""
    if mistake.kind is Kind.RESIZED_IN_PLACE:
        return Kind.SPARE_CAPACITY
    return mistake.kind if mistake.kind in NOTES else None


def _results_go_by_method(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: wrong answers from `count_squares` and from `get_width` are two findings."""
    return (mistake.kind, case.method) if mistake.kind in ABOUT_RESULTS else None


def _drops_go_by_variety(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: a T that is not written yet and an L of the wrong shape are two findings."""
    variety = mistake.variety if mistake.variety in _VARIETIES_OF_A_DROP else None
    return (mistake.kind, variety, case.area) if case.orientation else None


def _the_rest_goes_by_area(mistake: Mistake, case: Case, line: SourceLine | None) -> Signature:
    """Example: a leak in `remove_left_column` and one in `remove_right_column` are one finding."""
    return mistake.kind, case.area


_SIGNATURE_RULES = (
    _stale_pointers_go_together,
    _hangs_go_by_method,
    _bad_addresses_go_by_line,
    _caught_go_by_cause,
    _notes_go_by_kind,
    _results_go_by_method,
    _drops_go_by_variety,
    _the_rest_goes_by_area,
)


def signature(occurrence: Occurrence, line_of: LineOf) -> Signature:
    mistake, case = occurrence.mistake, occurrence.case
    line = line_of(mistake.site) if mistake.is_caught else None
    if mistake.cause is Cause.UNSET_VALUE:
        line = line_of(mistake.origin) or line
    return next(found for rule in _SIGNATURE_RULES if (found := rule(mistake, case, line)))


# Consequences. If any rule holds, the occurrence follows from its *lead*: the way in which the
# same orientation of a piece, or else the same method, leaves wrong squares.


class _Suspect(NamedTuple):
    """An occurrence that may be only a consequence of its lead."""

    mistake: Mistake
    case: Case
    lead: Kind
    stands_alone: bool  # its signature is also seen where the board is right
    is_rare: bool  # its signature is seen less than half as often as the lead's


def _overrun_of_a_low_piece(suspect: _Suspect) -> bool:
    """Example: a Z lands too low, so its new array is too short for the cells copied into it."""
    mistake = suspect.mistake
    is_overrun = mistake.is_caught and mistake.kind is Kind.OUT_OF_BOUNDS
    return is_overrun and suspect.lead in _TOO_LOW and not suspect.stands_alone


def _stray_read_only_on_wrong_boards(suspect: _Suspect) -> bool:
    """Example: the wrong row is removed, and in some games that row lies above a column's top."""
    mistake = suspect.mistake
    return mistake.spoils and mistake.beside is not None and not suspect.stands_alone


def _wrong_count_on_a_lucky_board(suspect: _Suspect) -> bool:
    """Example: too many rows go, and once in a while the board ends right, but not the count."""
    is_result = suspect.mistake.kind is Kind.WRONG_RESULT
    return is_result and suspect.lead is Kind.WRONG_ROWS and suspect.is_rare


def _one_orientation_goes_wrong_one_way(suspect: _Suspect) -> bool:
    """Example: a T at 90 has the wrong shape, so among other squares it lands too high as well."""
    return suspect.case.orientation is not None and is_misplacement(suspect.mistake)


_CONSEQUENCE_RULES = (
    _overrun_of_a_low_piece,
    _stray_read_only_on_wrong_boards,
    _wrong_count_on_a_lucky_board,
    _one_orientation_goes_wrong_one_way,
)


def _follows_elsewhere_too(suspect: _Suspect) -> bool:
    """Whether a consequence is taken for one also in orientations where its lead went unseen.

    Example: a Z lands too low and overruns at line 61. An S overruns there too, and every game
    of it ends in that overrun before its landing shows.
    """
    is_vague = suspect.mistake.is_caught or suspect.mistake.kind is Kind.WRONG_SQUARES
    return is_vague and suspect.lead in _TOO_LOW


def grouped(occurrences: list[Occurrence], line_of: LineOf) -> list[list[Occurrence]]:
    """Each finding's occurrences. Those that show it best come first, its consequences after."""
    signatures = [signature(occurrence, line_of) for occurrence in occurrences]
    own: dict[Signature, list[Occurrence]] = defaultdict(list)
    consequences: dict[Signature, list[Occurrence]] = defaultdict(list)
    findings = _findings_of(occurrences, signatures)
    for occurrence, its_own, finding in zip(occurrences, signatures, findings, strict=True):
        if finding == its_own:
            own[finding].append(occurrence)
        else:
            consequences[finding].append(occurrence)
    groups = [sorted(own[finding], key=_report_order) + consequences[finding] for finding in own]
    return sorted(with_companions(groups), key=_order_of_findings)


def _order_of_findings(group: list[Occurrence]) -> tuple[int, ...]:
    """Of two groups with one line to fix, the earlier gives the example."""
    mistake = group[0].mistake
    return (
        mistake.kind in NOTES,
        urgency(group),
        not _is_certain(group),
        not mistake.is_caught,
        _report_order(group[0]),
    )


def urgency(group: list[Occurrence]) -> Urgency:
    spoilt = {each.case.method for each in group if each.mistake.spoils}
    if Method.NEW in spoilt:
        return Urgency.OTHERS_STAND_ON_IT
    if all(each.assisted for each in group):
        return Urgency.SHOWS_ONLY_WITH_HELP
    if not spoilt.isdisjoint(QUERIES):
        return Urgency.OTHERS_STAND_ON_IT
    # Spare entries of a new board are not put right, and may mislead every other method.
    padded = {each.case.method for each in group if each.mistake.kind is Kind.OVERSIZED_ARRAY}
    is_harmful = _is_certain(group) or Method.NEW in padded
    return Urgency.STOPS_THE_PROGRAM if is_harmful else Urgency.ORDINARY


def _is_certain(group: list[Occurrence]) -> bool:
    """Whether it is caught in the act of doing harm, so that its line is certain."""
    mistake = group[0].mistake
    does_harm = mistake.cause is Cause.STRAY_WRITE or any(each.mistake.spoils for each in group)
    return mistake.is_caught and does_harm and mistake.cause is not Cause.ARRAY_SIZE


def _findings_of(occurrences: list[Occurrence], signatures: list[Signature]) -> list[Signature]:
    """For each occurrence, the signature of the finding to which it belongs."""
    signed = list(zip(occurrences, signatures, strict=True))
    leads, counts = _leads(signed), Counter(signatures)
    alone = {key for each, key in signed if not each.mistake.spoils and not each.mistake.beside}
    findings, elsewhere = [], {}
    for (mistake, case, *_), key in signed:
        finding = key
        if _scope(case) in leads:
            lead, lead_key = leads[_scope(case)]
            suspect = _Suspect(
                mistake, case, lead, key in alone, 2 * counts[key] < counts[lead_key]
            )
            if key != lead_key and any(rule(suspect) for rule in _CONSEQUENCE_RULES):
                finding = lead_key
                if _follows_elsewhere_too(suspect):
                    elsewhere[key] = lead_key
        findings.append(finding)
    return [elsewhere.get(finding, finding) for finding in findings]


def _leads(signed: list[tuple[Occurrence, Signature]]) -> dict[Hashable, tuple[Kind, Signature]]:
    """For each orientation or method that leaves wrong squares, its most telling mistake."""
    candidates = [
        (occurrence, key)
        for occurrence, key in signed
        if occurrence.mistake.kind is Kind.WRONG_ROWS or is_misplacement(occurrence.mistake)
    ]
    leads: dict[Hashable, tuple[Kind, Signature]] = {}
    for occurrence, key in sorted(candidates, key=lambda each: _vagueness(each[0].mistake)):
        leads.setdefault(_scope(occurrence.case), (occurrence.mistake.kind, key))
    return leads


def _vagueness(mistake: Mistake) -> tuple[bool, int]:
    # A piece that lands wholly on squares like its own seems to add nothing.
    return mistake.variety is Variety.NOTHING_DONE, _MOST_TELLING_FIRST.index(mistake.kind)


def _scope(case: Case) -> Hashable:
    return case.orientation or case.method


def is_misplacement(mistake: Mistake) -> bool:
    return mistake.kind in _MISPLACED and mistake.variety is not Variety.WRONG_LETTER


def _report_order(occurrence: Occurrence) -> int:
    return _REPORT_ORDER[occurrence.mistake.kind]
