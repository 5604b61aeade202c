"""What a browser may judge otherwise than `tetris check` does. Each is a reason for no grade."""

import re

from tetris.homework.runner.cpp.source.index import CppIndex
from tetris.homework.runner.cpp.source.tokens import spaced, tokens_of
from tetris.homework.runner.cpp.wasm.rewriting import first_long
from tetris.homework.runner.index import Sources
from tetris.memory.model.outcome import SourceLine

THE_COMMAND_COUNTS = "The grade of `tetris check` is the one that counts"
_IN_GENERAL = (
    "In a browser, a pointer and a `size_t` have 4 bytes, a `catch` never runs, calls can nest "
    "only a few thousand deep, and the library is Clang's own. What depends on these cannot be "
    f"judged here. {THE_COMMAND_COUNTS}."
)
# The patterns are for one line's tokens, with a space between each two.
_COUNTS_ON_EIGHT_BYTES = {
    re.compile(
        r"\b(mem(cpy|move|set|cmp)|[mc]alloc|realloc|sizeof)\b.*"
        r"([*/,=] 8 [),;*]|[(,] 8 \*|< < 3\b|sizeof \( (unsigned )?(long|double|u?int64_t)\b)"
        r"|[*/=] 8 [*/=]* ?sizeof \( \w+ \*"
    ): "may take a pointer to have 8 bytes",
    re.compile(
        r"\b(size_t|u?intptr_t|ptrdiff_t)\b.*\b(0[xX]\w{9,}|\d{10,}|\d+[uU]?(ll|LL))"
    ): "may need a `size_t` of 8 bytes",
}
# Together these can differ: on Linux `long last = text.size() - 1` may be -1, and here it cannot.
_WIDE_NUMBER = re.compile(r"\b(long|u?int64_t)\b")
_SIZE = re.compile(r"\b(size_t|strlen|npos)\b|\. (size|length|r?find\w*) \(")
_PRINTS_A_LONG = re.compile(r"%[-+ #\d.*]*l[diuxXo]")
_RIGHT_ONLY_WITH_FOUR_BYTES = {
    re.compile(r"\b(unsigned|uint32_t) (int )?\w+ = [^;]*\. r?find\w* \("): (
        "there, an `unsigned` is too small to hold `npos`"
    ),
    re.compile(
        r"\bsizeof \( (heights|int \*) \)"
        r"|(\bchar \* \*|data ,).*\bsizeof \( int \)"
    ): "there, a pointer is larger than an `int`",
}


def doubt_about_mistakes(index: CppIndex, *, is_long_wide: bool) -> str:
    """Why a mistake in the games may be the browser's doing, if one may."""
    for file, lines in index.used_sources().items():
        if not is_long_wide and (number := first_long("\n".join(lines))):
            return _unjudged(f"{file}:{number} has a `long`, which here has 4 bytes and not 8")
    for pattern, words in _COUNTS_ON_EIGHT_BYTES.items():
        if place := _first_with(pattern, index):
            return _unjudged(f"{place} {words}, and here it has 4")
    if (wide := _first_with(_WIDE_NUMBER, index)) and (size := _first_with(_SIZE, index)):
        return _unjudged(f"{wide} has a number of 8 bytes, and the size in {size} here has only 4")
    if line := index.first_unsequenced():
        order = "which this compiler chooses otherwise than g++"
        return _unjudged(f"{line.file}:{line.line} depends on an order of evaluation, {order}")
    return ""


def remarks(index: CppIndex) -> list[str]:
    """On what is not judged here: in general, and at the lines where it is likely to matter."""
    found = [
        f"{place} cannot be judged here, and may fail with `tetris check`: {why}."
        for pattern, why in _RIGHT_ONLY_WITH_FOUR_BYTES.items()
        if (place := _first_with(pattern, index))
    ]
    return [*found, _IN_GENERAL]


def can_widen_long(sources: Sources) -> bool:
    """Whether there is a `long`, and no sign that it must be as wide as `size_t` or `%ld`."""
    text = "\n".join(line for file in sources.values() for line in file)
    codes = (spaced(tokens_of(line)) for line in text.split("\n") if "long" in line)
    holds_a_size = any(_WIDE_NUMBER.search(code) and _SIZE.search(code) for code in codes)
    return bool(first_long(text)) and not holds_a_size and not _PRINTS_A_LONG.search(text)


def _first_with(pattern: re.Pattern[str], index: CppIndex) -> str | None:
    for file, lines in index.used_sources().items():
        for number, text in enumerate(lines, 1):
            if pattern.search(index.code_of(SourceLine(file, number, text))):
                return f"{file}:{number}"
    return None


def _unjudged(cause: str) -> str:
    return f"{cause}. So any mistake that is found may be the browser's doing. {THE_COMMAND_COUNTS}"


def caught_exception(thrown: SourceLine, tried: SourceLine) -> str:
    return (
        f"{thrown.file}:{thrown.line} throws an exception inside the `try` of "
        f"{tried.file}:{tried.line}. A `catch` never runs in a browser, so what follows cannot be "
        f"judged here. {THE_COMMAND_COUNTS}"
    )
