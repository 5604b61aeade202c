"""Tell whether the games have changed anything that all of a class's boards share."""

import builtins
import gc
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType

_MOST_OBJECTS = 100_000


class SharedState:
    """All that the student's modules lead to: globals, class attributes, default arguments."""

    def __init__(self, is_theirs: Callable[[str], object]) -> None:
        self._is_theirs = is_theirs
        self._at_first = self._objects()  # they are kept alive, so no other object gets their ids
        self._first_state = _state_of(self._at_first)

    def has_changed(self) -> bool:
        objects = self._objects()
        return len(objects) >= _MOST_OBJECTS or _state_of(objects) != self._first_state

    def _objects(self) -> list[object]:
        modules = list(sys.modules.items())
        names = {k for k, each in modules if self._is_theirs(getattr(each, "__file__", "") or "")}
        found: list[object] = [vars(each) for name, each in modules if name in names]
        seen = {id(vars(builtins)), *map(id, found)}
        for each in found:  # it grows as we go
            is_code = isinstance(each, type | FunctionType)
            if not isinstance(each, ModuleType) and (not is_code or each.__module__ in names):
                new = {id(its): its for its in gc.get_referents(each) if id(its) not in seen}
                seen |= new.keys()
                found += list(new.values())[: _MOST_OBJECTS - len(found)]
        return found


def _state_of(objects: list[object]) -> list[object]:
    """What each one points to, or else the bytes that it holds."""
    state: list[object] = []
    for each in objects:
        try:
            state.append(bytes(memoryview(each)))  # type: ignore[arg-type]
        except (TypeError, ValueError):
            is_foreign = isinstance(each, type | FunctionType | ModuleType)
            state.append(id(each) if is_foreign else list(map(id, gc.get_referents(each))))
    return state
