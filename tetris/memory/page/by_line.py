"""Slides for a student's own code: one for each line that ran, and one as each call returns."""

from collections import Counter
from collections.abc import Sequence
from html import escape

from tetris.files.styled import visible
from tetris.memory.draw import narration
from tetris.memory.draw.board_view import of_columns
from tetris.memory.draw.diagram import State, number_sign, pointer_sign
from tetris.memory.draw.elements import sign_of
from tetris.memory.draw.line_layout import Scenery, Shelved
from tetris.memory.model.events import EventKind
from tetris.memory.model.recording import Frame, Recording, TracedCall
from tetris.memory.model.snapshot import Array, Role, Snapshot
from tetris.memory.page.slides import ACROSS, UP, BoardPicture, Chapter, Slide

TOTALS = "arrays allocated", "writes", "arrays freed", "arrays leaked"
_SHOWN = 6  # the phase in which nothing is hidden
_SHELVED, _ENTRIES = 6, 16


def fill(chapters: Sequence[Chapter]) -> None:
    scenery, counts = Scenery(ACROSS, UP), Counter[EventKind | None]()
    for chapter in chapters:
        traced, recording = chapter.traced, chapter.traced.recording
        assert recording
        scenery.begin(recording)
        earlier, drawn = recording.start, None
        for number, frame in enumerate(_frames(recording), 1):
            counts.update([event.kind for event in frame.events] + [None] * len(frame.leaks))
            is_last = number > len(recording.frames)
            busy = bool(frame.events or frame.mistake or frame.leaks or is_last)
            if busy or drawn is None or drawn[0]:  # lines that only read share one picture
                diagram, shelf = scenery.lay_out(frame)
                board = frame.memory.boards.get(traced.change.call.board, Snapshot())
                drawn = busy, diagram, (BoardPicture(board),), _shelf(shelf)
            moves = any(event.kind is not EventKind.WRITE for event in frame.events)
            blame = traced.blames.get(number - 1, "")
            alarm = bool(
                frame.mistake or frame.leaks or blame or (is_last and narration.complaints(traced))
            )
            slide = Slide(
                "return" if is_last else str(number),
                _SHOWN,
                narration.closing(traced)
                if is_last
                else f"{narration.sentence(frame, earlier)} {blame}".strip(),
                tuple(
                    [counts[k] for k in (EventKind.ALLOCATE, EventKind.WRITE, EventKind.FREE, None)]
                ),
                drawn[1],
                drawn[2],
                _expected(traced),
                drawn[3],
                frame.source,
                moves or alarm or is_last,
                alarm,
            )
            chapter.slides.append(slide)
            earlier = frame.memory


def _frames(recording: Recording) -> list[Frame]:
    returned = recording.outcome.after is not None
    return [*recording.frames, *[Frame(None, recording.end)] * returned]


def _expected(traced: TracedCall) -> tuple[str, BoardPicture] | None:
    return (
        None if traced.expected is None else ("Expected", BoardPicture(of_columns(traced.expected)))
    )


def _shelf(arrays: list[Shelved]) -> str:
    """The arrays that stand in no lane, the latest leaks among them."""
    hidden = len(arrays) - _SHELVED
    items = [f"<li>and {hidden:,} more</li>"] * (hidden > 0)
    for held, state, leak, stray in arrays[-_SHELVED:]:
        words = f"leaked: {narration.leak_words(leak)}" if leak else held.name or "a local"
        words = "freed" if state is State.FREED else words
        signs = _signs(held)
        cells = "".join(f"<i>{escape(visible(sign))}</i>" for sign in signs[:_ENTRIES])
        more = f"… {len(signs):,} in all" if signs[_ENTRIES:] else ""
        fault = "" if stray is None else f' <b class="alarm">✕ at index {stray}</b>'
        items.append(
            f'<li class="{state}"><span>{cells}</span>{more} {escape(visible(words))}{fault}</li>'
        )
    return "".join(reversed(items))


def _signs(held: Array) -> list[str]:
    if held.role is Role.COLUMN:
        return list(map(sign_of, held.cells))
    if held.role is Role.HEIGHTS:
        return [number_sign(each if isinstance(each, int) else None) for each in held.entries]
    return [pointer_sign(each if isinstance(each, Array) else None) for each in held.entries]
