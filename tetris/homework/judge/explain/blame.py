"""Find the line to fix. The first rule that names one counts."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from tetris.homework.judge.explain.search import BlamedLine, Search, doing, last_to_change, named
from tetris.homework.runner.program import Program
from tetris.memory.model.events import Event, EventKind
from tetris.memory.model.mistake import Cause, Kind, Mistake, Spot, Variety
from tetris.memory.model.outcome import Leak, SourceLine
from tetris.memory.model.sharing import frames_that_share
from tetris.memory.model.snapshot import HEIGHTS, Field, Label
from tetris.script.calls import Method

Allocations: TypeAlias = Mapping[int | None, SourceLine | None]  # a game's arrays, by identity

# Patterns for a line of either language, the likeliest first.
_READS_HEIGHTS = r"heights\b"
_WORKS_OUT_A_ROW = (
    r"(?=.*heights\b)(?=.*\w ?= )(?=.*[<>(-])",  # row = max(row, heights[c] - gap)
    r"(?=.*heights\b).*[<>(-]",  # if (heights[c] > row)
    _READS_HEIGHTS,
)
_LOOKS_FOR_FULL_ROWS = r"data\b.*[=!]=|heights\b.*[<>] ?=|[<>] ?=.*heights\b"
_SETS_A_HEIGHT = r"heights ?\[[^]]*\] ?= ?([A-Za-z_]\w*) ?;?\s*$"  # to a plain variable
_RETURNS = r"^return ([A-Za-z_]\w*) ?;?\s*$"


def blamed_line(mistake: Mistake, search: Search, allocated_at: Allocations) -> BlamedLine:
    if mistake.is_caught:
        return _where_it_was_caught(mistake, search)
    if mistake.kind is Kind.LEAK:
        return _where_it_is_lost(mistake, search)
    if mistake.kind is Kind.SHARED_ARRAY:
        return _where_it_is_shared(mistake, search)
    if found := _wrong_choice_of_rows(mistake, search):
        return found
    if mistake.spot is None or mistake.variety is Variety.NOTHING_DONE:
        return BlamedLine()
    for rule in _RULES_FOR_A_SPOT:
        if found := rule(mistake, mistake.spot, search):
            return found
    # Example: `add_piece` fills a column that the constructor made 100 cells long.
    source = allocated_at.get(mistake.array)
    return doing(source, f"allocates {mistake.label}") if source else BlamedLine()


def _where_it_was_caught(mistake: Mistake, search: Search) -> BlamedLine:
    """Example: `grown[row] = piece` writes past the end of `grown`."""
    for number, frame in enumerate(search.frames):
        if not frame.source or not frame.mistake or frame.mistake.site != mistake.site:
            continue
        made, freed = frame.allocated_at, frame.freed_at
        if made and mistake.variety is Variety.TOO_SHORT:
            access = named(frame.source, made)
            sentence = f"The line shown makes that array too short, and {access} overruns it."
            return BlamedLine(made, sentence, number)
        if freed and mistake.kind is Kind.USE_AFTER_FREE and freed != frame.source:
            use = named(frame.source, freed)
            return BlamedLine(freed, f"The line shown frees it, and then {use} uses it.", number)
        sentence = ""
        if mistake.cause is Cause.NO_RETURN:
            name = search.index.function_at(frame.source)
            sentence = f"`{name}` reaches its end at the line shown." if name else ""
        elif freed and mistake.kind is Kind.DOUBLE_FREE:
            sentence = f"It was freed at {named(freed, frame.source)}."
        elif made and made != frame.source:
            sentence = f"The array is allocated at {named(made, frame.source)}."
        return BlamedLine(frame.source, sentence, number)
    return BlamedLine()


def _where_it_is_lost(mistake: Mistake, search: Search) -> BlamedLine:
    """Example: `data[c] = grown` loses the old column."""
    for number, frame in enumerate(search.frames):
        for leak in frame.leaks:
            if leak.array.identity != mistake.array:
                continue
            found = _loss(leak, number, search)
            if not found.source:
                unseen = "allocates it; where its last pointer goes cannot be seen"
                return doing(leak.allocated_at, unseen, number) if leak.allocated_at else found
            if leak.allocated_at and leak.allocated_at != found.source:
                made = f"It is allocated at {named(leak.allocated_at, found.source)}."
                found = found._replace(sentence=f"{found.sentence} {made}")
            return found
    return BlamedLine()


def _loss(leak: Leak, frame: int, search: Search) -> BlamedLine:
    local = leak.array.name
    for line in filter(None, [leak.allocated_at, *search.stack(frame)] if local else []):
        if end := search.index.leaving_scope(local, line):
            sentence = f"`{local}` points to it, and goes out of scope at the line shown."
            return BlamedLine(end, sentence, frame)
    if not leak.lost_at or not leak.was_a_boards:
        return BlamedLine(frame=frame)
    owner = search.frames[frame].memory.arrays.get(leak.array.identity)
    if owner and owner.owner:
        return BlamedLine(leak.lost_at, "It is still not freed after the line shown.", frame)
    return doing(leak.lost_at, "loses it", frame)


def _where_it_is_shared(mistake: Mistake, search: Search) -> BlamedLine:
    """Example: `data[c] = other.data[c]` in a copy constructor."""
    number = frames_that_share(search.recording).get(mistake.array or 0)
    if number is None:
        return BlamedLine()
    source = search.frames[number].source
    return doing(source, "copies the pointer", number) if source else BlamedLine(frame=number)


def _wrong_choice_of_rows(mistake: Mistake, search: Search) -> BlamedLine | None:
    """Example: `data[c][row] != 0` takes air for a square, so too many rows go."""
    if not mistake.miscounts or not (lines := search.deciding(_LOOKS_FOR_FULL_ROWS)):
        return None
    sentence = "So look at how full rows are found: the line shown, and the loops around it."
    return lines[0]._replace(sentence=sentence)


# Rules for a wrong part of the board. Each gives None for a part that is not its own, and an
# empty `BlamedLine` for its own part if no line touched it.


def _wrong_landing(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `landing = max(landing, heights[c])` forgets the gap under the piece."""
    if mistake.variety is not Variety.WRONG_ROW:
        return None
    sentence = "The row is worked out from the heights at the line shown, or near it."
    for pattern in _WORKS_OUT_A_ROW:
        if lines := search.deciding(pattern):
            return lines[-1]._replace(sentence=sentence)
    # Example: the loop over the piece's columns starts at 1.
    for pattern in _WORKS_OUT_A_ROW:
        if skipped := search.skipped(pattern):
            sentence = "The line shown looks at the heights, but does not run in this call."
            return BlamedLine(skipped[0], sentence)
    return None


def _wrong_width(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `width += 2`, or `width++` is forgotten after the arrays are replaced."""
    if spot.label is not None:
        return None

    def replaces_an_array(event: Event) -> bool:
        return event.kind is EventKind.REPOINT and event.array is None

    deed = "replaces one of the board's arrays, and no line changes the width"
    return search.setting_width() or search.last(deed, replaces_an_array) or BlamedLine()


def _wrong_height(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `heights[c] = height` counts air on top, or `new int[w]` leaves heights unset."""
    assert spot.label
    is_a_height = spot.label.field is Field.HEIGHTS and spot.label.is_column
    if not is_a_height and mistake.kind is not Kind.AIR_ON_TOP:
        return None
    column = spot.label.column
    written = search.setting_height(column, f"is the last to set heights[{column}]")
    if written and written.source and (earlier := _height_worked_out(written, column, search)):
        return earlier
    others = search.writing("sets other heights, and no line sets this one", HEIGHTS, None)
    if others and not written and mistake.kind is Kind.UNINITIALISED:
        return others
    found = _only_a_writer(written) or search.allocating(HEIGHTS)
    deed = f"changes data[{column}], and no line changes heights[{column}]"
    return found or search.writing(deed, Label(Field.DATA), column) or _no_writer(mistake, search)


def _height_worked_out(
    written: BlamedLine, column: int | None, search: Search
) -> BlamedLine | None:
    """If the column's array has the same wrong size, the number was wrong before it was stored."""
    assert written.source and column is not None
    stored = re.search(_SETS_A_HEIGHT, search.index.code_of(written.source))
    if not stored or len(search.board.cells(column)) != search.board.height(column):
        return None
    if not (source := last_to_change(stored[1], written.source, search.index)):
        return None
    where = named(written.source, source)
    deed = f"works out the `{stored[1]}` that {where} stores in heights[{column}]"
    return _only_a_writer(doing(source, deed, written.frame))


def _no_writer(mistake: Mistake, search: Search) -> BlamedLine:
    """Example: one column of a piece is forgotten."""
    found = search.last_change() if mistake.kind is Kind.WRONG_SHAPE else None
    return _only_a_writer(found) or BlamedLine()


def _wrong_cell(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `grown[row] = piece` is a row too high, or `new char[height]` leaves air unset."""
    label, row = spot
    if label is None or row is None:
        return None
    written = search.writing(f"is the last to write column {label.column}, row {row}", label, row)
    found = _only_a_writer(written) or search.allocating(label)
    return found or search.setting_height(label.column) or _no_writer(mistake, search)


def _only_a_writer(found: BlamedLine | None) -> BlamedLine | None:
    """The value, or the index, may have gone wrong long before."""
    return found and found._replace(sentence=f"{found.sentence} The mistake may come earlier.")


def _freed_too_soon(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `delete[] grown` after `data[c] = grown`."""
    wanted = EventKind.FREE, mistake.array
    return search.last("frees it", lambda event: (event.kind, event.array) == wanted)


def _resized_in_place(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `self.heights += [0]`."""
    if mistake.kind not in (Kind.RESIZED_IN_PLACE, Kind.SPARE_CAPACITY) or mistake.array is None:
        return None
    for number, earlier in enumerate(search.recording.memories[:-1]):
        frame = search.frames[number]
        was, now = earlier.arrays.get(mistake.array), frame.memory.arrays.get(mistake.array)
        if was and now and was.size != now.size and frame.source:
            return doing(frame.source, "resizes it", number)
    return None


def _outgrown_by_its_array(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `heights[c]--`, while the column keeps the array that fitted it until then."""
    assert spot.label
    array, column = dict(search.board.pointers()).get(spot.label), spot.label.column
    if mistake.kind is not Kind.OVERSIZED_ARRAY or array is None:
        return None
    is_old = not search.is_new(spot.label)
    if column is None:
        return search.setting_width("changes the width, and keeps the array") if is_old else None

    def sets_it(event: Event) -> bool:
        heights = search.board.heights_array
        return heights is not None and event.array == heights.identity and column in event.indexes

    boards = [search.before] if is_old else search.boards_set(sets_it)
    if any(board.height(column) == array.size for board in boards):
        lowered = search.setting_height(column, f"lowers heights[{column}], and keeps the array")
        return lowered or search.allocating(HEIGHTS)
    return None


def _allocated_wrongly(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `new char[height + 1]`."""
    assert spot.label
    return search.allocating(spot.label)


def _height_raised_alone(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `heights[c] += 2`, while the column keeps its shorter array."""
    assert spot.label
    if mistake.kind is not Kind.UNDERSIZED_ARRAY:
        return None
    if not spot.label.is_column:
        return search.setting_width(f"raises the width, and keeps {spot.label}")
    is_null = spot.label.column not in search.board.columns
    is_height_right = mistake.variety is Variety.TOO_SHORT
    emptied = _slot_set_wrongly(mistake, spot, search) if is_null and is_height_right else None
    raised = search.setting_height(spot.label.column)
    # A new `data` rightly starts as nulls. It is wrong only once a height says otherwise.
    if emptied and raised and search.is_new(Label(Field.DATA)):
        return max(emptied, raised, key=lambda line: line.frame or 0)
    return emptied or raised


def _slot_set_wrongly(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `data[c] = nullptr` for a column with squares, or `new char*[w]` left unset."""
    assert spot.label
    if not spot.label.is_column:
        return None
    outer = Label(spot.label.field)
    setting = search.writing(f"sets {spot.label}", outer, spot.label.column)
    return setting or search.allocating(outer)


_RULES_FOR_A_SPOT = (
    _wrong_landing,
    _wrong_width,
    _wrong_height,
    _wrong_cell,
    # What remains is a pointer, or the size of the array that it leads to.
    _freed_too_soon,
    _resized_in_place,
    _outgrown_by_its_array,
    _allocated_wrongly,
    _height_raised_alone,
    _slot_set_wrongly,
)


def line_without_a_recording(mistake: Mistake, method: Method, program: Program) -> BlamedLine:
    """For when the recording names none: the mistake's own site, or else the method."""
    if source := program.player.locate(mistake.site):
        return BlamedLine(source) if mistake.is_caught else doing(source, "allocates it")
    if mistake.kind is Kind.WRONG_RESULT and (source := program.index.last_return(method)):
        returned = re.search(_RETURNS, program.index.code_of(source))
        if returned and (changed := last_to_change(returned[1], source, program.index)):
            deed = f"changes the `{returned[1]}` that {named(source, changed)} returns"
            return BlamedLine(changed, f"The line shown {deed}. The mistake may come earlier.")
        return BlamedLine(source, "The line shown is its last return.")
    if source := program.index.first_line(method):
        return BlamedLine(source, "The line shown begins the method.")
    return BlamedLine()
