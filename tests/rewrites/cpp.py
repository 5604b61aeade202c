"""Rewrites of a C++ board. A board takes at most one of each group, in the groups' order."""

import re

from tests.rewrites.work import COMMENTS, LAYOUTS

BODY, HEADER = "tetris.cpp", "tetris.h"
CLASS = r"(?m)^(?=(?:class|struct) Tetris\b)"
FIELDS = r" *[\w: ]+ width;\n.* heights;\n.* data;\n"
NEW = r"new (char\*?|[\w: ]+)\[([^\[\]]*(?:\[\w+\])?[^\[\]]*)\](\(\))?"
DELETE = r"delete ?\[\] ([^;]+);"
INCLUDE = '#include "tetris.h"\n'


def on_top(work, text):
    work.sub(INCLUDE, lambda found: f"{found[0]}{text}\n", BODY)


def in_header(work, text):
    work.sub(CLASS, lambda _: f"{text}\n", HEADER)


def as_member(work, text):
    work.sub(r"void print\(\) const;", lambda found: f"{found[0]}\n  {text}", HEADER)


def in_add_piece(work, statement):
    work.sub(r"::add_piece\(.*\{", lambda found: f"{found[0]}\n  {statement}", BODY)


def doing(statement, top=""):
    def rewrite(work):
        on_top(work, top)
        in_add_piece(work, statement)

    return rewrite


def looked_up(table, top="#include <string>"):
    """The piece's letter comes from a table, so a spoilt table spoils the board."""
    search = "int at = 0; while (letters[at] != piece) ++at; return letters[at];"
    return doing("piece = known(piece);", f"{top}\nstatic char known(char piece) {{\n  {table}\n  {search}\n}}")  # fmt: skip


LONG = '"the seven pieces of this game are: IOTZSLJ"'
TABLES = {
    "a static string": looked_up(f"static const std::string letters = {LONG};"),
    "a static array of strings": looked_up(f'static const std::string all[] = {{"", {LONG}}}; const std::string& letters = all[1];'),
    "a static string that grows": looked_up(f"static std::string letters; if (letters.empty()) letters += {LONG};"),
    "a global string": looked_up("", f"#include <string>\nconst std::string letters({LONG});"),
    "a thread_local string": looked_up(f"thread_local std::string letters = {LONG};"),
    "a table that is allocated once": looked_up(f"static char* letters = strcpy(new char[64], {LONG});", "#include <cstring>"),
    "a static unique_ptr": looked_up(f"static std::unique_ptr<std::string> all(new std::string({LONG})); auto& letters = *all;", "#include <memory>\n#include <string>"),
    "a static shared_ptr": looked_up(f"static auto all = std::make_shared<std::string>({LONG}); auto& letters = *all;", "#include <memory>\n#include <string>"),
    "a static std::array": looked_up("static constexpr std::array<char, 7> letters{{'I', 'O', 'T', 'Z', 'S', 'L', 'J'}};", "#include <array>"),
    "a static function object": looked_up(f"static std::function<std::string()> all = [kept = std::string({LONG})] {{ return kept; }}; auto letters = all();", "#include <functional>\n#include <string>"),
    "a static stream": looked_up(f'static std::ostringstream all; all.str(""); all << {LONG}; auto letters = all.str();', "#include <sstream>"),
}  # fmt: skip


def heights_of(kind):
    def rewrite(work):
        work.prepend("#include <cstdint>", HEADER)
        work.sub(r"\bint\* (\w*heights)", rf"{kind}* \1")
        work.sub(r"(heights(?: = |\()new )int", rf"\1{kind}")
        for old, new in (("sizeof(int)", f"sizeof({kind})"), ("std::max(", "std::max<int>(")):
            work.files[BODY] = work.files[BODY].replace(old, new)

    return rewrite


def width_of(kind):
    def rewrite(work):
        work.prepend("#include <cstddef>", HEADER)
        work.sub("int width;", f"{kind} width;", HEADER)

    return rewrite


INTEGERS = {
    **{f"heights of {kind}": heights_of(kind) for kind in ("short", "long", "unsigned", "std::uint16_t", "std::int64_t")},
    **{f"a width of {kind}": width_of(kind) for kind in ("std::size_t", "unsigned", "long long")},
}  # fmt: skip


def allocating(make, free, top):
    """`make` is given the type, the size, and whether the entries start as zeros."""

    def rewrite(work):
        work.sub(NEW, lambda found: make.format(found[1], found[2], "true" if found[3] else "false"), BODY)  # fmt: skip
        work.sub(DELETE, free, BODY)
        on_top(work, top)

    return rewrite


ALLOCATORS = {
    "templates that allocate": allocating(
        "make<{}>({}, {})", r"dispose(\1);",
        "template <class T> T* make(int n, bool zeros) { return zeros ? new T[n]() : new T[n]; }\n"
        "template <class T> void dispose(T*& array) { delete[] array; array = nullptr; }",
    ),
    "a wrapper class for arrays": allocating(
        "Array<{}>({}).release()", r"Array<void>::dispose(\1);",
        "template <class T> class Array {\n  T* items;\n public:\n  explicit Array(int n) : items(new T[n]{}) {}\n"
        "  ~Array() { delete[] items; }\n  T* release() { T* kept = items; items = nullptr; return kept; }\n"
        "  template <class U> static void dispose(U* array) { delete[] array; }\n};",
    ),
    "unique_ptr on the way": allocating(
        "std::make_unique<{}[]>({}).release()", r"own(\1);",
        "#include <memory>\ntemplate <class T> void own(T* array) { std::unique_ptr<T[]> owner(array); }",
    ),
    "calloc and free": allocating("({0}*)calloc({1}, sizeof({0}))", r"free(\1);", "#include <stdlib.h>"),
    "new that throws nothing": allocating("new (std::nothrow) {}[{}]()", r"if (\1) delete[] \1;", "#include <new>"),
}  # fmt: skip

HABITS = {
    "asserts": doing("assert(position >= 0 && rotation % 90 == 0);", "#include <cassert>"),
    "exceptions": doing('if (position < 0) throw std::out_of_range("column " + std::to_string(position));', "#include <stdexcept>\n#include <string>"),
    "debugging prints": doing('std::cerr << "drop " << piece << std::endl; fprintf(stderr, "%d\\n", position);', "#include <cstdio>\n#include <iostream>"),
    "a count of drops": doing("static int drops; ++drops; ++all_drops;", "long all_drops = 0;"),
    "a local array of any size": doing("int tops[width] = {0}; position += tops[position];"),
    "a lambda": doing("auto same = [&](auto n) { return n + 0 * width; }; position = same(position);"),
    "every header": doing("position = max(position, 0);", "#include <bits/stdc++.h>\nusing std::max;"),
    "forgotten headers": doing("position = std::accumulate(&position, &position + 1, 0); piece = toupper(piece);"),
    "a log file": doing('static std::ofstream log("debug.txt"); log << piece;', "#include <fstream>"),
    "random numbers": doing("if (std::rand() < 0) return;", "#include <cstdlib>"),
}  # fmt: skip


def member(text, top=""):
    def rewrite(work):
        as_member(work, text)
        in_header(work, top)

    return rewrite


def with_a_nested_class(work):
    as_member(work, "class Guard;")
    work.append("class Tetris::Guard {\n  const Tetris& board;\n};")


MEMBERS = {
    "a nested class that is defined outside": with_a_nested_class,
    "constants": member("static constexpr char AIR = ' ';\n  static const int SIZES[sizeof(int)];\n  enum { PIECES = 7 };"),
    "nested types": member("struct Cell { int x, y; };\n  enum class Side : char { LEFT, RIGHT };\n  using Row = int;\n  typedef void (Tetris::*Step)();"),
    "operators": member("char operator()(int c, int r) const { return data[c][r]; }\n  explicit operator bool() const { return width; }\n"
                        "  friend std::ostream& operator<<(std::ostream& out, const Tetris& t) { return out << t.width; }", "#include <ostream>"),
    "a template method": member("template <class F, int N = sizeof(F)> void each(F f) const { f(N); }\n  auto size() const -> decltype(sizeof(int)) { return width; }"),
    "an inline static": member('inline static int boards = 0;\n  inline static const std::string NAME{"a board of tetris pieces"};', "#include <string>"),
    "a helper that is never written": member("void debug_dump() const;\n  [[deprecated]] int unused(int (*)(int));"),
    "a virtual method": member("virtual int score() const { return 0; }"),
}  # fmt: skip


def in_a_base(inheritance):
    def rewrite(work):
        fields = re.search(FIELDS, work.files[HEADER])[0]
        work.sub(FIELDS, "", HEADER)
        in_header(work, f"class Grid {{\n protected:\n{fields}}};")
        work.sub(r"class Tetris \{", f"class Tetris : {inheritance} Grid {{", HEADER)
        work.files[BODY] = re.sub(
            r": width\(w\), heights\((.*)\), data\((.*)\) \{\}",
            r"{ width = w; heights = \1; data = \2; }",
            work.files[BODY],
        )

    return rewrite


def with_an_interface(work):
    in_header(
        work, "struct Game {\n  virtual int remove_full_rows() = 0;\n  virtual ~Game() {}\n};"
    )
    work.sub(r"class Tetris \{", "class Tetris final : public Game {", HEADER)


def as_a_struct(work):
    work.sub("class Tetris", "struct Tetris", HEADER)
    work.sub("private:", "", HEADER)


FIELD_STYLES = {
    "a public base": in_a_base("public"),
    "a private base": in_a_base("private"),
    "a virtual base": in_a_base("virtual public"),
    "an interface": with_an_interface,
    "a struct": as_a_struct,
    "first values": lambda work: work.sub(r"(?m)^( +\S+ (?:heights|data));", r"\1 = nullptr;", HEADER),
    "fields in another order": lambda work: work.sub(FIELDS, lambda f: "".join(f[0].splitlines(True)[::-1]), HEADER),
    "this": lambda work: work.sub(r"(?<![\w.])(heights|data)\[", r"this->\1[", BODY),
}  # fmt: skip


def aliased(definitions):
    def rewrite(work):
        work.sub(r"char\*\* ", "Column* ")
        work.prepend(definitions, HEADER)

    return rewrite


ALIASES = {
    "using": aliased("using Square = char;\nusing Column = Square*;"),
    "typedef": aliased("typedef char Square, *Column;"),
    "a macro for a type": aliased("#define Column char*"),
}


def in_namespace(name, is_brought_out):
    def rewrite(work):
        work.sub(
            r"(?ms)^(?:class|struct) Tetris\b.*^\};", rf"namespace {name} {{\n\g<0>\n}}", HEADER
        )
        if is_brought_out:
            work.sub(r"(?m)^\};\n\}", rf"\g<0>\nusing {name}::Tetris;", HEADER)
        else:
            on_top(work, f"using namespace {name};")
            work.class_name = f"{name}::Tetris"

    return rewrite


NAMESPACES = {
    "a namespace": in_namespace("hw3", False),
    "nested namespaces": in_namespace("course::hw3", False),
    "a namespace and using": in_namespace("game", True),
}


def with_a_helper(include):
    def rewrite(work):
        work.files["util.h"] = "#pragma once\nint checked(int column);\nextern const int LEAST;\n"
        work.files["util.cpp"] = '#include "util.h"\nconst int LEAST = 0;\nint checked(int n) { return n < LEAST ? LEAST : n; }\n'  # fmt: skip
        doing("position = checked(position) + LEAST;", f"#include {include}")(work)

    return rewrite


def in_two_bodies(work):
    method = r"(?ms)^int Tetris::count_squares.*?^\}\n"
    using = "".join(re.findall(r"using namespace .*\n", work.files[BODY]))
    work.files["queries.cpp"] = INCLUDE + using + re.search(method, work.files[BODY])[0]
    work.sub(method, "", BODY)


def in_folders(work):
    work.renamed = {BODY: "src/tetris.cpp", HEADER: "include/tetris.h"}


def all_in_the_header(work):
    work.append(work.files[BODY].replace(INCLUDE, ""), HEADER)
    work.files[BODY] = INCLUDE


FILES = {
    "a helper file": with_a_helper('"util.h"'),
    "a helper in angle brackets": with_a_helper("<util.h>"),
    "two bodies": in_two_bodies,
    "src and include": in_folders,
    "all in the header": all_in_the_header,
    "other capitals": lambda work: work.renamed.update({BODY: "Tetris.cpp", HEADER: "Tetris.h"}),
    "a second download": lambda work: work.renamed.update({HEADER: "tetris (1).h"}),
}


def visual_studio(work):
    work.files["stdafx.h"] = '#pragma once\n#include "targetver.h"\n#include <stdio.h>\n#include <tchar.h>\n'  # fmt: skip
    work.files["targetver.h"] = "#pragma once\n#include <SDKDDKVer.h>\n"
    work.beside["stdafx.cpp"] = b'#include "stdafx.h"\n'
    work.prepend('#include "stdafx.h"')


def beside(files):
    return lambda work: work.beside.update({name: text.encode() for name, text in files.items()})


TEST_PROGRAM = """#include <conio.h>
#include <vector>
#include "tetris.h"
int main() { std::vector<Tetris> boards(1, Tetris(3)); boards[0].debug_dump(); return _getch(); }
"""
BOILERPLATE = {
    "stdafx.h": visual_studio,
    "a pch.h that was left behind": lambda work: work.prepend('#include "pch.h"'),
    "headers of Windows": lambda work: work.prepend("#define _CRT_SECURE_NO_WARNINGS\n#include <Windows.h>\n#include <conio.h>  // for _getch"),
    "pragmas": lambda work: work.prepend('#pragma warning(disable : 4996)\n#pragma region Board\n#ifdef _WIN32\n#include <crtdbg.h>\n#endif\n#pragma endregion'),
    "Xcode's banner": lambda work: work.prepend("//\n//  tetris.cpp\n//  Copyright. All rights reserved.\n//\n#include <stdio.h>"),
    "a test program for Windows": beside({"main.cpp": TEST_PROGRAM}),
    "a broken scratch file": beside({"scratch.cpp": "int checked(int n) { return n\n", "notes.h": "int checked(;"}),
    "CLion's folders": beside({"CMakeLists.txt": "add_executable(hw3 tetris.cpp)", "cmake-build-debug/CMakeFiles/id.cpp": "int main() {}", "a.out": "\x7fELF\0", "tetris.h.gch": "gpch\0"}),
}  # fmt: skip
STUBS = ("pch.h", "tchar.h", "SDKDDKVer.h", "Windows.h", "conio.h")  # for the judges, empty


def saved_as(encoding):
    def rewrite(work):
        work.sub(r"(?m)\{$", f"{{  // {COMMENTS[encoding]}")
        work.encoding = encoding

    return rewrite


ENCODINGS = {encoding: saved_as(encoding) for encoding in COMMENTS}
GROUPS = (
    *(TABLES, INTEGERS, ALLOCATORS, HABITS, MEMBERS, FIELD_STYLES, ALIASES, NAMESPACES, FILES),
    *(BOILERPLATE, ENCODINGS, LAYOUTS),
)
