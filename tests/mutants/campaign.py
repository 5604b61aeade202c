"""Draws mutants, has them judged and checked, and keeps each one's results in a folder."""

import hashlib
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.mutants.boards import CPP_BOARDS, PYTHON_BOARDS, Board
from tests.mutants.confirm import confirms, is_memory_error, replay
from tests.mutants.figures import Outcome
from tests.mutants.judges import Judges, Verdict, compiles
from tests.mutants.operators import Edit, shuffled_edits

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Mutant:
    board: Board
    edit: Edit

    @property
    def source(self):
        return self.edit.applied_to(self.board.source)

    @property
    def name(self):
        """It follows from the source, so a kept verdict cannot be taken for another mutant's."""
        digest = hashlib.sha256(self.source.encode()).hexdigest()
        return f"{Path(self.board.name).stem}-{self.edit.line:03}-{digest[:8]}"


def load(path):
    return json.loads(path.read_text()) if path.exists() else None


def save(path, value):
    """Whole or not at all, since a long run may be interrupted."""
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(value, indent=2) + "\n")
    partial.replace(path)


def check(submission):
    """The report of `tetris check`, and the seconds that it took."""
    command = [sys.executable, "-m", "tetris", "check", submission, "--format", "json"]
    start = time.perf_counter()
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    seconds = time.perf_counter() - start
    no_report = {"passed": False, "score": None, "problem": result.stderr, "findings": []}
    return json.loads(result.stdout) if result.stdout else no_report, seconds


class Campaign:
    """The mutants of one board."""

    def __init__(self, board, keep, scratch):
        self.board, self.keep = board, keep
        self.correct = board.write(scratch / "correct", board.source)
        self.judges = Judges(board, scratch)
        verdict = self.judges.verdict(board.source)
        assert not verdict.is_faulty, f"the judges fault the correct {board.name}: {verdict}"

    def draw(self, seed):
        board = self.board
        for edit in shuffled_edits(board.source, board.is_cpp, f"{seed} {board.name}"):
            mutant = Mutant(board, edit)
            if (self.keep / mutant.name).exists() or compiles(board, mutant.source):
                yield mutant

    def time_correct_board(self):
        """The median, since the first check may also compile the checker's own driver."""
        reports, seconds = zip(*(check(self.correct) for _ in range(3)), strict=True)
        assert reports[0]["passed"], f"the checker fails the correct {self.board.name}"
        return median(seconds)

    def judge(self, mutant):
        folder = self.keep / mutant.name
        if not (folder / "verdict.json").exists():
            self.board.write(folder / "submission", mutant.source)
            place = {"board": self.board.name, "file": self.board.file}
            save(folder / "edit.json", place | asdict(mutant.edit))
            save(folder / "verdict.json", asdict(self.judges.verdict(mutant.source)))
        return Verdict(**load(folder / "verdict.json"))

    def is_confirmed(self, mutant, finding):
        path = self.keep / mutant.name / "replays.json"
        replays, script = load(path) or {}, finding["script"]
        if script not in replays:
            replays[script] = replay(self.judges, mutant.source, script)
            save(path, replays)
        return confirms(replays[script], finding["kind"])

    def outcome(self, mutant, correct_seconds):
        verdict = self.judge(mutant)
        folder = self.keep / mutant.name
        report, seconds = check(folder / "submission")
        save(folder / "report.json", report)
        save(folder / "time.json", {"seconds": seconds, "correct_seconds": correct_seconds})
        claims = [each for each in report["findings"] if is_memory_error(each, self.board)]
        unconfirmed = [each for each in claims if not self.is_confirmed(mutant, each)]
        return Outcome(mutant, verdict, report, seconds / correct_seconds, unconfirmed)


def shares(cpp, python):
    """Each board that gets any mutants, and how many."""
    for boards, total in ((CPP_BOARDS, cpp), (PYTHON_BOARDS, python)):
        for index, board in enumerate(boards[:total]):
            yield board, len(range(index, total, len(boards)))


def results(seed, cpp, python, keep, jobs=1, judge_only=False):
    """Each mutant's outcome, or with `judge_only` its verdict."""
    for board, count in shares(cpp, python):
        with TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
            campaign = Campaign(board, keep.resolve(), Path(scratch))
            mutants = list(islice(campaign.draw(seed), count))
            if judge_only:
                yield from pool.map(campaign.judge, mutants)
            else:
                correct_seconds = campaign.time_correct_board()
                yield from pool.map(campaign.outcome, mutants, [correct_seconds] * count)
