"""The judge: a pure function from what one call should do, and what it did, to symptoms."""

from collections.abc import Iterator

from tetris.files.styled import counted
from tetris.homework.judge.cases import Expected
from tetris.homework.judge.diagnose import diagnose
from tetris.homework.judge.occurrence import Spot, Symptom, Variety
from tetris.memory.model.kinds import Kind
from tetris.memory.model.layout import Breach, breaches, sharing
from tetris.memory.model.outcome import Access, Fault, Outcome
from tetris.memory.model.snapshot import Field, Label, Snapshot, printed
from tetris.script.calls import DEFINITIONS, Call, Method

_PLAUSIBLE = range(-99_999, 100_000)  # any other number is rubbish, and differs from run to run
_UNREADABLE = (Kind.UNDERSIZED_ARRAY, Kind.USE_AFTER_FREE, Kind.UNINITIALISED)


def judge(expected: Expected, outcome: Outcome) -> list[Symptom]:
    """The boards before the call are taken to hold the right squares."""
    faults = _independent(outcome.faults) if outcome.faults else []
    if outcome.after is None:
        return [_caught(fault, spoils=fault is faults[-1]) for fault in faults]
    name, found = expected.call.board, []
    changed = {
        each: board
        for each, board in outcome.after.items()
        if board is not outcome.before.get(each)
        or (each == name and expected.after.get(name) != expected.before)
    }
    layout = breaches(changed[name]) if name in changed else []
    wrong = _wrong_board(expected, outcome, changed, layout) if changed else None
    if faults or wrong:
        found += _with_their_causes(wrong, faults)
    if outcome.result != expected.result and expected.result is not None and not wrong:
        found.append(_wrong_result(expected.call, expected.result, outcome.result))
    if outcome.lost:
        found.append(_leak(outcome))
    if name in changed and not (wrong and wrong.kind is Kind.WRONG_WIDTH):
        before = outcome.before.get(name, Snapshot())
        found += _wrong_sizes(before, changed[name], layout) if layout else ()
        if not wrong and expected.call.method not in DEFINITIONS:
            found += _needless_work(expected, before, changed[name])
    return found


def _independent(faults: tuple[Fault, ...]) -> list[Fault]:
    """Without those that follow from an earlier one. A stray read can lead to anything."""
    kept: list[Fault] = []
    for fault in faults:
        misled = any(each.access is Access.READ for each in kept)
        same_array = any(
            each.array == fault.array and each.access is Access.WRITE and each.kind is fault.kind
            for each in kept
        )
        if not misled and not same_array:
            kept.append(fault)
    return kept


def _caught(fault: Fault, *, spoils: bool = False) -> Symptom:
    unwritten = fault.cause == NotImplementedError.__name__
    variety = Variety.NOTHING_DONE if unwritten else Variety.PLAIN
    return Symptom(
        fault.kind, fault.detail, spoils, variety, fault.site, fault.cause, array=fault.array
    )


def _with_their_causes(wrong: Symptom | None, faults: list[Fault]) -> list[Symptom]:
    if wrong is None:
        return list(map(_caught, faults))
    found, explained = [], False
    for fault in faults:
        symptom = _caught(fault)
        overrun = fault.kind is Kind.OUT_OF_BOUNDS
        shows_it = fault.kind is wrong.kind or (overrun and wrong.kind is Kind.UNDERSIZED_ARRAY)
        if not shows_it and fault.access is not Access.FREE:
            symptom = symptom._replace(beside=wrong.kind)
        if (shows_it or fault.access is Access.READ) and not explained:
            symptom, explained = symptom._replace(spoils=True, prints=wrong.prints), True
        found.append(symptom)
    return found if explained else [*found, wrong._replace(spoils=True)]


def _wrong_board(
    expected: Expected, outcome: Outcome, changed: dict[str, Snapshot], layout: list[Breach]
) -> Symptom | None:
    name = expected.call.board
    # Zero-length columns are the same harmless thing, however many slots point to one.
    shared = [each for each in sharing(outcome.after or {}) if each.array and each.array.size]
    if shared:
        return _breached(shared[0])
    if (board := changed.get(name)) and name in expected.after:
        wanted = expected.after[name]
        if board.width is not None and board.width != len(wanted):
            detail = f"the width is {board.width}, and should be {len(wanted)}"
            idle = Variety.NOTHING_DONE if board == outcome.before.get(name) else Variety.PLAIN
            return Symptom(Kind.WRONG_WIDTH, detail, variety=idle, spot=Spot(None))
        for breach in layout:
            if breach.kind in _UNREADABLE and _is_within(breach.label, len(wanted)):
                return _breached(breach)
        if (actual := board.contents()) != wanted:
            symptom = diagnose(expected.call, expected.before, wanted, actual)
            return symptom._replace(prints=(printed(wanted), printed(actual)))
        for column, height in board.heights.items():
            if column < len(wanted) and height is not None and height < 0:
                return Symptom(Kind.WRONG_SQUARES, f"heights[{column}] is {height}")
    for other, board in changed.items():
        if other != name and board.contents() != expected.after[other]:
            prints = printed(expected.after[other]), printed(board.contents())
            return Symptom(
                Kind.SHARED_ARRAY, f"the other board, {other}, changes too", prints=prints
            )
    return None


def _is_within(label: Label | None, width: int) -> bool:
    return label is None or (label.column or 0) < width


def _breached(breach: Breach) -> Symptom:
    array = breach.array
    return Symptom(
        breach.kind,
        breach.message,
        site=array.site if array else None,
        spot=Spot(breach.label),
        array=array.identity if array else None,
    )


def _wrong_result(call: Call, expected: int | str, actual: int | str | None) -> Symptom:
    if call.method == Method.PRINT:
        prints = str(expected), str(actual)
        return Symptom(Kind.WRONG_PRINT, "it differs from the course's format", True, prints=prints)
    shown = "nothing" if actual is None else actual
    if isinstance(actual, int) and actual not in _PLAUSIBLE:
        shown = "rubbish"
    return Symptom(Kind.WRONG_RESULT, f"it returns {shown}, and should return {expected}", True)


def _leak(outcome: Outcome) -> Symptom:
    labels = {a.identity: k for board in outcome.before.values() for k, a in board.pointers()}
    array, birth, holder = outcome.lost[0]
    what = (
        f"the array that was {labels[array.identity]}" if array.identity in labels else "an array"
    )
    if birth:
        names: dict[str, str] = {Method.NEW: "the constructor", Method.COPY: "the copy"}
        same = array.identity not in labels and birth == outcome.call
        what += f", which {'that same call' if same else names.get(birth.method, birth)} allocated"
    if others := len(outcome.lost) - 1:
        what += f", nor {counted(others, 'other array')}"
    if holder:
        what += f": {holder} still holds it"
    is_its_job = outcome.call.method == Method.DESTROY
    detail = f"it does not free {what}"
    return Symptom(Kind.LEAK, detail, is_its_job, site=array.site, array=array.identity)


def _wrong_sizes(before: Snapshot, after: Snapshot, layout: list[Breach]) -> Iterator[Symptom]:
    """Only the call that made an array so, or that worked on it and left it so, is blamed."""
    old = {_situation(before, breach) for breach in breaches(before)}
    told = {*_UNREADABLE, Kind.AIR_ON_TOP}  # those are a wrong board, or only spare cells
    for breach in layout:
        within = _is_within(breach.label, after.width or 0)
        if (
            breach.kind is Kind.EMPTY_ARRAY
            and breach.label
            and after.height(breach.label.column or 0)
        ):
            continue  # it is too short, which is a wrong board
        if breach.kind not in told and within and _situation(after, breach) not in old:
            told.add(breach.kind)
            yield _breached(breach)


def _situation(board: Snapshot, breach: Breach) -> tuple[object, ...]:
    column = breach.label.column if breach.label else None
    needed = board.width if column is None else board.height(column)
    return breach.kind, breach.array and breach.array.identity, needed


def _needless_work(expected: Expected, old: Snapshot, new: Snapshot) -> Iterator[Symptom]:
    shift = expected.call.shift
    pairs = [(Field.DATA, c, old.columns.get(c - shift), now) for c, now in new.columns.items()]
    outer = [(field, None, old.outer(field), new.outer(field)) for field in Field]
    told = set()
    for field, column, was, now in [*pairs, *outer]:
        if not (was and now and now.size) or was == now:
            continue
        if now.identity == was.identity and now.size != was.size:
            kind, what = Kind.RESIZED_IN_PLACE, "changes size, and is the same array"
        # Strings that stand for several columns have no identity of their own.
        elif now.cells and now.cells == was.cells and 0 < was.identity != now.identity > 0:
            kind, what = Kind.RECOPIED, "is a new array with the same cells; keep the old one"
        else:
            continue
        if kind not in told:
            told.add(kind)
            yield _breached(Breach(kind, label := Label(field, column), f"{label} {what}", now))
