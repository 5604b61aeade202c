"""A report as one page that works offline, with a replay of each finding."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tetris.files.styled import plain
from tetris.files.templates import render
from tetris.homework.judge.findings import Replay
from tetris.homework.report import words
from tetris.homework.report.excerpt import ShownLine, excerpt_of
from tetris.homework.result import Report
from tetris.pieces import ROTATIONS
from tetris.script.calls import Place

_CODE = re.compile(r"`([^`]+)`")


class _Section(NamedTuple):
    """A finding, as the template takes it."""

    entry: words.Entry
    sentences: list[str]  # prose and code by turns
    quoted: list[str]  # such as the compiler's own words
    excerpt: list[ShownLine]
    script: list[str]
    boards: list[str]
    effects: list[list[str]]  # a heading and then each one, cut in the same way
    replay: str  # a frame, as HTML


def as_html(reports: Sequence[Report]) -> str:
    title = words.heading(reports[0]) if len(reports) == 1 else f"{len(reports)} submissions"
    return render(
        "homework/report/templates/report.html.jinja",
        title=f"Check of {title}",
        reports=[
            (each, [_section(entry, each) for entry in words.entries(each)]) for each in reports
        ],
        rotations=ROTATIONS,
        words=words,
    )


def _section(entry: words.Entry, report: Report) -> _Section:
    finding = entry.finding
    (sentences, *quoted), script = finding.detail.split("\n"), finding.script.splitlines()
    lines, replay = excerpt_of(finding, report.sources) if finding.shows_source else [], ""
    if finding.replay:
        replay = _stepper(finding.replay, script, report, f"Replay: {entry.title}")
    boards = plain(words.boards(finding)).splitlines()
    effects = [_CODE.split(text) for text in words.effects(finding)]
    return _Section(entry, _CODE.split(sentences), quoted, lines, script, boards, effects, replay)


def _stepper(replay: Replay, script: list[str], report: Report, title: str) -> str:
    """It opens where the last call goes wrong, or else where it returns."""
    from tetris.memory.stepper.page import Opening, frame, page  # late: a terminal needs none of it

    trace = []
    for line, traced in replay.calls.items():
        text = script[line - 1]
        statement = text.partition(";")[0].partition("#")[0]  # without any comment
        trace.append(traced.at(Place(line, 0, len(text)), statement))
    slide = len(trace[-1].frames) if replay.frame is None else replay.frame
    opening = Opening(len(trace) - 1, slide)
    return frame(page("replay", script, trace, opening, report.sources), title)
