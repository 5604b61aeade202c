import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cases import EXAMPLES, printed
from tetris import FormatError
from tetris.files.reader import Source
from tetris.script.calls import COURSE_METHODS, Call, Method, Spelling
from tetris.script.lines import parse
from tetris.script.parser import parse_line, parse_lines
from tetris.script.player import play_script

SCRIPT = """\
from tetris import Tetris
t = Tetris(6)
t.add_piece("O", 0, 1)
print("après one piece:")
print(t)
assert t.count_squares() == 4
"""
ONE_O = printed(6, "O,0,1")


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.tetris")), ids=lambda path: path.stem)
def test_the_examples(tetris, script):
    assert tetris("run", script).out == script.with_suffix(".txt").read_text()
    assert tetris("run", script, "--strict", "--expect", script.with_suffix(".txt")).status == 0


def test_pasted_from_the_handout(tetris):
    pasted = (
        "Tetris tetris(6); tetris.add_piece(‘O’, 0,1); tetris.add_piece(‘I’,90,2);\n"
        "Tetris.print();  // the word processor's capital\n"
    )
    assert tetris("run", "s", s=pasted).out == printed(6, "O,0,1 I,90,2")


SAVED = {
    "clean": SCRIPT,
    "crlf": SCRIPT.replace("\n", "\r\n"),
    "cr": SCRIPT.replace("\n", "\r"),
    **{name: SCRIPT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32")},
    "windows-1252, curly": re.sub('"(.*?)"', r"“\1”", SCRIPT).encode("cp1252"),
    "no-break spaces": SCRIPT.replace(" ", "\xa0"),
    "tabs": SCRIPT.replace(" = ", "\t=\t").replace("\n", "\t\n\t"),
    "letter case": SCRIPT.upper().replace("APRÈS ONE PIECE", "après one piece").replace('"O', '"o'),
    "blank lines, no final newline": "\n" + SCRIPT.replace("\n", "\n\n").rstrip(),
    "comments": "/* two\nlines */" + SCRIPT.replace("\n", ' /* it\'s */ # "so"\n'),
    "keywords": SCRIPT.replace('"O", 0, 1', "'O', column=1, rotation=-360,"),
    "module": SCRIPT.replace("from tetris import Tetris\nt = ", "import tetris\nt = tetris."),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_as_saved_or_typed(tetris, saved):
    result = tetris("run", "s", s=saved)
    assert (result.status, result.out, result.err) == (0, "après one piece:\n" + ONE_O, "")


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("t.add_piece('O', 0, 1)", ONE_O),
        ("t.add_piece('O', 0, 1); t.destroy(); t.destroy()", ONE_O),
        ("u = t.copy(); u.add_piece('O', 0, 1); t.print(); u.print()", printed(6) + ONE_O),
        ("Tetris u(2); u = t; u = u; t.add_piece('O', 0, 1); u.print()", printed(6)),
        ("T = Tetris(2); print(t.get_width(), T.get_width()); print()", "6 2\n\n"),
        (r"print('[b] # // \t; it\'s'); print(‘it’s’)", "[b] # // \t; it's\nit’s\n"),
        ("int n = 0; t.add_piece('I', 90, 0); n += t.count_squares(); n += 2; cout << n;", "6"),
        ("n = 1\nm = n\nm = m + n + t.get_width()\nint k;\nk = m\nprint(k)", "8\n"),
        ("t.add_piece(\n  'O',  # why\n\n  0,\n  1\n)", ONE_O),
        ("t\n  .add_piece('O', 0, 1);\nassert t.get_width() == \\\n 6", ONE_O),
        ('std::cout << "a"\n  << t.get_width() <<\n  std::endl;', "a6\n"),
        (
            "{ Tetris t(2); int n = 1; { int n = 5; } cout << n << t.get_width(); }\ncout << t.get_width()",
            "126",
        ),
        ("{\nTetris u(2);\n}\n{ Tetris u(6); u.add_piece('O', 0, 1); }", ONE_O),
        ("n = t.get_width(); assert(6 == n); assert (n) == 6, 'why'; cout << n << endl", "6\n"),
    ],
)
def test_statements(tetris, script, output):
    assert tetris("run", "s", s=f"t = Tetris(6)\n{script}").out == output


@pytest.mark.parametrize("after", ["", "\nt.print()", "\n\n# )\nprint(')'); t.clear("])
@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("t.add_piece('O', 0, 1", 12),
        ("t.add_piece('O', 0, 1; // )", 12),
        ("t.add_piece('O',\n  0, 1", 12),
        ("t.clear(); t.print(", 19),
        ("print(t.get_width()", 6),
        ("print('(', t.get_width(", 23),
        ("assert(t.get_width() == 6;", 7),
        ("Tetris u(t", 9),
    ],
)
def test_a_missing_bracket_is_marked_where_it_opens(tetris, text, column, after):
    result = tetris("run", "s", s=f"t = Tetris(6)\n{text}{after}\n")
    assert result.err.startswith(f"s:2:{column}: ") and "never closed" in result.err


def test_a_bracket_that_closes_later_is_not_blamed(tetris):
    result = tetris("run", "s", s="t = Tetris(6)\nt.add_piece('O',\n  zero,\n\n  1)\n")
    assert result.err.startswith("s:3:3: ") and "a number" in result.err


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("for i in range(3):", 1, "no loops"),
        ("t.add_peice('O', 0, 1)", 3, "did you mean add_piece?"),
        ("t.removeFullRows()", 3, "did you mean remove_full_rows?"),
        ("t.clear(); t.add_piece('I', 90, 3)", 12, "must be 0 to 2, not 3"),
        ("t.add_piece('0', 0, 1)", 1, "the letter 'O'"),
        ("t.add_piece(O, 0, 1)", 13, "a piece in quotes"),
        ("t.add_piece('O', 0)", 12, "lacks column"),
        ("t.add_piece('O', 0.5, 1)", 18, "must be an integer"),
        ("t.add_piece('O, 0, 1)", 13, "never closed"),
        ("t.add_piece('O', 0, 1", 12, "never closed"),
        ("t.add_piece('O'; 0; 1)", 16, "expected ','"),
        ("n =", 4, "but the script ends"),
        ("t.clear(1)", 9, "takes no arguments"),
        ("u.print()", 1, "no board named 'u'; the boards so far: t"),
        ("u = t", 5, "u = t.copy() or Tetris u(t)"),
        ("t.destroy(); print(t)", 20, "was destroyed"),
        ("assert t.clear() == 0", 8, "gives no number"),
        ("__import__('os').system('true')", 1, "cannot read the statement"),
        ("import os", 1, "the only import"),
        ("{ t.clear();", 1, "never closed"),
        ("t.clear(); }", 12, "no block to close"),
        ("n += 1", 1, "has no number yet"),
        ("{ Tetris u(2); } u.clear()", 18, "was destroyed"),
        ("int main() {", 1, "add --compile"),
        ("while (true) {", 1, "add --compile"),
        ("/* open", 1, "never ends"),
    ],
)
def test_a_fault_is_located(tetris, text, column, cause):
    result = tetris("run", "s", s=f"t = Tetris(6)\n{text}\n")
    heading, excerpt, caret = result.err.splitlines()
    assert result.status == 2
    assert heading.startswith(f"s:2:{column}: ")
    assert cause in heading
    assert (excerpt, caret) == ("    " + text, " " * (3 + column) + "^")


def test_a_misspelt_script_prints_nothing(tetris):
    assert tetris("run", "s", s=SCRIPT + "t.oops()").out == ""


def test_a_false_assertion(tetris, golden):
    result = tetris("run", "s", s=SCRIPT.replace("== 4", "== 5"))
    assert result.status == 1
    golden(result.err, "s:6:1", "count_squares()", 4, 5)


def test_terminal_escapes_stay_text(tetris):
    result = tetris("run", "s", s=SCRIPT + 'print("\x1b[2J")')
    assert (result.status, result.out) == (2, "")
    assert "\x1b" not in result.err


def test_boards_cannot_fill_memory(tetris):
    script = "".join(f"t{n} = Tetris(1000000)\n" for n in range(50))
    assert tetris("run", "s", s=script).err.startswith("s:11:")


WORDS = "t u Tetris print assert cout endl int copy clear destroy get_width add_piece 'O' 0 4 { } += + n "
WORDS += '. , ; ( ) = == << /* */ # " ’ \\ t.copy() t.get_width() t.destroy() Tetris(3)'
SOUP = st.lists(st.sampled_from([*WORDS.split(), "\n"]), max_size=8).map(" ".join)


@settings(max_examples=600)
@given(st.text() | SOUP.map("t = Tetris(4)\n".__add__))
def test_any_text_gives_a_result_or_a_located_error(text):
    try:
        play_script(Source.of(text, "s"), lambda _: None)
    except FormatError as error:
        assert re.match(r"s:\d+:\d+: |s: .*(binary|damaged)", str(error))


NAMES = st.sampled_from(["t", "tetris", "Other_2"])
PIECE = st.tuples(st.sampled_from("IOTZSLJ"), st.integers(-720, 720), st.integers(-5, 10**6))
CALLS = st.one_of(
    st.builds(Call, st.sampled_from(COURSE_METHODS[1:]), st.just(()), NAMES),
    st.builds(Call, st.just("add_piece"), PIECE, NAMES),
    st.builds(Call, st.just(Method.NEW), st.tuples(st.integers(0, 99)), NAMES),
    st.builds(Call, st.just(Method.COPY), st.tuples(NAMES), NAMES),
)


@given(st.lists(CALLS, min_size=1), st.booleans(), st.sampled_from(["\n", "; "]))
def test_calls_written_out_parse_back(calls, cpp, separator):
    text = separator.join(
        call.statement(Spelling.CPP if cpp else Spelling.PYTHON) for call in calls
    )
    assert [do.call for line in parse(Source.of(text)) for do, _ in line.statements] == calls


def test_a_fault_in_a_statements_later_line(tetris, golden):
    result = tetris("run", "s", s="t = Tetris(6)\nt.add_piece('O',\n    0.5, 1)\n")
    assert result.err.splitlines()[1:] == ["        0.5, 1)", "        ^"]
    assert result.err.startswith("s:3:5: ")
    golden(tetris("run", "s", s="print(\n" + "1,\n" * 200 + ")").err, 100)


@given(CALLS, st.sampled_from(["", ";", "  # 1", "; // x", " ;"]), st.sampled_from(["", "\t "]))
def test_the_quick_path_agrees_with_the_parser(call, ending, indent):
    text = indent + call.statement() + ending
    assert parse_line(text) == parse_lines([text], False)


def test_a_wide_print_comes_in_pieces():
    pieces = []
    play_script(Source.of("t = Tetris(1000000); " + "t.add_piece('I', 0, 7);" * 3), pieces.append)
    assert max(map(len, pieces)) < 5_000_000
    lines = "".join(pieces).split("\n")
    assert [text[:9] for text in lines] == [
        "",
        *["       I "] * 12,
        "-" * 9,
        "       1 ",
        "000000020",
        "",
        "",
    ]
    assert {len(text) for text in lines[1:-2]} == {1_000_000}
