"""What a report says, in whichever format."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tetris.files.styled import Line, counted, joined, line
from tetris.homework.assignment import Area
from tetris.homework.deductions import Cap, Deduction, Minimum
from tetris.homework.intake.submission import names_of
from tetris.homework.judge.findings import TITLES, Finding, Severity
from tetris.homework.judge.score.areas import Credit
from tetris.homework.result import Report
from tetris.memory.model.mistake import Kind

_WRONG_BOARDS = "A case with a wrong board earns nothing for exact sizes or memory safety either."
_SPARE_CELLS = (
    "Spare cells can hide an overrun, so a case with any earns nothing for memory safety."
)
_UNKNOWN_CELL = "(? is rubbish: a cell that was never set, or that comes from outside a live array)"
_LISTED_FILES, _LISTED_METHODS = 12, 2


class Entry(NamedTuple):
    """A finding in the list of what to mend."""

    number: int
    title: str
    where: str  # its method and its line
    cost: str
    finding: Finding


class ScoreRow(NamedTuple):
    """A line of the score: an area, the extra credit, a penalty, a cap or an adjustment."""

    name: str
    points: float
    most: float | None  # None for what is taken off or added
    note: str
    has_an_error: bool = False  # in one of its methods, though it may cost points only elsewhere

    @property
    def is_full(self) -> bool:
        return self.points > 0 if self.most is None else self.points >= self.most


def heading(report: Report) -> str:
    if report.students:
        return " and ".join(map(str, report.students))
    return Path.cwd().name if report.path == "." else report.path


def names(reports: Sequence[Report]) -> list[str]:
    """For a list of a class. Namesakes are told apart by their ids or their paths."""
    plain_names = [names_of(each.students) or heading(each) for each in reports]
    uses = Counter(plain_names)
    return [
        name if uses[name] == 1 else each.path
        for name, each in zip(plain_names, reports, strict=True)
    ]


def kinds_found(report: Report) -> tuple[list[str], list[str]]:
    """The titles of what costs points or fails, effects included, and those of the other notes."""
    errors, notes = [], []
    for finding in report.findings:
        if finding.severity is Severity.NOTE and not finding.cost:
            notes.append(TITLES[finding.kind])
        else:
            errors += [TITLES[finding.kind], *(TITLES[each.kind] for each in finding.effects)]
    return list(dict.fromkeys(errors)), [
        each for each in dict.fromkeys(notes) if each not in errors
    ]


def why_not_graded(report: Report) -> str:
    if report.is_by_hand:
        return "the instructor has set the score"
    return report.problem or report.findings[0].detail


def entries(report: Report) -> list[Entry]:
    return [
        Entry(number, TITLES[each.kind], _where(each), "" if report.problem else _cost(each), each)
        for number, each in enumerate(report.findings, 1)
    ]


def _where(finding: Finding) -> str:
    methods = list(finding.methods)
    if len(methods) > _LISTED_METHODS and finding.kind is not Kind.MISSING_METHOD:
        methods[1:] = [counted(len(methods) - 1, "more method")]
    return ", ".join(filter(None, [joined(methods), place(finding)]))


def place(finding: Finding) -> str:
    """Its file and its line, or the lines to look in if none is known."""
    source, span = finding.source, finding.span
    if source and span and not finding.marks_a_line:
        return f"{source.file}:{span[0]}-{span[-1]}"
    return f"{source.file}:{source.line}" if source else ""


def _cost(finding: Finding) -> str:
    points = f"costs {finding.cost:g} point{'' if finding.cost == 1 else 's'}"
    if finding.severity is Severity.NOTE:
        return f"{points} of extra credit" if finding.cost else "a note, which costs nothing"
    return points if finding.cost else "costs no points"


def list_heading(report: Report) -> str:
    if not report.errors:
        return "Worth a look:"
    return "Mend these, in this order:" if len(report.errors) > 1 else "To mend:"


def overlap(report: Report) -> str:
    """Why the costs do not add up to what is lost, if they do not."""
    extra_credit = report.extra_credit.points if report.extra_credit else 0
    lost = report.max_score + extra_credit - report.checked_score
    if len(report.errors) < 2 or round(sum(each.cost for each in report.errors) - lost, 6) == 0:
        return ""
    return "A cost is for the cases that show that mistake. They overlap, so costs do not add up."


def remarks(report: Report, *, is_brief: bool = False) -> list[str]:
    """A brief report tells how the class was built only if that may be why something is missing."""

    def listed(names: list[str]) -> str:
        more = f" and {len(names) - _LISTED_FILES:,} more" if names[_LISTED_FILES:] else ""
        return ", ".join(names[:_LISTED_FILES]) + more or "none"

    tells_all = not is_brief or any(each.kind is Kind.MISSING_METHOD for each in report.findings)
    told = [*report.setup * tells_all, *report.remarks]
    if report.left_out or (report.used and not is_brief):
        told.append(f"Files used: {listed(report.used)}. Left out: {listed(report.left_out)}.")
    return told


def verdict(report: Report) -> str:
    if report.score is None:
        return f"No grade: {report.problem}."
    if report.is_by_hand:
        return f"Graded by hand. Score: {report.score:g} of {report.max_score:g}."
    errors = len(report.errors)
    found = f"{counted(errors, 'error')} and {counted(len(report.findings) - errors, 'note')}"
    score = f"{report.score:g} of {report.max_score:g}"
    if report.adjustments:
        score += f", with an adjustment of {report.adjustment:+g}"
    if report.is_partial:
        score += f", with only the pieces {report.pieces}"
    if report.stage is None:
        return f"{'Passed:' if report.passed else 'Found'} {found}. Score: {score}."
    return (
        f"Stage {report.stage} {'passed' if report.passed else 'is not done yet'}: {found}. "
        f"Points up to this stage: {score}. "
        "The real score needs a check of the whole homework."
    )


def boards(finding: Finding) -> list[Line]:
    """The right board beside the student's, if they differ."""
    if not finding.prints:
        return []
    from tetris.compare.outputs import explain_print  # late, as a flawless class needs none

    lines = explain_print(*finding.prints)
    return [*lines, line(_UNKNOWN_CELL, "dim")] if "?" in finding.prints[1] else lines


def effects(finding: Finding) -> list[str]:
    """A heading and then each effect, or nothing."""
    texts = [
        f"{each.message} ({each.source.file}:{each.source.line})" if each.source else each.message
        for each in finding.effects
    ]
    return ["Seen with it, and probably from the same cause:", *texts] if texts else []


def cases(credit: Credit) -> str:
    return f"{credit.cases_passed} of {counted(credit.cases, 'case')}"


def shared_losses(report: Report) -> list[str]:
    """Why a memory area loses points for what is no mistake of its own."""
    methods = [c for area, c in report.credits.items() if area not in (Area.SIZES, Area.SAFETY)]
    kinds = {error.kind for error in report.errors}
    kinds |= {effect.kind for error in report.errors for effect in error.effects}
    reasons = [_WRONG_BOARDS] if any(each.cases_passed < each.cases for each in methods) else []
    return [*reasons, _SPARE_CELLS] if Kind.OVERSIZED_ARRAY in kinds else reasons


def score_rows(report: Report) -> list[ScoreRow]:
    rows = [_area_row(area, credit, report) for area, credit in report.credits.items()]
    if extra := report.extra_credit:
        rows.append(ScoreRow("extra credit", extra.points, extra.most, cases(extra)))
    for deduction, points in (report.penalties or {}).items():
        if points:
            name = "cap" if isinstance(deduction, Cap) else "penalty"
            rows.append(ScoreRow(name, -points, None, _reason(deduction, report)))
    return [*rows, *adjustment_rows(report)]


def _area_row(area: Area, credit: Credit, report: Report) -> ScoreRow:
    """A method that leaks may leave every board right. Its row must not look flawless."""
    errors = (each for each in entries(report) if each.finding.severity is Severity.ERROR)
    own = [str(each.number) for each in errors if area in each.finding.method_areas]
    note = cases(credit)
    if own and credit.cases_passed == credit.cases:
        note = f"but see error{'s' * (len(own) > 1)} {joined(own)}, charged below"
    return ScoreRow(report.area_names[area], credit.points, credit.most, note, bool(own))


def adjustment_rows(report: Report) -> list[ScoreRow]:
    adjustments = () if report.problem else report.adjustments or ()
    return [ScoreRow("adjustment", each.points, None, each.reason) for each in adjustments]


def shown_rows(report: Report) -> list[ScoreRow]:
    """The areas of a class that never ran would all be 0."""
    return score_rows(report) if report.was_played else adjustment_rows(report)


def _reason(deduction: Deduction, report: Report) -> str:
    if isinstance(deduction, Cap):
        return f"at most {report.checked_score:g} until {deduction.lifted_when}"
    if isinstance(deduction, Minimum):
        return f"so that an area's errors cost at least {report.least_per_area:g}"
    return TITLES[deduction]
