"""A report as one page that works offline, with a replay of each finding."""

from collections.abc import Sequence
from typing import NamedTuple

from tetris.compare.outputs import explain_print
from tetris.files.styled import plain
from tetris.files.templates import render
from tetris.homework.judge.findings import TITLES, Finding, Replay, Report, Severity
from tetris.homework.report import text_report
from tetris.memory.page.stepper import Opening, frame, page
from tetris.pieces import ROTATIONS
from tetris.script.calls import Place

_REPLAY_HEIGHT = 680


class _Section(NamedTuple):
    """A finding, as the template takes it."""

    severity: Severity
    title: str
    sentences: str
    blocks: list[list[str]]  # lines to set as they are: source, the script, the two prints
    effects: list[str]  # a heading, and then each one
    replay: str  # a frame, as HTML


def as_html(reports: Sequence[Report]) -> str:
    title = reports[0].path if len(reports) == 1 else f"{len(reports)} submissions"
    return render(
        "homework/report/templates/report.html.jinja",
        title=f"Check of {title}",
        reports=[
            (each, [_section(finding, each) for finding in each.findings]) for each in reports
        ],
        rotations=ROTATIONS,
        words=text_report,
    )


def _section(finding: Finding, report: Report) -> _Section:
    title, (sentences, *quoted) = TITLES[finding.kind], finding.detail.split("\n")
    if source := finding.source:
        quoted.append(f"{source.file}:{source.line}: {source.text}")
    script = finding.script.splitlines()
    prints = plain(explain_print(*finding.prints)).split("\n") if finding.prints else []
    replay = ""
    if finding.replay:
        replay = frame(_stepper(finding.replay, script, report), f"Replay: {title}", _REPLAY_HEIGHT)
    blocks = [block for block in (quoted, script, prints) if block]
    return _Section(
        finding.severity, title, sentences, blocks, text_report.effects(finding), replay
    )


def _stepper(replay: Replay, script: list[str], report: Report) -> str:
    """It opens where the last call goes wrong, or else where it returns."""
    trace = []
    for line, traced in replay.calls.items():
        text = script[line - 1]
        statement = text.partition(";")[0].partition("#")[0]  # without any comment
        trace.append(traced.at(Place(line, 0, len(text)), statement))
    slide = len(trace[-1].frames) if replay.frame is None else replay.frame
    return page("replay", script, trace, Opening(len(trace) - 1, slide), report.sources)
