"""Name what still refers to an array that a board has dropped."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from types import FunctionType
from typing import Any

_MOST_VISITS = 100_000


def holder_of(array: object, boards: Iterable[object], is_theirs: Callable[[str], object]) -> str:
    """The variable nearest to the boards or the student's modules from which `array` is reached."""
    modules = [m for m in list(sys.modules.values()) if is_theirs(getattr(m, "__file__", "") or "")]
    names = {module.__name__ for module in modules}
    waiting = deque(
        (f"self.{name}", value) for board in boards for name, value in attributes(board).items()
    )
    for module in modules:
        waiting += [(f"the global {k}", v) for k, v in vars(module).items() if k[:2] != "__"]
    seen: set[int] = set()
    while waiting and len(seen) < _MOST_VISITS:
        name, value = waiting.popleft()
        if value is array:
            return name
        if id(value) not in seen:
            seen.add(id(value))
            waiting += _inside(name, value, names)
    return ""


def attributes(thing: object) -> dict[str, Any]:
    slots = [name for kind in type(thing).__mro__ for name in _slots(kind)]
    stored = {name: getattr(thing, name) for name in slots if hasattr(thing, name)}
    return stored | getattr(thing, "__dict__", {})


def _slots(kind: type) -> list[str]:
    return [
        name for name, member in vars(kind).items() if type(member).__name__ == "member_descriptor"
    ]


def _inside(name: str, value: Any, modules: set[str]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from ((name, each) for each in islice(value.values(), _MOST_VISITS))
    elif isinstance(value, list | tuple | set | deque):
        yield from ((name, each) for each in islice(reversed(list(value)), _MOST_VISITS))
    elif isinstance(value, FunctionType):
        code, defaults = value.__code__, value.__defaults__ or ()
        parameters = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
        named = dict(zip(parameters, defaults, strict=True)) | (value.__kwdefaults__ or {})
        for parameter, default in named.items():
            yield f"the default argument {parameter} of {value.__name__}", default
    elif isinstance(value, type) and value.__module__ in modules:
        yield from ((f"{value.__name__}.{key}", each) for key, each in vars(value).items())
    elif type(value).__module__ in modules:
        yield from ((f"{name}.{key}", each) for key, each in attributes(value).items())
