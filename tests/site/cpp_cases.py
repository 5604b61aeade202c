"""Edits of the C++ board that a browser is likely to judge otherwise than the command does."""

TOP = "namespace {"
START = "  int landing = 0;"
REMOVAL = "  ++removed;"
_OWN_ALGORITHMS = """#include <stdlib.h>
#include <string.h>
namespace own {
using ::strchr;
int min(int a, int b) { return a < b ? a : b; }
int max(int a, int b) { return a < b ? b : a; }
void swap(int& a, int& b) { int kept = a; a = b; b = kept; }
void copy(const char* from, const char* end, char* to) { while (from != end) *to++ = *from++; }
int* min_element(int* at, int* end) { int* best = at; for (; at != end; ++at) if (*at < *best) best = at; return best; }
int* max_element(int* at, int* end) { int* best = at; for (; at != end; ++at) if (*at > *best) best = at; return best; }
}"""
_ABOUT_THE_HEADERS = ("names that Linux's headers bring",)


def lightened(name):
    """Edits that take <algorithm> out of the board. It is most of a check's time in a browser."""
    edits = [("#include <algorithm>\n#include <cstring>", _OWN_ALGORITHMS), ("std::", "own::")]
    return [] if name in _ABOUT_THE_HEADERS else edits


def doing(statement, top=""):
    """In `remove_full_rows`, once a row is full. `top` goes above the class's code."""
    return [(REMOVAL, f"{REMOVAL} {statement}"), (TOP, f"{top}\n{TOP}")]


# The word or two that the first finding must have, and the edits.
MISBEHAVING = {
    "null": ("null pointer", doing("int* p = nullptr; *p = 1;")),
    "unset pointer": ("`p`", doing("int* p; *p = 1;")),
    "wild pointer": ("Segmentation fault", doing("*(int*)0x100000 = 1;")),
    "write to a literal": ("Segmentation fault", doing('char* p = (char*)"I"; *p = 1;')),
    "endless recursion": ("stack overflows", doing("f(0);", "int f(int n) { return 1 + f(n); }")),
    "huge local": ("stack overflows", doing("f();", "int f() { char a[9000000]; return a[0] = 0; }")),
    "division by zero": ("divides by zero", doing("removed /= removed - removed;")),
    "division by a plain zero": ("divides by zero", doing("removed %= 0;")),
    "abort": ("aborts", doing("abort();", "#include <cstdlib>")),
    "assert": ("aborts", doing("assert(!removed);", "#include <cassert>")),
    "exit": ("with exit()", doing("exit(3);", "#include <cstdlib>")),
    "_Exit": ("with status 3", doing("_Exit(3);", "#include <cstdlib>")),
    "throw": ("exception: no", doing('throw std::runtime_error("no");', "#include <stdexcept>")),
    "throw a number": ("exception", doing("throw 1;")),
    "throw after a try": ("exception", doing("throw f();", "int f() { try { return 1; } catch (...) { return 0; } }")),
    "the library throws": ("exception", doing('std::string("a").at(5);', "#include <string>")),
    "negative size": ("negative size", doing("delete[] new int[-removed];")),
    "endless loop": ("not returned", doing("while (removed) {}")),
    "empty endless loop": ("not returned", doing("for (;;);")),
    "endless printing": ("not returned", doing('while (true) std::cout << "x" << std::endl;', "#include <iostream>")),
    "sleep": ("not returned", doing("sleep(100);", "#include <unistd.h>")),
    "endless allocation": ("keeps allocating", doing("while (true) new char[100];")),
    "local array": ("outside a local", doing("int a[2]; a[removed + 1] = 0;")),
    "std::array": ("std::array of size 2", doing("std::array<int, 2> a; a[2] = 0;", "#include <array>")),
    "crash before any call": ("Before any call", doing("", "int* p; int first = *p;")),
    "never linked": ("does not compile", doing("", "int f(); int g() { return f(); }")),
}  # fmt: skip
CORRECT = {
    "a long of 64 bits": [(START, "  unsigned long bit = 1UL << 40; long int n = bit >> 40; int landing = n - 1;")],
    "a long in a macro": [(TOP, f"#define BIT(n) (1L << (n))\n{TOP}"), (START, "  int landing = BIT(40) ? 0 : 9;")],
    "a long that holds a size": [(TOP, f"#include <csignal>\n#include <string>\n{TOP}"), (START, "  long at = std::string().find('/'); int landing = at != -1;")],
    "a long that is printed": doing('long n = 1; printf("%ld %s", n, "row");', "#include <cstdio>"),
    "a long that cannot be widened": doing("f(1L);", "void f(long) {} void f(long long) {}"),
    "a local array of any size": [(START, "  int tops[width] = {0}, grid[2][width] {}; char* none[heights[0] + 1] = {NULL};\n"
                                          "  int landing = tops[position] + grid[1][0] + (none[0] ? 9 : 0);")],
    "bits/stdc++.h": doing("cerr << accumulate(heights, heights + width, 0);", "#include <bits/stdc++.h>\nusing namespace std;"),
    "names that Linux's headers bring": doing("uint n = isalpha('a') + clock() + time(0); (void)n;"),
    "a try that throws nothing": doing("try { delete new int; } catch (const std::bad_alloc&) { throw; }", "#include <new>"),
    "the end of a std::array": doing("std::array<int, 2> a{}; int* end = &a[2]; end[-1] = 1;", "#include <array>"),
    "a file and a stream": doing('std::ofstream("log.txt") << 1; FILE* f = fopen("log.txt", "r"); fgetc(f); fclose(f);', "#include <fstream>"),
    "a global that games change": doing("static std::string all; all += 'x'; ++count;", "#include <string>\nint count;"),
    "deep recursion": doing("f(1000);", "int f(int n) { return n ? f(n - 1) : 0; }"),
    "a switch and a virtual call": doing("B b; A& a = b; switch (a.f()) { case 0: case 1: break; case 2: case 3: case 5: removed = 0; }", "struct A { virtual int f() = 0; }; struct B : A { int f() { return 1.5f * 0.5; } };"),
    "a long double that is printed": doing('printf("%Lf", 1.0L);', "#include <cstdio>"),
    "a thread's own object": doing("thread_local A a;", "struct A { ~A() {} };"),
    "a main that pauses": doing("", '#include <cstdlib>\nint main() { system("pause"); }'),
}  # fmt: skip
# Correct for the command. A word or two of the reason for no grade, and the edits.
UNJUDGED = {
    "a catch that runs": ("`catch`", doing("try { f(); } catch (int) {}", "void f() { throw 1; }")),
    "a catch of the library's exception": ("`catch`", doing('try {\nstd::stoi("x");\n} catch (...) {}', "#include <string>")),
    "a size_t of 64 bits": ("shifts a `size_t`", [(START, "  size_t bit = 1; int far = 40; int landing = (bit << far >> far) - 1;")]),
    "a narrow long": ("has a `long`", [(TOP, f"void f(long) {{}} void f(long long) {{}}\n{TOP}"), (START, "  long big = 3000000000; int landing = big < 0;")]),
    "a size that is less than nothing": ("here has only 4", [(TOP, f"#include <string>\n{TOP}"), (START, "  int64_t last = std::string().size() - 1; int landing = last > 0;")]),
    "an order of evaluation": ("order of evaluation", [(TOP, f"int first(int a, int) {{ return a; }}\n{TOP}"), (START, "  int n = 0, landing = 1 - first(n++, n++);")]),
    "a thread": ("starts a thread", doing("std::thread([] {}).join();", "#include <thread>")),
    "pointers of 8 bytes": ("8 bytes", doing("char** p = new char*[width]; memcpy(p, data, 8 * width); delete[] p;")),
    "what only g++ forgives": ("may take it", doing("char* p = malloc(1); free(p);", "#include <cstdlib>")),
    "a header of Linux's": ("`sys/wait.h`", doing("wait(nullptr);", "#include <sys/wait.h>")),
    "a function of Linux's": ("may take it", doing("getuid();", "#include <unistd.h>")),
    "a command": ("calls system()", doing('static int status = system("true");', "#include <cstdlib>")),
}  # fmt: skip
