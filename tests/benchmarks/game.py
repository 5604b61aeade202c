"""How the animated game feels, in a pseudo-terminal: python -m tests.benchmarks.game (Linux)"""

import os
import select
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import verdict
from tests.game.pty_game import PtyGame


def seconds_until(game, words, start):
    """Reads raw bytes, so that the time of the terminal emulator is not counted."""
    seen = b""
    while words not in seen:
        assert select.select([game.master], [], [], 10)[0], "the game shows nothing"
        seen += os.read(game.master, 2**16)
    return time.perf_counter() - start


def processor_seconds(game):
    fields = Path(f"/proc/{game.process.pid}/schedstat").read_text().split()
    return int(fields[0]) / 1e9


def measure(home):
    start = time.perf_counter()
    game = PtyGame(home, "--seed", "1")
    first = seconds_until(game, b"q quits", start)
    game.press("\rm", until="Score")
    start = time.perf_counter()
    game.press("\x1b[D\x1b[C\x1b[A\x1b[B" * 25 + "p")
    drained = seconds_until(game, b"PAUSED", start)
    game.press("p")
    before = processor_seconds(game)
    time.sleep(2)
    share = (processor_seconds(game) - before) / 2
    game.close()
    return first * 1000, drained * 1000, share * 100


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        figures = [median(each) for each in zip(*(measure(home) for _ in range(5)), strict=True)]
    targets = {"first screen, ms": 250, "100 queued keys, ms": 100, "waiting, % of a core": 2}
    met = [figure <= target for figure, target in zip(figures, targets.values(), strict=True)]
    for name, figure, good in zip(targets, figures, met, strict=True):
        print(f"{name:24}{figure:7.1f}  {verdict(good)}")
    sys.exit(not all(met))
