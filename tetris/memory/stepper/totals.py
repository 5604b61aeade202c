"""The running figures of one board, phase by phase."""

from dataclasses import dataclass

from tetris.memory.model.change import Change, cells_in
from tetris.memory.model.phase import Phase


@dataclass
class Totals:
    """One board's running figures."""

    allocated: int = 0
    copied: int = 0
    freed: int = 0
    live: int = 0

    def labelled(self) -> dict[str, int]:
        return {
            "arrays allocated": self.allocated,
            "cells copied": self.copied,
            "arrays freed": self.freed,
            "cells live": self.live,
        }

    def add(self, change: Change, phase: Phase) -> None:
        if phase is Phase.ALLOCATE:
            self.allocated += len(change.allocated)
            self.live += cells_in(change.allocated)
        elif phase is Phase.COPY:
            self.copied += change.cells_copied
        elif phase is Phase.FILL:  # which is where an array grows or shrinks in place
            earlier = {label: change.earlier(array) for label, array in change.resized.items()}
            self.live += cells_in(change.resized) - cells_in(earlier)
        elif phase is Phase.FREE:
            self.freed += len(change.freed)
            self.live -= cells_in(change.freed)
