"""Fill in the page: the slides, the script and any source."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.reader import Source, as_typed
from tetris.files.styled import shortened
from tetris.files.templates import render
from tetris.memory.diagram.board_view import has_air_on_top
from tetris.memory.diagram.legend import AIR_ON_TOP, FULL_ROW, Entry, legend, wrong_order_legend
from tetris.memory.model.phase import Phase
from tetris.memory.model.recording import TracedCall
from tetris.memory.script_trace import check_step
from tetris.memory.stepper import by_line, by_phase, what_if
from tetris.memory.stepper.address import Address, slide_at
from tetris.memory.stepper.painter import Painter, anchor, diagrams_of
from tetris.memory.stepper.slides import CallSlides, Slide

MAX_STEPS, MAX_LINES = 2_000, 20_000


class Opening(NamedTuple):
    """Where the page opens."""

    step: int = 0
    slide: int = 0
    address: str = ""  # in place of those two


class _Piece(NamedTuple):
    """A part of a script's line. A call has an anchor, and may be marked as going wrong."""

    text: str
    anchor: str = ""
    mark: str = ""


def check_length(steps: int, lines: int) -> None:
    if steps > MAX_STEPS or lines > MAX_LINES:
        raise FormatError(
            f"the stepper takes at most {MAX_STEPS:,} steps and {MAX_LINES:,} lines: "
            "shorten the script, or use the text or JSON format"
        )


def page(
    name: str,
    lines: Sequence[str],
    trace: Sequence[TracedCall],
    opening: Opening | Address | None = None,
    sources: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """With `sources` it steps by line, and by default opens where something first goes wrong."""
    check_length(len(trace), len(lines))
    is_by_line = sources is not None
    maker = by_line if is_by_line else by_phase
    calls: list[CallSlides] = list(maker.slides_of(trace))
    slides = [slide for call in calls for slide in call.slides]
    if isinstance(opening, Address):
        opening = _opening_at(opening, calls[opening.step])
    files = list(dict.fromkeys(slide.source.file for slide in slides if slide.source))
    painter = Painter(calls, files, animated=not is_by_line)
    return render(
        "memory/stepper/parts/page.html.jinja",
        title=name,
        by_line=is_by_line,
        slides=slides,
        metrics=painter.metrics,
        legend=_legend(slides, is_by_line),
        wrong_order_legend=[] if is_by_line else list(wrong_order_legend()),
        totals=list(slides[0].totals),
        script=_script_listing(lines, calls),
        sources={file: list(map(_shown, (sources or {})[file])) for file in files},
        data={
            "steps": list(map(painter.step, calls)),
            "pool": painter.pool.values,
            "shapes": painter.shapes.parts,
            "opening": (opening or _first_alarm(calls))._asdict(),
            "phases": [phase.name.lower() for phase in Phase if phase is not Phase.UNCHANGED],
            "lastWrongStep": what_if.MAX_STEPS,
            "geometry": {"labels": painter.metrics.labels, "pitch": painter.metrics.pitch},
            "quizId": _quiz_id(calls),
        },
    )


def script_page(
    script: Source,
    trace: Iterable[TracedCall],
    first: Address | None = None,
    sources: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """It opens at `first`. A script that is too long is not played to its end."""
    lines = [as_typed(text) for text in islice(script.lines(), MAX_LINES + 1)]
    check_length(0, len(lines))
    steps = list(islice(trace, MAX_STEPS + 1))
    check_length(len(steps), 0)
    check_step(first.step if first else 0, len(steps) - 1)
    return page(Path(script.name).name, lines, steps, first, sources)


def frame(html: str, name: str, height: int | None = None) -> str:
    """A page inside another, with an origin of its own. With no height, a style sheet gives one."""
    return render("memory/stepper/parts/frame.html.jinja", html=html, name=name, height=height)


def _legend(slides: Sequence[Slide], is_by_line: bool) -> list[Entry]:
    entries = [*legend(diagrams_of(slides), by_line=is_by_line), FULL_ROW]
    pictures = (each for slide in slides for each in (*slide.boards, slide.second) if each)
    boards = {id(picture.board): picture.board for picture in pictures}
    if any(map(has_air_on_top, boards.values())):
        entries.append(AIR_ON_TOP)
    return entries


def _quiz_id(calls: Sequence[CallSlides]) -> str:
    """Saved answers go by this, so that a page with other questions does not inherit them."""
    questions = [(str(call.traced.change.call), call.quiz.questions) for call in calls if call.quiz]
    return sha256(ascii(questions).encode()).hexdigest()[:16]


def _opening_at(address: Address, call: CallSlides) -> Opening:
    if address.is_whole_step:
        return Opening(address.step)
    is_question = slide_at(address, call).phase is None
    return Opening(address=f"{address}&predict" if is_question else str(address))


def _first_alarm(calls: Sequence[CallSlides]) -> Opening:
    for step, call in enumerate(calls):
        for number, slide in enumerate(call.slides):
            if slide.is_alarm:
                return Opening(step, number)
    return Opening()


def _shown(text: str) -> str:
    return shortened(text.expandtabs(4), 300)


def _script_listing(lines: Sequence[str], calls: Sequence[CallSlides]) -> list[list[_Piece]]:
    marks = {call.traced.place: "" for call in calls}
    marks |= {c.traced.place: "alarm" for c in calls if any(each.is_alarm for each in c.slides)}
    marks |= {c.traced.place: "differs" for c in calls if c.traced.expected is not None}
    places = defaultdict(list)
    for place in sorted(marks):
        places[place.line].append(place)
    listing = []
    for number, text in enumerate(lines, 1):
        pieces, done = [], 0
        for place in places[number]:
            pieces.append(_Piece(_shown(text[done : place.start])))
            pieces.append(
                _Piece(_shown(text[place.start : place.end]), anchor(place), marks[place])
            )
            done = place.end
        listing.append([*pieces, _Piece(_shown(text[done:]))])
    return listing
