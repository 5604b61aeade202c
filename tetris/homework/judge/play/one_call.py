"""A pure function from what one call should do, and what it did, to its mistakes."""

from collections.abc import Iterator

from tetris.files.styled import counted
from tetris.homework.judge.cases import Expected
from tetris.homework.judge.play.diagnose import diagnose
from tetris.memory.model.change import Change
from tetris.memory.model.layout import layout_mistakes, shared_arrays
from tetris.memory.model.mistake import Cause, Kind, Mistake, Spot, Variety, mistake_at
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import (
    Array,
    Columns,
    Field,
    Label,
    Snapshot,
    Snapshots,
    Status,
    printed,
)
from tetris.script.calls import DEFINITIONS, Call, Method

_PLAUSIBLE = range(-99_999, 100_000)  # any other number is rubbish, and differs from run to run
_UNREADABLE = (Kind.UNDERSIZED_ARRAY, Kind.USE_AFTER_FREE, Kind.UNINITIALISED)
_CONSTRUCTORS: dict[str, str] = {Method.NEW: "the constructor", Method.COPY: "the copy"}
_NEEDLESS = {
    Kind.RESIZED_IN_PLACE: "changes size, and is the same array",
    Kind.RECOPIED: "is a new array with the same cells; keep the old one",
}


def judge(expected: Expected, outcome: Outcome) -> list[Mistake]:
    """Every mistake in one call. The boards before it are taken to hold the right squares."""
    caught = [_with_its_past(_with_its_risk(m), outcome) for m in _independent(outcome.mistakes)]
    if outcome.after is None:  # it never returned, so there is no board to look at
        if caught:
            caught[-1] = _as_the_end(caught[-1])._replace(miscounts=True)
        return caught

    changed = _changed_boards(expected, outcome.before, outcome.after)
    board = changed.get(expected.call.board)
    layout = layout_mistakes(board) if board else []
    wrong = _wrong_boards(expected, outcome, changed, layout) if changed else None

    fault = wrong
    if not wrong and expected.result is not None and outcome.result != expected.result:
        fault = _wrong_result(expected.call, expected.result, outcome.result)
    if wrong and wrong.kind is Kind.WRONG_ROWS and outcome.result != expected.result:
        count = _wrong_result(expected.call, expected.result or 0, outcome.result)
        fault = wrong._replace(detail=f"{wrong.detail}; also, {count.detail}")
    found = _with_their_causes(fault, caught) if fault else caught
    if expected.result is not None and outcome.result != expected.result:
        found = [each._replace(miscounts=each.spoils) for each in found]
    if outcome.leaks:
        found.append(_leak(outcome))
    if board:
        found += _waste(expected.call, outcome.before, board, layout, wrong)
    return found


def _changed_boards(expected: Expected, before: Snapshots, after: Snapshots) -> Snapshots:
    """Those that changed, or should have. Any other was judged after an earlier call."""
    changed = {name: board for name, board in after.items() if board is not before.get(name)}
    name = expected.call.board
    if name in after and expected.after.get(name) != expected.before:
        changed[name] = after[name]
    return changed


# What the code was caught doing


def _independent(caught: tuple[Mistake, ...]) -> list[Mistake]:
    """The mistakes that were caught, without those that follow from an earlier one."""
    kept: list[Mistake] = []
    for mistake in caught:
        if mistake.cause is Cause.UNSET_POINTER and kept and kept[-1].cause is Cause.NO_RETURN:
            break  # it is the pointer that was not returned
        is_misled = any(_has_misled(each) and each.cause is not Cause.NO_RETURN for each in kept)
        if is_misled and {mistake.cause, kept[-1].cause} != {Cause.UNSET_VALUE}:
            break  # rubbish can lead to anything, but a second unset value is worth knowing of
        writes = [(each.kind, each.array) for each in kept if each.cause is Cause.STRAY_WRITE]
        if (mistake.kind, mistake.array) not in writes:
            kept.append(mistake)
    return kept


def _has_misled(mistake: Mistake) -> bool:
    return mistake.gives_rubbish and mistake.misleads


def _with_its_risk(mistake: Mistake) -> Mistake:
    """A call that ends right only for some of the values that a variable may hold is wrong."""
    is_luck = mistake.cause is Cause.UNSET_VALUE and mistake.misleads
    return mistake._replace(spoils=True) if is_luck else mistake


def _with_its_past(mistake: Mistake, outcome: Outcome) -> Mistake:
    """Marks a mistake that an earlier call prepared, by leaving a pointer unset or dangling."""
    columns = [array for board in outcome.before.values() for array in board.columns.values()]
    if mistake.kind in (Kind.DOUBLE_FREE, Kind.USE_AFTER_FREE):
        is_stale = any(not each.usable and each.identity == mistake.array for each in columns)
    else:
        frees_rubbish = mistake.kind is Kind.BAD_FREE and mistake.array is None
        outer = {board.data_array.site for board in outcome.before.values() if board.data_array}
        reads_a_slot = mistake.cause is Cause.UNSET_VALUE and mistake.origin in outer
        is_wild = frees_rubbish or reads_a_slot or mistake.cause is Cause.UNSET_POINTER
        is_stale = is_wild and any(each.status is Status.WILD for each in columns)
    return mistake._replace(variety=Variety.STALE) if is_stale else mistake


def _as_the_end(mistake: Mistake) -> Mistake:
    """The mistake that kept a call from returning."""
    if mistake.cause is Cause.NOT_IMPLEMENTED:
        return mistake._replace(spoils=True, variety=Variety.NOTHING_DONE)
    return mistake._replace(spoils=True)


def _with_their_causes(wrong: Mistake, caught: list[Mistake]) -> list[Mistake]:
    """A wrong board is left out if something that the code was caught doing explains it."""
    found, is_explained = [], False
    for mistake in caught:
        overran = mistake.kind is Kind.OUT_OF_BOUNDS and wrong.kind is Kind.UNDERSIZED_ARRAY
        is_the_same = mistake.kind is wrong.kind or overran
        # A column that grows a cell at a time gets several arrays, all from one line.
        is_its_array = mistake.array == wrong.array or (wrong.site and mistake.origin == wrong.site)
        if overran and is_its_array and wrong.variety is Variety.TOO_SHORT:
            mistake = mistake._replace(variety=Variety.TOO_SHORT)
        if not is_the_same and mistake.cause is not Cause.WRONG_FREE:
            mistake = mistake._replace(beside=wrong.kind, prints=wrong.prints)
        if not is_explained and (is_the_same or _has_misled(mistake)):
            mistake = mistake._replace(spoils=True, prints=wrong.prints)
            is_explained = True
        found.append(mistake)
    if not is_explained:
        found.append(wrong._replace(spoils=True))
    return found


# Wrong boards and results


def _wrong_boards(
    expected: Expected, outcome: Outcome, changed: Snapshots, layout: list[Mistake]
) -> Mistake | None:
    """The first way in which the call's board, or another, is not as it should be."""
    name = expected.call.board
    # Columns of no cells are the same harmless thing, however many slots point to one.
    if shared := shared_arrays(outcome.after or {}, smallest=1):
        return shared[0]
    if name in changed and name in expected.after:
        wrong = _wrong_board(expected, outcome.before.get(name), changed[name], layout)
        if wrong:
            return wrong
    for other, board in changed.items():
        if other != name and board.contents() != expected.after[other]:
            prints = printed(expected.after[other]), printed(board.contents())
            detail = f"the other board, {other}, changes too"
            return Mistake(Kind.SHARED_ARRAY, detail, prints=prints)
    return None


def _wrong_board(
    expected: Expected, before: Snapshot | None, board: Snapshot, layout: list[Mistake]
) -> Mistake | None:
    wanted = expected.after[expected.call.board]
    if board.width is not None and board.width != len(wanted):
        detail = f"the width is {board.width}, and should be {len(wanted)}"
        variety = Variety.NOTHING_DONE if board == before else Variety.PLAIN
        return Mistake(Kind.WRONG_WIDTH, detail, Spot(None), variety=variety)
    is_kept = before and before.heights_array == board.heights_array  # so no entry of it is unset
    for mistake in layout:
        if mistake.kind in _UNREADABLE and _is_within(mistake, len(wanted)):
            if is_kept and mistake.label in [Label(Field.HEIGHTS, c) for c in board.heights]:
                return mistake._replace(kind=Kind.WRONG_SQUARES)
            return _array_or_height(mistake, board, wanted)
    for column, height in board.heights.items():  # only so many cells of a column are read
        if column < len(wanted) and not 0 <= (height or 0) <= len(board.cells(column)):
            detail = f"heights[{column}] is {height}, and should be {len(wanted[column])}"
            return Mistake(Kind.WRONG_SQUARES, detail, Spot(Label(Field.HEIGHTS, column)))
    if (actual := board.contents()) != wanted:
        mistake = diagnose(expected.call, expected.before, wanted, actual)
        if mistake.variety is Variety.NOTHING_DONE:
            mistake = _forgotten_height(board, wanted) or mistake
        return mistake._replace(prints=(printed(wanted), printed(actual)))
    return None


def _forgotten_height(board: Snapshot, wanted: Columns) -> Mistake | None:
    """A board that looks untouched may have had a column grow, and not its height."""
    for column, cells in enumerate(wanted):
        height = board.height(column) or 0
        if height < len(cells) and board.cells(column)[len(cells) - 1 :] == cells[-1]:
            detail = f"data[{column}] grows, but heights[{column}] is still {height}"
            return Mistake(Kind.WRONG_SQUARES, detail, Spot(Label(Field.HEIGHTS, column)))
    return None


def _array_or_height(mistake: Mistake, board: Snapshot, wanted: Columns) -> Mistake:
    """An array that is shorter than its height may be right, and the height wrong."""
    if mistake.kind is not Kind.UNDERSIZED_ARRAY or not mistake.label:
        return mistake
    column = mistake.label.column
    if column is None or board.height(column) == len(wanted[column]):
        return mistake._replace(variety=Variety.TOO_SHORT)
    if len(board.cells(column)) == len(wanted[column]):
        return mistake._replace(spot=Spot(Label(Field.HEIGHTS, column)))
    return mistake


def _is_within(mistake: Mistake, width: int) -> bool:
    return mistake.label is None or (mistake.label.column or 0) < width


def _wrong_result(call: Call, expected: int | str, actual: int | str | None) -> Mistake:
    if call.method == Method.PRINT:
        detail, prints = "it differs from the course's format", (str(expected), str(actual))
        return Mistake(Kind.WRONG_PRINT, detail, spoils=True, prints=prints)
    if actual is None:
        actual = "nothing"
    elif isinstance(actual, int) and actual not in _PLAUSIBLE:
        actual = "rubbish"
    detail = f"it returns {actual}, and should return {expected}"
    return Mistake(Kind.WRONG_RESULT, detail, spoils=True)


# Memory that is lost or wasted


def _leak(outcome: Outcome) -> Mistake:
    leak, *others = outcome.leaks
    boards = outcome.before.values()
    labels = {array.identity: label for board in boards for label, array in board.pointers()}
    label = labels.get(leak.array.identity)
    what = f"the array that was {label}" if label else "an array"
    if is_a_temporary := (not label and leak.allocated_by == outcome.call):
        what += ", which that same call allocated"
    elif call := leak.allocated_by:
        what += f", which {_CONSTRUCTORS.get(call.method, call)} allocated"
    if others:
        what += f", nor {counted(len(others), 'other array')}"
    if leak.holder:
        what += f": {leak.holder} still holds it"
    return Mistake(
        Kind.LEAK,
        f"it does not free {what}",
        array=leak.array.identity,
        site=leak.array.site,
        origin=leak.array.site if is_a_temporary else None,
        spoils=outcome.call.method == Method.DESTROY and _frees_nothing(outcome.change()),
    )


def _frees_nothing(change: Change) -> bool:
    """To miss some arrays is a slip, as it is anywhere else. An empty board has too few to tell."""
    return bool(change.before.columns) and not change.freed


def _waste(
    call: Call, boards: Snapshots, after: Snapshot, layout: list[Mistake], wrong: Mistake | None
) -> Iterator[Mistake]:
    """Arrays of the wrong size, and arrays that were copied or resized needlessly.

    A wrong width explains any wrong size. Needless work is only worth a note on a right board.
    """
    before = boards.get(call.board, Snapshot())
    if layout and not (wrong and wrong.kind is Kind.WRONG_WIDTH):
        yield from _wrong_sizes(before, after, layout)
    if not wrong and call.method not in DEFINITIONS:
        yield from _needless_work(before, after, call.shift)


def _wrong_sizes(before: Snapshot, after: Snapshot, layout: list[Mistake]) -> Iterator[Mistake]:
    """Only the call that made an array so, or that worked on it and left it so, is blamed."""
    old = {_state_of(mistake, before) for mistake in layout_mistakes(before)}
    told = {*_UNREADABLE, Kind.AIR_ON_TOP}  # those are a wrong board, or only spare cells
    for mistake in layout:
        state = _state_of(mistake, after)
        kind, _, needed = state
        if kind is Kind.EMPTY_ARRAY and needed:
            continue  # it is too short, which is a wrong board
        if kind not in told and state not in old and _is_within(mistake, after.width or 0):
            told.add(kind)
            yield mistake


def _state_of(mistake: Mistake, board: Snapshot) -> tuple[Kind, int | None, int | None]:
    """What is wrong with which array, and how long that should be."""
    column = mistake.label.column if mistake.label else None
    return mistake.kind, mistake.array, board.width if column is None else board.height(column)


def _needless_work(before: Snapshot, after: Snapshot, shift: int) -> Iterator[Mistake]:
    """One mistake of each kind at most."""
    pairs: list[tuple[Field, int | None, Array | None, Array | None]] = [
        (Field.DATA, column, before.columns.get(column - shift), array)
        for column, array in after.columns.items()
    ]
    pairs += [(field, None, before.outer(field), after.outer(field)) for field in Field]
    told = set()
    for field, column, old, new in pairs:
        kind = _what_is_needless(old, new) if old and new and old != new else None
        if kind and kind not in told:
            told.add(kind)
            label = Label(field, column)
            yield mistake_at(kind, label, f"{label} {_NEEDLESS[kind]}", new)


def _what_is_needless(old: Array, new: Array) -> Kind | None:
    if new.size == 0:
        return None
    if new.identity == old.identity:
        return Kind.RESIZED_IN_PLACE if new.size != old.size else None
    # A string that stands for several columns has no identity of its own.
    if old.has_identity and new.has_identity and new.cells and new.cells == old.cells:
        return Kind.RECOPIED
    return None
