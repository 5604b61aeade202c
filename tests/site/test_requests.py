"""The workers' Python, with no browser."""

import re
import runpy
from xml.etree.ElementTree import fromstring

import pytest

from tests.cases import EXAMPLES, play, printed
from tests.check.planted import FIXTURES
from tests.model import Model
from tetris.errors import FormatError
from tetris.homework.assignment import Assignment, Language, load_assignment
from tetris.site.worker.board import BoardRequests
from tetris.site.worker.checker import CheckerRequests
from tetris.site.worker.work import laid_out
from tetris.site.writer.example import EXAMPLE, example_script

REQUESTS = BoardRequests(Assignment())
WORKED = "O,0,1 I,90,2 I,0,4 O,0,3 O,0,0"


def look(script, line=10**6, piece="O", rotation=0):
    return REQUESTS.look(script, line, piece, rotation)


def statements(picture):
    return {each["method"]: each["statement"] for each in picture["buttons"]}


@pytest.mark.parametrize(
    ("line", "calls"), [(1, ""), (4, ""), (5, "O,0,1"), (11, WORKED), (12, f"{WORKED} F")]
)
def test_the_picture_is_of_the_cursors_line(line, calls):
    picture = look(EXAMPLE, line)["picture"]
    assert picture["print"] == printed(6, calls)
    assert picture["step"] == len(calls.split())


def test_the_example_is_in_the_assignments_language():
    script = example_script(Assignment(language=Language.CPP))
    assert REQUESTS.output(script) == (EXAMPLES / "worked.txt").read_text()
    assert statements(look(script)["picture"])["clear"] == "t.clear();"


@pytest.mark.parametrize(
    "settings", ['pieces = "OT"', '[[piece]]\nletter = "O"\npicture = "#####\\n#...."']
)
def test_the_example_plays_with_the_assignments_pieces(tmp_path, settings):
    (file := tmp_path / "assignment.toml").write_text(settings)
    assignment = load_assignment(str(file))
    script = example_script(assignment)
    found = BoardRequests(assignment).look(script, 99, "O", 0)
    assert "error" not in found and found["picture"]["step"] == 5
    assert set(re.findall(r"add_piece\(.(.)", script)) <= set(assignment.pieces)


def test_output_diagram_and_lecture_are_the_commands(tetris):
    files = {"script.tetris": EXAMPLE}
    assert REQUESTS.output(EXAMPLE) == tetris("run", "script.tetris", **files).out
    assert (
        REQUESTS.diagram(EXAMPLE, 4)
        == tetris("trace", "script.tetris", "--step", 4, "--format", "svg").out
    )
    lecture = REQUESTS.lecture(EXAMPLE)["utf8"].decode()
    assert lecture == tetris("trace", "script.tetris", "--format", "html").out


@pytest.mark.parametrize("piece", "IOTZSLJ")
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_each_landing_is_where_the_model_puts_the_piece(piece, rotation):
    field = fromstring(look(EXAMPLE, 9, piece, rotation)["picture"]["field"])
    targets = field.findall("g[@class='target']")
    assert len(targets) == 6
    lanes = [float(target[0].get("x")) for target in targets]
    for column, target in enumerate(targets):
        left = int(
            re.fullmatch(
                rf"t\.add_piece\('{piece}', {rotation}, (\d)\)", target.get("data-statement")
            )[1]
        )
        model = Model(6)
        play(model, WORKED)
        before = set(model.squares)
        model.add_piece(piece, rotation, left)
        added = set(model.squares) - before
        drawn = {
            (
                lanes.index(float(box.get("x")) - 1),
                round(-float(box.get("y")) / (float(box.get("height")) + 2)) - 1,
            )
            for box in target[1:]
        }
        assert drawn == added
        assert left == column or max(x for x, _ in added) == 5


def test_a_piece_that_fits_nowhere_says_so():
    picture = look("t = Tetris(3)", piece="I", rotation=90)["picture"]
    assert "target" not in picture["field"] and "3" in picture["whyNoLanding"]


@pytest.mark.parametrize(
    "script", ["u = Tetris(1)", "Tetris Board(1);", "Tetris t(2); { Tetris t(1);\n"]
)
def test_each_button_writes_what_the_script_takes(script):
    ending = "\n}" if "{" in script else ""
    picture = look(script + ending, 1)["picture"]
    for button in picture["buttons"]:
        found = look(f"{script}\n{button['statement']}{ending}")
        assert found.get("error", {}).get("message", "") == button["refusal"]
        assert button["statement"].endswith(";") == (";" in script)
    assert [each["method"] for each in picture["buttons"] if each["refusal"]] == [
        "remove_left_column",
        "remove_right_column",
    ]


def test_play_goes_on_with_the_board_that_outlives_a_block():
    picture = look("Tetris t(4);\nt.add_piece('O', 0, 0);\n{\nTetris u(3);\n}\n")["picture"]
    assert "u" in picture["call"] and "2 freed" in picture["totals"]
    assert picture["print"] == printed(4, "O,0,0")
    assert statements(picture)["clear"] == "t.clear();" and "target" in picture["field"]


@pytest.mark.parametrize(
    ("rest", "cursor", "gap"),
    [
        (" /* one\n\ntwo */\n", 1, 3),
        ("\n/* one\n\ntwo */\n", 3, 4),
        ("\ncout << 1\n  << endl;\n", 2, 3),
        ("\n\n// one\n", 2, 2),
    ],
)
def test_a_move_is_not_written_into_a_comment_or_a_statement(rest, cursor, gap):
    assert look(f"Tetris t(4);{rest}", cursor)["picture"]["lastLine"] == gap


def test_no_error_names_a_file_that_the_visitor_never_had(golden):
    golden(look("print(1)")["error"]["message"])
    with pytest.raises(FormatError, match=r"under Try it.\n\nScript line 2: there is no board"):
        REQUESTS.lecture("t = Tetris(2)\nu.clear()")


@pytest.mark.parametrize("bad", ["for i in range(3):", "def main():", "t: Tetris = Tetris(4)"])
def test_no_error_advises_a_flag_that_the_page_lacks(bad, golden):
    message = look(f"t = Tetris(2)\n{bad}")["error"]["message"]
    assert "--" not in message
    golden(message)


def test_a_copy_takes_no_name_that_is_in_use():
    assert (
        statements(look("t = Tetris(2)\nU = 3\nv = t.copy()")["picture"])["copy"] == "w = v.copy()"
    )


@pytest.mark.parametrize(
    "bad", ["t.add_peice('O', 0, 1)", "t.add_piece('O', 0, 9)", "assert t.get_width() == 2", "{"]
)
def test_an_error_is_the_commands_with_its_place(tetris, bad):
    script = f"t = Tetris(6)\n{bad}\n\nt.clear()\n"
    error = look(script)["error"]
    said = tetris("run", "s", s=script).err.splitlines()[0]
    assert said == f"s:{error['line']}:{error['column']}: {error['message']}"


@pytest.mark.parametrize(
    ("within", "more", "words"),
    [
        ("t = Tetris(200)\n", "t.add_left_column()", "200 columns"),
        ("t = Tetris(200)\n", "u = Tetris(201)", "200 columns"),
        ("t = Tetris(1)\n", "u = Tetris(0)", "1 to 200 columns"),
        ("t = Tetris(1)\n", "u = Tetris(-3)", "1 to 200 columns"),
        ("t = Tetris(2)\n" + "t.clear()\n" * 999, "t.clear()", "1,000 calls"),
        ("t = Tetris(2)\n".ljust(40_000, "#"), "#", "40,000 characters"),
        ("t = Tetris(200)\n" + "t.add_piece('I', 0, 0)\n" * 250, "print(t)\n" * 6, "1 MiB"),
    ],
    ids=["widened", "wide", "zero", "negative", "calls", "characters", "printed"],
)
def test_limits(within, more, words):
    assert "error" not in look(within)
    assert words in look(within + more)["error"]["message"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_scripts_file_is_read_however_it_was_saved(encoding):
    text = "t = Tetris(6)  # café\nt.clear()\n"
    assert (
        REQUESTS.text_of({"name": "a", "bytes": text.replace("\n", "\r\n").encode(encoding)})
        == text
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_edit_keeps_a_files_encoding_and_line_endings(encoding, ending):
    def saved(text):
        return text.replace("\n", ending).encode(encoding)

    old, new = "class Tetris:\n    pass\n", "class Tetris:\n    width = 0\n"
    with laid_out([{"name": "tetris.py", "bytes": saved(old)}], {"tetris.py": new}) as (work, _):
        assert work.path.read_bytes() == saved(new)


@pytest.mark.parametrize("start", ["# coding: cp1252", "#!/bin/python\n# -*- coding: latin-1 -*-"])
def test_an_edit_that_needs_utf_8_is_declared_so(start):
    old = f"{start}\nname = 'café'\n"
    dropped = {"name": "tetris.py", "bytes": old.encode("cp1252")}
    with laid_out([dropped], {"tetris.py": old.replace("é", "é → λ")}) as (work, _):
        assert runpy.run_path(str(work.path))["name"] == "café → λ"


@pytest.mark.parametrize(
    ("name", "text", "language", "has_class"),
    [
        ("tetris.py", "class Tetris:\n    pass\n", None, True),
        ("tetris.py", "class Tetris:\n    def = = broken(\n", None, True),
        ("tetris.py", "", None, False),
        ("test_tetris.py", "from tetris import Tetris\nTetris(4).print()\n", None, False),
        ("tetris.cpp", "int Tetris::get_width() const { return width; }", None, True),
        ("tetris.cpp", "int Tetris::get_width() const { return width; }", Language.PYTHON, False),
        ("main.cpp", "void Tetris::print() const {}\nint main() {}", None, False),
    ],
)
def test_only_a_class_that_the_site_can_check_replaces_one_unasked(name, text, language, has_class):
    requests = CheckerRequests(Assignment(language=language), None, None)
    found = requests.sources([{"name": name, "bytes": text.encode()}])
    assert [each["hasClass"] for each in found["sources"]] == [has_class]


@pytest.mark.parametrize("name", ["board.py", "cpp/tetris.cpp", "cpp/tetris.h"])
def test_a_class_is_not_taken_for_a_script(name, golden):
    text = (FIXTURES / name).read_text()
    for pasted in (text, EXAMPLE + text):
        assert look(pasted)["isClass"]
        golden(look(pasted)["error"]["message"], "Check my class")
    with pytest.raises(FormatError, match="under Check my class"):
        REQUESTS.text_of({"name": name, "bytes": (FIXTURES / name).read_bytes()})


@pytest.mark.parametrize("text", [EXAMPLE, "Tetris t(6); // class Tetris {\nt.print();\n"])
def test_a_script_that_names_the_class_is_opened(text):
    assert REQUESTS.text_of({"name": "a", "bytes": text.encode()}) == text
    assert "isClass" not in look(f"{text}t.misspelt(")
