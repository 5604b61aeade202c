"""Name what still refers to an array that a board has dropped.

Only an array that a variable of the student's leads to is a leak. What a library keeps by itself,
as `ctypes` does, is not theirs to free.
"""

import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from types import FunctionType
from typing import Any

from tetris.memory.observer import attributes, entries, is_ctypes

_MOST_VISITS = 100_000


def holders_of(
    wanted: Collection[int], boards: Iterable[object], is_theirs: Callable[[str], object]
) -> dict[int, str]:
    """By an array's `id`, the nearest variable of the boards or the modules that leads to it."""
    found: dict[int, str] = {}
    for name, value in islice(_reachable(boards, is_theirs), _MOST_VISITS):
        if id(value) in wanted:
            found.setdefault(id(value), name)
            if len(found) == len(wanted):
                break
    return found


def _reachable(
    boards: Iterable[object], is_theirs: Callable[[str], object]
) -> Iterator[tuple[str, Any]]:
    modules = [m for m in list(sys.modules.values()) if is_theirs(getattr(m, "__file__", "") or "")]
    names = {module.__name__ for module in modules}
    fields = ((f"self.{k}", v) for board in boards for k, v in attributes(board).items())
    shared = ((f"the global {k}", v) for m in modules for k, v in vars(m).items() if k[:2] != "__")
    waiting, seen = deque[Iterator[tuple[str, Any]]]([chain(fields, shared)]), dict[int, Any]()
    while waiting:
        for name, value in waiting.popleft():
            if id(value) not in seen:
                seen[id(value)] = value  # kept alive, so that no other object gets its id
                waiting.append(_inside(name, value, names))
                yield name, value


def _inside(name: str, value: Any, modules: set[str]) -> Iterator[tuple[str, Any]]:
    """The latest entries first."""
    if isinstance(value, dict):
        yield from ((name, each) for each in reversed(value.values()))
    elif isinstance(value, list | tuple | deque):
        yield from ((name, each) for each in reversed(value))
    elif isinstance(value, FunctionType):
        yield from _kept_by(value) if value.__module__ in modules else ()
    elif isinstance(value, staticmethod | classmethod):
        yield name, value.__func__
    elif isinstance(value, type):
        if value.__module__ in modules:
            yield from ((f"{value.__name__}.{key}", each) for key, each in vars(value).items())
    elif is_ctypes(value):
        yield from ((name, each) for each in entries(value))
    elif type(value).__module__ in (*modules, "types"):  # which has SimpleNamespace
        yield from ((f"{name}.{key}", each) for key, each in attributes(value).items())


def _kept_by(function: FunctionType) -> Iterator[tuple[str, Any]]:
    code, defaults, name = function.__code__, function.__defaults__ or (), function.__name__
    parameters = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    named = dict(zip(parameters, defaults, strict=False)) | (function.__kwdefaults__ or {})
    yield from ((f"the default argument {key} of {name}", each) for key, each in named.items())
    yield from ((f"{name}.{key}", each) for key, each in vars(function).items())
    for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            yield f"the variable {variable} around {name}", cell.cell_contents
