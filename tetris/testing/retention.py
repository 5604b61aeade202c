"""Assert that no array of a board outlives a block.

A count of bytes cannot tell one small column from the interpreter's own caches. So this looks
for live arrays, and asks `tracemalloc` where each was allocated.
"""

import gc
import linecache
import sys
import tracemalloc
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any, NamedTuple

from tetris.board import Tetris
from tetris.files.styled import counted
from tetris.memory.observer import cells

_FRAMES, _LISTED = 16, 5
_SEQUENCES = (bytearray, array, list, str, bytes)
_ENTRY = (int, array, type(None))  # of our `heights` or `data`
_OUR_FILE = Tetris.add_piece.__code__.co_filename

_Line = tuple[str, int | None]  # a file, and a line's number


class _Kept(NamedTuple):
    """An array that is still alive, and the line that allocated it."""

    array: Any
    site: tracemalloc.Frame
    caller: tracemalloc.Frame | None  # the line that called the board


@contextmanager
def assert_nothing_retained() -> Iterator[None]:
    """Raise AssertionError if an array that a board allocated in the block is still held after it.

    A board is any class with an `add_piece` method.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    was_tracing = tracemalloc.is_tracing()
    earlier = _board_arrays() if was_tracing else []  # held, so that their ids are not reused
    gc.collect()  # empties the free lists, whose objects are not allocated when they are reused
    if not was_tracing:
        tracemalloc.start(_FRAMES)
    try:
        yield
        old = {id(each.array) for each in earlier}
        earlier.clear()
        gc.collect()
        lines = [_described(each) for each in _board_arrays() if id(each.array) not in old]
    finally:
        if not was_tracing:
            tracemalloc.stop()
    if lines:
        listed = "".join(f"\n  {text}" for _, text in sorted(lines, reverse=True)[:_LISTED])
        raise AssertionError(
            f"board memory is retained: {sum(size for size, _ in lines):,} bytes in "
            f"{counted(len(lines), 'array')}{listed}"
        )


def _described(kept: _Kept) -> tuple[int, str]:
    size, (sequence, site, caller) = sys.getsizeof(kept.array), kept
    return size, (
        f"{type(sequence).__name__} of size {len(sequence):,} ({size:,} bytes), allocated at "
        f"{site}: {linecache.getline(site.filename, site.lineno).strip()}"
        + (f"\n    in a call from {caller}" if caller else "")
    )


def _board_arrays() -> list[_Kept]:
    everything = gc.get_objects()
    kinds = [each for each in everything if issubclass(type(each), type)]
    methods = {line: issubclass(kind, Tetris) for kind in kinds for line in _lines(kind)}
    found = (_if_a_board_made(each, methods) for each in _traced_sequences(everything))
    return [kept for kept in found if kept]


def _if_a_board_made(sequence: Any, methods: dict[_Line, bool]) -> _Kept | None:
    """`methods` has each line of a board's methods, and whether the class is built on ours."""
    frames = list(reversed(tracemalloc.get_object_traceback(sequence) or ()))  # innermost first
    in_methods = [n for n, frame in enumerate(frames) if (frame.filename, frame.lineno) in methods]
    ours = bool(frames) and frames[0].filename == _OUR_FILE
    if in_methods:
        outermost = in_methods[-1]
    elif ours and len(frames) == 1:  # the user started tracemalloc, and it keeps one frame
        outermost = 0
    else:
        return None
    if any(frame.filename.startswith("<frozen importlib") for frame in frames[:outermost]):
        return None  # it belongs to a module that the method imported
    built_on_ours = any(methods.get((frame.filename, frame.lineno)) for frame in frames)
    if built_on_ours and not ours and not isinstance(sequence, bytearray | array):
        return None  # our own lines make `heights` and `data`, so this is a subclass's attribute
    if not _is_a_boards(sequence, ours, directly=0 in in_methods):
        return None
    callers = frames[outermost + 1 :]
    return _Kept(sequence, frames[0], callers[0] if callers else None)


def _lines(kind: type) -> Iterator[_Line]:
    """The lines of a board class's own methods."""
    if any("add_piece" in vars(base) for base in kind.__mro__):
        for member in vars(kind).values():
            function = member.__func__ if isinstance(member, classmethod | staticmethod) else member
            if isinstance(function, FunctionType):
                numbers = [line for *_, line in function.__code__.co_lines() if line]
                span = range(min(numbers), max(numbers) + 1)
                yield from ((function.__code__.co_filename, line) for line in span)


def _traced_sequences(tracked: list[Any]) -> list[Any]:
    """The collector knows no bytearray or string, but it knows what refers to them.

    Every allocation is being traced, which is slow, so the walk makes next to none.
    """
    level = gc.get_referents(*tracked)
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_filename != __file__:
            level += frame.f_locals.values()
        frame = frame.f_back
    found = {}
    while level:
        untracked = []
        for each in level:
            kind = type(each)
            if issubclass(kind, _SEQUENCES):
                if tracemalloc.get_object_traceback(each) and len(each):
                    found[id(each)] = each
            elif (kind is tuple or kind is dict) and each and not gc.is_tracked(each):
                untracked.append(each)
        level = gc.get_referents(*untracked)
    return list(found.values())


def _is_a_boards(sequence: Any, ours: bool, *, directly: bool) -> bool:
    """Whether it looks like a column, `heights` or `data`, and not like a result or a table."""
    if isinstance(sequence, bytearray | array):
        return True
    if ours:
        return isinstance(sequence, list) and all(isinstance(each, _ENTRY) for each in sequence)
    if _is_column(sequence):
        return directly or isinstance(sequence, list)
    if not (directly and isinstance(sequence, list)):
        return False
    return all(type(each) is int for each in sequence) or all(map(_may_be_in_data, sequence))


def _may_be_in_data(item: Any) -> bool:
    if item is None:
        return True
    return isinstance(item, _SEQUENCES) and (not item or _is_column(item))


def _is_column(sequence: Any) -> bool:
    return all(cell == " " or "A" <= cell <= "Z" for cell in cells(sequence))
