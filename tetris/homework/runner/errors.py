"""The two reasons why a submission may not be played."""

from tetris.errors import TetrisError
from tetris.memory.model.mistake import Kind
from tetris.memory.model.outcome import SourceLine


class MachineError(TetrisError):
    """The machine, not the submission, stops the work. There is no grade."""


class Unrunnable(TetrisError):
    """The submission cannot be played at all."""

    def __init__(self, kind: Kind, detail: str, source: SourceLine | None = None) -> None:
        super().__init__(detail)
        self.kind, self.detail, self.source = kind, detail, source
        self.script = ""
        self.used: set[str] = set()  # the files that were read before it failed
