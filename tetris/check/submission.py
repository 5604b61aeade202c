"""Find a submission on disk, and say what a runnable one offers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tetris.check.findings import SourceLine, Unrunnable
from tetris.check.process import Driver
from tetris.errors import FormatError
from tetris.reader import opened

MAX_SOURCE_BYTES = 2**20
_DEPTH = 3  # archives often unpack into a folder or two


@dataclass
class Program:
    """A submission that is ready to play."""

    driver: Driver
    cpp: bool
    locate: Callable[[Any], SourceLine | None]
    remarks: list[str] = field(default_factory=list)
    hints: dict[str, SourceLine] = field(default_factory=dict)  # methods that lack a `return`


def main_file(path: Path) -> Path:
    """The tetris.cpp or the Python file that `path` stands for."""
    if path.is_file():
        if path.suffix.lower() == ".py":
            return path
        if path.name.lower() not in ("tetris.cpp", "tetris.h"):
            raise _nothing(f"{path} is not a Python file, tetris.cpp or a folder")
        path = path.parent
    if not path.is_dir():
        raise _nothing(f"{path} does not exist")
    for depth in range(_DEPTH):
        files = [
            file
            for file in sorted(path.glob("*/" * depth + "*"))
            if file.is_file() and not any(p[0] in "._" for p in file.relative_to(path).parts)
        ]
        found = [file for file in files if file.name.lower() == "tetris.cpp"]
        found = found or [file for file in files if file.name.lower() == "tetris.py"]
        found = found or [file for file in files if file.suffix == ".py" and _has_class(file)]
        if found[1:]:
            raise _nothing(f"{path} holds {len(found)} submissions; name each one, as in {path}/*")
        if found:
            return found[0]
    raise _nothing(f"{path} holds no tetris.cpp, and no Python file with a Tetris class")


def _nothing(cause: str) -> Unrunnable:
    return Unrunnable("no-submission", f"{cause}.")


def _has_class(file: Path) -> bool:
    return file.stat().st_size <= MAX_SOURCE_BYTES and b"class Tetris" in file.read_bytes()


def read_source(file: Path) -> list[str]:
    try:
        with opened(str(file.absolute()), MAX_SOURCE_BYTES) as source:
            return list(source.lines())
    except (FormatError, OSError) as error:
        raise Unrunnable("compile-error", str(error)) from None


def write_sources(sources: dict[str, list[str]], folder: Path) -> None:
    """Into the scratch folder, as UTF-8 however they were saved."""
    for name, lines in sources.items():
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")


def source_line(sources: dict[str, list[str]], name: str, number: int) -> SourceLine | None:
    lines = sources.get(name, [])
    return SourceLine(name, number, lines[number - 1].strip()) if 0 < number <= len(lines) else None
