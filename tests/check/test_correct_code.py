"""Correct code gets full marks and no note, whatever its names, files and style."""

import pytest

from tests.check.planted import kinds, write_cpp, write_python
from tests.mutants.boards import CPP_BOARDS, PYTHON_BOARDS
from tests.rewrites.boards import rewritten

TOP = "namespace {"
START = "  int landing = 0;"
ADD = "    def add_piece("

CPP = {
    "names that we or the C library use": [
        (TOP, f"int read, write, signal, tetris_check; const int UNDEFINED = 0, ADD_HEADERS = 1;\n{TOP}"),
        (START, f"  int free = UNDEFINED; read = write = signal = free;\n{START}"),
        ("#ifdef SECOND", "#define a 1\n#define t 2\n#define board 3\n#define first 4\n#ifdef SECOND"),
    ],
    "memory from the C library": [
        (START, f'  char* name = strdup("T"); name = (char*)realloc(name, 9); free(name);\n{START}'),
        (START, f'  if (asprintf(&name, "%d", 1) > 0) free(name);\n{START}'),
        (START, f"  free(aligned_alloc(64, 64));\n{START}"),
        (TOP, f"#include <cstdio>\n#include <cstdlib>\n{TOP}"),
    ],
    "its own operator new": [
        (TOP, "#include <cstdlib>\nvoid* operator new[](std::size_t n) { return malloc(n); }\n"
              f"void operator delete[](void* p) noexcept {{ free(p); }}\n{TOP}"),
    ],
    "a comment that ends in a two-byte letter": [(START, f"  // \x95\\\n{START}")],
}  # fmt: skip
PYTHON = {
    "a helper named copy": [(ADD, f"    def copy(self, old, n):\n        return old[:n]\n\n{ADD}")],
    "a static helper named copy": [
        (ADD, f"    @staticmethod\n    def copy(old):\n        return old[:]\n\n{ADD}")
    ],
    "a helper named clear": [
        ("def clear(self):\n        for c in range(self._width):\n", "def clear(self):\n        for c in ():\n"),
        ("        removed = 0\n", "        removed = 0\n        self.clear()\n"),
    ],
    "type hints that only Python 3.14 leaves alone": [
        (ADD, f"    def same(self, column: List[str]) -> Tetris:\n        return self\n\n{ADD}")
    ],
    "a saved stdout": [
        ("CORNERS = {", "from sys import stdout\nCORNERS = {"),
        ('print("-" * self._width)', 'stdout.write("-" * self._width + "\\n")'),
    ],
    "fields offered as copies": [
        (ADD, "    heights = property(lambda self: [h for h in self._heights])\n"
              f"    data = property(lambda self: tuple(self._data))\n\n{ADD}"),
    ],
}  # fmt: skip


def assert_perfect(report):
    assert (report["findings"], report["score"]) == ([], 100)


@pytest.mark.parametrize("name", CPP)
def test_cpp(check, tmp_path, either_compiler, name):
    assert_perfect(check(write_cpp(tmp_path / "a", *CPP[name]), "--pieces", "OT"))


@pytest.mark.parametrize("name", PYTHON)
def test_python(check, tmp_path, name):
    assert_perfect(check(write_python(tmp_path / "a", *PYTHON[name]), "--pieces", "O"))


# Each has what once cost a correct class its points. The benchmark composes hundreds more.
STYLES = [
    (CPP_BOARDS[0], "a static string, a local array of any size, a nested class that is defined outside, stdafx.h, cp949"),
    (CPP_BOARDS[2], "a virtual base, a helper in angle brackets, a pch.h that was left behind, cp932, CRLF"),
    (PYTHON_BOARDS[1], "an array class on ctypes, mangled fields, an abstract base, koi8-r"),
    (PYTHON_BOARDS[0], "a dataclass, it imports itself under another name, cp932"),
]  # fmt: skip


@pytest.mark.parametrize(("board", "styles"), STYLES[:2], ids=["Visual Studio", "two files"])
def test_cpp_in_several_styles(check, tmp_path, either_compiler, board, styles):
    assert_perfect(check(rewritten(board, styles.split(", ")).hand_in(tmp_path / "a")))


@pytest.mark.parametrize(("board", "styles"), STYLES[2:], ids=["an array class", "renamed"])
def test_python_in_several_styles(check, tmp_path, board, styles):
    assert_perfect(check(rewritten(board, styles.split(", ")).hand_in(tmp_path / "a")))


def test_a_wrapper_that_reallocates_inside_is_not_resized_in_place(check, tmp_path):
    column = (
        "class Column:\n"
        "    def holding(self, cells): self.cells = cells; return self\n"
        "    def __len__(self): return len(self.cells)\n"
        "    def __getitem__(self, index): return self.cells[index]\n"
    )
    edits = [
        ("CORNERS = {", f"{column}CORNERS = {{"),
        ("= grown, len(grown)", "= (self._data[c] or Column()).holding(grown), len(grown)"),
        ("= cells[:height] or None,", "= old.holding(cells[:height]) if height else None,"),
    ]
    assert_perfect(check(write_python(tmp_path / "a", *edits), "--pieces", "O"))


def test_helper_files_need_each_other_and_a_browser_named_the_header(check, tmp_path, compiler):
    needs = (TOP, f"int zero();\n{TOP}"), (START, "  int landing = zero();")
    folder = write_cpp(tmp_path / "a", *needs)
    (folder / "z.cpp").write_text("int one();\nint zero() { return one() - 1; }\n")
    (folder / "a.cpp").write_text("int one() { return 1; }\n")
    (folder / "tetris.h").rename(folder / "tetris (1).h")
    report = check(folder, "--pieces", "O")
    assert_perfect(report)
    assert report["files"]["left_out"] == []


def test_a_broken_file_beside_the_helper_that_is_needed_costs_nothing(check, tmp_path, compiler):
    needs = (TOP, f"extern int zero;\n{TOP}"), (START, "  int landing = zero;")
    folder = write_cpp(tmp_path / "a", *needs)
    (folder / "attempt.cpp").write_text("int zero = 0\n")
    (folder / "zero.cpp").write_text("int zero = 0;\n")
    assert_perfect(check(folder, "--pieces", "O"))


def test_a_class_in_a_namespace(check, tmp_path, compiler):
    header = [("class Tetris {", "namespace hw {\nclass Tetris {"), ("data;\n};", "data;\n};\n}")]
    folder = write_cpp(tmp_path / "a", (TOP, f"using hw::Tetris;\n{TOP}"), header_edits=header)
    assert_perfect(check(folder, "--pieces", "O"))


def test_char_is_signed_on_any_machine(check, tmp_path, compiler, monkeypatch):
    monkeypatch.setenv("CXX", f"{compiler} -funsigned-char")  # as on Linux for Arm
    folder = write_cpp(tmp_path / "a", (START, "  char none = -1; int landing = none + 1;"))
    assert_perfect(check(folder, "--pieces", "O"))


def test_a_copy_that_is_the_method_is_still_checked(check, tmp_path):
    shallow = f"    def copy(self):\n        return __import__('copy').copy(self)\n\n{ADD}"
    assert "shared-array" in kinds(check(write_python(tmp_path / "a", (ADD, shallow))))
