"""Whole runs of `tetris check` and `trace --with`: python -m tests.benchmarks.check"""

import subprocess
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import best_seconds, run_command, verdict
from tests.cases import EXAMPLES
from tests.check.planted import CPP, PYTHON, write_cpp, write_python
from tetris.homework.judge.evidence import NOTES

SEVERAL = ["lands too high", "air left on top", "removed column never freed"]
CASES = {"three mistakes": SEVERAL, "a crash": ["crash"], "a hang": ["hang"]}
LANGUAGES = {"C++": (write_cpp, CPP), "Python": (write_python, PYTHON)}


def the_courses_way(folder, program):
    """Compile with a test program, then run once under Valgrind."""
    subprocess.run(
        ["g++", "-g", "-I.", program, "tetris.cpp", "-o", "../a.out"], cwd=folder, check=True
    )
    subprocess.run(
        ["valgrind", "--leak-check=full", "../a.out"], cwd=folder, check=True, capture_output=True
    )


def correct_boards(folder):
    cpp, python, page = (
        write_cpp(folder / "cpp"),
        write_python(folder / "python"),
        folder / "a.html",
    )
    run_command("kit", folder / "kit")
    (program := folder / "main.cpp").write_bytes((folder / "kit/student/main.cpp").read_bytes())
    course, in_cpp, in_python, traced = best_seconds(
        partial(the_courses_way, cpp, program),
        partial(run_command, "check", cpp),
        partial(run_command, "check", python),
        partial(run_command, "trace", EXAMPLES / "worked.tetris", "--with", cpp, "-o", page),
    )
    megabytes = page.stat().st_size / 1e6
    yield (
        f"C++: {in_cpp:.2f} s, {in_cpp / course:.2f} times the course's {course:.2f} s",
        in_cpp <= 1.5 * course,
    )
    yield f"Python: {in_python:.2f} s", in_python <= in_cpp
    yield f"trace --with: {traced:.2f} s, {megabytes:.2f} MB", traced <= in_cpp and megabytes < 1


def one_mistake(folder):
    """Each planted mistake that compiles and does not hang, in turn with the course's way."""
    course = partial(the_courses_way, folder / "cpp", folder / "main.cpp")
    ratios = {}
    for name, (kind, *edit) in CPP.items():
        if kind not in ("compile-error", "hang"):
            path = write_cpp(folder / "one" / name, edit)
            status = int(kind not in NOTES)
            theirs, ours = best_seconds(course, partial(run_command, "check", path, status=status))
            ratios[name] = ours / theirs
    worst = max(ratios, key=ratios.get)
    middle = median(ratios.values())
    yield f"one mistake, median of {len(ratios)}: {middle:.2f} times the course's", middle <= 1.5
    yield f"the slowest, {worst}: {ratios[worst]:.2f} times", ratios[worst] <= 1.5


def wrong_boards(folder):
    for language, (write, edits) in LANGUAGES.items():
        for name, mistakes in CASES.items():
            path = write(folder / "wrong" / language, *(edits[each][1:] for each in mistakes))
            seconds, _ = run_command("check", path, status=1)
            yield f"{language}, {name}: {seconds:.1f} s", seconds <= 15


def a_class(folder):
    """A third are correct, and the rest take the planted mistakes in turn."""
    for language, (write, edits) in LANGUAGES.items():
        for number, (_, *edit) in enumerate(islice(cycle(edits.values()), 100)):
            write(folder / "class" / language / str(number), *([edit] if number % 3 else []))
        seconds, _ = run_command(
            "check", folder / "class" / language, "-o", folder / "a.csv", "--fresh", status=1
        )
        yield f"a class of 100 in {language}: {seconds:.0f} s", seconds <= 300
        again, _ = run_command(
            "check", folder / "class" / language, "-o", folder / "a.csv", status=1
        )
        yield f"the same, unchanged: {again:.1f} s", again <= seconds / 10


def empty_submissions(folder):
    """They take no checking, so this times the rest, which must be linear."""
    times = {}
    for count in (1_000, 4_000):
        for number in range(count):
            (folder / "empty" / str(number)).mkdir(parents=True, exist_ok=True)
        command = ["check", "--students", folder / "empty", "-o", folder / "empty.csv"]
        times[count], _ = run_command(*command, status=2)
    few, many = times.values()
    yield f"1,000 empty submissions: {few:.1f} s; 4,000: {many:.1f} s", many <= 5 * few


if __name__ == "__main__":
    results = []
    with TemporaryDirectory() as scratch:
        for part in (correct_boards, one_mistake, wrong_boards, a_class, empty_submissions):
            for figures, met in part(Path(scratch)):
                print(f"{figures:60}{verdict(met)}", flush=True)
                results.append(met)
    sys.exit(not all(results))
