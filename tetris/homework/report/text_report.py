"""A report, for a student to read."""

from textwrap import wrap
from typing import NamedTuple

from tetris.compare.outputs import explain_print
from tetris.files.styled import Line, counted, line, shortened, visible
from tetris.homework.assignment import Area
from tetris.homework.judge.findings import TITLES, Finding, Report, Severity
from tetris.homework.judge.score import Credit, Standing
from tetris.pieces import ROTATIONS

_STYLES = {
    Standing.RIGHT: "green",
    Standing.WRONG: "bold red",
    Standing.NOT_WRITTEN: "yellow",
    Standing.NOT_KNOWN: "yellow",
}
_LISTED_FILES, _LISTED_CALLS = 12, 30
SHARED_LOSS = "A case with a wrong board earns nothing for exact sizes or memory safety either."


class ScoreRow(NamedTuple):
    """A line of the score: an area, the extra credit or the penalties."""

    name: str
    points: float
    most: float
    note: str

    @property
    def is_full(self) -> bool:
        return self.points >= self.most


def describe(report: Report) -> list[Line]:
    lines = [line(report.path, "bold"), *(line(remark, "dim") for remark in remarks(report))]
    for finding in report.findings:
        lines += [line(), *finding_lines(finding)]
    if report.orientations:
        lines += [line(), *grid(report), line(), *_areas(report)]
    return [*lines, line(), line(verdict(report), "bold green" if report.passed else "bold red")]


def remarks(report: Report) -> list[str]:
    def listed(names: list[str]) -> str:
        more = f" and {len(names) - _LISTED_FILES:,} more" if names[_LISTED_FILES:] else ""
        return ", ".join(names[:_LISTED_FILES]) + more or "none"

    if not report.used and not report.left_out:
        return report.remarks
    files = f"Files used: {listed(report.used)}. Left out: {listed(report.left_out)}."
    return [*report.remarks, files]


def verdict(report: Report) -> str:
    if report.score is None:
        return f"No grade: {report.problem}."
    errors = len(report.errors)
    only = f", with only the pieces {report.pieces}" if report.is_partial else ""
    return (
        f"{'Passed' if report.passed else 'Failed'}: {counted(errors, 'error')} and "
        f"{counted(len(report.findings) - errors, 'note')} in {counted(report.games, 'game')}, "
        f"{report.random_games:,} of them random. "
        f"Score: {report.score:g} of {report.max_score:g}{only}."
    )


def finding_lines(finding: Finding) -> list[Line]:
    style = "bold red" if finding.severity is Severity.ERROR else "bold yellow"
    sentences, *quoted = finding.detail.split("\n")
    body = [*map(line, wrap(visible(sentences), 76)), *map(line, quoted)]
    if source := finding.source:
        body += [line(), [(f"{source.file}:{source.line}: ", "bold"), (shortened(source.text), "")]]
    if statements := finding.script.splitlines():
        if len(statements) > _LISTED_CALLS:  # it must stay whole, so it is set closer
            statements = _packed(statements)
        body += [line(), *(line(f"  {text}", "cyan") for text in statements)]
    if finding.prints:
        body += [line(), *explain_print(*finding.prints)]
    if finding.effects:
        opening, *others = effects(finding)
        listed = (
            wrap(visible(text), 76, initial_indent="- ", subsequent_indent="  ") for text in others
        )
        body += [line(), line(opening), *(line(text) for lines in listed for text in lines)]
    heading = [(f"{finding.severity}: ", style), (TITLES[finding.kind], "bold")]
    return [heading, *([("  ", ""), *spans] for spans in body)]


def effects(finding: Finding) -> list[str]:
    """A heading and then each effect, or nothing."""
    texts = [
        f"{each.message} ({each.source.file}:{each.source.line})" if each.source else each.message
        for each in finding.effects
    ]
    return ["Seen with it, and probably from the same cause:", *texts] if texts else []


def _packed(statements: list[str]) -> list[str]:
    packed = [""]
    for text in statements:
        if "#" in text or "//" in text:
            packed += [text, ""]
        elif len(packed[-1]) + len(text) < 74:
            packed[-1] += f"{text.removesuffix(';')}; "
        else:
            packed.append(f"{text.removesuffix(';')}; ")
    return [text.rstrip() for text in packed if text]


def grid(report: Report) -> list[Line]:
    lines = [line("piece  " + "".join(f"{rotation:<13}" for rotation in ROTATIONS), "dim")]
    for piece in report.pieces:
        standings = [report.orientations[piece, rotation] for rotation in ROTATIONS]
        lines.append(
            [(f"{piece:7}", "bold"), *((f"{each:13}", _STYLES[each]) for each in standings)]
        )
    return lines


def cases(credit: Credit) -> str:
    return f"{credit.cases_passed} of {counted(credit.cases, 'case')}"


def has_shared_loss(report: Report) -> bool:
    methods = [c for area, c in report.credits.items() if area not in (Area.SIZES, Area.SAFETY)]
    return any(credit.cases_passed < credit.cases for credit in methods)


def score_rows(report: Report) -> list[ScoreRow]:
    credits = [*report.credits.items(), ("extra credit", report.extra_credit)]
    rows = [ScoreRow(name, each.points, each.most, cases(each)) for name, each in credits if each]
    if report.penalties is not None:
        points = 0 - sum(report.penalties.values())  # so that none is 0, and not -0
        rows.append(ScoreRow("penalties", points, 0, ", ".join(report.penalties)))
    return rows


def _areas(report: Report) -> list[Line]:
    lines = []
    for row in score_rows(report):
        points = f"{row.points:>4g} of {row.most:<5g}", "" if row.is_full else "bold red"
        lines.append([(f"{row.name:25}", ""), points, (row.note, "dim")])
    if has_shared_loss(report):
        lines.append(line(SHARED_LOSS, "dim"))
    return lines
