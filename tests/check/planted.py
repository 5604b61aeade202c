"""Mistakes planted in the correct boards, each as a small edit of the source."""

from pathlib import Path

from tetris.homework.checking import check_submission
from tetris.homework.intake.submission import Submission
from tetris.homework.judge.settings import settings_from
from tetris.homework.runner.process.subprocesses import scratch
from tetris.homework.runner.protection import find_protection

FIXTURES = Path(__file__).parent / "fixtures"

# The kind that must be reported, then the text to replace and its replacement.
CPP = {
    "air left on top": ("air-on-top", "while (height > 0 &&", "while (false &&"),
    "array does not shrink": (
        "oversized-array",
        "height ? new char[height] :",
        "height ? new char[heights[c]] :",
    ),
    "rows with air removed": ("wrong-rows", " || data[c][row] == ' ') return", ") return"),
    "wrong row removed": ("wrong-rows", "int gone = row;", "int gone = 0;"),
    "lands too high": (
        "lands-too-high",
        "heights[position + i] - shape.gap[i]",
        "heights[position + i]",
    ),
    "pieces do not nest": (
        "lands-too-high",
        "i] - shape.gap[i]",
        "i] - (piece == 'S' ? 0 : shape.gap[i])",
    ),
    "overwrites a square": (
        "overwrites-square",
        "    landing = std::max",
        "    if (!shape.gap[i]) landing = std::max",
    ),
    "air never initialised": ("uninitialised", "grown[row] = ' ';", ";"),
    "read past a shorter column": (
        "out-of-bounds",
        "row < heights[c]; ++row) grown",
        "row < start; ++row) grown",
    ),
    "removed column never freed": ("leak", "delete[] data[width - 1];", ""),
    "zero-length array": ("empty-array", "height ? new char[height] : nullptr", "new char[height]"),
    "width change copies": (
        "recopied",
        "new_data[c + shift] = data[c];",
        "if (!data[c]) continue;\n    new_data[c + shift] = new char[heights[c]];"
        "std::copy(data[c], data[c] + heights[c], new_data[c + shift]); delete[] data[c];",
    ),
    "hang": ("hang", "if (!is_full(row)) continue;", "if (!is_full(row)) { ++row; continue; }"),
    "crash": (
        "crash",
        "if (row >= heights[c] || data",
        "if (data[c][0] == 0 || row >= heights[c] || data",
    ),
    "double free": (
        "double-free",
        "delete[] heights;  // last",
        "delete[] heights; delete[] heights;",
    ),
    "plain delete": ("bad-free", "delete[] data[c];  // outgrown", "delete data[c];"),
    "one shape": ("wrong-shape", '"02010010"', '"12111000"'),
    "air is counted": ("wrong-result", "squares += data[c][row] != ' ';", "++squares;"),
    "no return": ("missing-return", "  return removed;", "  removed = get_width() + 50;"),
    "never defined": (
        "missing-method",
        "void Tetris::remove_left_column() {",
        "void unused(char** data, void reframe(int, int)) {",
    ),
    "exit": ("crash", "  ++removed;", "  exit(0);"),
    "syntax": ("compile-error", "int removed = 0;", "int removed = 0"),
}
SECOND_EDITION = {
    "shallow copy": (
        "shared-array",
        "other) { copy_from(other); }",
        "o) : width(o.width), heights(o.heights), data(o.data) {}",
    ),
    "self-assignment": ("uninitialised", "if (this == &other) return *this;", ""),
    "assignment leaks": ("leak", "  release();\n  copy_from", "  copy_from"),
    "assignment keeps its width": (
        "wrong-width",
        "copy_from(other);\n  return",
        "int w = width; copy_from(other); width = std::min(w, width);\n  return",
    ),
}
PYTHON = {
    "air left on top": ("air-on-top", '"".join(cells).rstrip()', "cells"),
    "array does not shrink": ("oversized-array", "cells[:height] or None", "cells or None"),
    "rows with air removed": (
        "wrong-rows",
        'self._at(c, row) != " " for c in range(self._width)',
        "self._data",
    ),
    "wrong row removed": ("wrong-rows", "self._remove(row)", "self._remove(0)"),
    "lands too high": ("lands-too-high", "self._heights[c] - gap for", "self._heights[c] for"),
    "pieces do not nest": ("lands-too-high", "- gap for", "- gap * (piece != 'S') for"),
    "overwrites a square": (
        "overwrites-square",
        "(gap, _) in shape)",
        "(gap, _) in shape if not gap)",
    ),
    "air never initialised": ("uninitialised", 'grown = [" "]', "grown = [None]"),
    "read past a shorter column": (
        "out-of-bounds",
        "range(self._heights[c]):",
        "range(self._heights[c] and landing + gap):",
    ),
    "removed column never freed": (
        "leak",
        "def remove_right_column(self):",
        "def remove_right_column(self, kept=[]):\n        kept.append(self._data[-1])",
    ),
    "zero-length array": ("empty-array", "cells[:height] or None", "cells[:height]"),
    "width change copies": (
        "recopied",
        "heights, data\n",
        "heights, [c and c[:] for c in data][:]\n",
    ),
    "spare room": ("spare-capacity", "= grown, len(grown)", "= [c for c in grown], len(grown)"),
    "hang": ("hang", "removed += 1", "while True: pass"),
    "crash": ("crash", "removed += 1", "removed += '1'"),
    "exit": ("crash", "removed += 1", "__import__('os')._exit(3)"),
    "kills its driver": (
        "crash",
        "removed += 1",
        "import os; os.kill(os.getppid(), 9); os._exit(0)",
    ),
    "reads input": ("crash", "removed += 1", "input()"),
    "memory": ("memory-limit", "removed += 1", "bytearray(2**31)"),
    "print": ("wrong-print", 'print("-" * self._width)', 'print("-" * self._width + " ")'),
    "missing method": ("missing-method", "def add_left_column", "def add_column_left"),
    "missing field": ("missing-field", "_heights", "_tops"),
    "syntax": ("compile-error", "removed = 0", "removed = = 0"),
}

# Mistakes that make much work: the kind, then the edit in C++ and the edit in Python.
HEAVY = {
    "two million rows up": (
        "wrong-squares",
        ("  int landing = 0;", "  int landing = piece == 'O' ? 2000000 : 0;"),
        ("landing = max(", "landing = 2_000_000 * (piece == 'O') + max("),
    ),
    "endless allocation": (
        "memory-limit",
        ("    ++removed;", "    for (;;) removed += *new char[8]();"),
        ("removed += 1", "kept = []\n                while True: kept.append([' '] * 100)"),
    ),
}


def edited(file, *edits):
    text = (FIXTURES / file).read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


def line_of(file, text):
    """The number of the one line of a file that holds this text."""
    [number] = [n for n, line in enumerate(Path(file).read_text().split("\n"), 1) if text in line]
    return number


def write_cpp(folder, *edits, second_edition=False, header_edits=()):
    folder.mkdir(parents=True, exist_ok=True)
    switch = "#define SECOND_EDITION\n" if second_edition else ""
    (folder / "tetris.h").write_text(switch + edited("cpp/tetris.h", *header_edits))
    (folder / "tetris.cpp").write_text(edited("cpp/tetris.cpp", *edits))
    return folder


def write_cpp_with_a_clash(folder):
    """Two files include `one.h`, which defines a function that is not `inline`."""
    needs = ("namespace {", '#include "one.h"\nint zero();\nnamespace {')
    write_cpp(folder, needs, ("  int landing = 0;", "  int landing = zero();"))
    (folder / "one.h").write_text("#pragma once\nint one() {\n  return 1;\n}\n")
    (folder / "zero.cpp").write_text('#include "one.h"\nint zero() { return one() - 1; }\n')
    return folder


def write_python(folder, *edits):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tetris.py").write_text(edited("board.py", *edits))
    return folder / "tetris.py"


GROWS = "char* grown = new char[height];"
SHRINKS = "height ? new char[height] :"


def sized(capacity):
    """Both methods allocate by this rule, given `height`, and only when the old array is full."""
    rule = f"int room(int height) {{ int n = 1; {capacity} return n; }}\nstruct Shape"
    return [
        ("struct Shape", rule),
        (
            GROWS,
            "char* grown = data[c] && room(heights[c]) >= height ? data[c] : new char[room(height)];",
        ),
        (
            "for (int row = 0; row < height; ++row) grown[row] = ' ';",
            "for (int row = heights[c]; row < height; ++row) grown[row] = ' ';",
        ),
        ("delete[] data[c];  // outgrown", "if (grown != data[c]) delete[] data[c];"),
        (SHRINKS, "height ? new char[room(height)] :"),
    ]


def kinds(report):
    return [finding["kind"] for finding in report["findings"]]


def messages(report):
    return [finding["message"] for finding in report["findings"]]


def areas(report):
    return {area["name"]: area["score"] for area in report["areas"]}


def report_on(path):
    with scratch() as folder:
        return check_submission(
            Submission(path.name, path), settings_from(), folder, find_protection().sandbox
        )
