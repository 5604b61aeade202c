"""What a student's code may read: the system's programs, this Python, and a compiler."""

import os
import site
import sys
from collections.abc import Iterable
from pathlib import Path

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
_OUR_PACKAGE = Path(__file__).parents[4]


def visible_paths(compiler: Path | None) -> dict[Path, Path]:
    """Each path, and where it really is. Nothing is visible unless it is named here."""
    prefixes = [*_SYSTEM_PREFIXES, sys.prefix, sys.base_prefix]
    paths = [*_SYSTEM_FILES, *site.getsitepackages(), sys.executable, str(_OUR_PACKAGE)]
    paths += os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    if compiler:
        for each in (compiler, compiler.resolve()):
            paths.append(str(each))
            if each.parent.name == "bin":
                prefixes.append(str(each.parent.parent))
    wanted = [Path(each) for each in paths if Path(each).is_absolute()]
    wanted += Path("/etc").glob("python3*")  # Debian's Python starts by reading a file there
    for prefix in map(Path, prefixes):
        wanted += [prefix / part for part in _PARTS_OF_A_PREFIX]
        wanted += prefix.glob("*-linux-gnu*")  # where some compilers keep their own libraries
    return _outermost(each for each in wanted if each.exists())


def _outermost(paths: Iterable[Path]) -> dict[Path, Path]:
    """The paths and what they link to, but for those that lie within another."""
    real_paths = {path: path.resolve() for path in paths}
    shown: dict[Path, Path] = {}
    for path in sorted({*real_paths, *real_paths.values()}):  # a folder before what is in it
        if not any(path.is_relative_to(folder) for folder in shown):
            shown[path] = real_paths.get(path, path)
    return shown
