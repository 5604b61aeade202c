"""Prepare a student's Python file for our driver."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from tetris.check.findings import SourceLine, Unrunnable
from tetris.check.process import Driver
from tetris.check.submission import Program, read_source, source_line, write_sources

# The driver must find this very package, whatever else is named tetris.
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from tetris.check.python_driver import main; del sys.path[0]; main()"
)


def build(main: Path, folder: Path) -> Program:
    sources = {main.name: read_source(main)}
    for helper in sorted(main.parent.glob("*.py"))[:100]:
        if helper.name not in sources:
            with suppress(Unrunnable):  # it may be nothing to do with the submission
                sources[helper.name] = read_source(helper)
    write_sources(sources, folder)

    def locate(where: Any) -> SourceLine | None:
        return source_line(sources, *where) if where else None

    command = [sys.executable, "-B", "-P", "-c", _START, str(Path(__file__).parents[2]), main.name]
    environment = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    return Program(Driver(command, folder, "ulimit -v 1048576", environment), False, locate)
