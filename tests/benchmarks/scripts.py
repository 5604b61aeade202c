"""`run` and `compare` at two sizes: python -m tests.benchmarks.scripts"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import run_command, verdict, write_clearing_script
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


def cases(folder, scale):
    for name, distinct in (("run", False), ("run, every line distinct", True)):
        script = write_clearing_script(folder / "script", 100_000 * scale, distinct=distinct)
        yield name, run_command("run", script)[0]
    expected = write_output(folder / "expected", 10_000 * scale)
    for name, changes in (
        ("compare, equal", {}),
        ("compare, one board in 100 missing", {"skip": 100}),
        ("compare, unrelated boards", {"seed": 2}),
    ):
        actual = write_output(folder / "actual", 10_000 * scale, **changes)
        yield name, run_command("compare", expected, actual, status=int(bool(changes)))[0]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        small, large = (dict(cases(Path(folder), scale)) for scale in (1, 10))
    print("seconds for 100,000 calls or 10,000 boards, and for ten times as many")
    met = {name: small[name] < 4 and large[name] < 15 * small[name] for name in small}
    for name in small:
        print(f"  {name:36}{small[name]:6.2f}{large[name]:8.2f}  {verdict(met[name])}")
    sys.exit(not all(met.values()))
