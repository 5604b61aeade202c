"""Whether mending one of two mistakes ever lowers the score: python -m tests.benchmarks.mending"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import verdict
from tests.check.planted import report_on
from tests.mutants.boards import CPP_BOARDS, PYTHON_BOARDS
from tests.mutants.pairs import cancel, pairs_of, write

BOARDS = CPP_BOARDS + PYTHON_BOARDS


def score_of(folder):
    return report_on(folder).score


def drops(board, pairs, scratch, pool):
    """Each time that one edit alone scores less than with the other, and whether they cancel."""
    classes = {tuple(c.name for c in each): each for a, b in pairs for each in ((a,), (b,), (a, b))}
    folders = {
        k: write(board, each, scratch / str(n)) for n, (k, each) in enumerate(classes.items())
    }
    scores = dict(zip(folders, pool.map(score_of, folders.values()), strict=True))
    assert None not in scores.values(), [names for names in scores if scores[names] is None]
    for both in (names for names in scores if len(names) == 2):
        for left, mended in (both, both[::-1]):
            if scores[left,] < scores[both]:
                with TemporaryDirectory() as own:
                    cancels = cancel(board, folders[left,], folders[both], Path(own))
                figures = f"{scores[both]:g}, and {scores[left,]:g} once `{mended}` is mended"
                yield f"{board.name}, `{left}`: {figures}", cancels


def main(seed, pairs):
    found, count = [], 0
    with TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        for board in BOARDS:
            drawn = pairs_of(board, seed, pairs // len(BOARDS))
            count += len(drawn)
            for words, cancels in drops(board, drawn, Path(scratch, board.name), pool):
                print(words, "(they cancel)" if cancels else "(UNFAIR)", flush=True)
                found.append(cancels)
    unfair = found.count(False)
    figures = f"{count} pairs: {unfair} unfair drops, and {sum(found)} where the edits cancel"
    print(f"{figures:66}{verdict(not unfair)}")
    return int(unfair > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--pairs", type=int, default=600, metavar="N")
    sys.exit(main(**vars(parser.parse_args())))
