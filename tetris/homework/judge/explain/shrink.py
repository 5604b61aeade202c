"""Cut a failing game down to a few calls."""

from collections.abc import Callable, Iterator

from tetris.homework.judge.evidence import SLOW, Occurrence
from tetris.script.calls import WIDTH_CHANGES, Call, Method
from tetris.script.legal import Game, Repertoire

_ATTEMPTS = 250  # a count and not a time, so that the same seed gives the same report
_WORK = 100_000  # calls times columns, for all the attempts; a wide board is slow to play
_SLOW_ATTEMPTS = 5  # one that still hangs takes the whole time limit
_SHORT_GAME = 30  # calls; a longer one has too many pairs to try


def shrink(
    occurrence: Occurrence, repertoire: Repertoire, find_again: Callable[[Game], Occurrence | None]
) -> Occurrence:
    """The same mistake in the simplest game found."""
    tried, slow, work = {occurrence.calls}, 0, 0
    candidates = _simpler(occurrence.calls)
    while len(tried) < _ATTEMPTS and slow < _SLOW_ATTEMPTS and (calls := next(candidates, None)):
        game = repertoire.legal(calls)
        if game in tried or not game or _size(game) >= _size(occurrence.calls):
            continue
        tried.add(game)
        if (work := work + len(game) * game[0].args[0]) > _WORK:
            break
        if (found := find_again(game)) and (occurrence.assisted or not found.assisted):
            if found.mistake.kind in SLOW:
                slow += 1
            occurrence, candidates = found, _simpler(found.calls)
    return occurrence


def complexity(occurrence: Occurrence) -> tuple[bool, int, int]:
    """A script that the class plays unaided is worth more than a shorter one."""
    return bool(occurrence.assisted), *_size(occurrence.calls)


def _size(game: Game) -> tuple[int, int]:
    return len(game), sum(n for call in game for n in call.args if isinstance(n, int))


def _simpler(game: Game) -> Iterator[list[Call]]:
    """The boldest cuts first. The last call is the one that fails, so it stays."""
    calls, last = list(game), len(game) - 1
    for length in (64, 32, 16, 8, 4, 3, 2, 1):
        for start in range(1, last - length + 1, max(1, length // 2)):
            yield calls[:start] + calls[start + length :]
    if last < _SHORT_GAME:
        yield from _finer_cuts(calls)
    for growth, shift in ((-1, -1), (-1, 0), (0, -1)):
        yield _reframed(calls, growth, shift)
    for index, call in enumerate(calls):
        if call.method == Method.ADD_PIECE:
            piece, rotation, column = call.args
            for args in ((piece, 0, column), (piece, rotation, 0), (piece, rotation % 180, column)):
                yield [*calls[:index], call._replace(args=args), *calls[index + 1 :]]


def _finer_cuts(calls: list[Call]) -> Iterator[list[Call]]:
    """Without a width change, or without two calls that stand apart."""
    last = len(calls) - 1
    for index in range(1, last):
        without = calls[:index] + calls[index + 1 :]
        # A width change can go if the board starts at the width that it gave.
        if calls[index].method in WIDTH_CHANGES:
            for growth, shift in ((1, 0), (1, 1), (-1, 0), (-1, -1)):
                yield _reframed(without[:index], growth, shift) + without[index:]
        for other in range(index + 1, last - 1):
            yield without[:other] + without[other + 1 :]


def _reframed(calls: list[Call], growth: int, shift: int) -> list[Call]:
    """The same calls on a board that is wider by `growth`, with the pieces moved by `shift`."""
    moved = []
    for call in calls:
        if call.method == Method.NEW:
            call = call._replace(args=(call.args[0] + growth,))
        elif call.method == Method.ADD_PIECE:
            piece, rotation, column = call.args
            call = call._replace(args=(piece, rotation, column + shift))
        moved.append(call)
    return moved
