"""Find the plainest example of a finding: shrink its game, and replay that line by line."""

from collections.abc import Hashable, Iterable
from functools import partial
from typing import NamedTuple

from tetris.board import Tetris
from tetris.homework.judge.cases import Orientation, expectations
from tetris.homework.judge.evidence import SLOW, Occurrence
from tetris.homework.judge.explain import wording
from tetris.homework.judge.explain.blame import blamed_line, traced_call
from tetris.homework.judge.explain.grouping import Group, signature
from tetris.homework.judge.explain.search import BlamedLine, Search, named
from tetris.homework.judge.explain.shrink import complexity, shrink
from tetris.homework.judge.findings import Replay
from tetris.homework.judge.play.games import repertoire
from tetris.homework.judge.play.referee import JudgedCall, Referee
from tetris.homework.runner.program import Program
from tetris.homework.runner.recorder import Recorder
from tetris.memory.model.mistake import Kind, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import Call, Method
from tetris.script.legal import Game

_RECORDED_CALLS = 8  # the last of a finding's script
_SHRUNK = 16  # findings; any more are shown as they were found


class Example(NamedTuple):
    """The occurrence that a finding tells of."""

    occurrence: Occurrence
    blamed: BlamedLine = BlamedLine()
    replay: Replay | None = None  # None if it did not happen again when it was recorded
    stack: tuple[SourceLine, ...] = ()  # the blamed frame's line, and those that called it
    beside: tuple[Occurrence, ...] = ()  # all that its script shows
    ran: frozenset[SourceLine] = frozenset()  # in its last call
    needs_other_boards: bool = False  # its script begins with them


class Examples:
    """Plays more games on a class."""

    def __init__(self, program: Program, board_class: type[Tetris], pieces: str) -> None:
        self._program, self._referee, self._board_class = program, Referee(program), board_class
        self._repertoire = repertoire(board_class, program.required.wanted, pieces)
        self._recorder = Recorder(program)

    def branches(self, drops: Iterable[Occurrence]) -> dict[Orientation | None, Hashable]:
        """For each orientation among these, the branch of the source that it takes."""
        index, recorded = self._program.index, {}
        for each in sorted(drops, key=complexity) if index.has_branches() else ():
            if each.case.orientation not in recorded:
                recorded[each.case.orientation] = self._play(each.calls, each, recorded=1)[-1]
        self._recorder.look_up(each.outcome for each in recorded.values())
        return {
            orientation: index.branch_taken(self._recorder.lines_run(each.outcome), *orientation)
            for orientation, each in recorded.items()
            if orientation and each.outcome
        }

    def plainest(self, groups: list[Group]) -> list[Example]:
        """All are recorded before any line is looked up, which takes one run of the symbolizer."""
        simplest = [self._simplest(each, shrinks=n < _SHRUNK) for n, each in enumerate(groups)]
        replays = [self._afresh(each.calls, each, _RECORDED_CALLS) for each in simplest]
        self._recorder.look_up(judged.outcome for replay in replays for judged in replay)
        return list(map(self._example, simplest, replays))

    def _simplest(self, group: Group, *, shrinks: bool) -> Occurrence:
        key = self._signature(group[0])
        alike = [each for each in group if self._signature(each) == key]
        best = min(alike, key=lambda each: (not _is_telling(each), complexity(each)))
        find = partial(self._find, best)
        shrunk = shrink(best, self._repertoire, find, self._program.player) if shrinks else best
        return shrunk._replace(witness=best.witness)

    def _example(self, occurrence: Occurrence, replay: list[JudgedCall]) -> Example:
        """Shrinking may lean on what earlier games left, and then the witness stands in."""
        if example := self._recorded(occurrence, replay):
            return example
        if self._match(occurrence, self._afresh(occurrence.calls, occurrence)):
            return Example(occurrence)  # it is the recording that changes it, as for a recursion
        # A class whose boards share some state most often goes wrong on its second.
        calls = Call(Method.NEW, occurrence.calls[0].args, "earlier"), *occurrence.calls
        if example := self._recorded(occurrence, self._afresh(calls, occurrence, _RECORDED_CALLS)):
            return example._replace(needs_other_boards=True)
        witness = occurrence.witness or occurrence
        example = self._recorded(witness, self._afresh(witness.calls, witness, _RECORDED_CALLS))
        return (example or Example(witness))._replace(needs_other_boards=witness.needs_other_boards)

    def _signature(self, occurrence: Occurrence) -> Hashable:
        kind = Kind.HANG if occurrence.mistake.kind in SLOW else occurrence.mistake.kind
        is_turned = occurrence.mistake.variety is Variety.TURNED
        cause = signature(occurrence, self._program.player.locate)
        return kind, is_turned, occurrence.mistake.is_spare_entries, cause

    def _play(self, calls: Game, model: Occurrence, recorded: int = 0) -> list[JudgedCall]:
        game = list(expectations(calls, self._board_class))
        return list(self._referee.play(game, aided=bool(model.assisted), recorded=recorded))

    def _afresh(self, calls: Game, model: Occurrence, recorded: int = 0) -> list[JudgedCall]:
        """With nothing left of earlier games, as the student would run it."""
        self._program.player.forget_games()
        return self._play(calls, model, recorded)

    def _find(self, model: Occurrence, calls: Game) -> Occurrence | None:
        found = self._match(model, self._play(calls, model))
        return found if found and _is_telling(found) >= _is_telling(model) else None

    def _match(self, model: Occurrence, played: list[JudgedCall]) -> Occurrence | None:
        """The mistake of `model` again."""
        key = self._signature(model)
        for each in (o for judged in played if judged.mistakes for o in judged.occurrences()):
            is_alike = each.case.method == model.case.method and self._signature(each) == key
            if is_alike and each.case.orientation == model.case.orientation:
                return each
        return None

    def _recorded(self, model: Occurrence, replay: list[JudgedCall]) -> Example | None:
        program, trace, left_stale = self._program, {}, BlamedLine()
        seen: tuple[Occurrence, ...] = ()
        for judged in replay:
            seen += tuple(judged.occurrences())
            to_go = len(judged.game) - 1 - judged.number
            if judged.outcome is None or to_go >= _RECORDED_CALLS:
                continue
            search = Search(self._recorder.recording(judged.outcome), program)
            trace[judged.number + 1] = traced_call(judged.expected, judged.mistakes, search)
            if not to_go and (found := self._match(model, [judged])):
                blamed, ran = blamed_line(found.mistake, search), search.lines_run
                stack = () if blamed.frame is None else tuple(search.stack(blamed.frame))
                example = Example(found, blamed, Replay(trace, blamed.frame), stack, seen, ran)
                if found.mistake.variety is Variety.STALE and left_stale.source:
                    return example._replace(blamed=_with_its_use(left_stale, blamed), stack=())
                return example
            for each in judged.occurrences():
                if each.mistake.kind is Kind.STALE_POINTER:
                    line, opening = blamed_line(each.mistake, search), wording.opening
                    sentence = f"{opening(each, program.required)} {line.sentence}"
                    left_stale = line._replace(sentence=sentence)
        return None


def _is_telling(example: Occurrence) -> bool:
    """Shared arrays need a column to draw. What the destructor leaks, assignment only passes on."""
    if example.mistake.kind is Kind.SHARED_ARRAY:
        return any(call.method == Method.ADD_PIECE for call in example.calls)
    return (example.mistake.kind, example.case.method) == (Kind.LEAK, Method.DESTROY)


def _with_its_use(left_stale: BlamedLine, use: BlamedLine) -> BlamedLine:
    """A pointer is to be mended where it was left unset or dangling, not where it is used."""
    where = f"That is at {named(use.source, left_stale.source)}, but the" if use.source else "The"
    return BlamedLine(left_stale.source, f"{where} cause comes earlier. {left_stale.sentence}")
