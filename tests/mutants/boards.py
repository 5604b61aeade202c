"""The correct boards, and how to hand one in with a line changed."""

import shutil
from dataclasses import dataclass
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "check" / "fixtures"


@dataclass(frozen=True)
class Board:
    name: str
    extra_methods: tuple  # besides those that every board has
    field_prefix: str = ""

    @property
    def is_cpp(self):
        return not self.name.endswith(".py")

    @property
    def file(self):
        return "tetris.cpp" if self.is_cpp else "tetris.py"

    @property
    def source(self):
        path = FIXTURES / self.name
        return (path / self.file if self.is_cpp else path).read_text()

    def write(self, folder, source):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / self.file).write_text(source)
        if self.is_cpp:
            shutil.copy(FIXTURES / self.name / "tetris.h", folder)
        return folder


CPP_BOARDS = [
    Board("cpp", ("destroy",)),
    Board("cpp_branches", ("destroy",)),
    Board("cpp_tables", ("clear", "copy", "assign")),
]
PYTHON_BOARDS = [
    Board("board.py", ("destroy", "clear", "print"), field_prefix="_"),
    Board("board_loops.py", ("clear", "copy")),
]
