"""What a class may lack through no fault of its author's. That gives no grade, and never a 0."""

import ast
import errno
import re
import sys
from collections.abc import Callable, Iterator
from types import ModuleType

from tetris.homework.runner.protocol import MEMORY_BYTES

OUR_NAMES = ("tetris", "dynamic_tetris")
_LIMIT_ERRORS = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOSPC, errno.ENOMEM)
_UNSUPPORTED = (errno.ENOSYS, errno.ENOTSUP)  # as processes are in a browser
_FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)  # as most files are in a sandbox
_NEWEST_KNOWN = (3, 14)
# type Cell = str    def first[T](    except KeyError, IndexError:    f"{row["a"]}"    t"{name}"
_NEWER_SYNTAX = re.compile(
    r"""^\s*(type \w+.*=|(def|class) \w+\[|except\*? [\w.]+,)|\b(?i:r?[ft]r?)["'].*\{"""
)


def is_unavailable(error: BaseException) -> bool:
    """Whether the code asks for a module, a part of one or a service that is not there."""
    if isinstance(error, OSError):
        return error.errno in (*_UNSUPPORTED, *_FORBIDDEN)
    is_of_a_module = isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)
    return is_of_a_module or isinstance(error, ImportError | SyntaxError)


def is_about_our_library(error: BaseException | None) -> bool:
    return isinstance(error, ImportError) and (error.name or "").partition(".")[0] in OUR_NAMES


def limit_behind(error: BaseException) -> str:
    """The machine's limit that an error shows, if it shows one."""
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return "a limit on processes or memory keeps a thread from starting"
    if isinstance(error, OSError) and error.errno in _FORBIDDEN:
        advice = "Landlock forbids more than bubblewrap does"
        return f"the class does what is forbidden here ({str(error)[:300]}); {advice}"
    if isinstance(error, OSError) and error.errno in (*_LIMIT_ERRORS, *_UNSUPPORTED):
        return f"a limit of the machine stops the class: {error.strerror}"
    if isinstance(error, MemoryError) and sys.platform not in ("win32", "emscripten"):
        import resource

        limits = [resource.getrlimit(n)[0] for n in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        if any(0 <= limit < MEMORY_BYTES for limit in limits):
            return f"the machine's limit on memory is below the checker's {MEMORY_BYTES >> 20} MiB"
    return ""


def lack_behind(error: BaseException, is_theirs: Callable[[str], object]) -> str:
    """What the author's own Python may have, and this one has not."""
    python = "Python {}.{}".format(*sys.version_info)
    if isinstance(error, ModuleNotFoundError) and not is_about_our_library(error):
        return f"it uses {error.name}, which cannot be found among its files or the checker's"
    if isinstance(error, ImportError) and error.name and not is_theirs(error.path or ""):
        cause = str(error).partition(" (")[0]
        return "" if is_about_our_library(error) else f"{python} {cause}; another version may"
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        is_foreign = not is_theirs(getattr(error.obj, "__file__", None) or "")
        return f"in {python}, {error}; another version may have it" if is_foreign else ""
    if isinstance(error, SyntaxError):
        cause = f"{python} cannot read {error.filename}:{error.lineno or 1} ({error.msg})"
        if re.search("codec can't decode|encoding|UTF-8", error.msg):
            return f"{cause}; save it as UTF-8"
        if re.match(r"\s*[!%]+\w", error.text or ""):
            return f"{cause}, which only a notebook can run; delete that line"
        if sys.version_info < _NEWEST_KNOWN and _NEWER_SYNTAX.search(error.text or ""):
            return f"{cause}, which may be right in a newer one"
    return ""


class UnboundNames:
    """The names that top-level statements would have defined, had they not lacked something."""

    def __init__(self) -> None:
        self._causes: dict[str, BaseException] = {}

    def note(self, statement: ast.stmt, error: BaseException) -> None:
        if is_unavailable(cause := self.cause_of(error)):
            self._causes = dict.fromkeys(_names_in(statement), cause) | self._causes

    def cause_of(self, error: BaseException) -> BaseException:
        """For a name that is missing, the error that kept it from being defined."""
        if not isinstance(error, NameError):
            return error
        return self._causes.get(error.name or "") or self._causes.get("*") or error


def _names_in(statement: ast.stmt) -> Iterator[str]:
    """Those that it defines. `from shapes import *` may define any."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
