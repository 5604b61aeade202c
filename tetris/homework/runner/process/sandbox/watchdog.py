"""Stop a submission that takes so much of the machine that it could cost others their grades.

The system's own limits will not do. They count one process, or else all of a user's, and root is
exempt. So a thread looks at this submission's processes and its folder, many times a second.
"""

from __future__ import annotations  # Windows has no `os.statvfs_result`

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

MOST_THREADS, MOST_MEMORY_MEGABYTES = 64, 2_048  # of all its processes together
MOST_SCRATCH_FILES, MOST_SCRATCH_MEGABYTES = 10_000, 256
_TICK_SECONDS = 0.05
_GONE = (FileNotFoundError, NotADirectoryError, ProcessLookupError)  # since it was listed


class Watchdog:
    """`own_folders` are those that a sandbox gives to each process. It works only on Linux."""

    def __init__(self, scratch: Path, own_folders: Sequence[str]) -> None:
        self.excess = ""  # what it took too much of
        self._scratch, self._own_folders = scratch, own_folders
        self._started: list[subprocess.Popen[bytes]] = []
        self._is_over = threading.Event()
        self._thread = threading.Thread(target=self._keep_watch, daemon=True)

    def watch(self, process: subprocess.Popen[bytes]) -> None:
        """It must lead a process group."""
        self._started = [*self._running(), process]
        if sys.platform == "linux" and not self._thread.ident:
            self._thread.start()

    def close(self) -> None:
        self._is_over.set()
        if self._thread.ident:
            self._thread.join()

    def _running(self) -> list[subprocess.Popen[bytes]]:
        return [each for each in self._started if each.returncode is None]

    def _keep_watch(self) -> None:
        while not self._is_over.wait(_TICK_SECONDS):
            self.excess = self.excess or self._find_excess()
            for each in self._running():
                # Once a group's leader has ended, the rest cannot be counted, so they end too.
                if self.excess or _has_ended(each.pid):
                    with suppress(OSError):
                        os.killpg(each.pid, signal.SIGKILL)

    def _find_excess(self) -> str:
        threads = list(islice(_threads_under([p.pid for p in self._running()]), MOST_THREADS + 1))
        if len(threads) > MOST_THREADS:
            return f"{MOST_THREADS} processes and threads"
        processes = {Path("/proc", str(pid)) for pid in threads}
        if sum(map(_resident_bytes, processes)) > MOST_MEMORY_MEGABYTES * 2**20:
            return f"{MOST_MEMORY_MEGABYTES:,} MiB of memory"
        try:
            files, size = self._scratch_space(processes)
        except OSError:  # it has shut us out, or nested its folders beyond reach
            return "scratch space that can be measured"
        if files > MOST_SCRATCH_FILES:
            return f"{MOST_SCRATCH_FILES:,} scratch files"
        if size > MOST_SCRATCH_MEGABYTES * 2**20:
            return f"{MOST_SCRATCH_MEGABYTES} MiB of scratch space"
        return ""

    def _scratch_space(self, processes: set[Path]) -> tuple[int, int]:
        """Files and bytes. A file that is deleted and still open takes space too."""
        files = list(islice(_files_in(str(self._scratch)), MOST_SCRATCH_FILES + 1))
        files += {each.st_ino: each for p in processes for each in _deleted_files(p)}.values()
        count, size = len(files), sum(each.st_blocks * 512 for each in files)
        in_memory = dict(each for p in processes for each in _own_disks(p, self._own_folders))
        for each in in_memory.values():
            count += each.f_files - each.f_ffree
            size += (each.f_blocks - each.f_bfree) * each.f_frsize
        return count, size


def _threads_under(pids: list[int]) -> Iterator[int]:
    """The process of each thread, among these processes and all that they have started."""
    while pids:
        pid = pids.pop()
        with suppress(OSError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                yield pid
                pids += map(int, (thread / "children").read_bytes().split())


def _has_ended(pid: int) -> bool:
    """Without collecting its status, which its owner will ask for."""
    with suppress(ChildProcessError):
        return bool(os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))
    return False


def _resident_bytes(process: Path) -> int:
    with suppress(OSError):
        return int((process / "statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def _deleted_files(process: Path) -> Iterator[os.stat_result]:
    with suppress(OSError), os.scandir(process / "fd") as descriptors:
        yield from (about for each in descriptors if (about := each.stat()).st_nlink == 0)


def _own_disks(process: Path, folders: Sequence[str]) -> Iterator[tuple[int, os.statvfs_result]]:
    """By their devices. Each folder is looked up once, as it changes while a sandbox is built."""
    for folder in folders:
        with suppress(OSError):
            opened = os.open(f"{process}/root{folder}", os.O_PATH)
            try:
                if (device := os.fstat(opened).st_dev) != Path(folder).stat().st_dev:
                    yield device, os.statvfs(opened)
            finally:
                os.close(opened)


def _files_in(folder: str) -> Iterator[os.stat_result]:
    folders = [folder]
    while folders:
        with suppress(*_GONE), os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
