"""The functions that stand for commands give what the commands give."""

import pickle
from pathlib import Path

import pytest

from tests.cases import EXAMPLES, printed
from tetris import ArgumentTypeError, FormatError, Tetris
from tetris.compare import compare
from tetris.files import reader
from tetris.memory import costs
from tetris.script import run

WORKED = (EXAMPLES / "worked.txt").read_text()


@pytest.mark.parametrize("name", ["air", "widths", "worked"])
def test_run_returns_the_output(name, capsys):
    script, output = ((EXAMPLES / f"{name}.{kind}").read_text() for kind in ("tetris", "txt"))
    assert run(script) == output
    assert run("\ufeff" + script.replace("\n", "\r\n")) == output
    assert capsys.readouterr() == ("", "")


def test_a_script_that_prints_nothing_gives_its_last_board():
    assert run("t = Tetris(3); t.add_piece('O', 0, 1)") == printed(3, "O,0,1")


@pytest.mark.parametrize(
    "script",
    [
        "t = Tetris(6)\nt.add_peice('O', 0, 1)",
        "t = Tetris(2); t.add_piece('I', 90, 0)",
        "t = Tetris(2); assert t.get_width() == 3",
        "",
    ],
)
def test_run_raises_what_the_command_reports(tetris, script):
    with pytest.raises(FormatError) as caught:
        run(script)
    assert f"{caught.value}\n" == tetris("run", "s", s=script).err.replace("s:", "<script>:", 1)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_run_refuses_an_output_past_the_limit(monkeypatch):
    monkeypatch.setattr(reader.check_size, "__defaults__", (2**20,))
    with pytest.raises(FormatError, match="the script's output: the limit is 1 MiB"):
        run("t = Tetris(600000); print(t)")


@pytest.mark.parametrize(
    ("actual", "option", "same"),
    [
        (WORKED, None, True),
        (WORKED.replace("332880", "332882"), None, False),
        ("\ufeff" + WORKED.replace("\n", "\r\n"), None, True),
        (WORKED.replace("\n", "\r\n"), "strict", False),
        (WORKED.replace(" \n", "\n"), None, False),
        (WORKED.replace(" \n", "\n"), "ignore_trailing_space", True),
        (WORKED.replace("five", "\x1b[2J"), None, False),
        (WORKED.replace("five", "5"), "boards", True),
        ("", None, False),
    ],
    ids=range(9),
)
def test_compare_gives_the_commands_report(tetris, actual, option, same):
    result = compare(WORKED, actual, **{option: True} if option else {})
    flags = ["--" + option.replace("_", "-")] if option else []
    assert f"{result}\n" == tetris("compare", "a", "b", *flags, a=WORKED, b=actual).out
    assert (result.same, bool(result)) == (same, same)


def test_bytes_that_could_not_be_decoded_stay_distinct():
    one, other = (each.decode(errors="surrogateescape") for each in (b"\xbe", b"\xdd"))
    assert not compare(one, other).same and not compare("?", one).same
    assert str(compare(one, other)).encode()


@pytest.mark.parametrize("wrong", [b"OO", Tetris(2), None])
def test_only_text_or_a_path_is_taken(wrong):
    with pytest.raises(ArgumentTypeError, match="script must be the text itself"):
        run(wrong)
    with pytest.raises(ArgumentTypeError, match="actual must be the text itself"):
        compare(WORKED, wrong)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_path_is_read_as_the_command_reads_it(tmp_path, encoding):
    script, expected = tmp_path / "worked.tetris", tmp_path / "worked.txt"
    for copy in (script, expected):
        copy.write_text((EXAMPLES / copy.name).read_text(), encoding, newline="\r\n")
    right = (EXAMPLES / "worked.txt").read_text()
    assert run(script) == right
    assert costs(script).table == costs((EXAMPLES / script.name).read_text()).table
    assert compare(expected, right) and compare(right, expected) and compare(expected, expected)
    assert not compare(expected, right.replace("332880", "332882"))
    assert not compare(expected, right, strict=True)
    with pytest.raises(FileNotFoundError, match=r"missing\.txt"):
        compare(expected, tmp_path / "missing.txt")


def test_a_path_is_never_standard_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-").write_text("OO\n--\n11\n")
    assert compare(Path("-"), "OO\n--\n11\n")
