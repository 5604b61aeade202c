"""What a student's code may see while it is checked: the system's programs, and its own folder.

Bubblewrap builds that view, on Linux. Nothing is visible unless it is named here.
"""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
# Not the whole of a prefix: it may be someone's home, or hold a course in src/.
_PARTS_OF_A_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg")
_SYSTEM_FILES = (
    "/usr/share",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/group",
)
_OUR_PACKAGE = Path(__file__).parents[2]


class Sandbox(NamedTuple):
    """The program `bwrap`, and all that it shows read-only."""

    program: str
    read_only: dict[Path, Path]  # each path, and where it really is

    def command(self, scratch: Path, folder: Path) -> list[str]:
        """What goes before a command that starts in `folder`, and may write only in `scratch`."""
        return [
            self.program,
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
            # Bubblewrap's own first process would be left for the system to collect.
            *("--as-pid-1", "--", "/bin/sh", "-c", '"$@"; exit $?', "sh"),
        ]

    def shows(self, path: Path) -> bool:
        return any(map(path.resolve().is_relative_to, self.read_only))

    def _read_only_options(self) -> Iterator[str]:
        """A link stays a link, since a compiler finds its parts from where it really is."""
        for path, real in self.read_only.items():
            yield from ("--ro-bind" if real == path else "--symlink", str(real), str(path))


def sandbox_with(program: str, compiler: Path | None) -> Sandbox:
    """One that holds the system, this Python with its packages, and a compiler."""
    prefixes = [*_SYSTEM_PREFIXES, sys.prefix, sys.base_prefix]
    paths = [*_SYSTEM_FILES, *site.getsitepackages(), sys.executable, str(_OUR_PACKAGE)]
    paths += os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    if compiler:
        for each in (compiler, compiler.resolve()):
            paths.append(str(each))
            if each.parent.name == "bin":
                prefixes.append(str(each.parent.parent))
    wanted = [Path(each) for each in paths if Path(each).is_absolute()]
    for prefix in map(Path, prefixes):
        wanted += [prefix / part for part in _PARTS_OF_A_PREFIX]
        wanted += prefix.glob("*-linux-gnu*")  # where some compilers keep their own libraries
    return Sandbox(program, _outermost(each for each in wanted if each.exists()))


def _outermost(paths: Iterable[Path]) -> dict[Path, Path]:
    """The paths and what they link to, but for those that lie within another."""
    real_paths = {path: path.resolve() for path in paths}
    shown: dict[Path, Path] = {}
    for path in sorted({*real_paths, *real_paths.values()}):  # a folder before what is in it
        if not any(path.is_relative_to(folder) for folder in shown):
            shown[path] = real_paths.get(path, path)
    return shown
