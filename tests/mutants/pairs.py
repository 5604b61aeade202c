"""Pairs of mistakes in one board, to see whether mending either one ever lowers the score."""

import random
import shutil
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from tests.mutants.games import all_games
from tests.mutants.judges import Judges, compiles, run, sanitizer_objections
from tests.mutants.operators import shuffled_edits
from tests.mutants.steps import commands, transcript


class Change(NamedTuple):
    """Some lines of a board, by their numbers, and perhaps a fourth field for its header."""

    name: str
    lines: dict
    field: str = ""


# What a blind edit seldom makes: mistakes in a constructor, spare cells and fourth fields.
# Each is a list of texts with their replacements, and then any field to declare.
RARE = {
    "cpp": {
        "spare entries": [("new int[w]()", "new int[w + 1]()")],
        "unset heights": [("new int[w]()", "new int[w]")],
        "unset pointers": [("new char*[w]()", "new char*[w]")],
        "a wrong width": [(": width(w)", ": width(w - 1)")],
        "a spare cell": [("grown = new char[height]", "grown = new char[height + 1]")],
        "a terminator": [
            ("grown = new char[height]", "grown = new char[height + 1]()"),
            ("new char[height] :", "new char[height + 1]() :"),
            ("row < heights[c]; ++row) squares", "data[c] && data[c][row]; ++row) squares"),
        ],
        "a count": [
            ("Shape shape = shape_of(", "if (count >= 0) count += 4; Shape shape = shape_of("),
            ("int squares = 0;", "if (count >= 0) return count; int squares = 0;"),
            ("++removed;", "++removed; count = -1;"),
            ("width += growth;", "width += growth; count = -1;"),
            "int count = 0;",
        ],
    },
    "cpp_branches": {
        "spare entries": [("    data = new char*[width];\n    for", "    data = new char*[2 * width];\n    for")],
        "unset pointers": [("data[i] = NULL;", "")],
        "heights of 1": [("heights[i] = 0;", "heights[i] = 1;")],
        "a local for a field": [("    heights = new int[width];", "    int* heights = new int[width];")],
        "spare cells": [("temp = new char[new_height];\n    for", "temp = new char[new_height + 2];\n    for")],
        "an idle field": ["int moves;"],
    },
    "cpp_tables": {
        "spare entries": [("heights = new int[w];", "heights = new int[w + 1];")],
        "unset pointers": [("memset(data, 0, w * sizeof(char*));", "")],
        "a spare cell": [("new char[start + lengths[i]]", "new char[start + lengths[i] + 1]")],
        "twice the cells": [("new char[start + lengths[i]]", "new char[2 * (start + lengths[i])]")],
        "an idle field": ["int moves;"],
    },
    "board.py": {
        "spare entries": [("[0] * width", "[0] * (width + 1)"), ("[None] * width", "[None] * (width + 1)")],
        "heights of 1": [("[0] * width", "[1] * width")],
        "no width": [("self._width = width\n", "pass\n")],
        "a misspelt __init__": [("def __init__", "def _init_")],
        "a spare cell": [("= grown, len(grown)", "= grown + [' '], len(grown)")],
        "a count": [
            ("self._width = width\n", "self._width, self.count = width, 0\n"),
            ("shape = list(", "self.count += 4; shape = list("),
            ("return sum(", "return self.count if self.count >= 0 else sum("),
            ("removed += 1", "removed += 1; self.count = -999"),
            ("self._width, self._heights, self._data = len(", "self.count = -999; self._width, self._heights, self._data = len("),
            ("= None, 0", "= None, 0; self.count = 0"),
        ],
    },
    "board_loops.py": {
        "a spare height": [("self.heights = [0] * width", "self.heights = [0] * (width + 1)")],
        "too few columns": [("self.data = [None] * width", "self.data = [None] * (width - 1)")],
        "shared columns": [("self.data = [None] * width", "self.data = [[]] * width")],
        "spare cells": [('[" "] * top', '[" "] * (top + 4)')],
        "an idle field": [("self.width = width", "self.width = self.first = width")],
    },
}  # fmt: skip


def rare_changes(board):
    for name, steps in RARE[board.name].items():
        source = board.source
        for old, new in (each for each in steps if isinstance(each, tuple)):
            assert old in source, (board.name, name)
            source = source.replace(old, new, 1)
        pairs = enumerate(zip(board.source.split("\n"), source.split("\n"), strict=True), 1)
        lines = {number: new for number, (old, new) in pairs if old != new}
        yield Change(name, lines, "".join(each for each in steps if isinstance(each, str)))


def blind_changes(board, seed):
    for edit in shuffled_edits(board.source, board.is_cpp, f"{seed} pairs {board.name}"):
        if compiles(board, edit.applied_to(board.source)):
            name = f"line {edit.line}: {edit.after.strip() or '(deleted)'}"
            yield Change(name, {edit.line: edit.after})


def pairs_of(board, seed, count):
    """Half of them have a rare change. A third of the others lie close, as if in one method."""
    chance, rare = random.Random(f"{seed} {board.name}"), list(rare_changes(board))
    changes = [*rare, *islice(blind_changes(board, seed), max(8, count // 4))]
    pairs = [(a, b) for a, b in combinations(changes, 2) if a.lines.keys().isdisjoint(b.lines)]
    chance.shuffle(pairs)
    blind = [(a, b) for a, b in pairs if a not in rare]
    close = [(a, b) for a, b in blind if abs(min(a.lines) - min(b.lines)) < 15][: count // 6]
    chosen = [pair for pair in pairs if pair[0] in rare][: count // 2] + close
    return chosen + [pair for pair in blind if pair not in close][: count - len(chosen)]


def write(board, changes, folder):
    lines = board.source.split("\n")
    for change in changes:
        for number, text in change.lines.items():
            lines[number - 1] = text
    board.write(folder, "\n".join(lines))
    if fields := " ".join(change.field for change in changes).strip():
        header = folder / "tetris.h"
        header.write_text(header.read_text().replace("char** data;", f"char** data; {fields}"))
    return folder


def failing_games(board, folder, scratch):
    """The numbers of the judges' games that the class in `folder` fails, each played by itself."""
    scratch.mkdir(parents=True)
    own = (
        replace(board, name=str(shutil.copytree(folder, scratch / "class")))
        if board.is_cpp
        else board
    )
    judges, file = Judges(own, scratch), folder / board.file
    if board.is_cpp:
        plain, sanitized = (
            [judges.build(scratch / "class" / board.file, b)] for b in ("plain", "sanitized")
        )
    else:
        plain = judges.python_command(file)
    failing = set()
    for number, steps in enumerate(all_games(board.extra_methods)):
        seen = run(plain, commands(steps))
        is_wrong = seen.status or seen.errors or seen.output.split("\n")[:-1] != transcript(steps)
        if is_wrong or (board.is_cpp and sanitizer_objections(*sanitized, commands(steps))):
            failing.add(number)
    return failing


def cancel(board, one, both, scratch):
    """Whether the second edit makes a game right that the first alone gets wrong."""
    return bool(
        failing_games(board, one, scratch / "one") - failing_games(board, both, scratch / "both")
    )
