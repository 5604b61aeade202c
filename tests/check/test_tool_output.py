"""Other systems' tools. Every sample is written from memory of its format, not recorded."""

import pytest

from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.installed import limit_behind

LINKERS = {
    "GNU ld": (
        "/usr/bin/ld: 0.o: in function `Tetris::add_piece(char, int, int)':\n"
        "adapter.cpp:60: undefined reference to `Tetris::clear()'\n"
        "/usr/bin/ld: adapter.cpp:60: undefined reference to `Tetris::Tetris(Tetris const&)'\n"
    ),
    "lld": (
        "ld64.lld: error: undefined symbol: Tetris::clear()\n"
        ">>> referenced by 0.o:(symbol Tetris::add_piece(char, int, int)+0x11)\n\n"
        "ld64.lld: error: undefined symbol: __ZN6TetrisC1ERKS_\n"
    ),
    "ld64": (
        "Undefined symbols for architecture arm64:\n"
        '  "Tetris::clear()", referenced from:\n'
        "      Tetris::add_piece(char, int, int) in 0.o\n"
        '  "Tetris::Tetris(Tetris const&)", referenced from:\n'
        "      _main in 0.o\nld: symbol(s) not found for architecture arm64\n"
    ),
    "Apple's new linker": (
        "ld: Undefined symbols:\n  Tetris::clear(), referenced from:\n"
        "      Tetris::add_piece(char, int, int) in 0.o\n"
        "  __ZN6TetrisC2ERKS_, referenced from:\n      _main in 0.o\n"
    ),
}


@pytest.mark.parametrize("said", LINKERS.values(), ids=LINKERS)
def test_undefined_methods(said):
    assert tool_output.undefined_methods(tool_output.undefined_symbols(said)) == ["clear", "copy"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("src/tetris.cpp:2 (discriminator 3)", 2),
        ("Tetris::add_piece(char, int, int) (in driver) (tetris.cpp:2)", 2),
        ("std::__1::copy(char*) (in driver) (copy.h:1)", None),
        ("??:?", None),
        ("0x100003f20", None),
    ],
)
def test_symbolizers(text, line):
    found = tool_output.symbolized(text, {"src/tetris.cpp": ["a", " b"]})
    assert found == (line and ("src/tetris.cpp", 2, "b"))


@pytest.mark.parametrize(
    ("said", "limit"),
    [
        ("g++: fatal error: Killed signal terminated program cc1plus", "memory"),
        ("virtual memory exhausted: Cannot allocate memory", "memory"),
        (
            "g++: fatal error: cannot execute 'cc1plus': vfork: Resource temporarily unavailable",
            "NPROC",
        ),
        ("clang: error: unable to execute command: File size limit exceeded", "FSIZE"),
        ("tetris.cpp:3:2: error: #error out of memory\n    3 | // Killed", None),
        ("tetris.cpp:3:9: error: 'bad_alloc' was not declared in this scope", None),
    ],
)
def test_limits_are_told_from_mistakes(said, limit):
    found = limit_behind(said, 1)
    assert limit in found if limit else found is None
