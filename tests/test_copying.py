"""Copies and pickles, of a board and of a subclass that has attributes of its own."""

import copy
import pickle

import pytest

from tests.cases import columns_of, play, printed
from tests.test_against_model import assert_exact_capacity
from tetris import Tetris


def pickled(protocol):
    return lambda board: pickle.loads(pickle.dumps(board, protocol))


SHALLOW = {"copy": lambda board: board.copy(), "copy.copy": copy.copy}
DEEP = {"deepcopy": copy.deepcopy} | {f"pickle {n}": pickled(n) for n in (0, 2, 5)}


@pytest.fixture(params=[*SHALLOW, *DEEP])
def duplicate(request):
    return (SHALLOW | DEEP)[request.param]


class Bot(Tetris):
    score = 0

    def __init__(self, width, name="bot"):
        super().__init__(width)
        self.name, self.history = name, []


class Slotted(Tetris):
    __slots__ = ("__secret", "never_set", "score")

    def __init__(self, secret):
        super().__init__(4)
        self.__secret = secret

    def secret(self):
        return self.__secret


class Both(Slotted):
    @property
    def level(self):
        return vars(self)["level"]


class Careful(Bot):
    """It stores its score by itself, and leaves its log behind."""

    def __getstate__(self):
        state = super().__getstate__()
        state.get("__dict__", {}).pop("log", None)
        return state | {"score": self.score}

    def __setstate__(self, state):
        super().__setstate__(state)
        self.score = state["score"] + 1


def test_copies_are_independent(duplicate):
    board = Tetris(4)
    play(board, "L,90,0")
    twin = duplicate(board)
    assert twin == board
    assert twin.data[0] is not board.data[0]
    assert_exact_capacity(twin)
    twin.add_piece("I", 0, 3)
    assert board.heights == [2, 2, 2, 0]
    board.destroy()
    assert columns_of(twin) == "LL .L .L IIII"


def test_a_format_1_pickle_opens():
    stored = (
        b"ccopy_reg\n_reconstructor\n(ctetris.board\nTetris\nc__builtin__\nobject\nNtR"
        b"(dVversion\nI1\nsVcolumns\n(lVLL\naV L\naV L\naV\nasb."
    )
    board = pickle.loads(stored)
    assert (board.heights, board.data[1][0], columns_of(board)) == ([2, 2, 2, 0], " ", "LL .L .L -")
    assert board.__getstate__() == {"version": 1, "columns": ["LL", " L", " L", ""]}


def test_a_subclass_keeps_its_attributes(duplicate):
    bot = Bot(3, "Ada")
    play(bot, "O,0,0")
    bot.score, bot.history, bot.itself = 7, ["O"], bot
    twin = duplicate(bot)
    assert (type(twin), twin.name, twin.score, twin.history) == (Bot, "Ada", 7, ["O"])
    is_deep = duplicate in DEEP.values()
    assert (twin.history is not bot.history, twin.itself is twin) == (is_deep, is_deep)
    twin.score += 1
    play(twin, "I,0,2")
    assert (bot.score, columns_of(bot), columns_of(twin)) == (7, "OO OO -", "OO OO IIII")


def test_slots_are_kept_too(duplicate):
    slotted, both = Slotted("a"), Both("b")
    slotted.score, both.score, vars(both)["level"] = 1, 2, 3
    slotted, both = duplicate(slotted), duplicate(both)
    assert (slotted.secret(), slotted.score, hasattr(slotted, "never_set")) == ("a", 1, False)
    assert (both.secret(), both.score, vars(both)) == ("b", 2, {"level": 3})


def test_an_attribute_may_have_the_name_of_a_method_or_of_a_pickles_key(duplicate):
    bot = Bot(2)
    bot.rows, bot.columns, bot.version, bot.attributes = 5, 2, 9, "none"
    play(bot, "O,0,0")
    twin = duplicate(bot)
    assert (twin.rows, twin.columns, twin.version, twin.attributes) == (5, 2, 9, "none")
    assert (f"{twin}\n", twin.count_squares()) == (printed(2, "O,0,0"), 4)


def test_a_subclass_can_choose_what_is_pickled():
    bot = Careful(2)
    bot.score, bot.log = 1, (line for line in "a generator cannot be pickled")
    twin = copy.deepcopy(pickled(5)(bot))
    assert (twin.score, hasattr(twin, "log"), hasattr(bot, "log")) == (3, False, True)


def test_from_text_calls_an_init_that_needs_only_a_width():
    bot = Bot.from_text(".O.")
    assert (type(bot), bot.name, bot.history, columns_of(bot)) == (Bot, "bot", [], "- O -")
    slotted = Slotted.from_text(".O.")  # the width is not taken for its secret
    assert (type(slotted), columns_of(slotted)) == (Slotted, "- O -")
    with pytest.raises(AttributeError):
        slotted.secret()
