"""`run`, `costs` and `compare`, at two sizes and at extremes: python -m tests.benchmarks.scripts"""

import random
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import best_seconds, run_command, verdict, write_clearing_script
from tetris import Tetris


def write_output(path, boards, seed=1, skip=None):
    rng = random.Random(seed)
    with path.open("w") as file:
        for n in range(boards):
            if n % 8 == 0:
                board = Tetris(10)
            board.add_piece(rng.choice("IOTZSLJ"), rng.choice([0, 90]), rng.randrange(7))
            if not skip or n % skip:
                print("after a piece:", board, sep="\n", file=file)
    return path


def write_distinct_script(path, calls):
    """The same work as the clearing script, with other arguments or another comment each time."""
    with path.open("w") as file:
        print("t = Tetris(4)", file=file)
        for n in range(calls):
            drop = f"t.add_piece('O', {360 * n}, {n % 3 * 2})"
            print(drop if n % 3 < 2 else f"t.remove_full_rows()  # {n}", file=file)
    return path


def cases(folder, scale):
    repeating = write_clearing_script(folder / "repeating", 100_000 * scale)
    distinct = write_distinct_script(folder / "distinct", 100_000 * scale)
    jobs = {
        "run": ("run", repeating),
        "run, every line distinct": ("run", distinct),
        "costs": ("costs", repeating),
    }
    times = best_seconds(*(partial(run_command, *each) for each in jobs.values()), repeats=3)
    yield from zip(jobs, times, strict=True)
    expected = write_output(folder / "expected", 10_000 * scale)
    for name, changes in (
        ("compare, equal", {}),
        ("compare, one board in 100 missing", {"skip": 100}),
        ("compare, unrelated boards", {"seed": 2}),
    ):
        actual = write_output(folder / "actual", 10_000 * scale, **changes)
        yield name, run_command("compare", expected, actual, status=int(bool(changes)))[0]


def extremes(folder):
    """Each with the most seconds and megabytes that it may take."""
    tower = "\n" + "I\n" * 4000 + "-" * 4000 + "\n4\n0\n0\n" + "0" * 4000 + "\n\n"
    (folder / "a").write_text(tower)
    (folder / "b").write_text(tower.replace("I", "O", 1))
    yield (
        "compare, a stripped board 4,000 by 4,000",
        ("compare", folder / "a", folder / "b"),
        1,
        1,
        50,
    )
    sample = write_output(folder / "sample", 20)
    for name, text in (("boards", sample.read_text()), ("short lines", "y\n")):
        with (folder / "runaway").open("w") as file:
            for _ in range(100):
                file.write(text * (10**6 // len(text)))
        yield (
            f"compare, 100 MB of runaway {name}",
            ("compare", sample, folder / "runaway"),
            1,
            20,
            300,
        )
    drops = [f"t.add_piece('I', 0, {column})" for column in (0, 999_999)]
    (folder / "a").write_text("\n".join(["t = Tetris(1000000)", *drops[:1] * 250]))
    yield "run, printing 1,000,000 by 1,000", ("run", folder / "a"), 0, 10, 100
    (folder / "a").write_text("\n".join(["t = Tetris(1000000)", *drops * 5]))
    yield "trace, 10 calls on 1,000,000 columns", ("trace", folder / "a"), 0, 3, 100


if __name__ == "__main__":
    met = {}
    with TemporaryDirectory() as folder:
        for name, command, status, most_seconds, most_megabytes in extremes(Path(folder)):
            seconds, megabytes = run_command(*command, status=status)
            met[name] = seconds <= most_seconds and megabytes <= most_megabytes
            print(f"  {name:44}{seconds:6.2f} s{megabytes:5.0f} MB  {verdict(met[name])}")
        small, large = (dict(cases(Path(folder), scale)) for scale in (1, 10))
    print("seconds for 100,000 calls or 10,000 boards, and for ten times as many")
    for name in small:
        like_run = name.startswith("compare") or all(
            s[name] <= 2 * s["run"] for s in (small, large)
        )
        met[name] = small[name] < 4 and large[name] < 15 * small[name] and like_run
        print(f"  {name:44}{small[name]:6.2f}{large[name]:8.2f}  {verdict(met[name])}")
    sys.exit(not all(met.values()))
