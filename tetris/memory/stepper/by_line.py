"""Slides for a student's own code: one for each line that ran, and one as each call returns."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tetris.files.templates import render
from tetris.memory.captions import line_captions
from tetris.memory.diagram.board_view import of_columns
from tetris.memory.diagram.diagram import State, entry_signs
from tetris.memory.diagram.lanes import History, LanePlan
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.line_scene import LineScene, OnTheShelf
from tetris.memory.model.events import EventKind
from tetris.memory.model.phase import Phase
from tetris.memory.model.recording import Frame, Recording, TracedCall
from tetris.memory.model.snapshot import Snapshot
from tetris.memory.stepper.slides import ACROSS, UP_BY_LINE, CallSlides, Slide, picture_of

_SHELVED = 6


def slides_of(trace: Sequence[TracedCall]) -> Iterator[CallSlides]:
    maker = _SlideMaker()
    for traced in trace:
        assert traced.recording
        yield CallSlides(traced, list(maker.slides(traced, traced.recording)))


class _SlideMaker:
    """Takes a game's calls in order, and keeps its running totals."""

    def __init__(self) -> None:
        self._history = History()
        self._events = Counter[EventKind]()
        self._leaks = 0

    def slides(self, traced: TracedCall, recording: Recording) -> Iterator[Slide]:
        earlier = recording.start
        self._history.arrays |= earlier.arrays
        plan = LanePlan(recording, self._history)
        last_frames = {run: n for n, frame in enumerate(recording.frames) for run in frame.loops}
        picture, was_quiet = None, False
        for number, frame in enumerate(recording.frames):
            self._events.update(event.kind for event in frame.events)
            self._leaks += len(frame.leaks)
            is_quiet = not (frame.events or frame.mistake or frame.leaks)
            if not (picture and is_quiet and was_quiet):  # lines that only read share one picture
                picture = self._picture(traced, frame, plan)
            blame = traced.blames.get(number, "")
            is_alarm = bool(frame.mistake or frame.leaks or blame)
            yield picture._replace(
                name=str(number + 1),
                sentence=f"{line_captions.sentence(frame, earlier, plan.board)} {blame}".strip(),
                source=frame.source,
                is_stop=is_alarm or any(each.kind is not EventKind.WRITE for each in frame.events),
                is_alarm=is_alarm,
                after_loop=last_frames[frame.loops[-1]] + 1 if frame.loops else None,
            )
            earlier, was_quiet = frame.memory, is_quiet
        if recording.outcome.returned:
            yield self._picture(traced, Frame(None, recording.end), plan)._replace(
                name="return",
                sentence=line_captions.closing(traced),
                is_stop=True,
                is_alarm=bool(line_captions.complaints(traced)),
            )

    def _picture(self, traced: TracedCall, frame: Frame, plan: LanePlan) -> Slide:
        """A slide that lacks its words."""
        scene = LineScene(frame, plan, self._history)
        totals = {
            "arrays allocated": self._events[EventKind.ALLOCATE],
            "writes": self._events[EventKind.WRITE],
            "arrays freed": self._events[EventKind.FREE],
            "arrays leaked": self._leaks,
        }
        diagram, shelf = lay_out(scene, ACROSS, UP_BY_LINE), _shelf(scene.shelf())
        board = picture_of(frame.memory.boards.get(plan.board, Snapshot()), diagram)
        slide = Slide("", Phase.UNCHANGED, "", totals, diagram, (board,), shelf=shelf)
        if traced.expected is not None:
            return slide._replace(second=picture_of(of_columns(traced.expected), diagram))
        if plan.others:
            name = plan.others[0]
            other = picture_of(frame.memory.boards.get(name, Snapshot()), diagram)
            return slide._replace(second=other, second_name=name)
        return slide


def _shelf(shelved: list[OnTheShelf]) -> str:
    """The latest first."""
    if not shelved:
        return ""
    shown = [(each, entry_signs(each.array), _words(each)) for each in shelved[::-1][:_SHELVED]]
    return render(
        "memory/stepper/parts/shelf.html.jinja", shown=shown, hidden=len(shelved) - len(shown)
    )


def _words(shelved: OnTheShelf) -> str:
    if shelved.state is State.FREED:
        return "freed"
    if shelved.leak:
        return f"leaked: {line_captions.leak_words(shelved.leak)}"
    if owner := shelved.array.owner:
        return f"{owner.board}.{owner.label}"
    return shelved.array.name or "a local"
