"""Tell one slip in a shared helper from the same slip made again in each method."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import TypeAlias

from tetris.board import Tetris
from tetris.homework.judge.cases import expectations
from tetris.homework.judge.evidence import Occurrence
from tetris.homework.judge.explain.blame import blamed_line
from tetris.homework.judge.explain.common_errors import classic_cause
from tetris.homework.judge.explain.search import Search
from tetris.homework.judge.explain.shrink import complexity
from tetris.homework.judge.play.referee import Referee
from tetris.homework.runner.program import Program
from tetris.homework.runner.recorder import Recorder
from tetris.memory.model.mistake import Cause, Kind, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Role
from tetris.script.calls import Method

Line: TypeAlias = SourceLine | None  # None for one that is not known

_LEAKS_RECORDED = 4  # in each situation, since a call may lose other arrays on another board


class Slips:
    """Finds the lines on which methods go wrong, by recording a few of their calls."""

    def __init__(self, program: Program, referee: Referee, board_class: type[Tetris]) -> None:
        self._program, self._referee, self._board_class = program, referee, board_class
        self._recorded: dict[Hashable, set[Line]] = {}

    def shared(self, occurrences: Iterable[Occurrence]) -> list[set[Method]]:
        """Groups of methods that do their jobs, and make their errors on the very same lines.

        A method that fails to do its job is in none, since that may hide a slip of its own.
        """
        by_method = defaultdict(list)
        for each in occurrences:
            by_method[each.case.method].append(each)
        working = [
            method for method, its in by_method.items() if not any(e.mistake.spoils for e in its)
        ]
        if len(working) < 2:
            return []
        lines_of: dict[Method, frozenset[Line | Variety]] = {
            m: self._lines(by_method[m]) for m in working if m is not Method.ASSIGN
        }
        if Method.ASSIGN in working:
            destructors = lines_of.get(Method.DESTROY, ())
            ends = frozenset(line for line in destructors if isinstance(line, SourceLine))
            lines_of[Method.ASSIGN] = self._lines(by_method[Method.ASSIGN], ends)
        by_lines = defaultdict(set)
        for method in working:
            by_lines[lines_of[method]].add(method)
        return [group for lines, group in by_lines.items() if len(group) > 1 and None not in lines]

    def _lines(
        self, occurrences: list[Occurrence], ends: frozenset[SourceLine] = frozenset()
    ) -> frozenset[Line | Variety]:
        """`ends` are the lines on which the destructor goes wrong, for a method that may use it."""
        lines: set[Line | Variety] = set()
        sites, uncaught = set(), defaultdict(list)
        for each in occurrences:
            mistake = each.mistake
            if mistake.variety is Variety.STALE:  # the slip is wherever the pointer was left so
                lines.add(Variety.STALE)
            elif mistake.cause is Cause.UNSET_VALUE:
                sites.add(mistake.origin or mistake.site)
            elif mistake.kind is Kind.BAD_FREE and (cause := classic_cause(each, self._program)):
                lines.add(cause.source)  # the allocation is the odd one out
            elif mistake.is_caught:
                sites.add(mistake.site)
            else:
                uncaught[mistake.kind, each.case.situation].append(each)
        lines.update(map(self._program.player.locate, sites))
        for alike in uncaught.values():
            for each in _simplest(alike):
                lines |= self._recorded_lines(each, ends)
        return frozenset(lines or {None})

    def _recorded_lines(self, occurrence: Occurrence, ends: frozenset[SourceLine]) -> set[Line]:
        key = occurrence.calls, occurrence.mistake.kind, ends
        if key not in self._recorded:
            self._recorded[key] = self._record(occurrence, ends)
        return self._recorded[key]

    def _record(self, occurrence: Occurrence, ends: frozenset[SourceLine]) -> set[Line]:
        game = list(expectations(occurrence.calls, self._board_class))
        kind = occurrence.mistake.kind
        *_, last = self._referee.play(game, recorded=1, every=True)
        if last.outcome is None:
            return {None}
        if last.outcome.truncated:  # the board is too large to record, so the smaller ones decide
            return set()
        recorder = Recorder(self._program)
        search = Search(recorder.recording(last.outcome), self._program)
        if kind is Kind.LEAK:
            return set(_leaking_lines(search, ends)) or {None}
        again = [each for each in last.mistakes if each.kind is kind]
        lines = {blamed_line(each, search, recorder.allocated_at).source for each in again}
        return lines or {None}


def _leaking_lines(search: Search, ends: Collection[SourceLine]) -> Iterator[Line]:
    inherited = [line for line in ends if search.index.function_at(line) in search.functions_run()]
    for leak in search.recording.leaks:
        if not leak.was_a_boards:
            yield leak.allocated_at  # where a local lets go of it cannot be seen
        elif inherited and leak.array.role is not Role.COLUMN:
            yield from inherited  # `operator=` only overwrites what they should have freed
        else:
            yield leak.lost_at


def _simplest(alike: list[Occurrence]) -> list[Occurrence]:
    if alike[0].mistake.kind is not Kind.LEAK:
        return [min(alike, key=complexity)]
    unlike: dict[str, Occurrence] = {}
    for each in sorted(alike, key=complexity):
        unlike.setdefault(each.mistake.detail, each)
    return list(unlike.values())[:_LEAKS_RECORDED]
