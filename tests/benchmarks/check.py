"""One whole `tetris check` for each kind of submission: python -m tests.benchmarks.check"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import run_command, verdict
from tests.check.planted import CPP, PYTHON, write_cpp, write_python

SEVERAL = ["lands too high", "air left on top", "removed column never freed"]
CASES = {"correct": [], "three mistakes": SEVERAL, "a crash": ["crash"], "a hang": ["hang"]}


def measure(folder):
    for language, write, edits in (("C++", write_cpp, CPP), ("Python", write_python, PYTHON)):
        for name, mistakes in CASES.items():
            path = write(folder / language, *(edits[each][1:] for each in mistakes))
            report = folder / "report.json"
            seconds, _ = run_command("check", path, "-o", report, status=int(bool(mistakes)))
            games = json.loads(report.read_text())["random_games"]
            met = seconds <= 10 and games >= 500
            print(
                f"{language + ', ' + name:26}{seconds:5.1f} s, {games} random games  {verdict(met)}"
            )
            yield met


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        sys.exit(not all(list(measure(Path(folder)))))
