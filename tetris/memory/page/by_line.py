"""Slides for a student's own code: one for each line that ran, and one as each call returns."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tetris.files.templates import render
from tetris.memory.draw import narration
from tetris.memory.draw.board_view import of_columns
from tetris.memory.draw.diagram import State, entry_signs
from tetris.memory.draw.layout import lay_out
from tetris.memory.draw.line_scene import LineScene, OnTheShelf
from tetris.memory.draw.seating import History, Seating
from tetris.memory.draw.story import Phase
from tetris.memory.model.events import EventKind
from tetris.memory.model.recording import Frame, Recording, TracedCall
from tetris.memory.model.snapshot import Snapshot
from tetris.memory.page.slides import ACROSS, UP_BY_LINE, CallSlides, Slide, picture_of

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
        seating = Seating(recording, self._history)
        last_frames = {run: n for n, frame in enumerate(recording.frames) for run in frame.loops}
        picture, was_quiet = None, False
        for number, frame in enumerate(recording.frames):
            self._events.update(event.kind for event in frame.events)
            self._leaks += len(frame.leaks)
            is_quiet = not (frame.events or frame.mistake or frame.leaks)
            if not (picture and is_quiet and was_quiet):  # lines that only read share one picture
                picture = self._picture(traced, frame, seating)
            blame = traced.blames.get(number, "")
            is_alarm = bool(frame.mistake or frame.leaks or blame)
            yield picture._replace(
                name=str(number + 1),
                sentence=f"{narration.sentence(frame, earlier, seating.board)} {blame}".strip(),
                source=frame.source,
                is_stop=is_alarm or any(each.kind is not EventKind.WRITE for each in frame.events),
                is_alarm=is_alarm,
                after_loop=last_frames[frame.loops[-1]] + 1 if frame.loops else None,
            )
            earlier, was_quiet = frame.memory, is_quiet
        if recording.outcome.returned:
            yield self._picture(traced, Frame(None, recording.end), seating)._replace(
                name="return",
                sentence=narration.closing(traced),
                is_stop=True,
                is_alarm=bool(narration.complaints(traced)),
            )

    def _picture(self, traced: TracedCall, frame: Frame, seating: Seating) -> Slide:
        """A slide that lacks its words."""
        scene = LineScene(frame, seating, self._history)
        totals = {
            "arrays allocated": self._events[EventKind.ALLOCATE],
            "writes": self._events[EventKind.WRITE],
            "arrays freed": self._events[EventKind.FREE],
            "arrays leaked": self._leaks,
        }
        diagram, shelf = lay_out(scene, ACROSS, UP_BY_LINE), _shelf(scene.shelf())
        board = picture_of(frame.memory.boards.get(seating.board, Snapshot()), diagram)
        slide = Slide("", Phase.UNCHANGED, "", totals, diagram, (board,), shelf=shelf)
        if traced.expected is not None:
            return slide._replace(second=picture_of(of_columns(traced.expected), diagram))
        if seating.others:
            name = seating.others[0]
            other = picture_of(frame.memory.boards.get(name, Snapshot()), diagram)
            return slide._replace(second=other, second_name=name)
        return slide


def _shelf(shelved: list[OnTheShelf]) -> str:
    """The latest first."""
    if not shelved:
        return ""
    shown = [(each, entry_signs(each.array), _words(each)) for each in shelved[::-1][:_SHELVED]]
    return render(
        "memory/page/parts/shelf.html.jinja", shown=shown, hidden=len(shelved) - len(shown)
    )


def _words(shelved: OnTheShelf) -> str:
    if shelved.state is State.FREED:
        return "freed"
    if shelved.leak:
        return f"leaked: {narration.leak_words(shelved.leak)}"
    if owner := shelved.array.owner:
        return f"{owner.board}.{owner.label}"
    return shelved.array.name or "a local"
