"""No point is lost without a witness: a script that fails in the same way in a fresh process.

A process plays many games, and what one leaves behind can break the next. If the class left it,
those games belong in the script. If no script shows the mistake, it is the checker's doing.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from tetris.board import Tetris
from tetris.homework.judge.cases import Expected, expectations
from tetris.homework.judge.evidence import SLOW, Occurrence
from tetris.homework.judge.play.referee import Referee
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Cause, Kind

_TRIES = 3  # games, for one mistake


class Witnesses:
    """Replays few games, since each costs a new process and one may show many mistakes."""

    def __init__(
        self, program: Program, games: Sequence[Sequence[Expected]], board_class: type[Tetris]
    ) -> None:
        self._program, self._games, self._board_class = program, games, board_class
        self._found: dict[Hashable, Occurrence] = {}

    def confirmed(self, occurrences: Sequence[Occurrence]) -> list[Occurrence]:
        """Each with its witness, if it has one. One that is not proved is not asked for any."""
        player, claims = self._program.player, [each for each in occurrences if each.needs_witness]
        player.forgive_the_clock()
        self._try_alone(claims)
        firsts = {self._way(each): each for each in reversed(claims)}
        for each in reversed(firsts.values()) if player.games_share_state else ():
            self._try_after_others(each)
        return [
            each._replace(witness=self._found.get(self._way(each))) if each.needs_witness else each
            for each in occurrences
        ]

    def _way(self, occurrence: Occurrence) -> Hashable:
        """Two calls fail in the same way if this is equal. Where a limit stops one is chance."""
        mistake, method = occurrence.mistake, occurrence.case.method
        if mistake.kind in SLOW or mistake.cause is Cause.STACK_OVERFLOW:
            return method, Kind.HANG
        return method, mistake.kind, mistake.is_caught and self._program.player.locate(mistake.site)

    def _try_alone(self, claims: list[Occurrence]) -> None:
        """Each time, the game that may show the most. Only what needs help gets it twice."""
        lengths: dict[tuple[int, bool], dict[Hashable, int]] = defaultdict(dict)
        for each in claims:
            for aided in {True, bool(each.assisted)}:
                lengths[each.game, aided].setdefault(self._way(each), len(each.calls))
        tries = Counter[Hashable]()

        def wanted(trial: tuple[int, bool]) -> dict[Hashable, int]:
            ways = lengths[trial].items()
            return {k: n for k, n in ways if k not in self._found and tries[k] < _TRIES}

        def promise(trial: tuple[int, bool]) -> tuple[int, bool, int]:
            ways = wanted(trial)
            return len(ways), not trial[1], -max(ways.values(), default=0)

        while lengths and (ways := wanted(trial := max(lengths, key=promise))):
            number, aided = trial
            self._replay(self._games[number][: max(ways.values())], aided=aided)
            tries.update(ways.keys())
            del lengths[trial]

    def _try_after_others(self, claim: Occurrence) -> None:
        """As one script, so that we reset nothing in between: after one game, and after all."""
        for first in dict.fromkeys([max(0, claim.game - 1), 0]):
            if self._way(claim) not in self._found and first < claim.game:
                earlier = [each.call for game in self._games[first : claim.game] for each in game]
                script = expectations((*earlier, *claim.calls), self._board_class)
                self._replay(list(script), aided=True, needs_other_boards=True)

    def _replay(
        self, game: Sequence[Expected], *, aided: bool, needs_other_boards: bool = False
    ) -> None:
        self._program.player.close()
        for judged in Referee(self._program, gives_up=True).play(game, aided=aided):
            for each in judged.occurrences() if judged.mistakes else ():
                witness = each._replace(needs_other_boards=needs_other_boards)
                self._found.setdefault(self._way(each), witness)
