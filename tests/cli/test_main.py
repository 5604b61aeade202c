"""What holds for every command."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.cases import ROOT, printed
from tetris import __version__, cli, reader

COMMAND = [sys.executable, "-m", "tetris"]
READERS = [["run"], ["trace"], ["costs"], ["compare", ROOT / "README.md"]]


def test_version_and_help(tetris):
    assert tetris("--version").out == f"dynamic-tetris {__version__}\n"
    assert tetris().status == 2
    for command in cli._COMMANDS:
        assert command in tetris("--help").out
        assert "examples:" in tetris(command, "--help").out


@pytest.mark.parametrize("command", READERS, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (bytes(range(256)) * 4, "binary file"),
        ("t = Tetris(6)".encode("utf-16")[:-1], "cut short"),
        (b"\n\n" + b"#" * 2_000_001 + b"\n", "f:3:1: a line may have 2,000,000"),
    ],
    ids=["binary", "truncated", "long line"],
)
def test_unusable_files(tetris, command, contents, cause):
    result = tetris(*command, "f", f=contents)
    assert (result.status, result.out, cause in result.err) == (2, "", True)


@pytest.mark.parametrize("command", READERS, ids=lambda command: command[0])
def test_missing_and_oversized_files(tetris, command):
    assert tetris(*command, "no\x1b").err == "no␛: No such file or directory\n"
    assert tetris(*command, ".").status == 2
    with Path("big").open("wb") as file:
        file.truncate(reader.MAX_FILE_BYTES + 1)
    assert "the limit is 128 MiB" in tetris(*command, "big").err


def test_characters_that_straddle_chunks():
    text = "é\r\n" * 300_000
    assert list(reader.Source.of(text).lines()) == ["é"] * 300_000


def test_standard_input_needs_nothing_installed():
    bare = [sys.executable, "-S", "-m", "tetris", "run", "-"]
    assert subprocess.check_output(bare, input="Tetris t(2);", cwd=ROOT, text=True) == printed(2)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(("ending", "status"), [("closed pipe", 141), ("Ctrl-C", 130)])
def test_no_traceback_when_cut_short(tmp_path, ending, status):
    script = tmp_path / "s"
    script.write_text("t = Tetris(900)\n" + "print(t)\n" * 5000)
    with subprocess.Popen([*COMMAND, "run", script], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.readline()
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", status)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_only_on_a_willing_terminal(tetris, monkeypatch, no_color, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    out = tetris("compare", "a", "b", a="[red]x\x1b[2J", b="y").out
    assert ("\x1b[1m" in out) == coloured
    assert "[red]x␛[2J" in out
