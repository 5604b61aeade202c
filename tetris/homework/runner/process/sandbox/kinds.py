"""The two sandboxes. Each is a few words that go before a command."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

# A shell is the program's parent. It adopts what the program leaves behind, so all are counted.
_UNDER_A_SHELL = ("--", "/bin/sh", "-c", '"$@"; exit $?', "sh")


class Sandbox(ABC):
    """`read_only` has each path that is visible, and where it really is."""

    name: str
    own_folders: tuple[str, ...] = ()  # writable, empty at first, and kept in memory

    def __init__(self, read_only: dict[Path, Path]) -> None:
        self._read_only = read_only

    @abstractmethod
    def command(self, scratch: Path, folder: Path) -> list[str]:
        """What goes before a command that starts in `folder`, and may write only in `scratch`."""

    def shows(self, path: Path) -> bool:
        return any(map(path.resolve().is_relative_to, self._read_only))


class Bubblewrap(Sandbox):
    """Builds a small system, in which nothing else exists."""

    name = "bubblewrap"
    own_folders = ("/tmp", "/var/tmp", "/dev")

    def __init__(self, read_only: dict[Path, Path], program: str) -> None:
        super().__init__(read_only)
        self._program = program

    def command(self, scratch: Path, folder: Path) -> list[str]:
        return [
            self._program,
            "--unshare-all",  # no network, and no sight of other processes
            "--die-with-parent",
            *("--cap-drop", "ALL"),
            *("--dev", "/dev"),
            *("--proc", "/proc", "--remount-ro", "/proc"),
            *("--tmpfs", "/tmp", "--tmpfs", "/var/tmp"),  # so that a log there does no harm
            *self._read_only_options(),
            *("--bind", str(scratch), str(scratch)),
            *("--remount-ro", "/"),
            *("--chdir", str(folder)),
            "--as-pid-1",  # bubblewrap's own first process would be left for the system to collect
            *_UNDER_A_SHELL,
        ]

    def _read_only_options(self) -> Iterator[str]:
        """A link stays a link, since a compiler finds its parts from where it really is."""
        for path, real in self._read_only.items():
            yield from ("--ro-bind" if real == path else "--symlink", str(real), str(path))


class Landlock(Sandbox):
    """Leaves the system as it is, and has the kernel refuse the rest of it."""

    name = "Landlock"

    def command(self, scratch: Path, folder: Path) -> list[str]:
        launcher = Path(__file__).with_name("landlock.py")
        paths = map(str, [launcher, scratch, *self._read_only.values()])
        return [sys.executable, "-I", "-S", *paths, *_UNDER_A_SHELL]
