"""A trace's steps as text and as JSON."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from tetris.compare.outputs import explain_print
from tetris.files.styled import Line, line
from tetris.memory.captions import line_captions
from tetris.memory.diagram.characters import WIDTH, describe
from tetris.memory.model.events import Event
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.recording import TracedCall
from tetris.memory.model.snapshot import printed
from tetris.memory.step import Step, step_of

JSON_VERSION = 1
_LEDGER = [each.name for each in fields(Step) if each.repr]


def text_lines(traced: TracedCall, number: int, width: int = WIDTH) -> list[Line]:
    lines = describe(traced, number, width)
    if traced.recording:
        lines += [line(), *line_captions.listing(traced.recording)]
    if traced.is_truncated:
        lines.append(line(line_captions.TRUNCATED, "dim"))
    lines += [line(words, "bold red") for words in line_captions.alarms(traced)]
    if traced.expected is not None:
        lines += explain_print(printed(traced.expected), printed(traced.change.after.contents()))
    return lines


def json_pieces(trace: Iterable[tuple[int, TracedCall]]) -> Iterator[str]:
    """The JSON document, a step to a line, without holding the steps."""
    yield f'{{"version": {JSON_VERSION}, "steps": ['
    for index, (_, traced) in enumerate(trace):
        step = step_of(traced.change)
        record = {name: getattr(step, name) for name in _LEDGER} | _by_line(traced)
        text = json.dumps(record, default=lambda array: {"name": array.name, "size": array.size})
        yield f"{',' if index else ''}\n  {text}"
    yield "\n]}\n"


def _by_line(traced: TracedCall) -> dict[str, Any]:
    recording = traced.recording
    if recording is None:
        return {"events": [], "leaked": []}
    return {
        "events": list(map(_event, recording.events)),
        "leaked": [
            {
                "size": leak.array.size,
                "source": _source(leak.allocated_at),
                "lost_at": _source(leak.lost_at),
            }
            for leak in recording.leaks
        ],
        "faults": [
            {"kind": mistake.kind, "message": mistake.detail, "source": _source(source)}
            for mistake, source in recording.faults
        ],
        "returned": recording.outcome.returned,
        "expected": None if traced.expected is None else printed(traced.expected),
        "truncated": recording.outcome.truncated,
    }


def _event(event: Event) -> dict[str, Any]:
    size = {} if event.size is None else {"size": event.size}
    return {"kind": event.kind, "source": _source(event.source), **size}


def _source(source: SourceLine | None) -> dict[str, Any] | None:
    return source._asdict() if source else None
