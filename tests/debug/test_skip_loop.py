"""Skip loop leaves the innermost loop that holds the line, and no other.

Each body below replaces `clear`. Its statements write ever larger heights, so a slide's sentence
says exactly which statement ran, and in which round.
"""

import pytest

from tetris.homework.runner.cpp.source.control_flow import loops_of
from tetris.homework.runner.cpp.source.tokens import tokens_of

CPP_HELPERS = """void put(int* h, int n) {
  h[0] = n;
}
void three(int* h, int n) {
  for (int k = 0; k < 3; ++k) h[0] = n + k;
}
"""
# The body, and from which written number to which the button leads.
CPP = {
    "nested, with only locals between": (
        "for (int r = 1; r < 3; ++r) {\n for (int c = 0; c < 3; ++c) {\n heights[0] = 10 * r + c;\n }\n}",
        {10: 20, 11: 20, 12: 20, 20: 99, 22: 99},
    ),
    "nested, with no braces": (
        "for (int r = 1; r < 3; ++r)\n for (int c = 0; c < 3; ++c) heights[0] = 10 * r + c;",
        {10: 20, 12: 20, 21: 99},
    ),
    "branches": (
        "for (int r = 1; r < 3; ++r) {\n heights[0] = 10 * r;\n for (int c = 1; c < 4; ++c)\n"
        " if (c < 3) heights[0] = 10 * r + c;\n else\n heights[0] = 10 * r + c;\n heights[0] = 10 * r + 9;\n}",
        {10: 99, 11: 19, 13: 19, 19: 99, 23: 29},
    ),
    "helpers": (
        "for (int r = 1; r < 3; ++r) {\n put(heights, 10 * r);\n three(heights, 10 * r + 1);\n}",
        {10: 99, 11: 20, 13: 20, 20: 99, 21: 99},
    ),
    "one helper, twice": ("three(heights, 10);\nthree(heights, 20);", {10: 20, 12: 20, 20: 99}),
    "while in do": (
        "int r = 1;\ndo {\n int c = 0;\n while (c < 2) {\n heights[0] = 10 * r + c++;\n }\n} while (++r < 3);",
        {10: 20, 11: 20, 20: 99},
    ),
    "do": ("int c = 0;\ndo {\n heights[0] = 10 + c;\n} while (++c < 3);", {10: 99, 12: 99}),
    "no loop": ("heights[0] = 10;", {10: 10}),
}  # fmt: skip
PYTHON = {
    "nested": (
        "for r in (10, 20):\n for c in range(3):\n  h[0] = r + c\n h[0] = r + 9",
        {10: 19, 12: 19, 19: 99, 21: 29},
    ),
    "one line": ("for r in (10, 20):\n for c in range(3): h[0] = r + c", {10: 20, 12: 20, 20: 99}),
    "while, and its else": (
        "c = 0\nwhile c < 3:\n if c < 2:\n  h[0] = 10 + c\n else:\n  h[0] = 15\n c += 1\nelse:\n h[0] = 20",
        {10: 20, 15: 20, 20: 20},
    ),
    "helpers": (
        "def put(n):\n h[0] = n\nfor r in (10, 20):\n put(r)\n all(put(r + k) is None for k in (1, 2))",
        {10: 99, 11: 20, 12: 20, 21: 99},
    ),
}  # fmt: skip


def cpp_clear(body):
    method = f"void Tetris::clear() {{\n{body}\nheights[0] = 99;\nreturn;"
    return "void Tetris::clear() {", CPP_HELPERS + method


def landings(page, starts):
    """For each number, the first that is written from where the button leads."""
    found = {}
    for start in starts:
        page.evaluate(f"go(slides.findIndex((s) => pool[s.sentence].includes('[0] to {start}.')))")
        page.keyboard.press("l")
        found[start] = page.evaluate(
            r"Number(slides.slice(position).map((s) => pool[s.sentence].match(/\[0\] to (\d+)/)).find(Boolean)[1])"
        )
    return found


@pytest.mark.parametrize("name", CPP)
def test_in_cpp(replays, visit, name):
    body, expected = CPP[name]
    replays.cpp(cpp_clear(body))
    assert landings(visit(replays.page("Tetris t(1); t.clear();")), expected) == expected


@pytest.mark.parametrize("name", PYTHON)
def test_in_python(replays, visit, name):
    body, expected = PYTHON[name]
    lines = ["h = self._heights", *body.split("\n"), "h[0] = 99", "return"]
    method = "def clear(self):\n" + "".join(f"        {text}\n" for text in lines)
    replays.python(("def clear(self):\n", method))
    assert landings(visit(replays.page("t = Tetris(1); t.clear()")), expected) == expected


def test_it_stops_at_a_mistake(replays, visit, golden):
    replays.cpp(cpp_clear("for (int c = 0; c < 4; ++c)\n heights[c == 2] = 10 + c;"))
    page = visit(replays.page("Tetris t(1); t.clear();"), "#1-1")
    page.click("#over-loop")
    golden(page.inner_text("#sentence"), 1)
    page.click("#over-loop")
    assert "= 99" in page.inner_text("#sources .now") and page.is_disabled("#over-loop")


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("for (;;)\n if (a) b();\n else if (c) { d(); }\n else\n e();\nf();", [(1, 5)]),
        ("do\n a();\nwhile (b);\nwhile (c);\nd();", [(1, 3), (4, 4)]),
        ("for (int a : {1, 2})\n f([] { g();\n });\nh();", [(1, 3)]),
        ("while (a)\n switch (b) {\n case 1: c();\n }\nd();", [(1, 4)]),
        ("if (a)\n for (;;) b();\nelse\n c();", [(2, 2)]),
        ("for (;;) {\n a();", [(1, 2)]),
    ],
)
def test_where_a_cpp_loop_ends(code, lines):
    assert [(each[0], each[-1]) for each in loops_of(tokens_of(code))] == lines
