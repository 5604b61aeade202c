"""Cut a failing game down to a few calls."""

from collections.abc import Callable, Iterator

from tetris.homework.judge.evidence import Occurrence
from tetris.homework.runner.player import Player
from tetris.script.calls import WIDTH_CHANGES, Call, Method
from tetris.script.legal import Game, Repertoire

# Counts and not times, so that a class gets the same report on any machine.
_ATTEMPTS = 120
_WORK = 1_000_000  # steps of the class, with each cell that it reports counted as one


def shrink(
    occurrence: Occurrence,
    repertoire: Repertoire,
    find_again: Callable[[Game], Occurrence | None],
    player: Player,
) -> Occurrence:
    """The same mistake in the simplest game found."""
    tried, most_work = {occurrence.calls}, player.work + _WORK
    candidates = _simpler(occurrence.calls)
    while len(tried) < _ATTEMPTS and player.work < most_work and (calls := next(candidates, None)):
        game = repertoire.legal(calls)
        if game in tried or not game or _size(game) >= _size(occurrence.calls):
            continue
        tried.add(game)
        if found := find_again(game):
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
    for index in range(1, last):  # a width change can go if the board starts at the new width
        if calls[index].method in WIDTH_CHANGES:
            for growth, shift in ((1, 0), (1, 1), (-1, 0), (-1, -1)):
                yield _reframed(calls[:index], growth, shift) + calls[index + 1 :]
    for growth, shift in ((-1, -1), (-1, 0), (0, -1)):
        yield _reframed(calls, growth, shift)
    for index, call in enumerate(calls):
        if call.method == Method.ADD_PIECE:
            piece, rotation, column = call.args
            turned = [(piece, 0, column)] if index < last else []  # the last keeps its branch
            for args in (*turned, (piece, rotation, 0)):
                yield [*calls[:index], call._replace(args=args), *calls[index + 1 :]]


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
