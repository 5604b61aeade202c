"""The stepper's size and the memory of `costs`: python -m tests.benchmarks.memory"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import run_command, verdict, write_clearing_script


def write_random_script(path, width, calls):
    rng, lines = random.Random(1), [f"t = Tetris({width})"]
    for n in range(1, calls):
        move = rng.choice("IOTZSLJ"), rng.choice([0, 90, 180, 270]), rng.randrange(width - 3)
        lines.append(f"t.add_piece{move}" if n % 5 else "t.remove_full_rows()")
    path.write_text("\n".join(lines))
    return path


def measure(script, page):
    for width, calls in ((10, 200), (40, 200), (10, 2000)):
        seconds, _ = run_command("trace", write_random_script(script, width, calls), "-o", page)
        megabytes = page.stat().st_size / 1e6
        met = megabytes < calls / 100 and seconds < calls / 200 * 1.5
        yield f"stepper, {calls} calls, {width} wide: {seconds:.2f} s, {megabytes:.2f} MB", met
    peaks = []
    for calls in (100_000, 1_000_000):
        seconds, peak = run_command("costs", write_clearing_script(script, calls))
        peaks.append(peak)
        yield f"costs, {calls:,} calls: {seconds:.1f} s, peak {peak:.0f} MB", peak < 1.1 * peaks[0]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        results = list(measure(Path(folder, "script"), Path(folder, "page.html")))
    for figures, met in results:
        print(f"{figures:60}{verdict(met)}")
    sys.exit(not all(met for _, met in results))
