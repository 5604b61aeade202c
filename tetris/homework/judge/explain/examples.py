"""Find the plainest example of a finding: shrink its game, and replay that line by line."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tetris.board import Tetris
from tetris.homework.judge.cases import Expected, expectations
from tetris.homework.judge.evidence import ABOUT_RESULTS, SLOW, Occurrence
from tetris.homework.judge.explain import wording
from tetris.homework.judge.explain.blame import blamed_line
from tetris.homework.judge.explain.grouping import Signature, signature
from tetris.homework.judge.explain.search import BlamedLine, Search, named
from tetris.homework.judge.explain.shrink import complexity, shrink
from tetris.homework.judge.findings import TITLES, Replay
from tetris.homework.judge.play.referee import JudgedCall, Referee
from tetris.homework.runner.program import Program
from tetris.homework.runner.recorder import Recorder
from tetris.memory.draw import narration
from tetris.memory.model.mistake import Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.recording import Recording, TracedCall
from tetris.script.calls import COPYING, Call, Method
from tetris.script.legal import Game, Repertoire

_RECORDED_CALLS = 8  # the last of a finding's script


def traced_call(
    expected: Expected, recording: Recording, mistakes: list[Mistake], program: Program
) -> TracedCall:
    """A recorded call, with the right board if it leaves another."""
    change, right = recording.outcome.change(), expected.after.get(expected.call.board)
    if not recording.outcome.returned or change.after.contents() == right:
        right = None
    remarks, blames = [], narration.sharing(recording)
    if blames and _is_supplied(expected.call.method, program):
        spoken = program.required.spoken(expected.call.method)
        remarks.append(
            f"You did not write {spoken}, and the one that C++ supplies copies pointers."
        )
    for mistake in mistakes:
        if mistake.kind in ABOUT_RESULTS:
            remarks.append(f"Wrong result: {mistake.detail}.")
        if mistake.is_caught or mistake.kind in (Kind.LEAK, Kind.SHARED_ARRAY):
            continue  # its frame shows it already
        if (frame := blamed_line(mistake, Search(recording, program), {}).frame) is not None:
            blames[frame] = f"{TITLES[mistake.kind]}: in the end, {mistake.detail}."
    return TracedCall(
        change, recording=recording, expected=right, remark=" ".join(remarks), blames=blames
    )


def _is_supplied(method: str, program: Program) -> bool:
    """Whether it is a way of copying that the compiler wrote."""
    is_cpp_copying = method in COPYING and not program.required.assigns_by_copy
    return is_cpp_copying and not program.index.first_line(Method(method))


class Example(NamedTuple):
    """The occurrence that a finding tells of."""

    occurrence: Occurrence
    blamed: BlamedLine = BlamedLine()
    replay: Replay | None = None  # None if it did not happen again when it was recorded
    stack: tuple[SourceLine, ...] = ()  # the blamed frame's line, and those that called it
    beside: tuple[Occurrence, ...] = ()  # all that its script shows


class Examples:
    """Plays more games on a submission."""

    def __init__(
        self, program: Program, referee: Referee, repertoire: Repertoire, board_class: type[Tetris]
    ) -> None:
        self._program, self._referee = program, referee
        self._repertoire, self._board_class = repertoire, board_class

    def plainest(self, group: list[Occurrence], *, shrinks: bool) -> Example:
        key = self._signature(_most_telling(group))
        alike = [each for each in group if self._signature(each) == key]
        # What the destructor forgets, assignment loses too, but at a line that is not to blame.
        ends = [e for e in alike if (e.mistake.kind, e.case.method) == (Kind.LEAK, Method.DESTROY)]
        simplest = min(ends or _sharing_squares(alike) or alike, key=complexity)
        if shrinks:
            simplest = shrink(simplest, self._repertoire, partial(self._find, key, simplest))
        example = self._recorded(simplest.calls, key)
        if not example and self._program.player.games_share_state:
            # A class whose boards share some state may go wrong only on its second.
            earlier = Call(Method.NEW, simplest.calls[0].args, "earlier")
            example = self._recorded((earlier, *simplest.calls), key)
        return example or Example(simplest)

    def _signature(self, occurrence: Occurrence) -> Signature:
        kind = Kind.HANG if occurrence.mistake.kind in SLOW else occurrence.mistake.kind
        is_turned = occurrence.mistake.variety is Variety.TURNED
        return kind, is_turned, signature(occurrence, self._program.player.locate)

    def _play(
        self, calls: Game, recorded: int = 0
    ) -> Iterator[tuple[JudgedCall, list[Occurrence]]]:
        game = list(expectations(calls, self._board_class))
        for number, judged in enumerate(self._referee.play(game, recorded=recorded, every=True), 1):
            yield judged, judged.occurrences(game[:number]) if judged.mistakes else []

    def _find(self, key: Signature, model: Occurrence, calls: Game) -> Occurrence | None:
        """The mistake of `model` again, in these calls."""
        needs_squares = bool(_sharing_squares([model]))
        for _, occurrences in self._play(calls):
            for each in _sharing_squares(occurrences) if needs_squares else occurrences:
                if each.case.method == model.case.method and self._signature(each) == key:
                    return each
        return None

    def _recorded(self, calls: Game, key: Signature) -> Example | None:
        """With the driver started afresh, as the student would run it."""
        self._program.player.close()
        recorder, trace, left_stale = Recorder(self._program), {}, BlamedLine()
        seen: tuple[Occurrence, ...] = ()
        for line, (judged, occurrences) in enumerate(self._play(calls, _RECORDED_CALLS), 1):
            seen += tuple(occurrences)
            if judged.outcome is None or line <= len(calls) - _RECORDED_CALLS:
                continue
            recording = recorder.recording(judged.outcome)
            trace[line] = traced_call(judged.expected, recording, judged.mistakes, self._program)
            search = Search(recording, self._program)
            for each in occurrences:
                if line == len(calls) and self._signature(each) == key:
                    blamed = blamed_line(each.mistake, search, recorder.allocated_at)
                    replay = Replay(trace, blamed.frame)
                    if each.mistake.variety is Variety.STALE and left_stale.source:
                        return Example(each, _with_its_use(left_stale, blamed), replay, (), seen)
                    stack = () if blamed.frame is None else search.stack(blamed.frame)
                    return Example(each, blamed, replay, tuple(stack), seen)
                if each.mistake.kind is Kind.STALE_POINTER:
                    found = blamed_line(each.mistake, search, recorder.allocated_at)
                    opening = wording.opening(each, self._program.required)
                    left_stale = found._replace(sentence=f"{opening} {found.sentence}")
        return None


def _most_telling(group: list[Occurrence]) -> Occurrence:
    """A turned piece, unless that is chance: some other piece is wrong, and not turned."""
    if group[0].mistake.kind is not Kind.WRONG_SHAPE:
        return group[0]
    shapes = [each for each in group if each.mistake.kind is Kind.WRONG_SHAPE]
    turned = [each for each in shapes if each.mistake.variety is Variety.TURNED]
    orientations = {each.case.orientation for each in turned}
    return ([each for each in shapes if each.case.orientation not in orientations] or turned)[0]


def _sharing_squares(occurrences: list[Occurrence]) -> list[Occurrence]:
    """A shallow copy of an empty board is the shortest example, but has no column to draw."""
    return [
        each
        for each in occurrences
        if each.mistake.kind is Kind.SHARED_ARRAY
        and not each.assisted
        and any(call.method == Method.ADD_PIECE for call in each.calls)
    ]


def _with_its_use(left_stale: BlamedLine, use: BlamedLine) -> BlamedLine:
    """A pointer is to be mended where it was left unset or dangling, not where it is used."""
    where = f"That is at {named(use.source, left_stale.source)}, but the" if use.source else "The"
    return BlamedLine(left_stale.source, f"{where} cause comes earlier. {left_stale.sentence}")
