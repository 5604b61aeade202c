"""Cut a failing game down to a few calls."""

from collections.abc import Callable, Iterator

from tetris.calls import NEW, Call
from tetris.check.findings import Symptom
from tetris.check.games import Game, Repertoire

_ATTEMPTS = 300  # a count and not a time, so that the same seed gives the same report
_HANGS = 6  # an attempt that still hangs takes the whole time limit


def shrink(
    symptom: Symptom, repertoire: Repertoire, play: Callable[[Game], list[Symptom]]
) -> Symptom:
    """The same mistake, in the same method, in the simplest game found."""
    tried, hangs = {symptom.calls}, 0
    candidates = _simpler(symptom.calls)
    while len(tried) < _ATTEMPTS and hangs < _HANGS and (calls := next(candidates, None)):
        game = repertoire.legal(calls)
        if game in tried or not game or size(game) >= size(symptom.calls):
            continue
        tried.add(game)
        found = play(game)
        hangs += any(each.kind == "hang" for each in found)
        same = [each for each in found if _identity(each) == _identity(symptom)]
        if same:
            symptom = same[0]
            candidates = _simpler(symptom.calls)
    return symptom


def _identity(symptom: Symptom) -> tuple[str, str, bool]:
    return symptom.kind, symptom.method, symptom.beside != ""


def size(game: Game) -> tuple[int, int]:
    return len(game), sum(n for call in game for n in call.args if isinstance(n, int))


def _simpler(game: Game) -> Iterator[list[Call]]:
    """The boldest cuts first. The last call is the one that fails, so it stays."""
    calls, last = list(game), len(game) - 1
    for length in (16, 8, 4, 3, 2, 1):
        for start in range(1, last - length + 1, max(1, length // 2)):
            yield calls[:start] + calls[start + length :]
    for index in range(1, last):
        without = calls[:index] + calls[index + 1 :]
        # A width change can go if the board starts at the width that it gave.
        for growth, shift in ((1, 0), (1, 1), (-1, 0), (-1, -1)):
            if "column" in calls[index].method:
                yield _reframed(without[:index], growth, shift) + without[index:]
        for other in range(index + 1, last - 1):
            yield without[:other] + without[other + 1 :]
    for growth, shift in ((-1, -1), (-1, 0), (0, -1)):
        yield _reframed(calls, growth, shift)
    for index, call in enumerate(calls):
        if call.method == "add_piece":
            piece, rotation, column = call.args
            for args in ((piece, 0, column), (piece, rotation, 0), (piece, rotation % 180, column)):
                yield [*calls[:index], call._replace(args=args), *calls[index + 1 :]]


def _reframed(calls: list[Call], growth: int, shift: int) -> list[Call]:
    def moved(call: Call) -> Call:
        change = {NEW: growth, "add_piece": shift}.get(call.method)
        return call._replace(args=(*call.args[:-1], call.args[-1] + change)) if change else call

    return [moved(call) for call in calls]
