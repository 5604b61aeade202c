"""What holds for every command."""

import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.cases import EXAMPLES, ROOT, printed
from tetris import __version__, cli
from tetris.files import reader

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
        ("t = Tetris(6)".encode("utf-16-be"), "without its byte-order mark"),
        (b"\n\n" + b"#" * 2_000_001 + b"\n", "f:3:1: a line may have 2,000,000"),
    ],
    ids=["binary", "truncated", "unmarked", "long line"],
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
    assert "128 MiB" in tetris(*command, "big").err


def test_characters_that_straddle_chunks():
    text = "é\r\n" * 300_000
    assert list(reader.Source.of(text).lines()) == ["é"] * 300_000


def test_standard_input():
    ran = subprocess.check_output([*COMMAND, "run", "-"], input="Tetris t(2);", text=True)
    assert ran == printed(2)


def test_a_command_says_what_is_not_installed(golden):
    bare = [sys.executable, "-S", "-m", "tetris", "run", "-"]
    ran = subprocess.run(bare, input="Tetris t(2);", cwd=ROOT, text=True, capture_output=True)
    assert ran.returncode == 2
    golden(ran.stderr, "charset_normalizer")


def test_a_terminal_without_unicode_gets_ascii(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii")
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setenv("NO_COLOR", "1")
    assert cli.main(["trace", str(EXAMPLES / "worked.tetris"), "--step", "1"]) == 0
    assert b"#O#" in terminal.buffer.getvalue() and b"?" not in terminal.buffer.getvalue()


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


def shell(command, folder):
    script = folder / "s.txt"
    script.write_text("t = Tetris(2)\n")
    tetris = f"{sys.executable} -m tetris trace"
    return subprocess.run(
        command.format(tetris), shell=True, cwd=folder, capture_output=True, text=True
    )


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_by_name_is_appended_to(tmp_path, name):
    (tmp_path / "log").write_text("earlier\n")
    assert shell(f"{{}} s.txt --format text -o {name} >> log", tmp_path).returncode == 0
    assert (tmp_path / "log").read_text().startswith("earlier\nStep 0")


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("{} - -o s.txt < s.txt", "also the input"),
        ("chmod a-w s.txt; cat s.txt | {} - -o s.txt", "read-only"),
    ],
)
def test_a_file_that_must_stay_is_not_replaced(tmp_path, command, cause):
    result = shell(command, tmp_path)
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert (tmp_path / "s.txt").read_text() == "t = Tetris(2)\n"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_sigterm_leaves_no_draft(tmp_path):
    (tmp_path / "s").write_text("t = Tetris(9)\n" + "t.clear()\n" * 500_000)
    with subprocess.Popen([*COMMAND, "trace", "s", "-o", "a.json"], cwd=tmp_path) as process:
        while not any(each.stat().st_size for each in tmp_path.glob(".tetris-*")):
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
    assert (process.returncode, [each.name for each in tmp_path.iterdir()]) == (130, ["s"])
