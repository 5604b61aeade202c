"""Tell one slip in a shared helper from the same slip made again in each method."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from tetris.board import Tetris
from tetris.homework.judge.blame import blamed_line
from tetris.homework.judge.cases import expectations
from tetris.homework.judge.occurrence import Occurrence
from tetris.homework.judge.referee import Referee
from tetris.homework.judge.shrink import complexity
from tetris.homework.judge.suspects import Search
from tetris.homework.runner.program import Program
from tetris.homework.runner.recorder import Recorder
from tetris.memory.model.mistake import Cause, Kind, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import Method

_LEAKS_RECORDED = 4  # in each situation, since a call may lose other arrays on another board


class Slips:
    """Finds the lines on which methods go wrong, by recording a few of their calls."""

    def __init__(self, program: Program, referee: Referee, board_class: type[Tetris]) -> None:
        self._program, self._referee, self._board_class = program, referee, board_class
        self._recorded: dict[Hashable, set[SourceLine | None]] = {}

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
        by_lines = defaultdict(set)
        for method in working if len(working) > 1 else ():
            by_lines[self._lines(by_method[method])].add(method)
        return [group for lines, group in by_lines.items() if len(group) > 1 and None not in lines]

    def _lines(self, occurrences: list[Occurrence]) -> frozenset[SourceLine | Variety | None]:
        """None stands for a line that is not known."""
        lines: set[SourceLine | Variety | None] = set()
        sites, uncaught = set(), defaultdict(list)
        for each in occurrences:
            mistake = each.mistake
            if mistake.variety is Variety.STALE:  # the slip is wherever the pointer was left so
                lines.add(Variety.STALE)
            elif mistake.cause is Cause.UNSET_VALUE:
                sites.add(mistake.origin or mistake.site)
            elif mistake.is_caught:
                sites.add(mistake.site)
            else:
                uncaught[mistake.kind, each.case.situation].append(each)
        lines.update(map(self._program.player.locate, sites))
        for alike in uncaught.values():
            for each in _simplest(alike):
                lines |= self._recorded_lines(each) or {None}
        return frozenset(lines)

    def _recorded_lines(self, occurrence: Occurrence) -> set[SourceLine | None]:
        key = occurrence.calls, occurrence.mistake.kind
        if key not in self._recorded:
            self._recorded[key] = self._record(occurrence)
        return self._recorded[key]

    def _record(self, occurrence: Occurrence) -> set[SourceLine | None]:
        game, kind = (
            list(expectations(occurrence.calls, self._board_class)),
            occurrence.mistake.kind,
        )
        *_, last = self._referee.play(game, recorded=1, every=True)
        if last.outcome is None:
            return set()
        recorder = Recorder(self._program)
        recording = recorder.recording(last.outcome)
        if kind is Kind.LEAK:
            return {leak.lost_at for leak in recording.leaks}
        search = Search(recording, self._program)
        again = [each for each in last.mistakes if each.kind is kind]
        return {blamed_line(each, search, recorder.allocated_at).source for each in again}


def _simplest(alike: list[Occurrence]) -> list[Occurrence]:
    if alike[0].mistake.kind is not Kind.LEAK:
        return [min(alike, key=complexity)]
    unlike: dict[str, Occurrence] = {}
    for each in sorted(alike, key=complexity):
        unlike.setdefault(each.mistake.detail, each)
    return list(unlike.values())[:_LEAKS_RECORDED]
