"""See reallocation: trace a board's arrays, audit their layout, draw them, and count costs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tetris.memory.cost.report import Costs, costs
    from tetris.memory.cost.strategies import Cost
    from tetris.memory.layout_audit import Problem, audit
    from tetris.memory.step import Array, Step
    from tetris.memory.trace import Trace

__all__ = ["Array", "Cost", "Costs", "Problem", "Step", "Trace", "audit", "costs"]

# Each is imported when it is first used. The process that runs a student's class starts many
# times in one check, and it needs the model without the drawing.
_MODULE_OF = {
    "Array": "step",
    "Cost": "cost.strategies",
    "Costs": "cost.report",
    "Problem": "layout_audit",
    "Step": "step",
    "Trace": "trace",
    "audit": "layout_audit",
    "costs": "cost.report",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
