"""A report, for programs: our own JSON, and the two autograders' formats."""

from collections.abc import Iterator, Sequence
from typing import Any

from tetris.files.styled import plain
from tetris.homework.assignment import Area
from tetris.homework.judge.findings import TITLES, Effect, Finding, Report
from tetris.homework.judge.score import Credit
from tetris.homework.report import text_report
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
            "expected": finding.prints and finding.prints[0],
            "actual": finding.prints and finding.prints[1],
            "effects": list(map(_effect_as_data, finding.effects)),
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
        "areas": [] if report.problem else areas,
        "extra_credit": report.extra_credit.points if report.extra_credit else 0,
        "penalties": report.penalties or {},
        "students": [student._asdict() for student in report.students],
        "orientations": orientations,
        "random_games": report.random_games,
        "files": {"used": report.used, "left_out": report.left_out},
        "remarks": report.remarks,
        "findings": findings,
    }


def as_json(reports: Sequence[Report]) -> dict[str, Any]:
    if len(reports) == 1:
        return {"version": JSON_VERSION, **_as_data(reports[0])}
    passed = all(report.passed for report in reports)
    return {"version": JSON_VERSION, "passed": passed, "submissions": list(map(_as_data, reports))}


def _explained(report: Report) -> Iterator[tuple[Area, Credit, list[Finding], str]]:
    """Each area with its findings, and why. A finding is spelt out only under its first area."""
    told: list[Finding] = []
    for area, credit in report.credits.items():
        findings = [finding for finding in report.findings if area in finding.areas]
        parts = [f"{text_report.cases(credit)} passed."] if credit.cases else []
        if area is Area.ADD_PIECE and report.orientations:
            parts.append(plain(text_report.grid(report)))
        if area in (Area.SIZES, Area.SAFETY) and text_report.has_shared_loss(report):
            parts.append(text_report.SHARED_LOSS)
        for finding in findings:
            again = f"{TITLES[finding.kind]}: see above."
            parts.append(again if finding in told else plain(text_report.finding_lines(finding)))
            told.append(finding)
        yield area, credit, findings, "\n\n".join(parts)


def as_gradescope(report: Report) -> dict[str, Any]:
    tests: list[dict[str, Any]] = [
        {
            "name": area,
            "score": credit.points,
            "max_score": credit.most,
            "status": "passed" if credit.points == credit.most else "failed",
            "output": why,
            "output_format": "text",
        }
        for area, credit, _, why in _explained(report)
    ]
    for row in text_report.score_rows(report)[len(tests) :]:
        status = "passed" if row.is_full else "failed"
        about = {"status": status, "output": row.note, "output_format": "text"}
        tests.append({"name": row.name, "score": row.points, "max_score": 0} | about)
    summary = plain(
        [[(text, "")] for text in [*text_report.remarks(report), text_report.verdict(report)]]
    )
    return {"score": report.score, "output": summary, "output_format": "text", "tests": tests}


def as_submitty(report: Report) -> dict[str, Any]:
    """Submitty collapses runs of spaces, so boards are left to the text report."""
    messages = [{"message": text, "status": "information"} for text in text_report.remarks(report)]
    told: list[Finding] = []
    for area, credit, findings, _ in _explained(report):
        status = "warning" if findings else "success"
        if credit.points < credit.most:
            status = "failure"
        words = [f"{area}: {credit.points:g} of {credit.most:g}."]
        for each in findings:
            if each in told:
                words.append(f"{TITLES[each.kind]}.")
            else:
                words += [each.message, *text_report.effects(each)]
        told += findings
        messages.append({"message": " ".join(words), "status": status})
    for name, points, _, note in text_report.score_rows(report)[len(report.credits) :]:
        messages.append({"message": f"{name}: {points:g}. {note}".strip(), "status": "information"})
    # It takes a share of the test's points, so those must include the extra credit.
    extra = report.extra_credit.most if report.extra_credit else 0
    share = (report.score or 0) / (report.max_score + extra)
    return {"status": "success", "data": {"score": share, "message": messages}}
