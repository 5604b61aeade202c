"""Make a linked program note where each of its calls comes from.

WebAssembly has no return address to read. A browser's own stack trace would tell it, but that is
slow in Chrome, and in Safari it has no addresses. So each call of the student's code is wrapped:

    before_call(place); THE CALL; after_call();

native/wasm/stack.cpp has those functions. A *place* is an address in the program as it was linked,
which is what the symbolizer knows. Like a return address, it is just past its instruction's start.
"""

from collections.abc import Iterator

from tetris.homework.runner.cpp.wasm import binary

IN_A_LIBRARY = 3  # the place of any call from there
BORDERS = ("__tetris_before_theirs", "__tetris_after_theirs")  # see native/wasm/border.cpp


def with_calls_noted(module: bytes) -> bytes:
    sections = binary.sections_of(module)
    sections[binary.CODE] = b"".join(_Noter(sections).code())
    return binary.module_of(sections)


class _Noter:
    """Functions are numbered in this order: the imports, the driver's, theirs, the libraries'."""

    def __init__(self, sections: dict[int, bytes]) -> None:
        self._code, self._exports = (
            sections[binary.CODE],
            binary.exports_in(sections[binary.EXPORTS]),
        )
        before, after = (self._exports[name] for name in BORDERS)
        self._drivers = range(binary.Reader(sections[binary.IMPORTS]).number(), before)
        self._theirs = range(before, after)

    def code(self) -> Iterator[bytes]:
        reader = binary.Reader(self._code)
        count = reader.number()
        yield binary.number(count)
        for function in range(self._drivers.start, self._drivers.start + count):
            body = reader.sized()
            if function not in self._drivers:
                start, end = reader.position - len(body), reader.position
                body = b"".join(self._noted(start, end, is_theirs=function in self._theirs))
            yield binary.sized(body)

    def _noted(self, start: int, end: int, *, is_theirs: bool) -> Iterator[bytes]:
        """Of a library's calls, only those into the driver matter."""
        code, exports = self._code, self._exports
        locals_ = binary.Reader(code, start)
        locals_.skip(2 * locals_.number())  # for each kind, how many and of what type
        done = locals_.position
        yield code[start:done]
        if is_theirs:
            yield binary.call(exports["begin_function"], done + 1)
        for site in binary.calls_in(code, done, end):
            if is_theirs or (site.target or 0) in self._drivers:
                place = site.start + 1 if is_theirs else IN_A_LIBRARY
                yield code[done : site.start] + binary.call(exports["before_call"], place)
                yield code[site.start : site.end] + binary.call(exports["after_call"])
                done = site.end
        yield code[done:end]
