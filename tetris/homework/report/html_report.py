"""A report as one page that works offline, with a replay of each finding."""

from collections.abc import Iterator, Sequence

from tetris.compare.outputs import explain_print
from tetris.files.styled import plain
from tetris.homework.judge.findings import TITLES, Finding, Report
from tetris.homework.report import text_report
from tetris.memory.draw.document import document, table
from tetris.memory.page.stepper import Opening, as_text, frame, page
from tetris.pieces import ROTATIONS
from tetris.script.calls import Place

_REPLAY_HEIGHT = 680


def as_html(reports: Sequence[Report]) -> str:
    title = reports[0].path if len(reports) == 1 else f"{len(reports)} submissions"
    return document(f"Check of {title}", (part for report in reports for part in _report(report)))


def _report(report: Report) -> Iterator[str]:
    yield f"<h1>{as_text(report.path)}</h1>"
    verdict = as_text(text_report.verdict(report))
    yield f'<p class="verdict {"right" if report.passed else "wrong"}">{verdict}</p>'
    yield from (f'<p class="faint">{as_text(remark)}</p>' for remark in text_report.remarks(report))
    if report.orientations:
        yield f'<div class="beside">{_areas(report)}{_grid(report)}</div>'
    if report.orientations and text_report.has_shared_loss(report):
        yield f'<p class="faint">{text_report.SHARED_LOSS}</p>'
    for finding in report.findings:
        yield f'<section class="finding {finding.severity}">'
        yield from _finding(finding, report)
        yield "</section>"


def _areas(report: Report) -> str:
    rows = [
        [
            (name, ""),
            (f"{points:g} of {most:g}", "figure " + ("right" if points >= most else "wrong")),
            (cases, "faint"),
        ]
        for name, points, most, cases in text_report.score_rows(report)
    ]
    return table(["area", "points", ""], rows)


def _grid(report: Report) -> str:
    rows = []
    for piece in report.pieces:
        standings = [report.orientations[piece, rotation] for rotation in ROTATIONS]
        rows.append([(piece, ""), *((each, each.name.lower()) for each in standings)])
    return table(["piece", *(f"{rotation}°" for rotation in ROTATIONS)], rows)


def _finding(finding: Finding, report: Report) -> Iterator[str]:
    sentences, *quoted = finding.detail.split("\n")
    yield f"<h2><span>{finding.severity}:</span> {TITLES[finding.kind]}</h2>"
    yield f"<p>{as_text(sentences)}</p>"
    if source := finding.source:
        quoted.append(f"{source.file}:{source.line}: {source.text}")
    statements = finding.script.splitlines()
    prints = plain(explain_print(*finding.prints)).split("\n") if finding.prints else []
    for block in filter(None, [quoted, statements, prints]):
        yield "<pre>" + "\n".join(map(as_text, block)) + "</pre>"
    if replay := finding.replay:
        trace = [
            traced._replace(place=Place(line, 0, len(statements[line - 1])))
            for line, traced in replay.calls.items()
        ]
        last = trace[-1].recording
        assert last
        slide = len(last.frames) if replay.frame is None else replay.frame
        stepper = page("replay", statements, trace, Opening(len(trace) - 1, slide), report.sources)
        yield frame(stepper, f"Replay: {TITLES[finding.kind]}", _REPLAY_HEIGHT)
