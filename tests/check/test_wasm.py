"""The parts of the browser's C++ that need no browser."""

import pytest

from tetris.homework.runner.cpp.source.portability import changes_for
from tetris.homework.runner.cpp.sure_errors import doubt_about
from tetris.homework.runner.cpp.tool_output import errors
from tetris.homework.runner.cpp.wasm.preamble import halves
from tetris.homework.runner.cpp.wasm.rewriting import first_long, rewritten
from tetris.homework.runner.file_choice.main_file import whole_programs
from tetris.homework.runner.files import Files


@pytest.mark.parametrize(
    ("written", "compiled"),
    [
        ("long a; unsigned long int b;", "long long a; unsigned long long int b;"),
        ("long unsigned\nconst a = 1ul + 0xFL + 7LU;", "long long unsigned\nconst a = 1ull + 0xFLL + 7LLU;"),
        ("#define BIT(n) (1L << n)", "#define BIT(n) (1LL << n)"),
        ("int n = 1'000L; char c = '\"'; long m;", "int n = 1'000LL; char c = '\"'; long long m;"),
        ("long long a = 1LL; long int long b; long double c = 1.0L;", None),
        ("int along, long_row, x1L; f(\"long\", 'L'); // long\n/* a long */", None),
    ],
)  # fmt: skip
def test_a_long_is_widened_and_nothing_else(written, compiled):
    assert rewritten(written, "/a.cpp", widens_long=True) == (compiled or written)
    assert rewritten(written, "/a.cpp", widens_long=False) == written
    assert first_long(f"\n{written}") == (2 if compiled else None)


@pytest.mark.parametrize(
    ("top", "rest"),
    [
        ('// mine\n#define NDEBUG\n#include "a.h"\n\n  # include <b> // b\n', "#define N 1\nint x;\n"),
        ("#include <a>\n#include \\\n<b>\n", "int x;"),
        ("", "#include <a>\nusing namespace std;\n#include <b>\n"),
        ("", "#include <a>\nint x;\n#include <b>"),
        ("", "int x;\n#include <a>\n"),
    ],
)  # fmt: skip
def test_a_file_is_cut_after_its_includes_if_all_precede_the_code(top, rest):
    files = {"/w/t.cpp": (top + rest).encode(), "/w/a.h": b"int a;"}
    command = ("clang++", "-DA", "-include", "/p.h", "-O0", "-include", "/w/t.cpp", "/m.cpp", "-c")
    parts = halves(command, files, "/w/t.cpp")
    assert bool(parts) == bool(top)
    if parts:
        assert dict(parts.rest.files)["/w/t.cpp"].decode() == "\n" * top.count("\n") + rest
        assert parts.preamble.command[:5] == ("clang++", "-DA", "-O0", "-include", "/p.h")
        assert parts.rest.command[-4:] == command[-4:] and "/p.h" not in parts.rest.command
        edited = files | {"/w/t.cpp": files["/w/t.cpp"] + b"int y;"}
        assert halves(command, edited, "/w/t.cpp").preamble == parts.preamble


def test_an_include_from_another_folder_gets_its_whole_path():
    text = '#include "../include/a.h"\n#include "b.h"\nconst char* c = "../c";'
    expected = text.replace("../include", "/work/include")
    assert rewritten(text, "/work/src/a.cpp", widens_long=False) == expected


@pytest.mark.parametrize(
    ("written", "is_zeroed"),
    [
        ("int a[n] = {0};", True),
        ("bool a[h[c] + 1] {};", True),
        ("char a[n][2] = {{'\\0'}}, b;", True),
        ("int a[n] = {1};", False),
        ("int a[n] = {0, 1};", False),
    ],
)
def test_only_an_array_of_zeroes_is_rewritten_and_only_at_its_line(written, is_zeroed):
    said = "a.cpp:2:1: error: variable-sized object may not be initialized"
    changes = changes_for(said, {"a.cpp": [written, written]})
    found = [(each.line, "__TETRIS_ZEROED(a)" in each.text, "{" in each.text) for each in changes]
    assert found == [(2, True, False)] * is_zeroed


@pytest.mark.parametrize(
    ("said", "is_sure"),
    [
        ("a.cpp:1:2: error: expected ';' after expression", True),
        ("In file included from /native/adapter.cpp:1:\na.cpp:1:2: error: use of undeclared identifier 'n'", True),
        ("a.cpp:1:2: error: use of undeclared identifier 'zero'; did you mean 'bzero'?\n/usr/include/strings.h:1:2: note: 'bzero' declared here\n  1 | void bzero(void *, size_t);", True),
        ("a.cpp:1:2: error: use of undeclared identifier '__lg'", False),
        ("a.cpp:1:2: error: no member named 'x' in 'Tetris'", True),
        ("a.cpp:1:2: error: no member named 'x' in namespace 'std'", False),
        ("a.cpp:1:2: error: redefinition of 'n'\na.h:1:2: note: previous definition is here", True),
        ("a.cpp:1:2: error: redefinition of 'n'\n/usr/include/math.h:1:2: note: previous definition is here", False),
        ("a.cpp:1:2: error: out-of-line definition of 'f' does not match\n  1 | void Tetris::f(uint64_t n) {", False),
        ("a.h:1:2: error: extra qualification on member 'clear'", False),
        ("a.cpp:1:1: error: undefined symbol: Tetris::is_full(int) const", True),
        ("a.cpp:1:1: error: undefined symbol: fork", False),
    ],
)  # fmt: skip
def test_only_an_error_that_gcc_shares_is_graded(said, is_sure):
    assert (doubt_about(said, {"a.cpp": []}, is_clang=True) == "") == is_sure


def test_an_error_in_a_library_is_put_at_the_line_that_leads_to_it():
    said = """\
In file included from a.cpp:1:
In file included from /usr/include/c++/v1/csetjmp:36:
/usr/include/setjmp.h:13:2: error: no jumps here
   13 | #error no jumps here
In file included from a.cpp:2:
/usr/include/c++/v1/algorithm:40:7: error: invalid operands
/usr/include/c++/v1/algorithm:90:1: note: in instantiation of 'less' requested here
a.cpp:3:5: note: in instantiation of 'sort' requested here
a.cpp:4:5: note: candidate is not viable
a.cpp:4:1: warning: unused
a.cpp:5:9: error: expected ';'
a.cpp:1:1: note: to match this
"""
    found = errors(said, {"a.cpp": ["x"] * 5})
    assert [(source.line, message) for source, message in found] == [
        (1, "no jumps here"),
        (3, "invalid operands"),
        (5, "expected ';'"),
    ]


def test_a_main_that_is_set_aside_comes_last(tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("old/main.cpp", "hw3.cpp", "main.cpp"):
        (tmp_path / name).write_text("int main() {}")
    assert whole_programs(Files(tmp_path)) == ["main.cpp", "hw3.cpp", "old/main.cpp"]
