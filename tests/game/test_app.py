"""The animated game's behaviour and screens, with no terminal and no clock."""

import pytest

from tetris.files.styled import plain
from tetris.game.app import App
from tetris.game.rules import RULES
from tetris.game.screens import frame
from tetris.game.tiles import Look


@pytest.fixture
def app(tmp_path):
    return App(RULES["falling-blocks"], seed=1, score_file=tmp_path / "scores.json")


def press(app, keys, look=Look(80, 24)):  # noqa: B008
    for key in keys.split():
        app.press(key)
    return plain(frame(app, look))


def test_the_menu_sets_up_the_game(app):
    press(app, "down down left down enter up up up enter")
    assert (app.game.speed, app.crazy) == (9, True)
    assert "Speed        -" in press(app, "p b down right")
    press(app, "up enter")
    assert (app.game.board.width, app.game.speed) == (15, 1)


def test_keys_and_pauses_never_change_when_the_piece_falls(app):
    press(app, "enter")
    app.pass_time(0.8)
    assert "PAUSED" in press(app, "left up down m p right")
    piece = app.game.falling
    app.pass_time(60)
    press(app, "p")
    app.pass_time(0.005)
    assert app.game.falling == piece
    app.pass_time(0.01)
    assert app.game.falling == piece.moved(rows=-1)


def test_game_over_records_once_and_offers_another(app):
    assert "GAME OVER" in press(app, "enter" + " 5" * 40)
    assert "GAME OVER" not in press(app, "enter")
    table = press(app, "p b up enter")
    assert (" 1.       0     0      1" in table, " 2." in table) == (True, False)


def test_an_unwritable_home_does_not_stop_play(app, tmp_path):
    (tmp_path / "file").touch()
    app.score_file = tmp_path / "file" / "scores.json"
    assert "not saved" in press(app, "enter" + " 5" * 40)
    press(app, "enter")
    assert app.running


def test_the_memory_view_shows_the_last_lock(app):
    app.rules, app.seed = RULES["blocky"], None
    press(app, "enter m")
    app.game.board.place([(x, 0) for x in (0, 1, 2, 3, 8, 9, 10)] + [(0, 1)], "%")
    screen = press(app, "s " * 15)
    assert "Last lock: 5 allocated, 11 freed, 1 cell copied" in screen
    assert "gone 0" in screen


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("memory", ["", "m"])
def test_nothing_is_cut_off_at_80_by_24(app, rules, memory):
    app.rules, app.crazy = RULES[rules], True
    press(app, f"enter {memory}")
    while not app.game.over:
        app.game.drop()
        screen = press(app, "")
        assert "└──────" in screen and "q" in screen
        assert ("/ null  · air" in screen) == bool(memory)


def test_plain_ascii_needs_a_tall_terminal_for_30_rows(app):
    app.rules = RULES["easyx"]
    assert "too small. Make it 58x31" in press(app, "enter m", Look(90, 24, False, False))
    screen = press(app, "down " * 30, Look(90, 31, False, False))
    assert screen.isascii() and "##" in screen and "[]" in screen
