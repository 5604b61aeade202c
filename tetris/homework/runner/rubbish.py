"""Settle what a read of rubbish does, by making the call again with other rubbish.

Copying an unset value does no harm, so it is a mistake only if the call then takes another path.
And a stray read explains a wrong board only if another value there gives another board.
"""

from collections.abc import Hashable, Mapping
from enum import Enum

from tetris.homework.runner.player import Player
from tetris.homework.runner.protocol import STRAYS
from tetris.memory.model.mistake import Cause, Mistake
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns
from tetris.script.calls import GIVE_NUMBERS

_GUESSES = (0, 1, ord(" "))  # bytes: nothing, something, and air
_MOST_TRIALS = 6  # for one read in one situation; then the last answer stands for the rest


class _Effect(Enum):
    """What another value changes."""

    NOTHING = "nothing"
    THE_PATH = "the path"
    THE_ENDING = "the ending"


class RubbishTrials:
    """Makes the trials of one class, and remembers their answers. Only C++ reads rubbish."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._effects: dict[Hashable, list[_Effect]] = {}

    def settled(
        self,
        outcome: Outcome,
        right_boards: Mapping[str, Columns],
        right_result: int | str | None,
        situation: Hashable,
    ) -> Outcome:
        """For the player's latest outcome. Calls in the same `situation` share their answers."""
        if not any(each.gives_rubbish for each in outcome.mistakes):
            return outcome
        has_its_result = right_result is None or right_result == outcome.result
        is_right = outcome.returned and has_its_result and _contents(outcome) == right_boards
        kept: dict[Mistake | None, Mistake] = {}
        for mistake in outcome.mistakes:
            is_unset = mistake.cause is Cause.UNSET_VALUE
            if not is_unset and (is_right or mistake.cause is not Cause.STRAY_READ):
                kept[mistake] = mistake
                continue
            known = self._effects.setdefault((situation, mistake.site, is_right), [])
            if len(known) < _MOST_TRIALS and known[-1:] != [_Effect.THE_ENDING]:
                known.append(self._effect(mistake.origin if is_unset else STRAYS, outcome))
            if not is_unset or known[-1] is not _Effect.NOTHING:
                kept[mistake] = mistake._replace(misleads=known[-1] is _Effect.THE_ENDING)
        moments = [
            each._replace(mistake=kept.get(each.mistake)) if each.mistake else each
            for each in outcome.moments
        ]
        return outcome._replace(mistakes=tuple(kept.values()), moments=tuple(moments))

    def _effect(self, origin: Hashable, outcome: Outcome) -> _Effect:
        effect = _Effect.NOTHING
        for byte in _GUESSES:
            other = self._player.again(origin, byte)
            if _ending(other) != _ending(outcome):
                return _Effect.THE_ENDING
            if other.path != outcome.path or _strays(other) != _strays(outcome):
                effect = _Effect.THE_PATH
        return effect


def _contents(outcome: Outcome) -> dict[str, tuple[str, ...]]:
    return {name: board.contents() for name, board in (outcome.after or {}).items()}


def _ending(outcome: Outcome) -> Hashable:
    if not outcome.returned:
        return outcome.mistakes[-1].kind, outcome.mistakes[-1].cause
    result = outcome.result if outcome.call.method in GIVE_NUMBERS else None
    return result, *_contents(outcome).items()


def _strays(outcome: Outcome) -> list[Cause | None]:
    return [each.cause for each in outcome.mistakes if each.cause is not Cause.UNSET_VALUE]
