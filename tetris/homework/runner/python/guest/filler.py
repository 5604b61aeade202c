"""Write a right board into a student's fields, in the types that their own code uses."""

import json
import re
import sys
from array import array
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from tetris.memory.model.snapshot import FIELDS
from tetris.memory.observer import entries, field, spellings


class Form(NamedTuple):
    """How to make an array like one that was seen."""

    container: str
    code: str = ""  # the item type of an array, in the container's own terms
    item: str = "str"

    @classmethod
    def of(cls, sequence: Any) -> "Form":
        first = next(iter(entries(sequence, 1)), "")
        item = next((kind.__name__ for kind in (str, bytes) if isinstance(first, kind)), "int")
        if isinstance(sequence, array):
            return cls("array", sequence.typecode, item)
        if hasattr(sequence, "dtype"):
            return cls("numpy", sequence.dtype.str, item)
        if hasattr(sequence, "_type_"):
            return cls("ctypes", sequence._type_.__name__, item)
        kinds = (str, bytes, bytearray, tuple, deque)
        return cls(next((k.__name__ for k in kinds if isinstance(sequence, k)), "list"), "", item)

    def column(self, cells: str) -> Any:
        encoded = cells.encode("latin-1")
        if self.container in ("str", "bytes", "bytearray"):
            return {"str": cells, "bytes": encoded, "bytearray": bytearray(encoded)}[self.container]
        items = {"str": cells, "int": encoded, "bytes": [bytes([byte]) for byte in encoded]}
        return self.holding(list(items[self.item]))

    def holding(self, items: list[Any]) -> Any:
        if self.container == "array":
            return array(self.code, items)[:]
        if self.container == "numpy":
            made = import_module("numpy").empty(len(items), self.code)
            for index, item in enumerate(items):
                made[index] = item
            return made
        if self.container == "ctypes":
            return (getattr(import_module("ctypes"), self.code) * len(items))(*items)
        if self.container == "deque":
            return deque(items)
        return tuple(items) if self.container == "tuple" else items[:]  # a slice has no spare room


class Filler:
    """Learns which types a class keeps its arrays in, and makes boards of them.

    What it learns is kept in a file, since the driver may be started again.
    """

    def __init__(self, board_class: Any, memo: Path) -> None:
        self._class, self._memo = board_class, memo
        self._forms: dict[str, Form] = {}
        with suppress(OSError):
            self._forms = {k: Form(*form) for k, form in json.loads(memo.read_text()).items()}

    def has_seen(self, name: str) -> bool:
        """Whether `heights`, `data` or a `column` has been a sequence."""
        return name in self._forms

    def learn(self, board: object) -> None:
        if "column" in self._forms:
            return
        known = len(self._forms)
        for name in ("heights", "data"):
            self._forms.setdefault(name, Form.of(field(board, name)))
        for column in entries(field(board, "data")):
            if column is not None:
                self._forms.setdefault("column" if len(column) else "empty", Form.of(column))
        if len(self._forms) != known:
            draft = self._memo.with_suffix(".new")  # the driver may be stopped at any moment
            draft.write_text(json.dumps(self._forms))
            draft.replace(self._memo)

    def board(self, columns: Sequence[str], construct: bool) -> object:
        board, heights = object.__new__(self._class), list(map(len, columns))
        if construct:  # for any other attributes
            with suppress(Exception):
                board.__init__(len(heights))
        empty, plain = self._forms.get("empty"), Form("list")
        form = self._forms.get("column") or empty or self._guess()
        data = [form.column(c) if c else empty and empty.column("") for c in columns]
        outer = [self._forms.get(name, plain) for name in ("heights", "data")]
        values = len(heights), outer[0].holding(heights), outer[1].holding(data)
        for name, value in zip(FIELDS, values, strict=True):
            setattr(board, self._attribute(board, name), value)
        return board

    def _source(self) -> str:
        file = getattr(sys.modules.get(self._class.__module__), "__file__", None)
        return Path(file).read_text("utf-8", "replace") if file else ""

    def _guess(self) -> Form:
        return Form("bytearray" if "bytearray" in self._source() else "list")

    def _attribute(self, board: object, name: str) -> str:
        stored = [
            n
            for n in spellings(board, name)
            if not isinstance(getattr(self._class, n, 0), property)
        ]
        if present := [each for each in stored if hasattr(board, each)]:
            return present[0]
        source, written = self._source(), {n: re.sub(r"^_[^_]\w*?(?=__)", "", n) for n in stored}
        return next((each for each in stored if f"self.{written[each]}" in source), stored[0])
