"""Measure the time and the memory that a student's processes take."""

import sys
from contextlib import suppress


class Meter:
    """Counts the time that the code computes or sleeps, and not the time that it is kept waiting.

    So a loop and a `sleep` both run into the time limit, while a busy machine or a slow disk
    costs the student nothing.
    """

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._computed: dict[int, float] = {}  # each process's seconds, when it was last read
        self.resident_bytes = 0
        self.own_seconds(0)

    def own_seconds(self, waited: float) -> float:
        """How much of the wait since the last reading counts against the code."""
        import psutil  # late, since most checks never wait

        computed, is_awake, self.resident_bytes = 0.0, False, 0
        processes = []
        with suppress(psutil.Error):
            first = psutil.Process(self._pid)
            processes = [first, *first.children(recursive=True)]
        for process in processes:
            with suppress(psutil.Error), process.oneshot():
                total = sum(process.cpu_times()[:4])  # its own, and its finished children's
                computed += total - self._computed.get(process.pid, 0)
                self._computed[process.pid] = total
                self.resident_bytes += process.memory_info().rss
                is_awake |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if sys.platform != "linux":  # Windows and macOS call a sleeping process running too
            is_awake = computed > 0
        return computed if is_awake else waited
