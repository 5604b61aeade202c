"""What is read from a student's source, and what must not be."""

import pytest

from tests.check.planted import CPP, PYTHON, edited, line_of, write_cpp
from tetris.check import check
from tetris.homework.runner.cpp.source.index import CppIndex
from tetris.homework.runner.cpp.source.tokens import own_parts
from tetris.homework.runner.python.index import PythonIndex
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Role
from tetris.script.calls import Method

CLASS = """\
class Tetris {
public:
  Tetris(int w) : width{w} { int local = 0; }
  Tetris& operator=(const Tetris& o) { return *this; }
  int get() const; static int made; typedef int Row; enum { A, B };
  struct Shape { int span; int count_squares() { return 0; } };
private:
  int width, *heights = nullptr; char** data;  // int ghost;
  std::map<int, char> names; int table[2][3] = {{1}, {2}}; struct { int x; } last;
};
bool few = list < 3 && set > 2; deque<int> rows; auto v = "vector<int> v";
#if 0
std::vector<int> unused;
#endif
namespace { template <class T = int> T same(T x) { return x; } }
int Tetris::
    count_squares() const {
  if (same('}')) return 1;
  return 2;
  // return 3;
}
Tetris::Tetris(const Tetris& other) : width(other.width) {}
Tetris::~Tetris() { return; }
"""


def cpp_index(text, warnings=()):
    return CppIndex({"a.h": text.splitlines()}, [[("a.h", 1, text)]], warnings)


def numbers(found):
    return {name: source and source.line for name, source in found.items()}


def test_fields_and_containers():
    assert numbers(cpp_index(CLASS).extra_members()) == {"names": 9, "table": 9, "last": 9}
    assert numbers(cpp_index(CLASS).containers()) == {"std::map": 9}
    using_the_globals = cpp_index(CLASS.replace("return 2;", "return few + v[0] + rows.size();"))
    assert numbers(using_the_globals.containers()) == {"std::map": 9, "std::deque": 11}
    renamed = cpp_index(CLASS.replace("width", "w").replace("heights", "h").replace("data", "d"))
    assert list(numbers(renamed.extra_members()).items())[:3] == [("w", 8), ("h", 8), ("d", 8)]


def test_the_lines_of_cpp_methods():
    index = cpp_index(CLASS)
    wanted = {"Tetris": 3, "=": 4, "count_squares": 17, "copy": 22, "destructor": 23, "clear": None}
    assert numbers({name: index.first_line(Method(name)) for name in wanted}) == wanted
    assert index.span(Method.COUNT_SQUARES).lines == range(17, 22)


@pytest.mark.parametrize(("line", "name"), [(21, "count_squares"), (14, ""), (22, "Tetris")])
def test_the_function_around_a_line(line, name):
    assert cpp_index(CLASS).function_at(SourceLine("a.h", line, "")) == name


@pytest.mark.parametrize(
    ("text", "allocated", "saved", "role"),
    [
        ("char* grown = new char[h];  // old = new int[2]", "grown", "", Role.COLUMN),
        ("int*taller=(int*)malloc(n*sizeof(int));", "taller", "", Role.HEIGHTS),
        ("this->data = new char *[w];", "", "", Role.DATA),
        ("if (a == new_height) data[c] = new char[a];", "", "", Role.COLUMN),
        ("char * const old = this->data[c + 1];", "", "old", Role.COLUMN),
        ("/* char* old = data[c]; */", "", "", Role.COLUMN),
    ],
)
def test_what_a_line_names(text, allocated, saved, role):
    index, line = cpp_index(text), SourceLine("a.h", 1, text)
    assert (index.name_allocated(line), index.name_saved(line, Role.COLUMN)) == (allocated, saved)
    assert index.likely_role(None, line) is role


def test_only_the_students_own_files_are_taken_from_the_preprocessor(tmp_path):
    output = (
        f'# 1 "{tmp_path}/src/../zo\\303\\253.h" 1\nint a;\n'
        f'# 9 "/usr/include/vector" 1 3\nint b;\n# 4 "{tmp_path}/t.cpp" 2\nint c;\n'
    )
    parts = list(own_parts(output.encode(), tmp_path))
    assert parts == [("zoë.h", 1, "int a;\n"), ("t.cpp", 4, "int c;\n")]


def test_the_lines_of_python_methods():
    decoy = '"""\ndef count_squares(self):\n    return 1\n"""\n'
    nested = "        def inner():\n            return 5\n\n    def _remove"
    text = decoy + edited("board.py", ("    def _remove", nested), PYTHON["air left on top"][1:])
    text = text.replace("        self._width = width", "        # self.n = 1\n        self.n = 0")
    index = PythonIndex({"a.py": text.splitlines(), "b.py": ["x.n = 1"]}, {"a.py"}, ["n"])
    assert index.first_line(Method.COUNT_SQUARES).line == 41
    assert index.first_line(Method.NEW).text == "def __init__(self, width):"
    lines = index.span(Method.REMOVE_FULL_ROWS).lines
    assert "def remove_full_rows" in text.splitlines()[lines[0] - 1]
    assert text.splitlines()[lines[-1] - 1].strip() == "return 5"
    assert index.extra_members()["n"].text == "self.n = 0"
    assert PythonIndex({"a.py": ["def ("]}, {"a.py"}, []).first_line(Method.NEW) is None


def test_only_compiled_code_is_blamed(tmp_path, either_compiler, whole_check):
    """A member under #ifdef, an old version in a comment, and a warning in the next function."""
    count, add = "int Tetris::count_squares", "void Tetris::add_piece"
    folder = write_cpp(
        tmp_path / "a",
        CPP["air is counted"][1:],
        (count, f"/* old\n{count}() const {{\n  return 12345;\n}}\n*/\n{count}"),
        (add, f"int sign(int x) {{\n  if (x) return 1;\n}}\n{add}"),
        header_edits=[
            ("  int width;", "#ifdef DEBUG\n  std::vector<int> log;\n#endif\n  int width;")
        ],
    )
    [error] = check(folder).findings
    assert error.source.text.endswith("++squares;")
    assert "it returns" in error.message
    assert "warns" not in error.message


def test_a_method_in_the_header_can_lack_its_return(tmp_path, compiler, golden, whole_check):
    lacking = ("const { return width; }", "const { width + 50; }")
    [finding] = check(write_cpp(tmp_path / "a", header_edits=[lacking])).findings
    golden(finding.message, "`get_width`")
    assert (finding.source.file, finding.source.line) == (
        "tetris.h",
        line_of(tmp_path / "a/tetris.h", "width + 50"),
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("namespace my { template <class T> struct vector {}; } my::vector<int> v;", []),
        ("template <class T> class list {};\nlist<int> rows;", []),
        ("template <class T> struct list {}; std::list<int> rows; set<int> s;", ["std::list", "std::set"]),
        ("using std::vector; vector<int> v;", ["std::vector"]),
        ("using list = std::deque<int>;", ["std::deque"]),
    ],
)  # fmt: skip
def test_a_students_own_container_is_not_a_standard_one(text, found):
    board = "class Tetris { void f() { use(v, rows, s, list()); } };"
    assert list(cpp_index(f"{text}\n{board}").containers()) == found


def test_names_and_containers_outlast_the_preprocessor(tmp_path, either_compiler, whole_check):
    """g++ escapes a name's letters, and `#line` gives a file another name."""
    renamed = '#line 100 "generated.y"\n#include <vector>\nvoid Tetris::keep() { std::vector<int> all; }\n'
    folder = write_cpp(
        tmp_path / "a", header_edits=[("  int width;", "  int width, höhe, 高; void keep();")]
    )
    with (folder / "tetris.cpp").open("a") as source:
        source.write(renamed)
    container, members = check(folder, pieces="O").findings
    assert ("std::vector" in container.message, container.source) == (True, None)
    assert "`höhe` and `高`" in members.message
