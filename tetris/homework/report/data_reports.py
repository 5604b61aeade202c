"""A report, for programs: our own JSON, and the two autograders' formats."""

from collections.abc import Iterator, Sequence
from typing import Any

from tetris.files.styled import line, plain
from tetris.homework.assignment import Area
from tetris.homework.intake.submission import Ignored
from tetris.homework.judge.findings import Effect
from tetris.homework.judge.score.areas import Credit
from tetris.homework.report import text_report, words
from tetris.homework.result import Report
from tetris.pieces import ROTATIONS

JSON_VERSION = 1


def _effect_as_data(effect: Effect) -> dict[str, Any]:
    source = effect.source and effect.source._asdict()
    return {"kind": effect.kind, "message": effect.message, "source": source}


def _as_data(report: Report) -> dict[str, Any]:
    findings = [
        {
            "kind": finding.kind,
            "severity": finding.severity,
            "message": finding.message,
            "script": finding.script,
            "source": finding.source and finding.source._asdict(),
            "lines": finding.span and [finding.span[0], finding.span[-1]],
            "expected": finding.prints and finding.prints[0],
            "actual": finding.prints and finding.prints[1],
            "effects": list(map(_effect_as_data, finding.effects)),
            "methods": list(finding.methods),
            "cost": finding.cost,
        }
        for finding in report.findings
    ]
    areas = [
        {"name": area, "score": points, "max_score": most, "cases_passed": passed, "cases": cases}
        for area, (points, most, passed, cases) in report.credits.items()
    ]
    orientations = {
        piece: {rotation: report.orientations[piece, rotation] for rotation in ROTATIONS}
        for piece in (report.pieces if report.orientations else "")
    }
    return {
        "path": report.path,
        "passed": report.passed,
        "score": report.score,
        "max_score": report.max_score,
        "problem": report.problem or None,
        "pieces": report.pieces,
        "stage": report.stage,
        "areas": [] if report.problem or report.is_by_hand else areas,
        "extra_credit": report.extra_credit.points if report.extra_credit else 0,
        "penalties": report.penalties or {},
        "adjustments": [each._asdict() for each in report.adjustments or ()],
        "students": [student._asdict() for student in report.students],
        "orientations": orientations,
        "random_games": report.random_games,
        "files": {"used": report.used, "left_out": report.left_out},
        "remarks": report.setup + report.remarks,
        "findings": findings,
    }


def as_json(reports: Sequence[Report], ignored: Sequence[Ignored] = ()) -> dict[str, Any]:
    if len(reports) == 1:
        data = _as_data(reports[0])
    else:
        passed = all(report.passed for report in reports)
        data = {"passed": passed, "submissions": list(map(_as_data, reports))}
    return {"version": JSON_VERSION, **data, "ignored": [each._asdict() for each in ignored]}


def _by_area(report: Report) -> Iterator[tuple[Area, Credit, list[words.Entry]]]:
    for area, credit in report.credits.items():
        yield area, credit, [each for each in words.entries(report) if area in each.finding.areas]


def as_gradescope(report: Report) -> dict[str, Any]:
    """A finding is spelt out only under its first area."""
    tests, told = [], set()
    for area, credit, entries in _by_area(report):
        parts = [f"{words.cases(credit)} passed."] if credit.cases else []
        if area is Area.ADD_PIECE and (grid := text_report.grid(report)):
            parts.append(plain(grid))
        if area in (Area.SIZES, Area.SAFETY):
            parts += words.shared_losses(report)
        for entry in entries:
            if entry.number in told:
                parts.append(f"{entry.number}. {entry.title}: see above.")
            else:
                parts.append(plain(text_report.finding_lines(entry, report)))
            told.add(entry.number)
        row = words.ScoreRow(report.area_names[area], credit.points, credit.most, "")
        tests.append(_test(row, credit.most, "\n\n".join(parts)))
    tests += [_test(row, 0, row.note) for row in words.score_rows(report)[len(tests) :]]
    summary = [line(words.verdict(report))]
    if report.findings:
        summary += [line(), *text_report.list_to_mend(report), line()]
    output = plain([*summary, *map(line, words.remarks(report))])
    return {"score": report.score, "output": output, "output_format": "text", "tests": tests}


def _test(row: words.ScoreRow, most: float, output: str) -> dict[str, Any]:
    return {
        "name": row.name,
        "score": row.points,
        "max_score": most,
        "status": "passed" if row.is_full else "failed",
        "output": output,
        "output_format": "text",
    }


def as_submitty(report: Report) -> dict[str, Any]:
    """Submitty collapses runs of spaces, so boards are left to the text report."""
    messages = [{"message": text, "status": "information"} for text in words.remarks(report)]
    told = set()
    for area, credit, entries in _by_area(report):
        status = "warning" if entries else "success"
        if credit.points < credit.most:
            status = "failure"
        parts = [f"{report.area_names[area]}: {credit.points:g} of {credit.most:g}."]
        for number, title, _, _, finding in entries:
            parts += [f"{title}."] if number in told else [finding.message, *words.effects(finding)]
            told.add(number)
        messages.append({"message": " ".join(parts), "status": status})
    for name, points, _, note, _ in words.score_rows(report)[len(report.credits) :]:
        messages.append({"message": f"{name}: {points:g}. {note}".strip(), "status": "information"})
    # It takes a share of the test's points, so those must include the extra credit.
    extra = report.extra_credit.most if report.extra_credit else 0
    share = (report.score or 0) / (report.max_score + extra or 1)
    earned = report.extra_credit.points if report.extra_credit else 0
    return {
        "status": "success",
        "data": {"score": share, "message": messages},
        "points": {"score": report.score, "extra_credit": earned},  # for the kit's validator
    }
