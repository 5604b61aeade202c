"""`tetris check` on one-line mutants, against independent judges: python -m tests.benchmarks.mutants"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import verdict
from tests.mutants.campaign import results
from tests.mutants.figures import census, figures, remarks


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--cpp", type=int, default=300, metavar="N", help="C++ mutants")
    parser.add_argument("--python", type=int, default=100, metavar="N", help="Python mutants")
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="keep the mutants and reuse their verdicts; use a new folder if the judges change",
    )
    parser.add_argument("--judge-only", action="store_true", help="do not run the checker")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="more distort the times")
    arguments = parser.parse_args()
    if min(arguments.cpp, arguments.python) < 0 or arguments.cpp + arguments.python == 0:
        parser.error("ask for at least one mutant, and for no negative number")
    return arguments


def main(seed, cpp, python, keep, judge_only, jobs):
    found = []
    with TemporaryDirectory() as scratch:
        for result in results(seed, cpp, python, keep or Path(scratch), jobs, judge_only):
            found.append(result)
            if len(found) % 25 == 0:
                print(f"{len(found)} of {cpp + python}", file=sys.stderr)
    if judge_only:
        print(census(found))
        return 0
    for outcome in found:
        if lines := list(remarks(outcome)):
            print(outcome, *lines, sep="\n    ")
    print(census([outcome.verdict for outcome in found]))
    table = list(figures(found))
    for figure, met in table:
        print(f"{figure:66}{verdict(met)}")
    return 0 if all(met for _, met in table) else 1


if __name__ == "__main__":
    sys.exit(main(**vars(parse_arguments())))
