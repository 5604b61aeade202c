"""The library's helpers under a second name, for a folder in which `tetris` is a student's file.

from dynamic_tetris import Trace, assert_prints, Tetris as Reference
from tetris import Tetris
"""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

_INIT = Path(__file__).with_name("tetris") / "__init__.py"
# All that the helpers would import late, by when `tetris` is the student's again.
_MODULES = ("memory.trace", "memory.cost.report", "compare", "script.player", "testing", "check")


def _named_tetris() -> dict[str, ModuleType]:
    return {name: each for name, each in sys.modules.items() if name.split(".")[0] == "tetris"}


def _library() -> ModuleType:
    found = importlib.util.find_spec("tetris")
    is_ours = bool(found and found.origin and Path(found.origin).resolve() == _INIT.resolve())
    theirs = {} if is_ours else {name: sys.modules.pop(name) for name in _named_tetris()}
    if not is_ours:
        spec = importlib.util.spec_from_file_location("tetris", _INIT)
        assert spec and spec.loader
        sys.modules["tetris"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["tetris"])
    library = importlib.import_module("tetris")
    for name in _MODULES:
        importlib.import_module(f"tetris.{name}")
    if not is_ours:
        # Our other modules stay under their names, unless the student's package needs one.
        folders = [Path(each) for each in (found and found.submodule_search_locations) or ()]
        needed = {f"tetris.{entry.stem}" for folder in folders for entry in folder.iterdir()}
        for name in _named_tetris().keys() & {"tetris", *needed}:
            del sys.modules[name]
        sys.modules.update(theirs)
    return library


_tetris = _library()
Tetris, TetrisError, FormatError = _tetris.Tetris, _tetris.TetrisError, _tetris.FormatError
Trace, audit, costs = _tetris.memory.Trace, _tetris.memory.audit, _tetris.memory.costs
run, compare = _tetris.script.run, _tetris.compare.compare
assert_exact_fit = _tetris.testing.assert_exact_fit
assert_nothing_retained = _tetris.testing.assert_nothing_retained
assert_prints = _tetris.testing.assert_prints
legal_games = _tetris.testing.legal_games
pytest_assertrepr_compare = _tetris.testing.pytest_assertrepr_compare
check = _tetris.check.check

__all__ = [
    "FormatError",
    "Tetris",
    "TetrisError",
    "Trace",
    "assert_exact_fit",
    "assert_nothing_retained",
    "assert_prints",
    "audit",
    "check",
    "compare",
    "costs",
    "legal_games",
    "pytest_assertrepr_compare",
    "run",
]
