"""How the checker's reports compare with the judges' verdicts."""

from dataclasses import dataclass

from tests.mutants.confirm import is_memory_error

NEAR_LINES = 3
SLOWDOWN_LIMIT = 10
# What docs/students/checker.md lists as not seen. UBSan stops a plain index first, so only a pointer
# to a local array gets as far as the first two. The third is `memcpy` of no bytes from null.
LISTED_AS_UNSEEN = (
    "AddressSanitizer: stack-buffer-overflow",
    "AddressSanitizer: stack-buffer-underflow",
    "UBSan: null pointer passed as argument",
)


@dataclass(frozen=True)
class Outcome:
    mutant: object
    verdict: object
    report: dict
    slowdown: float  # its check's time, over the correct board's
    unconfirmed: list

    @property
    def errors(self):
        return [each for each in self.report["findings"] if each["severity"] == "error"]

    @property
    def slipped_through(self):
        return self.verdict.is_faulty and self.report["passed"]

    @property
    def is_missed(self):
        is_listed = all(each.startswith(LISTED_AS_UNSEEN) for each in self.verdict.objections)
        return self.slipped_through and bool(self.verdict.difference or not is_listed)

    @property
    def is_near(self):
        source = self.errors[0]["source"]
        if not source or source["file"] != self.mutant.board.file:
            return False
        return abs(source["line"] - self.mutant.edit.line) <= NEAR_LINES

    def __str__(self):
        edit = self.mutant.edit
        after = edit.after.strip() or "(deleted)"
        return f"{self.mutant.name}, line {edit.line}: {edit.before.strip()}  ->  {after}"


def census(verdicts):
    faulty = sum(verdict.is_faulty for verdict in verdicts)
    memory = sum(verdict.is_memory_mistake for verdict in verdicts)
    return f"{len(verdicts)} mutants: {faulty} faulty by the judges, {memory} memory mistakes"


def nearness(what, failed, target):
    near = sum(outcome.is_near for outcome in failed)
    share = near / len(failed) if failed else 0
    return f"(c) within three lines, {what}: {near} of {len(failed)}, {share:.1%}", share >= target


def figures(outcomes):
    """Each figure in words, and whether it meets its target."""
    missed = sum(outcome.is_missed for outcome in outcomes)
    listed = sum(outcome.slipped_through for outcome in outcomes) - missed
    yield f"(a) faulty and passed: {missed}, and {listed} of a listed kind", missed == 0

    unconfirmed = sum(len(outcome.unconfirmed) for outcome in outcomes)
    claims = sum(is_memory_error(error, o.mutant.board) for o in outcomes for error in o.errors)
    yield f"(b) memory errors not confirmed: {unconfirmed} of {claims}", unconfirmed == 0

    failed = [outcome for outcome in outcomes if outcome.errors]
    yield nearness("memory mistakes", [o for o in failed if o.verdict.is_memory_mistake], 0.85)
    yield nearness("all", failed, 0.65)

    average = sum(len(outcome.errors) for outcome in failed) / max(len(failed), 1)
    yield f"(d) errors for each failed mutant: {average:.2f}", average <= 1.3

    slowest = max(outcome.slowdown for outcome in outcomes)
    yield f"slowest check: {slowest:.1f} times the correct board's", slowest <= SLOWDOWN_LIMIT

    # Without this, a checker that gave up on the hard mutants would improve every figure above.
    ungraded = sum(outcome.report["score"] is None for outcome in outcomes)
    yield f"mutants without a grade: {ungraded}", ungraded == 0


def remarks(outcome):
    """What a reader should look into."""
    verdict = outcome.verdict
    if outcome.slipped_through:
        reasons = "; ".join(filter(None, [verdict.difference, *verdict.objections]))
        yield f"{'missed' if outcome.is_missed else 'of a listed kind'}: {reasons}"
    for finding in outcome.unconfirmed:
        yield f"not confirmed: {finding['message']}"
    if outcome.slowdown > SLOWDOWN_LIMIT:
        yield f"slow: {outcome.slowdown:.1f} times the correct board's check"
    if outcome.report["score"] is None:
        yield f"no grade: {outcome.report['problem']}"
    if outcome.errors and not verdict.is_faulty:
        yield f"failed by the checker alone: {', '.join(each['kind'] for each in outcome.errors)}"
