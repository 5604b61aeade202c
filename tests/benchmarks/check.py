"""Whole runs of `tetris check` and `trace --with`: python -m tests.benchmarks.check"""

import random
import subprocess
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import best_seconds, run_command, verdict
from tests.cases import EXAMPLES
from tests.check import long_classes
from tests.check.planted import CPP, HEAVY, PYTHON, write_cpp, write_python

LANGUAGES = {"C++": (write_cpp, CPP), "Python": (write_python, PYTHON)}


def the_courses_way(folder, program):
    """Compile with a test program, then run once under Valgrind."""
    subprocess.run(
        ["g++", "-g", "-I.", program, "tetris.cpp", "-o", "../a.out"], cwd=folder, check=True
    )
    subprocess.run(["valgrind", "--leak-check=full", "../a.out"], cwd=folder, capture_output=True)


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
    for language, seconds in (("C++", in_cpp), ("Python", in_python)):
        figures = f"{seconds:.2f} s, {seconds / course:.2f} times the course's {course:.2f} s"
        yield f"{language}: {figures}", seconds <= 0.75 * course
    yield f"trace --with: {traced:.2f} s, {megabytes:.2f} MB", traced <= course and megabytes < 1


def long_classes_with_slips(folder):
    """Each is timed in turn with the course's way, on the C++ class with the same count."""
    ratios, chance = {"C++": [], "Python": []}, random.Random(1)
    for count in range(4, 11):
        cpp, python = (
            long_classes.write_with(
                board, chance.sample(slips, count), folder / "long" / f"{count}-{board.name}"
            )
            for board, slips in long_classes.SLIPS.items()
        )
        course, *ours = best_seconds(
            partial(the_courses_way, cpp, folder / "main.cpp"),
            *(partial(run_command, "check", path, status=1) for path in (cpp, python)),
            repeats=3,
        )
        for each, seconds in zip(ratios.values(), ours, strict=True):
            each.append(seconds / course)
    for language, each in ratios.items():
        figures = f"median {median(each):.2f} times, slowest {max(each):.2f}"
        yield f"{language}, 4 to 10 slips: {figures}", median(each) <= 1.25


def heavy_mistakes(folder):
    """The megabytes are the most that the checker, the compiler or the class took."""
    for number, (language, (write, edits)) in enumerate(LANGUAGES.items()):
        [correct] = best_seconds(partial(run_command, "check", write(folder / "right" / language)))
        heavy = {name: each[number] for name, (_, *each) in HEAVY.items()}
        for name, edit in (heavy | {each: edits[each][1:] for each in ("crash", "hang")}).items():
            path = write(folder / "heavy" / language / name, edit)
            seconds, megabytes = min(run_command("check", path, status=1) for _ in range(2))
            figures = f"{seconds:.1f} s, {seconds / correct:.1f} times, {megabytes:.0f} MB"
            yield f"{language}, {name}: {figures}", seconds <= 10 * correct and megabytes <= 500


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
        for part in (
            correct_boards,
            long_classes_with_slips,
            heavy_mistakes,
            a_class,
            empty_submissions,
        ):
            for figures, met in part(Path(scratch)):
                print(f"{figures:60}{verdict(met)}", flush=True)
                results.append(met)
    sys.exit(not all(results))
