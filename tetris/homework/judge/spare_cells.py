"""Find the overruns that an array with spare cells hides.

`j <= heights[c]` is harmless while each column has a cell too many. If that went unseen, a class
could raise its score by adding the cell. So some of its calls are made again on exact boards.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from math import ceil

from tetris.homework.judge.cases import Case, Expected
from tetris.homework.judge.evidence import Occurrence
from tetris.homework.judge.findings import Effect
from tetris.homework.judge.play.referee import Referee
from tetris.homework.judge.score.total import Charge
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.snapshot import Columns
from tetris.script.calls import Method

_TRIALS = 120  # of each method, shared among its cases
_LEAST_TRIALS = 4  # of each case


def hidden_overruns(
    games: Iterable[list[Expected]], cases: Collection[Case], program: Program, referee: Referee
) -> Iterator[Occurrence]:
    """At most one for each of these cases. `referee` puts in the class's usual spare cells."""
    trials = defaultdict(list)
    for game in games:
        for previous, expected in pairwise(game):
            if expected.case in cases:
                trials[expected.case].append((expected, previous.after))
    of_method = Counter(case.method for case in trials)
    for case, calls in trials.items():
        count = max(_LEAST_TRIALS, _TRIALS // of_method[case.method])
        for expected, boards in calls[:: ceil(len(calls) / count)]:
            # A new referee knows of no habit, so its boards are exact.
            overrun = _overrun(Referee(program), expected, boards)
            # We cannot put a fourth field right, so that may be the cause instead.
            if overrun and program.index.extra_members() and _overrun(referee, expected, boards):
                break
            if overrun:
                yield Occurrence(overrun._replace(spoils=False), case, (expected.call,))
                break


def with_hidden_overruns(
    charges: list[Charge], overruns: list[Occurrence], program: Program
) -> list[Charge]:
    """Each method's overrun becomes an effect of the first finding of spare cells."""
    effects: dict[Method, Effect] = {}
    for mistake, case, *_ in overruns:
        detail = (
            f"It hides an overrun in {program.required.spoken(case.method)}. On a board with no "
            f"spare cells, {mistake.detail}. Mend that first."
        )
        source = program.player.locate(mistake.site)
        effects.setdefault(case.method, Effect(Kind.OVERSIZED_ARRAY, detail, source, True))
    charges = list(charges)
    for number, (finding, occurrences, _) in enumerate(charges if overruns else ()):
        if any(each.mistake.kind is Kind.OVERSIZED_ARRAY and each.graded for each in occurrences):
            finding = replace(finding, effects=(*finding.effects, *effects.values()))
            charges[number] = Charge(finding, [*occurrences, *overruns])
            break
    return charges


def _overrun(referee: Referee, expected: Expected, boards: Mapping[str, Columns]) -> Mistake | None:
    [judged] = referee.play([expected], every=True, start=boards)
    overruns = (each for each in judged.mistakes if each.kind is Kind.OUT_OF_BOUNDS)
    return next((each for each in overruns if each.is_caught), None)
