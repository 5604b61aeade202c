"""Store each value once, since most recur from slide to slide. parts/pool.js reads them back."""

from collections.abc import Hashable
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any
from xml.etree.ElementTree import Element

_DIGITS = digits + ascii_lowercase


class Pool:
    """Values, by number."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._numbers: dict[Hashable, int] = {}

    def add(self, value: Hashable) -> int:
        if (number := self._numbers.get(value)) is None:
            number = self._numbers[value] = len(self.values)
            self.values.append(value)
        return number

    def record(self, fields: dict[str, Any]) -> tuple[Any, ...]:
        """The number of its fields' names, and then their values."""
        return self.add(tuple(fields)), *fields.values()


class Shapes:
    """SVG elements, by code. They are most of a page, so a code is shorter than a number.

    A value is an attribute, as (name, value), or an element, as the codes of its attributes and
    children. Its tag and its text count as attributes.
    """

    def __init__(self) -> None:
        self.values: list[str | tuple[str, str]] = []
        self._codes: dict[Hashable, str] = {}

    def add(self, shape: Element) -> str:
        known, own = self._codes.get, [("tag", shape.tag), *shape.items()]
        if shape.text:
            own.append(("text", shape.text))
        codes = [known(each) or self._store(each) for each in own]
        codes += [known(child) or self.add(child) for child in shape]  # the very same one recurs
        value = "".join(codes)
        self._codes[shape] = code = known(value) or self._store(value)
        return code

    def _store(self, value: str | tuple[str, str]) -> str:
        """A code is in base 36, but for a last digit in base 26: a capital, which ends it."""
        rest, last = divmod(len(self.values), 26)
        code = ascii_uppercase[last]
        while rest:
            rest, digit = divmod(rest, 36)
            code = _DIGITS[digit] + code
        self._codes[value] = code
        self.values.append(value)
        return code
