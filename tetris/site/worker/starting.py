"""What a worker's Python does first, with the files that travel beside this package."""

import gc
import sys
from pathlib import Path

from tetris.files.templates import keep_compiled_in
from tetris.homework.assignment import FILE_NAME, Assignment, load_assignment
from tetris.site.worker.requests import Needed

BESIDE_THE_PACKAGE = Path(__file__).parents[3]
PREBUILT = "prebuilt"  # a folder there, with our own part of the C++ driver
AWAITED = "awaited.txt"  # a list there, of the modules that are not fetched yet


class AwaitedModules:
    """Stands in the way of an import that would fail only because Try it fetches so little."""

    def __init__(self, listing: Path) -> None:
        self._listing = listing
        self.invalidate_caches()

    def invalidate_caches(self) -> None:
        self._names = set(self._listing.read_text("utf-8").split())

    def find_spec(self, name: str, *_: object) -> None:
        if name in self._names:
            raise Needed("modules")


def start() -> Assignment:
    """Gives the site's assignment."""
    gc.set_threshold(500_000)  # a check or a lecture is many small tuples, in no cycle
    keep_compiled_in(BESIDE_THE_PACKAGE / "compiled-templates")
    file = BESIDE_THE_PACKAGE / FILE_NAME
    assignment = load_assignment(str(file)) if file.exists() else Assignment()
    sys.meta_path.insert(0, AwaitedModules(BESIDE_THE_PACKAGE / AWAITED))
    return assignment
