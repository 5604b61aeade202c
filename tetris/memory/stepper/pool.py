"""Store each value once, since most recur from slide to slide. parts/pool.js reads them back."""

from collections.abc import Hashable, Iterator
from itertools import count
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

_DIGITS = digits + ascii_lowercase

Part: TypeAlias = tuple[str, str] | str  # an attribute's name and value, or an element's codes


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


class Shapes(dict[Element | Part, str]):
    """SVG elements, by code. They are most of a page, so a code is shorter than a number.

    To look one up stores it, if it is new. It is stored as the codes of its attributes and its
    children, and its tag and its text count as attributes.
    """

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self._unused_codes = _codes()

    def __missing__(self, key: Element | Part) -> str:
        if isinstance(key, Element):
            text = [("text", key.text)] if key.text else []
            code = self[
                "".join(map(self.__getitem__, [("tag", key.tag), *key.items(), *text, *key]))
            ]
        else:
            code = next(self._unused_codes)
            self.parts.append(key)
        self[key] = code
        return code


def _codes() -> Iterator[str]:
    """Numbers in base 36, but for a last digit in base 26: a capital, which ends the code."""
    for number in count():
        start = ""
        while number:
            number, digit = divmod(number, 36)
            start = _DIGITS[digit] + start
        yield from [start + capital for capital in ascii_uppercase]
