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
from tetris.memory.model.events import EventKind, Held
from tetris.memory.model.outcome import Role
from tetris.memory.model.replay import Act, Frame, Passage
from tetris.memory.model.snapshot import Block, Snapshot
from tetris.memory.page.slides import ACROSS, UP, BoardPicture, Chapter, Slide

TOTALS = "arrays allocated", "writes", "arrays freed", "arrays leaked"
_SHOWN = 6  # the phase in which nothing is hidden
_SHELVED, _ENTRIES = 6, 16


def fill(chapters: Sequence[Chapter]) -> None:
    scenery, counts = Scenery(ACROSS, UP), Counter[EventKind | None]()
    for chapter in chapters:
        act, passage = chapter.act, chapter.act.passage
        assert passage
        scenery.begin(passage)
        earlier, drawn = passage.start, None
        for number, frame in enumerate(_frames(passage), 1):
            counts.update([event.kind for event in frame.events] + [None] * len(frame.leaks))
            is_last = number > len(passage.frames)
            busy = bool(frame.events or frame.fault or frame.leaks or is_last)
            if busy or drawn is None or drawn[0]:  # lines that only read share one picture
                diagram, shelf = scenery.lay_out(frame)
                board = frame.memory.boards.get(act.change.call.board, Snapshot())
                drawn = busy, diagram, (BoardPicture(board),), _shelf(shelf)
            moves = any(event.kind is not EventKind.WRITE for event in frame.events)
            blame = act.blames.get(number - 1, "")
            alarm = bool(
                frame.fault or frame.leaks or blame or (is_last and narration.complaints(act))
            )
            slide = Slide(
                "return" if is_last else str(number),
                _SHOWN,
                narration.closing(act)
                if is_last
                else f"{narration.sentence(frame, earlier)} {blame}".strip(),
                tuple(
                    [counts[k] for k in (EventKind.ALLOCATE, EventKind.WRITE, EventKind.FREE, None)]
                ),
                drawn[1],
                drawn[2],
                _expected(act),
                drawn[3],
                frame.source,
                moves or alarm or is_last,
                alarm,
            )
            chapter.slides.append(slide)
            earlier = frame.memory


def _frames(passage: Passage) -> list[Frame]:
    returned = passage.outcome.after is not None
    return [*passage.frames, *[Frame(None, passage.end)] * returned]


def _expected(act: Act) -> tuple[str, BoardPicture] | None:
    return None if act.expected is None else ("Expected", BoardPicture(of_columns(act.expected)))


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


def _signs(held: Held) -> list[str]:
    if held.role is Role.COLUMN:
        return list(map(sign_of, held.array.cells))
    if held.role is Role.HEIGHTS:
        return [number_sign(each if isinstance(each, int) else None) for each in held.entries]
    return [pointer_sign(each if isinstance(each, Block) else None) for each in held.entries]
