"""Other systems' tools. Every sample is written from memory of its format, not recorded."""

import pytest

from tetris.homework.runner.cpp import index as cpp_text
from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.toolchain import limit_behind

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


CLASS = """\
class Tetris {
public:
  Tetris(int w) : width{w} { int local = 0; }
  Tetris& operator=(const Tetris& o) { return *this; }
  int get() const; static int made; typedef int Row; enum { A, B };
  struct Shape { int span; };
private:
  int width, *heights = nullptr; char** data;  // int ghost;
  std::map<int, char> names; int table[2][3] = {{1}, {2}};
};
bool few = list < 3 && set > 2; deque<int> rows; auto v = "vector<int> v";
#if 0
std::vector<int> unused;
#endif
"""


def test_fields_and_containers():
    code = cpp_text.code_of(CLASS.splitlines())
    members = [("width", 8), ("heights", 8), ("data", 8), ("names", 9), ("table", 9)]
    assert list(cpp_text.data_members(code)) == members
    assert list(cpp_text.containers(code)) == [("std::map", 9), ("std::deque", 11)]
