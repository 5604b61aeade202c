"""As much of WebAssembly's binary format as call_sites.py needs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tetris.homework.runner.errors import MachineError

_HEADER = b"\0asm\1\0\0\0"
CUSTOM, IMPORTS, EXPORTS, CODE = 0, 2, 7, 10  # kinds of section
_BRANCH_TABLE, _CALL, _CALL_INDIRECT, _CONSTANT = 0x0E, 0x10, 0x11, 0x41  # instructions
# Any run of the other instructions that Clang makes, by their operands. N stands for a number.
_OTHER_INSTRUCTIONS = re.compile(
    rb"""(?:
      [\x02-\x04\x0c\x0d\x20-\x26\x3f-\x42\xd0\xd2] N
    | [\x28-\x3e\x1c] N N
    | [\x00\x01\x05\x0b\x0f\x1a\x1b\x45-\xc4\xd1]
    | \x43 .{4} | \x44 .{8}
    | \xfc (?: [\x00-\x07] | [\x09\x0b\x0d\x0f-\x11] N | [\x08\x0a\x0c\x0e] N N )
    )*+""".replace(b"N", rb"[\x80-\xff]*+."),
    re.VERBOSE | re.DOTALL,
)


class Reader:
    """Reads from a position on."""

    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data, self.position = data, position

    def number(self) -> int:
        """Each byte holds seven bits, and an eighth if another follows."""
        number = shift = 0
        while True:
            byte = self.data[self.position]
            self.position += 1
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
            shift += 7

    def skip(self, numbers: int) -> None:
        for _ in range(numbers):
            self.number()

    def sized(self) -> bytes:
        size = self.number()
        self.position += size
        return self.data[self.position - size : self.position]


class Function(NamedTuple):
    """Where its locals start, where its instructions do, and where it ends."""

    start: int
    body: int
    end: int


class CallSite(NamedTuple):
    """Where the instruction of a call starts and ends."""

    start: int
    end: int
    target: int | None  # the function's number, unless the call goes through a pointer


def sections_of(module: bytes) -> dict[int, bytes]:
    """Without the custom ones, which hold names and debugging information."""
    reader, sections = Reader(module, len(_HEADER)), {}
    while reader.position < len(module):
        kind = reader.number()
        sections[kind] = reader.sized()
    sections.pop(CUSTOM, None)
    return sections


def module_of(sections: dict[int, bytes]) -> bytes:
    return _HEADER + b"".join(bytes([kind]) + sized(each) for kind, each in sections.items())


def imports_in(section: bytes) -> list[str]:
    """All are functions."""
    reader, names = Reader(section), []
    for _ in range(reader.number()):
        _, name = reader.sized(), reader.sized()  # after that of its module
        reader.skip(2)  # its kind and its type
        names.append(name.decode())
    return names


def functions_in(code: bytes) -> Iterator[Function]:
    reader = Reader(code)
    for _ in range(reader.number()):
        size = len(reader.sized())
        locals_ = Reader(code, start := reader.position - size)
        locals_.skip(2 * locals_.number())  # for each kind, how many and of what type
        yield Function(start, locals_.position, reader.position)


def exports_in(section: bytes) -> dict[str, int]:
    reader, found = Reader(section), {}
    for _ in range(reader.number()):
        name, _, index = reader.sized(), reader.number(), reader.number()
        found[name.decode()] = index
    return found


def calls_in(code: bytes, function: Function) -> Iterator[CallSite]:
    _, start, end = function
    while (others := _OTHER_INSTRUCTIONS.match(code, start, end)) and others.end() < end:
        here = others.end()
        operands = Reader(code, here + 1)
        if code[here] == _CALL:
            target = operands.number()
            yield CallSite(here, operands.position, target)
        elif code[here] == _CALL_INDIRECT:
            operands.skip(2)  # its type and its table
            yield CallSite(here, operands.position, None)
        elif code[here] == _BRANCH_TABLE:
            operands.skip(operands.number() + 1)
        else:
            raise MachineError("it compiles to an instruction that the site's checker cannot read")
        start = operands.position


def call(function: int, *arguments: int) -> bytes:
    constants = (bytes([_CONSTANT]) + number(each) for each in arguments)
    return b"".join(constants) + bytes([_CALL]) + number(function)


def number(value: int) -> bytes:
    """In five bytes, which read the same whether or not the number may have a sign."""
    low = [(value >> shift & 0x7F) | 0x80 for shift in (0, 7, 14, 21)]
    return bytes([*low, value >> 28])


def sized(contents: bytes) -> bytes:
    return number(len(contents)) + contents
