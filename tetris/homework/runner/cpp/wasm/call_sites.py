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


def first_calls_of_imports(module: bytes) -> dict[str, int]:
    """By each import's name, the address of a call of it."""
    sections, found = binary.sections_of(module), dict[str, int]()
    code, names = sections[binary.CODE], binary.imports_in(sections[binary.IMPORTS])
    for function in binary.functions_in(code):
        for site in binary.calls_in(code, function):
            if site.target is not None and site.target < len(names):
                found.setdefault(names[site.target], site.start)
    return found


class _Noter:
    """Functions are numbered in this order: the imports, the driver's, theirs, the libraries'."""

    def __init__(self, sections: dict[int, bytes]) -> None:
        self._code = sections[binary.CODE]
        self._exports = binary.exports_in(sections[binary.EXPORTS])
        before, after = (self._exports[name] for name in BORDERS)
        self._drivers = range(len(binary.imports_in(sections[binary.IMPORTS])), before)
        self._theirs = range(before, after)

    def code(self) -> Iterator[bytes]:
        functions = list(binary.functions_in(self._code))
        yield binary.number(len(functions))
        for number, function in enumerate(functions, self._drivers.start):
            if number in self._drivers:
                yield binary.sized(self._code[function.start : function.end])
            else:
                yield binary.sized(b"".join(self._noted(function, number in self._theirs)))

    def _noted(self, function: binary.Function, is_theirs: bool) -> Iterator[bytes]:
        """Of a library's calls, only those into the driver matter."""
        code, exports, done = self._code, self._exports, function.body
        yield code[function.start : done]
        if is_theirs:
            yield binary.call(exports["begin_function"], done + 1)
        for site in binary.calls_in(code, function):
            if is_theirs or (site.target is not None and site.target in self._drivers):
                place = site.start + 1 if is_theirs else IN_A_LIBRARY
                yield code[done : site.start] + binary.call(exports["before_call"], place)
                yield code[site.start : site.end] + binary.call(exports["after_call"])
                done = site.end
        yield code[done : function.end]
