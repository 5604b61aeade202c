"""What a question is about, before it has any words or pictures."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.model.change import Change
from tetris.memory.model.recording import TracedCall
from tetris.memory.script_trace import selected
from tetris.memory.stepper.address import Address
from tetris.script.calls import Method

MAX_TASKS = 20
MAX_COLUMNS, MAX_ROWS = 10, 16  # more would not fit on a page, or be drawn by hand


class Series(NamedTuple):
    """The cells that are copied when a call is made several times running."""

    with_room: Sequence[int]
    exact: Sequence[int]


class Task(NamedTuple):
    """A call, to be worked out in the right order or diagnosed in a wrong one."""

    change: Change
    order: Order = Order.RIGHT
    series: Series | None = None


def own_tasks(trace: Iterable[TracedCall], chosen: Sequence[Address]) -> list[Task]:
    """The chosen steps of a script, or else every call but the constructors."""
    if chosen:
        found = dict(selected(trace, *(address.step for address in chosen)))
        tasks: Iterator[Task] = (_task(address, found[address.step]) for address in chosen)
    else:
        steps = ((n, each) for n, each in enumerate(trace) if each.change.call.method != Method.NEW)
        tasks = (_task(Address(number), traced) for number, traced in steps)
    taken = list(islice(tasks, MAX_TASKS + 1))
    if not taken:
        raise FormatError("the script makes a board, but no call on it to ask about")
    if len(taken) > MAX_TASKS:
        raise FormatError(f"a worksheet has at most {MAX_TASKS} questions: choose some with --step")
    return taken


def _task(address: Address, traced: TracedCall) -> Task:
    change = traced.change
    for board in filter(None, (change.before, change.after, change.original)):
        rows = max((column.size for column in board.columns.values()), default=0)
        if (board.width or 0) > MAX_COLUMNS or rows > MAX_ROWS:
            cure = "use a slower rule for --grow, or " if change.growth else ""
            raise FormatError(
                f"step {address.step} has {board.width:,} columns and {rows:,} rows, and a "
                f"question at most {MAX_COLUMNS} and {MAX_ROWS}: {cure}choose others with --step"
            )
    return Task(change, address.order)
