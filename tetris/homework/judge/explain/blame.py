"""Find the line to fix. The first rule that names one counts."""

import re

from tetris.homework.judge.cases import Expected
from tetris.homework.judge.evidence import ABOUT_RESULTS
from tetris.homework.judge.explain.search import MAY_BE_EARLIER, BlamedLine, Search, doing, named
from tetris.homework.judge.findings import TITLES
from tetris.memory.captions import line_captions
from tetris.memory.model.events import Event, EventKind
from tetris.memory.model.mistake import Cause, Kind, Mistake, Spot, Variety
from tetris.memory.model.outcome import Leak
from tetris.memory.model.recording import TracedCall
from tetris.memory.model.sharing import frames_that_share
from tetris.memory.model.snapshot import HEIGHTS, Field, Label
from tetris.script.calls import COPYING, Method

# Patterns for a line of either language, the likeliest first.
_READS_HEIGHTS = r"heights\b"
_WORKS_OUT_A_ROW = (
    r"(?=.*heights\b)(?=.*\w ?= )(?=.*[<>(-])",  # row = max(row, heights[c] - gap)
    r"(?=.*heights\b).*[<>(-]",  # if (heights[c] > row)
    _READS_HEIGHTS,
)
_LOOKS_FOR_FULL_ROWS = r"data\b.*[=!]=|heights\b.*[<>] ?=|[<>] ?=.*heights\b"
_SETS_A_HEIGHT = r"heights ?\[[^]]*\] ?= ?([A-Za-z_]\w*) ?;?\s*$"  # to a plain variable
_RETURNS = r"\breturn\b(?: ([A-Za-z_]\w*) ?;?\s*$)?"


def blamed_line(mistake: Mistake, search: Search) -> BlamedLine:
    """It is always one that ran."""
    if mistake.is_caught:
        return _where_it_was_caught(mistake, search)
    if mistake.kind is Kind.LEAK:
        return _where_it_is_lost(mistake, search)
    if mistake.kind is Kind.SHARED_ARRAY:
        return _where_it_is_shared(mistake, search)
    if mistake.kind is Kind.WRONG_RESULT:
        return _where_it_returns(search)
    if found := _wrong_choice_of_rows(mistake, search):
        return found
    if mistake.spot is None or mistake.variety is Variety.NOTHING_DONE:
        return BlamedLine()
    lines = (rule(mistake, mistake.spot, search) for rule in _RULES_FOR_A_SPOT)
    return next(filter(None, lines), BlamedLine())


def traced_call(expected: Expected, mistakes: list[Mistake], search: Search) -> TracedCall:
    """A recorded call for the stepper, with each mistake at its frame, and the right board."""
    recording, method, required = search.recording, expected.call.method, search.program.required
    change, right = recording.outcome.change(), expected.after.get(expected.call.board)
    if not recording.outcome.returned or change.after.contents() == right:
        right = None
    remarks, blames = [], line_captions.sharing(recording)
    is_cpp_copying = method in COPYING and not required.assigns_by_copy
    if blames and is_cpp_copying and not search.index.first_line(Method(method)):
        name = required.spoken(method)
        remarks.append(f"You did not write {name}, and the one that C++ supplies copies pointers.")
    for mistake in mistakes:
        if mistake.kind in ABOUT_RESULTS:
            remarks.append(f"Wrong result: {mistake.detail}.")
        elif mistake.is_caught or mistake.kind in (Kind.LEAK, Kind.SHARED_ARRAY):
            continue  # its frame shows it already
        elif (frame := blamed_line(mistake, search).frame) is not None:
            blames[frame] = f"{TITLES[mistake.kind]}: in the end, {mistake.detail}."
    remark = " ".join(remarks)
    return TracedCall(change, recording=recording, expected=right, remark=remark, blames=blames)


def _where_it_returns(search: Search) -> BlamedLine:
    """Example: `++squares` counts air too, and `return squares` hands that on."""
    index, method = search.index, search.recording.outcome.call.method
    for line in sorted(search.lines_run, reverse=True):
        returns = re.search(_RETURNS, index.code_of(line))
        if returns and index.function_at(line) == method:
            if returns[1] and (changed := search.last_to_change(returns[1], line)):
                deed = f"changes the `{returns[1]}` that {named(line, changed)} returns"
                return doing(changed, deed)
            return doing(line, "returns it")
    return BlamedLine()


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
    is_miscounted = mistake.kind is Kind.WRONG_ROWS and mistake.miscounts
    if not is_miscounted or not (lines := search.deciding(_LOOKS_FOR_FULL_ROWS)):
        return None
    sentence = "So look at how full rows are found: the line shown, and the loops that reach it."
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
    return BlamedLine()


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
    return found or search.writing(deed, Label(Field.DATA), column) or BlamedLine()


def _height_worked_out(
    written: BlamedLine, column: int | None, search: Search
) -> BlamedLine | None:
    """If the column's array has the same wrong size, the number was wrong before it was stored."""
    assert written.source and column is not None
    stored = re.search(_SETS_A_HEIGHT, search.index.code_of(written.source))
    if not stored or len(search.board.cells(column)) != search.board.height(column):
        return None
    if not (source := search.last_to_change(stored[1], written.source)):
        return None
    where = named(written.source, source)
    deed = f"works out the `{stored[1]}` that {where} stores in heights[{column}]"
    return _only_a_writer(doing(source, deed, written.frame))


def _wrong_cell(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `grown[row] = piece` is a row too high, or `new char[height]` leaves air unset."""
    label, row = spot
    if label is None or row is None:
        return None
    written = search.writing(f"is the last to write column {label.column}, row {row}", label, row)
    found = _only_a_writer(written) or search.allocating(label)
    return found or search.setting_height(label.column) or BlamedLine()


def _only_a_writer(found: BlamedLine | None) -> BlamedLine | None:
    """The value, or the index, may have gone wrong long before."""
    if not found:
        return None
    return found._replace(sentence=found.sentence + MAY_BE_EARLIER, is_a_guess=True)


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


def _wrong_size(mistake: Mistake, spot: Spot, search: Search) -> BlamedLine | None:
    """Example: `new char[height + 1]`, or `heights[c]--` while the column keeps its array."""
    assert spot.label
    label, column = spot.label, spot.label.column
    made = search.allocating(label)
    if made and not (column is not None and search.has_fitted(column)):
        return made
    if mistake.kind not in (Kind.OVERSIZED_ARRAY, Kind.UNDERSIZED_ARRAY):
        return None
    if column is None:
        return search.setting_width(f"changes the width, and {label} keeps its size")
    resized = search.setting_height(column, f"sets heights[{column}], and {label} keeps its size")
    # Of a height and a pointer that disagree, the one that is set last is wrong.
    slot = _slot_set_wrongly(mistake, spot, search)
    lines = filter(None, (resized or search.allocating(HEIGHTS), slot))
    return max(lines, key=lambda line: line.frame or 0, default=None)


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
    _wrong_size,
    _slot_set_wrongly,
)
