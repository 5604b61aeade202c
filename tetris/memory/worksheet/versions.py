"""The five tasks of a seed.

For each topic, random boards are tried until one is just as hard as the topic asks. What it asks
depends on the pieces and never on the seed, so the versions of an exam are fair.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from tetris.board import Tetris
from tetris.doubling import DoublingTetris
from tetris.errors import FormatError
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.model.change import Change, cells_in
from tetris.memory.model.snapshot import AIR
from tetris.memory.observation import observed
from tetris.memory.script_trace import with_spare_room
from tetris.memory.worksheet.tasks import Series, Task
from tetris.script.calls import NARROWING, Call, Method

_WIDTH, _TALLEST = 4, 6  # so that five questions fit on two pages
_SERIES = 4  # calls
_TRIES, _OFTEN_ENOUGH = 1200, 4  # to find out what some pieces can do


class Difficulty(NamedTuple):
    """All that two tasks must share to be equally hard."""

    traps: int  # columns that gain air, or lose air on top; under doubling, those that are outgrown
    freed: int
    allocated: int
    filled_in_place: int = 0
    rows_removed: int = 0
    calls_that_copy: int = 0  # of its series
    drawing: int = 0  # the cells to draw, in fours

    def distance(self, ideal: "Difficulty") -> tuple[bool, int]:
        """A task that lacks the ideal's trap is the farthest. Any amount of drawing will do."""
        gaps = [abs(mine - its) for mine, its in zip(self[:-1], ideal[:-1], strict=True)]
        return bool(ideal.traps and not self.traps), sum(gaps)


class Topic(NamedTuple):
    """A kind of task: some random drops, and then the call."""

    name: str
    drops: int
    methods: tuple[Method, ...]
    ideal: Difficulty
    orders: tuple[Order, ...] = (Order.RIGHT,)
    widths: tuple[int, ...] = (_WIDTH,)
    doubles: bool = False


_DROP, _CLEAR = (Method.ADD_PIECE,), (Method.REMOVE_FULL_ROWS,)
TOPICS = (
    Topic("a drop", 2, _DROP, Difficulty(1, 2, 3)),
    Topic("a row clear", 3, _CLEAR, Difficulty(1, 4, 3, rows_removed=1)),
    Topic("a change of width", 2, NARROWING, Difficulty(0, 3, 2), widths=(_WIDTH - 1, _WIDTH)),
    # With fewer pieces than the first, so that its code cannot give that answer away.
    Topic("a wrong order", 1, _DROP, Difficulty(1, 2, 2), (Order.FREE_FIRST, Order.NO_FREE)),
    Topic("doubling", 2, _DROP, Difficulty(1, 1, 1, 1, calls_that_copy=3), doubles=True),
)


def tasks_of(seed: int, board_class: type[Tetris], pieces: str) -> list[Task]:
    tasks = []
    for topic in TOPICS:
        wanted = _nearest_to_ideal(topic, board_class, pieces)
        tries = _tries(topic, Random(f"{topic.name} {seed}"), board_class, pieces)
        tasks.append(next(task for task in tries if task and difficulty(task) == wanted))
    return tasks


def _nearest_to_ideal(topic: Topic, board_class: type[Tetris], pieces: str) -> Difficulty:
    """Of the difficulties that these pieces often give. With few pieces, the ideal is not one."""
    seen = Counter[Difficulty]()
    for task in filter(None, islice(_tries(topic, Random(0), board_class, pieces), _TRIES)):
        seen[found := difficulty(task)] += 1
        if seen[found] == _OFTEN_ENOUGH and not any(found.distance(topic.ideal)):
            return found
    if not (common := [each for each, times in seen.items() if times >= _OFTEN_ENOUGH]):
        raise FormatError(
            f"the pieces {pieces} give no question on {topic.name} on a board {_WIDTH} by "
            f"{_TALLEST}: add another piece, or give a script"
        )
    return min(common, key=lambda each: each.distance(topic.ideal))


def _tries(topic: Topic, rng: Random, exact: type[Tetris], pieces: str) -> Iterator[Task | None]:
    """Without end. A try is None if its board is too tall, or its call frees nothing."""
    kind = with_spare_room(exact, DoublingTetris.GROWTH) if topic.doubles else exact
    moves = {w: [(p, *move) for p in pieces for move in exact(w).moves(p)] for w in topic.widths}
    widths = [width for width in moves if moves[width]]
    while widths:
        board, method = kind(rng.choice(widths)), rng.choice(topic.methods)
        *drops, last = rng.choices(moves[board.width], k=topic.drops + 1)
        for drop in drops:
            board.add_piece(*drop)
        call = Call(method, last if method == Method.ADD_PIECE else (), "t")
        tried = board.copy()  # most tries fail, and this tells sooner than watching the call would
        getattr(tried, call.method)(*call.args)
        if max(*board.heights, *tried.heights) > _TALLEST or tried == board:
            yield None
            continue
        before, change = str(board), observed(board, call)
        if not change.freed:
            yield None
            continue
        series = None
        if topic.doubles:
            later = _copies(board, call, _SERIES - 1)
            series = Series(
                [change.cells_copied, *later], _copies(exact.from_text(before), call, _SERIES)
            )
        yield Task(change, rng.choice(topic.orders), series)


def _copies(board: Tetris, call: Call, times: int) -> list[int]:
    return [observed(board, call).cells_copied for _ in range(times)]


def difficulty(task: Task) -> Difficulty:
    change = task.change
    return Difficulty(
        traps=len(change.freed) if change.growth else _traps_of_air(change),
        freed=len(change.freed),
        allocated=len(change.allocated),
        filled_in_place=len(change.overwritten),
        rows_removed=len(change.removed_rows),
        calls_that_copy=sum(map(bool, task.series.with_room)) if task.series else 0,
        drawing=cells_in(change.live) // 4,
    )


def _traps_of_air(change: Change) -> int:
    pairs = [(change.inherited(c), change.after.cells(c)) for c in range(change.after.width or 0)]
    return sum(len(old) > len(new) or AIR in new[len(old) :] for old, new in pairs)
