"""One engine for every rule set. It takes moves and ticks, and knows nothing of time."""

from collections.abc import Iterable
from copy import copy, deepcopy
from enum import Enum
from itertools import tee
from string import ascii_letters, digits
from typing import Any, NamedTuple, Self

from tetris import arguments
from tetris.board import Tetris
from tetris.errors import FormatError, TetrisError, quoted, wrong_type
from tetris.game import rules as rule_sets
from tetris.game.rules import RULES, Rules
from tetris.game.shapes import Shape, ShapeList, Square, Squares
from tetris.memory.model.snapshot import printed
from tetris.memory.observation import Observation
from tetris.memory.step import Step, step_of
from tetris.script.calls import Call, Method

STATE_VERSION = 1


class SettingError(TetrisError, ValueError):
    """The rule set does not exist, or has no such setting."""


class Fit(Enum):
    """Whether a piece can be at a place, and if not, what is in its way."""

    FITS = "fits"
    NO_ROOM = "no room"
    OUT_OF_BOARD = "out of the board"


class Falling(NamedTuple):
    """The piece in play. It is never written into the board until it locks."""

    shape: Shape
    column: int
    row: int
    orientation: int = 0

    @property
    def squares(self) -> Squares:
        offsets = self.shape.orientations[self.orientation]
        return tuple((self.column + dx, self.row + dy) for dx, dy in offsets)

    def moved(self, columns: int = 0, rows: int = 0, turns: int = 0) -> "Falling":
        orientation = (self.orientation + turns) % len(self.shape.orientations)
        return Falling(self.shape, self.column + columns, self.row + rows, orientation)


class Game:
    """A game whose locked squares live in `board`. The same seed and moves give the same game.

    >>> game = Game("blocky")
    >>> game.falling.squares
    ((5, 14), (4, 14), (6, 14), (7, 14))
    >>> game.turn(), game.move_down(), game.turn()
    (False, True, True)
    """

    def __init__(
        self,
        rules: str = rule_sets.FALLING_BLOCKS.name,
        *,
        seed: int | None = None,
        speed: int = 1,
        crazy: bool = False,
        shapes: ShapeList | None = None,
    ) -> None:
        self.speed = arguments.integer(speed, "speed")
        self.rule_set = _checked(rules, self.speed, crazy, shapes)
        self.shapes_in_play = _in_play(self.rule_set.shapes, shapes or ShapeList(), crazy)
        seed = seed if seed is None else arguments.integer(seed, "seed")
        self._seed = self.rule_set.usual_seed() if seed is None else seed
        self._order, self._dealt = self.rule_set.deal(self._seed, len(self.shapes_in_play)), 0
        self._upcoming = self._deal()
        self.board = Tetris(self.rule_set.width)
        self.score = self.rows_removed = 0
        self.last_lock: tuple[Step, ...] = ()
        self.falling: Falling | None = None
        self._spawn()

    @property
    def height(self) -> int:
        return self.rule_set.height

    @property
    def over(self) -> bool:
        return self.falling is None

    @property
    def next_shape(self) -> Shape | None:
        """None where the rules have no preview."""
        return self._upcoming if self.rule_set.preview else None

    @property
    def level(self) -> int:
        step = self.rule_set.points_per_level
        return self.score // step if step else 0

    @property
    def seconds_per_row(self) -> float:
        return self.rule_set.milliseconds(self.level, self.speed) / 1000

    def fit(self, squares: Iterable[Square]) -> Fit:
        """Whether (column, row) squares could hold a piece. Bounds are judged first."""
        squares = tuple(squares)
        if not all(0 <= x < self.board.width and 0 <= y < self.height for x, y in squares):
            return Fit.OUT_OF_BOARD
        return Fit.NO_ROOM if any(self.board.cell(*s) != " " for s in squares) else Fit.FITS

    def move_left(self) -> bool:
        return self._move(columns=-1)

    def move_right(self) -> bool:
        return self._move(columns=+1)

    def turn(self, clockwise: bool = True) -> bool:
        return self._move(turns=1 if clockwise else -1)

    def move_down(self) -> bool:
        """If the piece cannot move down it locks, full rows go, and the next piece appears."""
        moved = self._move(rows=-1)
        if self.falling and not moved:
            self._lock(self.falling)
        return moved

    def tick(self) -> None:
        """Let gravity act once. Call it every `seconds_per_row`."""
        self.move_down()

    def drop(self) -> None:
        """Move down until the piece locks."""
        while self.move_down():
            pass

    def __str__(self) -> str:
        """Top row first: `.` is empty, `*` the falling piece, and the rest are locked squares."""
        falling = self.falling.squares if self.falling else ()
        return "\n".join(
            "".join(
                "*" if (x, y) in falling else self.board.cell(x, y) for x in range(self.board.width)
            ).replace(" ", ".")
            for y in reversed(range(self.height))
        )

    def __copy__(self) -> Self:
        """Independent of this game, and dealt the same pieces."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.board = self.board.copy()
        self._order, twin._order = tee(self._order)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = copy(self)
        twin.board = deepcopy(self.board, memo)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        shapes, falling, lock = self.shapes_in_play, self.falling, self.last_lock[:1]
        return {
            "version": STATE_VERSION,
            "rules": self.rule_set.name,
            "shapes": [tuple(shape) for shape in shapes],
            "seed": self._seed,
            "dealt": self._dealt,
            "counts": (self.speed, self.score, self.rows_removed),
            "board": self.board,
            "falling": falling and (shapes.index(falling.shape), *falling[1:]),
            "last_lock": [(s.change.before.contents(), *s.change.call.args) for s in lock],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state.get("version")) != STATE_VERSION:
            raise FormatError(
                f"this game was pickled in format {quoted(version)}, and this release reads "
                f"format {STATE_VERSION}: upgrade dynamic-tetris"
            )
        self.rule_set, self._seed, self._dealt = RULES[state["rules"]], state["seed"], 0
        self.shapes_in_play = shapes = tuple(Shape(*each) for each in state["shapes"])
        self.speed, self.score, self.rows_removed = state["counts"]
        self._order = self.rule_set.deal(self._seed, len(shapes))
        for _ in range(state["dealt"]):
            self._upcoming = self._deal()
        falling = state["falling"]
        self.falling = falling and Falling(shapes[falling[0]], *falling[1:])
        self.last_lock = ()
        for columns, squares, letter in state["last_lock"]:  # its steps are measured again
            self.board = Tetris.from_text(printed(columns))
            self._change_board(Method.PLACE, squares, letter)
            self._change_board(Method.REMOVE_FULL_ROWS)
        self.board = state["board"]

    def _deal(self) -> Shape:
        self._dealt += 1
        return self.shapes_in_play[next(self._order)]

    def _move(self, columns: int = 0, rows: int = 0, turns: int = 0) -> bool:
        piece = self.falling and self.falling.moved(columns, rows, turns)
        if piece is None or not (self._may_appear(piece) if turns else self._fits(piece)):
            return False
        self.falling = piece
        return True

    def _fits(self, piece: Falling) -> bool:
        return self.fit(piece.squares) is Fit.FITS

    def _may_appear(self, piece: Falling) -> bool:
        stuck = self.rule_set.must_be_able_to_fall and not self._fits(piece.moved(rows=-1))
        return self._fits(piece) and not stuck

    def _lock(self, piece: Falling) -> None:
        self.last_lock = ()
        self._change_board(Method.PLACE, piece.squares, piece.shape.letter)
        rows = self._change_board(Method.REMOVE_FULL_ROWS)
        self.rows_removed += rows
        if self.rule_set.points:
            self.score += self.rule_set.points(rows, self.speed)
        self.falling = None
        if self.rule_set.limit is None or all(y < self.rule_set.limit for _, y in piece.squares):
            self._spawn()

    def _change_board(self, method: Method, *args: Any) -> Any:
        observation = Observation(self.board)
        result = getattr(self.board, method)(*args)
        self.last_lock += (step_of(observation.finish(self.board, Call(method, args))),)
        return result

    def _spawn(self) -> None:
        piece = Falling(self._upcoming, *self.rule_set.spawn(self._upcoming))
        if self._may_appear(piece):
            self.falling, self._upcoming = piece, self._deal()


def _checked(name: str, speed: int, crazy: bool, shapes: ShapeList | None) -> Rules:
    if not isinstance(name, str) or name not in RULES:
        raise SettingError(f"the rule sets are {', '.join(RULES)}, not {quoted(name)}")
    if not isinstance(shapes, ShapeList | None):
        raise wrong_type("shapes", "what load_shapes returns", shapes)
    rules = RULES[name]
    if speed not in rules.speeds:
        fastest = rules.speeds[-1]
        allowed = f"has speeds 1 to {fastest}" if fastest > 1 else "has only speed 1"
        raise SettingError(f"{name} {allowed}, not {quoted(speed)}")
    if (crazy or shapes) and not rules.takes_shapes:
        raise SettingError(f"{name} has no crazy mode and takes no shapes; falling-blocks does")
    return rules


def _in_play(own: ShapeList, added: ShapeList, crazy: bool) -> tuple[Shape, ...]:
    """The shapes in play, each with a letter by which a locked square finds its colour."""
    dealt: list[Shape] = []
    for shapes, in_play in (own, added):
        for shape in shapes if crazy else shapes[:in_play]:
            taken = {each.letter for each in dealt}
            letters = shape.name[:1].upper() + ascii_letters + digits
            free = next(c for c in letters if c.isascii() and c.isalnum() and c not in taken)
            dealt.append(shape._replace(letter=shape.letter or free))
    return tuple(dealt)
