"""Replays of the fixture boards, and the edits that make their copies shallow."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.check.planted import SECOND_EDITION, write_cpp, write_python

_DEEP_COLUMN = """heights[c] ? new char[heights[c]] : nullptr;
    std::copy(other.data[c], other.data[c] + heights[c], data[c]);"""
_FIELDS = "  width = other.width;\n  heights = other.heights;\n  data = other.data;\n  return"
_COPY_CONSTRUCTOR = "Tetris::Tetris(const Tetris& other) { copy_from(other); }"


def python_copy(*lines):
    body = "".join(f"        {text}\n" for text in lines)
    return "    def clear(self):", f"    def copy(self):\n{body}\n    def clear(self):"


def _python_fields(suffix):
    fields = [f"other.{name} = self.{name}{suffix}" for name in ("_heights", "_data")]
    return python_copy("other = Tetris(self._width)", *fields, "return other")


CPP_COPIES = {
    "constructor": ([SECOND_EDITION["shallow copy"][1:]], []),
    "operator=": ([("  copy_from(other);\n  return", _FIELDS)], []),
    "the compiler's": ([(_COPY_CONSTRUCTOR, "")], [("  Tetris(const Tetris& other);\n", "")]),
    "half": ([(_DEEP_COLUMN, "other.data[c];")], []),
    "deep": ([], []),
}
PYTHON_COPIES = {
    "python": _python_fields(""),
    "python half": _python_fields("[:]"),
    "copy.copy": python_copy("import copy", "return copy.copy(self)"),
}


class Slide(NamedTuple):
    code: str  # the line that is shown, if any
    sentence: str
    is_alarm: bool


class Replays:
    """Writes a class, and then the page of a script on it."""

    def __init__(self, tetris, folder):
        self._tetris, self.folder = tetris, folder

    def cpp(self, *edits, header_edits=()):
        write_cpp(self.folder, *edits, second_edition=True, header_edits=header_edits)

    def python(self, *edits):
        write_python(self.folder, *edits)

    def copying(self, name):
        if name in PYTHON_COPIES:
            self.python(PYTHON_COPIES[name])
        else:
            self.cpp(*CPP_COPIES[name][0], header_edits=CPP_COPIES[name][1])

    def page(self, script):
        result = self._tetris("trace", "s", "--with", self.folder, "-o", "a.html", s=script)
        assert result.status == 0, result.err
        return Path("a.html")

    def slides(self, script):
        """For each call, its slides."""
        html = self.page(script).read_text()
        data = json.loads(re.search(r'application/json">(.*?)</script>', html, re.DOTALL)[1])
        files = re.findall(r'data-file="(.*?)"', html)
        sources = [(self.folder / name).read_text().splitlines() for name in files]

        def slide(record):
            raw = dict(zip(data["pool"][record[0]], record[1:], strict=True))
            code = sources[raw["file"]][raw["line"] - 1].strip() if "line" in raw else ""
            return Slide(code, data["pool"][raw["sentence"]], "isAlarm" in raw)

        return [list(map(slide, step["slides"])) for step in data["steps"]]


@pytest.fixture
def replays(tetris, tmp_path, compiler):
    return Replays(tetris, tmp_path / "hw")
