import json
import os
import shutil
import signal
import sys

import pytest

pytest.importorskip("termios", reason="needs a POSIX pseudo-terminal")

from tests.game.pty_game import PtyGame

ENTER, DOWN = "\r", "\x1b[B"


@pytest.fixture
def launch(tmp_path):
    games = []

    def start(*flags, **options):
        games.append(PtyGame(tmp_path, *flags, **options))
        games[-1].wait_for("q quits")
        return games[-1]

    yield start
    for game in games:
        game.close()


@pytest.mark.parametrize(
    ("rules", "keys"),
    [("blocky", "s" * 150), ("easyx", DOWN * 400), ("falling-blocks", "5" * 30)],
    ids=lambda value: value[:14],
)
def test_a_whole_game(launch, tmp_path, rules, keys):
    game = launch("--rules", rules, "--seed", "1")
    game.press(ENTER, until="quit")
    assert "█" in game.press(keys, until="Number 1 in the best")
    assert "heights" in game.press("m", until="/ null")
    assert game.output.count(b"\x1b[2J") == 1, "the screen is cleared again, which flickers"
    game.press(ENTER, until="when a piece locks")
    game.press("q")
    assert game.finish() == (0, True)
    [file] = tmp_path.rglob("scores.json")
    assert len(json.loads(file.read_text())["scores"][rules]) == 1


@pytest.mark.slow
def test_gravity_locks_a_piece_with_no_key(launch):
    game = launch("--speed", "9")
    assert "Last lock: " in game.press(ENTER + "m", until="allocated")


def test_unknown_sequences_do_nothing(launch):
    game = launch("--seed", "1")
    strange = (
        "\x1b[5~ \x1b[5;5~ \x1bOP \x1b[15~ \x1b[1;2D \x1b[d \x1b[[A \x1b5 \x1bq \x1b[1;3A é \x00"
    )
    game.press(ENTER + "mp", until="PAUSED")
    game.read(0.1)
    before = game.text
    game.press("p" + strange.replace(" ", "") + "pm", until="falling-blocks")
    assert game.press("m", until=before) == before


def test_a_small_window_pauses_and_resizing_recovers(launch):
    game = launch()
    game.press(ENTER + "m", until="Score")
    game.resize(40, 10)
    game.wait_for("too small")
    game.press("555")
    game.read(0.4)
    game.resize(80, 24)
    assert "Score" in game.wait_for("when a piece locks")


def test_no_colour_and_plain_ascii(launch):
    game = launch(NO_COLOR="1", LC_ALL="C")
    game.press(ENTER + "5m", until="/ null")
    assert game.output.isascii() and "[]" in game.text
    assert {cell.fg for row in game.screen.buffer.values() for cell in row.values()} == {"default"}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_terminal_is_restored_after_a_signal(launch, ending):
    game = launch()
    game.press(ENTER, until="Score")
    game.process.send_signal(ending)
    assert game.finish() == (128 + ending, True)
    assert b"Traceback" not in game.output


def test_the_terminal_is_restored_after_a_crash(launch):
    faulty = "import tetris.game, tetris.cli; tetris.game.Game._lock = None; tetris.cli.main()"
    game = launch(program=("-c", faulty))
    game.press(ENTER + "5")
    assert game.finish() == (1, True)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash's job control")
def test_ctrl_z_and_fg_inside_a_shell_script(tmp_path):
    script = tmp_path / "play.sh"
    script.write_text(f"{sys.executable} -m tetris play\necho over\n")
    shell = PtyGame(tmp_path, shell=["bash", "--norc", "-i"], PS1="ready>", PATH=os.environ["PATH"])
    try:
        shell.wait_for("ready>")
        shell.press(f"sh {script}\n", until="q quits")
        shell.press(ENTER, until="Score")
        shell.press("\x1a", until="Stopped")
        shell.press("fg\n", until="PAUSED")
        shell.press("pm", until="when a piece locks")
        shell.press("\x03")
        shell.press("", until="ready>")
        shell.press("clear; echo $((6 * 7))\n", until="42")
    finally:
        shell.close()
