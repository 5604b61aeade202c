"""See reallocation: trace a board's arrays, audit their layout, and draw them."""

from tetris.memory.layout_audit import Problem, audit
from tetris.memory.step import Array, Step
from tetris.memory.trace import Trace

__all__ = ["Array", "Problem", "Step", "Trace", "audit"]
