"""A report, for a student to read in a terminal."""

import re
from textwrap import wrap

from tetris.files.styled import Line, line, visible
from tetris.homework.judge.findings import Finding, Severity
from tetris.homework.judge.score.areas import Standing
from tetris.homework.report import words
from tetris.homework.report.excerpt import Colour, excerpt_of
from tetris.homework.result import Report
from tetris.pieces import ROTATIONS

_STANDINGS = {
    Standing.RIGHT: "green",
    Standing.WRONG: "bold red",
    Standing.NOT_WRITTEN: "yellow",
    Standing.NOT_KNOWN: "yellow",
}
_SEVERITIES = {Severity.ERROR: "bold red", Severity.NOTE: "bold yellow"}
_COLOURS = {Colour.KEYWORD: "blue", Colour.LITERAL: "magenta", Colour.COMMENT: "dim"}
_LISTED_CALLS, _WIDTH = 30, 76


def describe(report: Report) -> list[Line]:
    """It ends with the list and the score, which are what stays on the screen."""
    lines, entries = [line(words.heading(report), "bold")], words.entries(report)
    lines += [line(remark, "dim") for remark in words.remarks(report, is_brief=True)]
    parts = [finding_lines(entry, report) for entry in entries]
    parts += [grid(report), _score(report), list_to_mend(report) if entries else []]
    for part in filter(None, parts):
        lines += [line(), *part]
    verdict, style = words.verdict(report), "bold green" if report.passed else "bold"
    sentences = [verdict] if report.stage is None else re.split(r"(?<=\.) ", verdict)
    return [*lines, line(), *(line(sentence, style) for sentence in sentences)]


def list_to_mend(report: Report) -> list[Line]:
    lines = [line(words.list_heading(report), "bold")]
    for number, title, where, cost, finding in words.entries(report):
        lines.append([(f"{number:2}. {title}: ", ""), (cost, _SEVERITIES[finding.severity])])
        lines += [line(f"    {text}", "dim") for text in wrap(visible(where), _WIDTH - 2)]
    if overlap := words.overlap(report):
        lines.append(line(overlap, "dim"))
    return lines


def finding_lines(entry: words.Entry, report: Report) -> list[Line]:
    finding = entry.finding
    sentences, *quoted = finding.detail.split("\n")
    body = [*map(line, wrap(visible(sentences), _WIDTH)), *map(line, quoted)]
    if finding.shows_source:
        body += [line(), *_excerpt(finding, report)]
    if statements := finding.script.splitlines():
        if len(statements) > _LISTED_CALLS:  # it must stay whole, so it is set closer
            statements = _packed(statements)
        body += [line(), *(line(f"  {text}", "cyan") for text in statements)]
    if boards := words.boards(finding):
        body += [line(), *boards]
    if finding.effects:
        opening, *others = words.effects(finding)
        body += [line(), line(opening)]
        for text in others:
            body += map(
                line, wrap(visible(text), _WIDTH, initial_indent="- ", subsequent_indent="  ")
            )
    severity = f"{finding.severity}: ", _SEVERITIES[finding.severity]
    heading = [(f"{entry.number}. ", "bold"), severity, (entry.title, "bold")]
    return [heading, *([("  ", ""), *spans] for spans in body)]


def _excerpt(finding: Finding, report: Report) -> list[Line]:
    lines = [line(f"{words.place(finding)}:", "bold")]
    for number, pieces, is_blamed in excerpt_of(finding, report.sources):
        margin = (f">{number:5}  ", "bold red") if is_blamed else (f" {number:5}  ", "dim")
        lines.append([margin, *((text, _COLOURS.get(colour, "")) for text, colour in pieces)])
    return lines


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
    """Only the pieces that are not right at every rotation."""
    lines: list[Line] = []
    for piece in report.pieces if report.orientations else "":
        standings = [report.orientations[piece, rotation] for rotation in ROTATIONS]
        if set(standings) != {Standing.RIGHT}:
            cells = [(f"{each:13}", _STANDINGS[each]) for each in standings]
            lines.append([(f"{piece:7}", "bold"), *cells])
    heading = line("piece  " + "".join(f"{rotation:<13}" for rotation in ROTATIONS), "dim")
    return lines and [heading, *lines]


def _score(report: Report) -> list[Line]:
    lines = []
    for row in words.shown_rows(report):
        most = "" if row.most is None else f" of {row.most:g}"
        points = (
            f"{row.points:>4g}{most:9}",
            "" if row.is_full and not row.has_an_error else "bold red",
        )
        lines.append([(f"{row.name:25}", ""), points, (row.note, "dim")])
    return lines and lines + [line(reason, "dim") for reason in words.shared_losses(report)]
