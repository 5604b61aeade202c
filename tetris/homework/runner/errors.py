"""The reasons why a submission may not be played."""

from tetris.errors import TetrisError
from tetris.memory.model.mistake import Kind
from tetris.memory.model.outcome import SourceLine


class MachineError(TetrisError):
    """The machine, not the submission, stops the work. There is no grade."""


class NoCompiler(MachineError):
    """The machine cannot build C++ at all. A browser can."""

    def __init__(self, cause: str, site: str = "") -> None:
        """`site` is the address of the homework's own."""
        where = site or "a site that `tetris site` has written; ask your instructor for one"
        super().__init__(f"{cause.strip()}. With only a browser, C++ can be checked at {where}")
        self.cause = cause


class Unrunnable(TetrisError):
    """The submission cannot be played at all."""

    def __init__(self, kind: Kind, detail: str, source: SourceLine | None = None) -> None:
        super().__init__(detail)
        self.kind, self.detail, self.source = kind, detail, source
        self.script = ""
        self.used: set[str] = set()  # the files that were read before it failed

    @property
    def why_no_grade(self) -> str:
        """Empty if the mistake is surely the student's, and so scores 0."""
        return ""
