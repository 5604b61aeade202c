"""A result, for a student to read and for an autograder."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

from tetris.check.findings import POINTS, TITLES, Finding, Result
from tetris.script.compare import explain_print
from tetris.styled import Line, counted, line, plain, shortened, visible

JSON_VERSION = 1
TOTAL = sum(POINTS.values())


def describe(result: Result) -> list[Line]:
    lines = [line(result.path, "bold"), *(line(remark, "dim") for remark in result.remarks)]
    for finding in result.findings:
        lines += [line(), *_finding(finding)]
    return [*lines, line(), line(_verdict(result), "bold green" if result.passed else "bold red")]


def _verdict(result: Result) -> str:
    errors = len(result.errors)
    return (
        f"{'Passed' if result.passed else 'Failed'}: {counted(errors, 'error')} and "
        f"{counted(len(result.findings) - errors, 'note')} in {counted(result.games, 'game')}, "
        f"{result.random_games:,} of them random. Score: {score(result)} of {TOTAL}."
    )


def score(result: Result) -> int:
    return sum(result.points().values())


def _finding(finding: Finding) -> list[Line]:
    style = "bold red" if finding.severity == "error" else "bold yellow"
    sentences, *quoted = finding.detail.split("\n")
    body = [*map(line, wrap(visible(sentences), 76)), *map(line, quoted)]
    if source := finding.source:
        body += [line(), [(f"{source.file}:{source.line}: ", "bold"), (shortened(source.text), "")]]
    if finding.script:
        body += [line(), *(line(f"  {text}", "cyan") for text in finding.script.splitlines())]
    if finding.prints:
        body += [line(), *explain_print(*finding.prints)]
    heading = [(f"{finding.severity}: ", style), (TITLES[finding.kind], "bold")]
    return [heading, *([("  ", ""), *spans] for spans in body)]


def _as_data(result: Result) -> dict[str, Any]:
    findings = [
        {
            "kind": finding.kind,
            "severity": finding.severity,
            "message": finding.message,
            "script": finding.script,
            "source": finding.source and finding.source._asdict(),
            "expected": finding.prints and finding.prints[0],
            "actual": finding.prints and finding.prints[1],
        }
        for finding in result.findings
    ]
    return {
        "path": result.path,
        "passed": result.passed,
        "score": score(result),
        "random_games": result.random_games,
        "remarks": result.remarks,
        "findings": findings,
    }


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    if len(results) == 1:
        return {"version": JSON_VERSION, **_as_data(results[0])}
    passed = all(result.passed for result in results)
    return {"version": JSON_VERSION, "passed": passed, "submissions": list(map(_as_data, results))}


def _areas(result: Result) -> list[tuple[str, int, str]]:
    """Each area, its points, and why. A finding is spelt out only under its first area."""
    told: list[Finding] = []
    areas = []
    for area, points in result.points().items():
        parts = []
        for finding in (each for each in result.findings if area in each.areas):
            again = f"{TITLES[finding.kind]}: see above."
            parts.append(again if finding in told else plain(_finding(finding)))
            told.append(finding)
        if not points and not any(area in error.areas for error in result.errors):
            parts.append("Not reached: other errors stop every game that would test this.")
        areas.append((area, points, "\n\n".join(parts) or "No mistake found."))
    return areas


def as_gradescope(result: Result) -> dict[str, Any]:
    tests = [
        {
            "name": area,
            "score": points,
            "max_score": POINTS[area],
            "status": "passed" if points else "failed",
            "output": why,
            "output_format": "text",
        }
        for area, points, why in _areas(result)
    ]
    summary = "\n".join([*result.remarks, _verdict(result)])
    return {"score": score(result), "output": summary, "output_format": "text", "tests": tests}


def as_submitty(result: Result) -> dict[str, Any]:
    noted = {area for finding in result.findings for area in finding.areas}
    messages = [{"message": remark, "status": "information"} for remark in result.remarks]
    messages += [
        {
            "message": f"{area}: {points} of {POINTS[area]}\n{why}",
            "status": "failure" if not points else "warning" if area in noted else "success",
        }
        for area, points, why in _areas(result)
    ]
    return {"status": "success", "data": {"score": score(result) / TOTAL, "message": messages}}
