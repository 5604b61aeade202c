"""Find the mistakes in a student's board, and score it: what `tetris check` does."""

from tetris.check.api import check
from tetris.submission.process import MachineError

__all__ = ["MachineError", "check"]
