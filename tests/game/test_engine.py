import copy
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cases import EXAMPLES
from tests.model import CORNERS, Model, squares_of
from tetris import Tetris, TetrisError
from tetris.game import Fit, Game, SettingError, load_shapes
from tetris.memory import audit

RULE_SETS = ["blocky", "easyx", "falling-blocks"]


def text_mode(keys, *flags):
    command = [sys.executable, "-m", "tetris", "play", "--text", *flags]
    return subprocess.run(command, input=keys, capture_output=True, check=True)


@pytest.mark.parametrize(
    "name", ["bounds_first", "four_rows", "game_over", "line_at_walls", "one_row"]
)
def test_the_blocky_reference_games(reference, name):
    keys, boards = (reference / "blocky" / f"{name}.{kind}" for kind in ("keys", "boards"))
    assert text_mode(keys.read_bytes(), "--rules", "blocky").stdout == boards.read_bytes()


@pytest.mark.parametrize("rules", RULE_SETS)
def test_text_mode_replays_however_the_keys_were_saved(rules):
    flags = "--rules", rules, "--seed", "0"
    clean = text_mode(b"s\nx\na\n", *flags)
    boards = clean.stdout.split(b"\n\n")
    assert boards[0] != boards[1] == boards[2] != boards[3]
    assert (len(boards), b"'x' is no command" in clean.stderr) == (4, True)
    assert text_mode("S\r\n\r\nx\r\n A".encode("utf-16"), *flags).stdout == clean.stdout


def names(game, count):
    for _ in range(count):
        yield game.falling.shape.name
        game.drop()
        game.board.clear()


def starting_with(name, rules, **options):
    games = (Game(rules, seed=seed, **options) for seed in range(200))
    return next(game for game in games if game.falling.shape.name == name)


def normalised(squares):
    left, bottom = min(x for x, _ in squares), min(y for _, y in squares)
    return frozenset((x - left, y - bottom) for x, y in squares)


def test_blockys_order():
    pieces = ["ell", "reverse ell", "line", "tee", "ess", "reverse ess"]
    assert [pieces.index(name) for name in names(Game("blocky"), 10)] == [
        2,
        3,
        4,
        1,
        0,
        5,
        0,
        3,
        0,
        3,
    ]
    assert Game("blocky", seed=0).falling.shape.name == pieces[17 % 6]


def test_bounds_are_judged_before_room():
    game = Game("blocky")
    game.board.place([(0, 0)], "%")
    tries = [[(1, 0), (10, 14)], [(1, 0), (0, 0)], [(0, 0), (0, 15)]]
    assert list(map(game.fit, tries)) == [Fit.FITS, Fit.NO_ROOM, Fit.OUT_OF_BOARD]


def drop_into_rows(game, rows):
    """Fill the bottom rows but for the cells where the falling piece will land."""
    bottom = min(y for _, y in game.falling.squares)
    landing = {(x, y - bottom) for x, y in game.falling.squares}
    game.board.place({(x, y) for x in range(game.board.width) for y in range(rows)} - landing, "I")
    game.drop()


def test_easyx_scores_and_speeds_up():
    game = starting_with("bar", "easyx")
    assert sorted(game.falling.squares) == [(7, 26), (7, 27), (7, 28)]
    assert (game.level, game.seconds_per_row) == (0, 0.5)
    game.score = 20
    drop_into_rows(game, 3)
    assert (game.score, game.level, game.seconds_per_row) == (50, 1, 0.48)
    game.score = 5000
    assert game.seconds_per_row == 0.1


def test_easyxs_t_follows_its_table():
    game, seen = starting_with("T", "easyx"), []
    for _ in range(4):
        seen.append(" ".join(row[6:9] for row in str(game).splitlines()[1:4]))
        game.turn()
    assert seen == ["*** .*. ...", "..* .** ..*", ".*. *** ...", "*.. **. *.."]


def test_easyx_refuses_a_turn_that_could_not_fall():
    game = starting_with("bar", "easyx")
    game.board.place([(6, 26)], "I")
    assert not game.turn()
    assert game.move_right() and game.turn()


def test_easyx_ends_when_a_new_piece_cannot_fall():
    game = next(g for g in (Game("easyx", seed=n) for n in range(99)) if g.next_shape.name == "bar")
    for _ in range(8):
        game.tick()
    game.board.place([(7, 25)], "I")
    while game.move_left():
        pass
    game.drop()
    assert game.over
    assert not any([game.move_left(), game.turn(), game.move_down()])


@pytest.mark.parametrize(("rows", "speed", "score"), [(1, 1, 10), (2, 3, 120), (4, 9, 1440)])
def test_falling_blocks_scores(rows, speed, score):
    game = starting_with("I", "falling-blocks", speed=speed)
    game.turn()
    drop_into_rows(game, rows)
    assert (game.score, game.rows_removed) == (score, rows)
    assert game.seconds_per_row == pytest.approx(0.9 - 0.09 * speed)


@pytest.mark.parametrize(("top", "over"), [(18, False), (19, True)])
def test_falling_blocks_ends_above_the_line(top, over):
    game = starting_with("I", "falling-blocks")
    game.board.place([(4, top)], "I")
    game.drop()
    assert game.over == over


@pytest.mark.parametrize(("top", "over"), [(15, False), (16, True), (17, True)])
def test_one_square_above_the_line_is_enough(top, over):
    game = starting_with("I", "falling-blocks")
    assert game.turn()
    column = game.falling.squares[0][0]
    game.board.place([(column, top)], "I")
    game.drop()
    assert (game.over, game.board.heights[column]) == (over, top + 5)
    game = starting_with("I", "falling-blocks")
    game.turn()
    while game.move_left():  # clear of where the next piece appears
        pass
    game.board.place([(0, top)], "I")
    game.drop()
    assert game.over == over


def test_a_game_adds_up_its_clears():
    game = starting_with("I", "falling-blocks", speed=2)
    assert (game.score, game.rows_removed, game.last_lock, game.level) == (0, 0, (), 0)
    for _ in range(2):
        coming = game.next_shape
        game.board.place([(0, 1)], "I")
        drop_into_rows(game, 1)
        place, clear = game.last_lock
        assert (place.call[:6], clear.call, game.falling.shape) == (
            "place(",
            "remove_full_rows()",
            coming,
        )
        assert place.kept and clear.freed and place.call.endswith(f"{place.change.call.args[1]!r})")
        game.board.clear()
    assert (game.score, game.rows_removed, Game("blocky").next_shape) == (40, 2, None)


def test_moves_go_their_own_way():
    game = Game("blocky")
    game.tick(), game.tick()
    assert game.move_right() and game.falling[1:] == (6, 12, 0)
    assert game.move_left() and game.turn(clockwise=False) and game.falling[1:] == (5, 12, 3)
    edges = [[(-1, 0)], [(0, -1)], [(11, 0)], [(0, 0)]]
    assert list(map(game.fit, edges)) == [Fit.OUT_OF_BOARD] * 3 + [Fit.FITS]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"speed": "2"}, "speed must be an integer, not '2'"),
        ({"seed": 1.5}, "seed must be an integer, not 1.5"),
        ({"shapes": []}, "shapes must be what load_shapes returns, not []"),
        ({"rules": ["blocky"]}, "the rule sets are falling-blocks, easyx, blocky, not ['blocky']"),
    ],
)
def test_bad_arguments(settings, message):
    with pytest.raises(TetrisError) as refusal:
        Game(**settings)
    assert str(refusal.value).startswith(message)


def test_each_shape_has_a_letter_of_its_own():
    game = Game(crazy=True, shapes=load_shapes(EXAMPLES / "shapes.toml"))
    letters = [shape.letter for shape in game.shapes_in_play]
    assert (len(set(letters)), set(letters[:7])) == (13, set("IOTZSLJ"))


@pytest.mark.parametrize("piece", CORNERS)
def test_falling_blocks_has_the_boards_pieces_turning_clockwise(piece):
    turns = [
        normalised(each)
        for each in starting_with(piece, "falling-blocks").falling.shape.orientations
    ]
    expected = [squares_of(piece, rotation) for rotation in (0, 90, 180, 270)]
    assert any(turns == expected[n:] + expected[:n] for n in range(4))


def test_how_many_shapes_are_in_play():
    mine = load_shapes(EXAMPLES / "shapes.toml")
    options = [{}, {"crazy": True}, {"shapes": mine}, {"shapes": mine, "crazy": True}]
    assert [len(set(names(Game(seed=0, **each), 120))) for each in options] == [7, 11, 8, 13]


def test_a_slide_under_an_overhang_reallocates_exactly():
    game = Game("blocky")  # a flat line in columns 4 to 7
    game.board.place([(3, 1)], "%")
    overhang = game.board.data[3]
    for _ in range(14):
        game.tick()
    assert game.move_left()
    game.tick()
    assert ("".join(game.board.data[3]), "".join(overhang)) == ("%%", " %")
    assert audit(game.board) == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--speed", "10"], "speeds 1 to 9, not 10"),
        (["--rules", "easyx", "--speed", "2"], "only speed 1"),
        (["--rules", "blocky", "--crazy"], "no crazy mode"),
        ([], "use --text"),
    ],
)
def test_bad_settings(tetris, flags, cause):
    result = tetris("play", *flags)
    assert (result.status, cause in result.err) == (2, True)
    with pytest.raises(SettingError, match="falling-blocks, easyx, blocky, not 'tetris'"):
        Game("tetris")


MOVES = st.lists(
    st.sampled_from(["move_left", "move_right", "turn", "move_down", "sink"]), max_size=60
)


@settings(max_examples=60)
@given(st.sampled_from(RULE_SETS), st.integers(0, 9), MOVES)
def test_no_square_is_lost_or_overlapped(rules, seed, moves):
    game, twin = (Game(rules, seed=seed, crazy=rules == "falling-blocks") for _ in range(2))
    model = Model(game.board.width)
    # Rows that lack only their middle, so that random play fills some.
    for each in (game.board, twin.board, model):
        each.place(
            [(x, y) for x in range(model.width) for y in (0, 1) if abs(2 * x - model.width) > 2],
            "I",
        )
    for move in [step for m in moves for step in (["move_down"] * 20 if m == "sink" else [m])]:
        piece, before = game.falling, str(game)
        moved = getattr(game, move)()
        assert moved == getattr(twin, move)()
        if not moved and move == "move_down" and piece:
            model.place(piece.squares, piece.shape.letter)
            model.remove_full_rows()
            assert game.board.columns() == tuple(model.columns())
            assert audit(game.board) == []
        else:
            assert moved or str(game) == before
        for x, y in game.falling.squares if game.falling else ():
            assert 0 <= x < model.width and 0 <= y < game.height and (x, y) not in model.squares
    assert str(game) == str(twin)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_is_independent_and_deals_the_same_pieces(rules, duplicate):
    game = Game(rules, crazy=rules == "falling-blocks")
    game.drop(), game.tick(), game.move_left()
    twin, picture = duplicate(game), str(game)
    assert (str(twin), twin.last_lock, twin.next_shape) == (
        picture,
        game.last_lock,
        game.next_shape,
    )
    dealt = list(names(twin, 20))
    assert str(game) == picture
    assert list(names(game, 20)) == dealt


def test_a_format_1_pickle_opens():
    state = {
        "version": 1,
        "rules": "blocky",
        "shapes": [("dot", "red", (((0, 0),),), "%"), ("bar", "blue", (((0, 0), (1, 0)),), "%")],
        "seed": 0,
        "dealt": 2,
        "counts": (1, 0, 3),
        "board": Tetris(11),
        "falling": (1, 4, 9, 0),
        "last_lock": [],
    }
    game = object.__new__(Game)
    game.__setstate__(state)
    assert (game.__getstate__(), game.rows_removed) == (state, 3)
    assert game.falling.squares == ((4, 9), (5, 9))
    game.drop()
    assert game.falling.shape.name == ["dot", "bar"][(17 * 137 + 17) % 2]
    with pytest.raises(TetrisError, match="pickled in format 2"):
        game.__setstate__(state | {"version": 2})
