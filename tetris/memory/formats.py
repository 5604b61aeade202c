"""A trace's steps as text and as JSON."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from tetris.compare.outputs import explain_print
from tetris.files.styled import Line, line
from tetris.memory.draw import narration
from tetris.memory.draw.characters import WIDTH, describe
from tetris.memory.model.events import Event
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.replay import Act
from tetris.memory.model.snapshot import printed
from tetris.memory.step import Step, step_of

JSON_VERSION = 1
_LEDGER = [each.name for each in fields(Step) if each.repr]


def text_lines(act: Act, number: int, width: int = WIDTH) -> list[Line]:
    lines = describe(act.change, number, width)
    if act.passage:
        lines += [line(), *narration.listing(act.passage)]
        lines += [line(narration.CUT_SHORT, "dim")] * act.passage.outcome.cut_short
    lines += [line(words, "bold red") for words in narration.alarms(act)]
    if act.expected is not None:
        lines += explain_print(printed(act.expected), printed(act.change.after.contents()))
    return lines


def json_pieces(acts: Iterable[tuple[int, Act]]) -> Iterator[str]:
    """The JSON document, a step to a line, without holding the steps."""
    yield f'{{"version": {JSON_VERSION}, "steps": ['
    for index, (_, act) in enumerate(acts):
        step = step_of(act.change)
        record = {name: getattr(step, name) for name in _LEDGER} | _by_line(act)
        text = json.dumps(record, default=lambda array: {"name": array.name, "size": array.size})
        yield f"{',' if index else ''}\n  {text}"
    yield "\n]}\n"


def _by_line(act: Act) -> dict[str, Any]:
    passage = act.passage
    if passage is None:
        return {"events": [], "leaked": []}
    return {
        "events": list(map(_event, passage.events)),
        "leaked": [
            {
                "size": leak.held.array.size,
                "source": _source(leak.allocated_at),
                "lost_at": _source(leak.lost_at),
            }
            for leak in passage.leaks
        ],
        "faults": [
            {
                "kind": frame.fault.kind,
                "message": frame.fault.detail,
                "source": _source(frame.source),
            }
            for frame in passage.frames
            if frame.fault
        ],
        "returned": passage.outcome.after is not None,
        "expected": None if act.expected is None else printed(act.expected),
        "truncated": passage.outcome.cut_short,
    }


def _event(event: Event) -> dict[str, Any]:
    size = {} if event.size is None else {"size": event.size}
    return {"kind": event.kind, "source": _source(event.source), **size}


def _source(source: SourceLine | None) -> dict[str, Any] | None:
    return source._asdict() if source else None
