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
