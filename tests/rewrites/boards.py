"""Draws boards with several rewrites each, and has the independent judges confirm them."""

import random
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.mutants import judges
from tests.mutants.boards import CPP_BOARDS, PYTHON_BOARDS
from tests.rewrites import cpp, python
from tests.rewrites.work import Work


def groups_for(board):
    if board.is_cpp:
        return cpp.GROUPS
    return [each for each in python.GROUPS if each is not python.ARRAYS or "loops" in board.name]


def rewritten(board, styles):
    work = Work.of(board)
    for group in groups_for(board):
        for name in (name for name in styles if name in group):
            group[name](work)
            work.styles.append(name)
    assert sorted(work.styles) == sorted(styles)
    return work


def drawn(seed, cpp_count, python_count):
    """Each board takes a rewrite from about half of the groups."""
    chance = random.Random(seed)
    for boards, count in ((CPP_BOARDS, cpp_count), (PYTHON_BOARDS, python_count)):
        for _, board in zip(range(count), cycle(boards), strict=False):
            groups = groups_for(board)
            chosen = chance.sample(groups, chance.randint(3, 2 * len(groups) // 3))
            yield rewritten(board, [chance.choice(list(group)) for group in chosen])


def objections(work, bench):
    """Those of `bench`, the judges of the board that it was made from. None, if it is correct."""
    with TemporaryDirectory() as name:
        folder = work.write(Path(name))
        if work.board.is_cpp:
            program, sanitized = (_built(work, folder, build) for build in judges.BUILDS)
            found = judges.valgrind_objections(program, bench.commands)
            found += judges.sanitizer_objections(sanitized, bench.commands)
            plain = judges.run([program], bench.commands)
        else:
            driver = [sys.executable, "-I", "-S", judges.HERE / "driver.py", folder / python.MAIN]
            plain = judges.run([*driver, work.field_prefix], bench.commands, seconds=20)
            found = [line for line in plain.errors.splitlines() if line.startswith("Python: ")]
        return found + list(filter(None, [bench.difference(plain)]))


def _built(work, folder, build):
    """As one unit, with what its author's system would supply."""
    (system := folder / "system").mkdir(exist_ok=True)
    for name in cpp.STUBS:
        (system / name).touch()
    bodies = [name for name in work.files if name.endswith(".cpp")]
    (folder / "tetris.h").write_text(f"#pragma once\n{work.files['tetris.h']}")
    unit = "".join(f'#include "{name}"\n' for name in bodies)
    unit += f"using {work.class_name};\n" * ("::" in work.class_name)
    unit += f'#include "{judges.HERE / "driver.cpp"}"\n'
    (folder / "unit.cc").write_text(f"#include <cctype>\n#include <numeric>\n{unit}")
    edition = ["-DHAS_DESTROY"] if "destroy" in work.board.extra_methods else []
    flags = [*judges.BUILDS[build], *edition, "-fno-access-control", "-I.", "-Isystem"]
    subprocess.run([*judges.COMPILER, *flags, "unit.cc", "-o", build], cwd=folder, check=True)
    return folder / build
