"""What `tetris costs` finds, as plain values and as a plot."""

from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tetris.arguments import integer
from tetris.doubling import Growth
from tetris.errors import FormatError, quoted
from tetris.files.reader import Source, TextOrPath, given
from tetris.memory.cost.counting import CountingBoards
from tetris.memory.cost.strategies import Cost, rules_from
from tetris.script.calls import Call, Method
from tetris.script.player import play_for_boards

if TYPE_CHECKING:
    from matplotlib.figure import Figure

USUAL_PIECES = 300
MAX_PIECES = 100_000  # the real board copies 20,000,000,000 cells for these


class Costs:
    """What one game costs. `table` has a `Cost` for each way to store it, by name."""

    def __init__(self, boards: CountingBoards, *, is_tower: bool) -> None:
        self.steps = boards.steps
        self.table: dict[str, Cost] = boards.table()
        self._samples, self._is_tower = boards.samples, is_tower

    def plot(self) -> "Figure":
        """Cells copied and held so far, and what each call copies. It needs Matplotlib."""
        require_matplotlib()
        from tetris.memory.cost.plot import plot  # late, since Matplotlib is an extra

        return plot(self.table, self._samples, is_tower=self._is_tower)

    def __repr__(self) -> str:
        rows = "".join(f"    {name!r}: {cost},\n" for name, cost in self.table.items())
        return f"Costs(steps={self.steps}, table={{\n{rows}}})"


def costs(
    script: TextOrPath | None = None, *, pieces: int | None = None, grow: str | Iterable[str] = ()
) -> Costs:
    """The costs of a script, or else of upright I `pieces` in one column: 300 by default.

    `grow` adds growth rules, such as "x1.5" and "+100".

    >>> costs(pieces=300, grow=["+100"]).table["+100"]
    Cost(allocations=12, cells_copied=6600, peak_cells=1200, spare_cells=0)
    """
    rules = rules_from(grow)
    if script is None:
        return costs_of(USUAL_PIECES if pieces is None else integer(pieces, "pieces"), rules)
    if pieces is not None:
        raise FormatError("give a script or a number of pieces, but not both")
    with given(script, "script") as source:
        return costs_of(source, rules)


def costs_of(game: Source | int, rules: Mapping[str, Growth]) -> Costs:
    boards = CountingBoards(rules)
    for _ in played(game, boards):
        pass
    return Costs(boards, is_tower=isinstance(game, int))


def played(game: Source | int, boards: CountingBoards) -> Iterator[object]:
    """Play a script, or a tower of so many upright I pieces, and pause after each statement."""
    if not isinstance(game, int):
        return play_for_boards(game, boards)
    if not 1 <= game <= MAX_PIECES:
        raise FormatError(f"pieces must be 1 to {MAX_PIECES:,}, not {quoted(game)}")
    drop = Call(Method.ADD_PIECE, ("I", 0, 0), "t")
    return map(boards.perform, [Call(Method.NEW, (1,), "t"), *[drop] * game])


def require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise FormatError("a plot needs Matplotlib; in the clone: pip install '.[plot]'")
