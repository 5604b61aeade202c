"""Hold the site's score of C++ to the command's, on the mutants of the checker's benchmark.

    python -m tests.benchmarks.agreement_cpp [--firefox] [--seed N] [--mutants N] [MORE ...]

MORE are folders with one submission each. With `--tests FOLDER`, the C++ that the checker's tests
use is gathered there, unless it has been before, and is compared too.
"""

import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.benchmarks.agreement import compared, gather, gathered
from tests.benchmarks.timing import verdict
from tests.browsers import launch
from tests.mutants.campaign import Campaign, shares

EQUAL, SAME_SCORE = "the same score, findings and lines", "the same score"
CHARGED = "CORRECT CODE LOSES POINTS"
TARGET = 0.98


def mutants(seed, count, scratch):
    for board, share in shares(count, 0):
        (scratch / board.name).mkdir()
        for mutant in islice(Campaign(board, scratch, scratch / board.name).draw(seed), share):
            yield board.write(scratch / "mutants" / mutant.name, mutant.source)


def summary(report):
    """Without the words, which quote each compiler and its library."""
    if isinstance(report, str):
        return None, report
    findings = [
        (each["kind"], each["cost"], each["source"] and each["source"]["line"])
        for each in report["findings"]
    ]
    return report["score"], report["problem"] or findings


def outcome(ours, theirs):
    (our_score, _), (their_score, _) = summary(ours), summary(theirs)
    if summary(ours) == summary(theirs):
        return EQUAL
    if our_score == their_score:
        return SAME_SCORE
    if our_score is None:
        return "no grade on the site"
    is_correct = isinstance(theirs, dict) and theirs["passed"]
    return CHARGED if is_correct and our_score < their_score else "another score"


def parse_arguments():
    parser = ArgumentParser()
    parser.add_argument("--firefox", action="store_true")
    parser.add_argument("--seed", type=int, default=5)
    parser.add_argument("--mutants", type=int, default=300)
    parser.add_argument("--tests", type=Path)
    parser.add_argument("more", nargs="*", type=Path)
    return parser.parse_args()


def main():
    flags, outcomes = parse_arguments(), Counter()
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        if flags.tests and not flags.tests.exists():
            gather(flags.tests, ".cpp", "clang or firefox or old_compiler")
        by_assignment = gathered(flags.tests) if flags.tests else defaultdict(list)
        for path in (*flags.more, *mutants(flags.seed, flags.mutants, scratch)):
            by_assignment[None].append((path, {"stage": None, "test": path.name}))
        browser = launch(playwright, "firefox" if flags.firefox else "chromium")
        for number, (assignment, cases) in enumerate(by_assignment.items()):
            (scratch / str(number)).mkdir()
            for test, ours, theirs in compared(browser, assignment, cases, scratch / str(number)):
                outcomes[found := outcome(ours, theirs)] += 1
                both = f"\n  site    {summary(ours)}\n  command {summary(theirs)}"
                print(f"{test}: {found}{'' if found == EQUAL else both}", flush=True)
    print(f"\n{outcomes.total()} classes:")
    for found, count in outcomes.most_common():
        print(f"{count:5} {found}")
    share = (outcomes[EQUAL] + outcomes[SAME_SCORE]) / outcomes.total()
    is_met = share >= TARGET and not outcomes[CHARGED]
    print(f"the same score for {share:.1%}: {verdict(is_met)}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
