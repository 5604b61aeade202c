"""Compare what a driver saw with our own board, after every call of a game."""

import signal
from collections.abc import Iterator
from typing import Any, NamedTuple

from tetris import text
from tetris.calls import COPY, DEFINITIONS, NEW, WIDTH_CHANGES, Boards, Call
from tetris.check.diagnose import diagnose
from tetris.check.findings import AREA_OF_METHOD, SAFETY, SIZES, Symptom
from tetris.check.games import Game
from tetris.check.process import BOARD_NAMES, Reply
from tetris.styled import counted

_PLAUSIBLE = range(-999, 1000)  # any other number is rubbish, and differs from run to run
_RUBBISH_MARKS = str.maketrans(dict.fromkeys("\xbe\xfb\xdd", "?"))


class Seen(NamedTuple):
    """An array, as a driver reports it."""

    state: str  # live, freed, wild, or value: a Python string, which may be shared
    id: int
    size: int
    where: Any
    cells: str


class _Board(NamedTuple):
    width: Any
    heights: list[Any]
    outer: list[Seen | None]
    columns: list[Seen | None]
    spare: str

    @classmethod
    def of(cls, reply: Reply) -> "_Board":
        outer, columns = ([a and Seen(*a) for a in reply[key]] for key in ("outer", "columns"))
        return cls(reply["width"], reply["heights"], outer, columns, reply.get("spare", ""))

    def named(self) -> Iterator[tuple[str, Seen | None, Any]]:
        """Each array with the size that it should have."""
        for name, array in zip(("heights", "data"), self.outer, strict=True):
            yield name, array, self.width
        for c, (array, height) in enumerate(zip(self.columns, self.heights, strict=False)):
            yield f"data[{c}]", array, height


class Judge:
    """The symptoms of one game. It stops at the first one that would cause others."""

    def __init__(self, game: Game, replies: list[Reply]) -> None:
        self.symptoms: list[Symptom] = []
        self.exercised: set[str] = set()
        self._ours = Boards()
        self._theirs: dict[str, _Board] = {}
        self._told: set[tuple[str, int]] = set()
        remaining = iter(replies)
        for count in range(1, len(game) + 1):
            reply = next(remaining)
            fault = reply if "fault" in reply else None
            while "fault" in reply:
                reply = next(remaining)
            found, playable = self._after(game[:count], fault, reply)
            self.symptoms += [symptom._replace(calls=game[:count]) for symptom in found]
            if not playable:
                break

    def _after(self, calls: Game, fault: Reply | None, reply: Reply) -> tuple[list[Symptom], bool]:
        faults = [Symptom(fault["fault"], fault["detail"], where=fault["where"])] if fault else []
        if "end" in reply:
            return [(faults or [_sudden_end(reply["end"])])[0]._replace(wrong_board=True)], False
        call = calls[-1]
        before = self._columns(call.board)
        result = (
            f"{self._ours[call.board]}\n" if call.method == "print" else self._ours.perform(call)
        )
        earlier = self._theirs
        boards = zip(BOARD_NAMES, reply["boards"], strict=True)
        self._theirs = {name: _Board.of(board) for name, board in boards if board}

        if wrong := next(self._wrong_boards(call, before), None):
            cause = faults[0]._replace(beside=wrong.kind, prints=wrong.prints) if faults else wrong
            return [cause._replace(wrong_board=True)], False
        after = self._columns(call.board)
        if any(before) and (after != before or call.method != "remove_full_rows"):
            self.exercised |= {AREA_OF_METHOD[call.method], SIZES, SAFETY}
        elif call.method == NEW or any(after):
            self.exercised.add(AREA_OF_METHOD[call.method])

        found = faults + list(_wrong_result(call, result, reply["result"]))
        found += _leaks(calls, reply["lost"], earlier)
        if board := self._theirs.get(call.board):
            found += self._wrong_sizes(board)
            if call.method not in DEFINITIONS:
                found += _needless_copies(call, earlier[call.board], board, before, after)
        # An array that failed to shrink holds stale cells, which mislead later calls.
        shrinks = call.method.startswith(("remove", "clear"))
        return found, not (shrinks and any(each.kind == "oversized-array" for each in found))

    def _columns(self, name: str) -> list[str]:
        board = self._ours.get(name)
        return board._columns() if board and board.width else []

    def _wrong_boards(self, call: Call, before: list[str]) -> Iterator[Symptom]:
        owners: dict[int, str] = {}
        for name, board in self._theirs.items():
            for label, array, _ in board.named():
                if array and array.state == "live" and (array.size or label[-1] != "]"):
                    owner = owners.setdefault(array.id, f"{name}.{label}")
                    if owner != f"{name}.{label}":
                        yield Symptom("shared-array", f"{name}.{label} is the very array {owner}")
        for name, board in sorted(self._theirs.items(), key=lambda item: item[0] != call.board):
            expected = self._columns(name)
            yield from _broken_arrays(board, len(expected))
            pairs = zip(board.columns, board.heights, strict=False)
            actual = [array.cells[:height] if array else "" for array, height in pairs]
            if (actual := actual[: board.width]) != expected:
                kind, detail = (
                    diagnose(call, before, expected, actual)
                    if name == call.board
                    else ("shared-array", f"the other board, {name}, changes too")
                )
                yield Symptom(kind, detail, prints=(_printed(expected), _printed(actual)))

    def _wrong_sizes(self, board: _Board) -> Iterator[Symptom]:
        for label, array, needed in board.named():
            if array is None:
                continue
            if array.state in ("freed", "wild"):
                kind, what = "stale-pointer", f"is empty, and its pointer is {_unusable(array)}"
            elif array.size > needed:
                measure = "height" if label.endswith("]") else "width"
                kind, what = (
                    "oversized-array",
                    f"has size {array.size}, for a {measure} of {needed}",
                )
            elif not needed:
                kind, what = "empty-array", "is empty, so it should be null"
            else:
                continue
            if (kind, array.id) not in self._told:  # blame only the call that made it so
                self._told.add((kind, array.id))
                yield Symptom(kind, f"{label} {what}", where=array.where)
        if board.spare and ("spare-capacity", 0) not in self._told:
            self._told.add(("spare-capacity", 0))
            yield Symptom("spare-capacity", board.spare)


def _printed(columns: list[str]) -> str:
    return text.render([c.translate(_RUBBISH_MARKS) for c in columns], list(map(len, columns)))


def _plausible(number: Any) -> bool:
    return isinstance(number, int) and number in _PLAUSIBLE


def _unusable(array: Seen | None) -> str:
    states = {"freed": "left pointing at freed memory", "wild": "never set, or not from new[]"}
    return states[array.state] if array else "null"


def _broken_arrays(board: _Board, width: int) -> Iterator[Symptom]:
    if not _plausible(board.width):
        yield Symptom("uninitialised", "the width is not set to a number")
    elif board.width != width:
        yield Symptom("wrong-width", f"the width is {board.width}, and should be {width}")
    for label, array, needed in board.named():
        height = label.replace("data", "heights") if label.endswith("]") else "the width"
        if not _plausible(needed):
            yield Symptom("uninitialised", f"{height} is not set to a number")
        elif needed < 0:
            yield Symptom("wrong-squares", f"{height} is {needed}")
        elif needed and (array is None or array.state in ("freed", "wild")):
            kinds = {"freed": "use-after-free", "wild": "uninitialised"}
            kind = kinds[array.state] if array else "undersized-array"
            yield Symptom(kind, f"{height} is {needed}, but {label} is {_unusable(array)}")
        elif array and array.size < needed:
            detail = f"{height} is {needed}, but {label} has size {array.size}"
            yield Symptom("undersized-array", detail, where=array.where)


def _sudden_end(status: int) -> Symptom:
    if status == -signal.SIGXCPU:
        return Symptom("hang", "it uses up its processor time")
    how = f"is ended by signal {-status}" if status < 0 else f"exits with status {status}"
    return Symptom("crash", f"the program {how}")


def _wrong_result(call: Call, expected: Any, actual: Any) -> Iterator[Symptom]:
    if expected is None or expected == actual:
        return
    if call.method == "print":
        yield Symptom(
            "wrong-print", "it differs from the course's format", prints=(expected, actual)
        )
    else:
        shown = actual if _plausible(actual) else "nothing" if actual is None else "rubbish"
        shown = actual if isinstance(actual, str) else shown
        yield Symptom("wrong-result", f"it returns {shown}, and should return {expected}")


def _leaks(calls: Game, lost: list[Any], earlier: dict[str, _Board]) -> list[Symptom]:
    if not lost:
        return []
    labels = {a.id: label for board in earlier.values() for label, a, _ in board.named() if a}
    identity, birth, where = lost[0]
    what = f"the array that was {labels[identity]}" if identity in labels else "an array"
    origin = "that same call" if birth == len(calls) - 1 else _spoken(calls[birth])
    more = f", and {counted(len(lost) - 1, 'more array')}" if lost[1:] else ""
    detail = f"it does not free {what}, which {origin} allocated{more}"
    return [Symptom("leak", detail, where=where)]


def _spoken(call: Call) -> str:
    return {NEW: "the constructor", COPY: "the copy"}.get(call.method, str(call))


def _needless_copies(
    call: Call, old: _Board, new: _Board, before: list[str], after: list[str]
) -> Iterator[Symptom]:
    for c, (cells, array) in enumerate(zip(after, new.columns, strict=False)):
        source = c - call.shift
        if array and cells and 0 <= source < len(before) and (was := old.columns[source]):
            if cells == before[source] and array.id != was.id:
                detail = f"data[{c}] is a new array with the same cells; keep the old one"
                yield Symptom("recopied", detail, where=array.where)
            elif array.id == was.id and array.size != was.size:
                yield Symptom("resized-in-place", f"data[{c}] changes size, and is the same array")
    if call.method in WIDTH_CHANGES:
        for name, a, b in zip(("heights", "data"), old.outer, new.outer, strict=True):
            if a and b and a.id == b.id and a.size != b.size:
                yield Symptom("resized-in-place", f"{name} changes size, and is the same array")
