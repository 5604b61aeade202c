import os
import subprocess
import sys
import time


def best_seconds(*jobs, repeats=5):
    """The best time of each job. They take turns, so that a busy spell hits all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def verdict(met):
    return "met" if met else "MISSED"


def run_command(*arguments, status=0, clone=None):
    """Seconds and peak megabytes of one `tetris` command, start-up included.

    `clone` is a folder with another version of the package.
    """
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "tetris", *map(str, arguments)],
        cwd=clone,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    assert process.returncode == status, f"{arguments} exited with {process.returncode}"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def write_clearing_script(path, calls):
    """Two O pieces and a clear, over and over."""
    cycle = ["t.add_piece('O', 0, 0)", "t.add_piece('O', 0, 2)", "t.remove_full_rows()"]
    with path.open("w") as file:
        print("t = Tetris(4)", file=file)
        for n in range(calls):
            print(cycle[n % 3], file=file)
    return path
