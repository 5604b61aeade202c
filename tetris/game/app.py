"""The animated game's state: the menu, a game, its pause. It takes keys and elapsed time."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from tetris.game import scores
from tetris.game.controls import MOVES, action_of
from tetris.game.engine import Game
from tetris.game.rules import PAUSE, RULES, Rules
from tetris.game.shapes import ShapeList

MENU = NEW_GAME, RULE_SET, SPEED, CRAZY, BEST = (
    "New game",
    "Rules",
    "Speed",
    "Crazy mode",
    "Best scores",
)


@dataclass
class App:
    """The state of the animated game: its menu, the game in play and the best scores."""

    rules: Rules
    seed: int | None = None
    speed: int = 1
    crazy: bool = False
    shapes: ShapeList | None = None
    score_file: Path | None = None  # None is the user's own

    choice: str = NEW_GAME
    game: Game | None = None
    paused: bool = False
    show_memory: bool = False
    show_scores: bool = False
    until_fall: float = 0
    best: dict[str, list[scores.Score]] = field(default_factory=dict)
    message: str = ""
    quitting: bool = False
    _recorded: bool = False

    @property
    def running(self) -> bool:
        return bool(self.game and not self.game.over and not self.paused)

    def offers(self, item: str) -> bool:
        return {SPEED: bool(self.rules.speeds[1:]), CRAZY: self.rules.takes_shapes}.get(item, True)

    def press(self, key: str) -> None:
        if key == "q":
            self.quitting = True
        elif self.game:
            self._press_in_game(self.game, key)
        elif not self.show_scores:
            self._press_in_menu(key)
        elif key in ("left", "right"):
            self._change(RULE_SET, 1 if key == "right" else -1)
        elif key in ("enter", "space"):
            self.show_scores, self.message = False, ""

    def pass_time(self, seconds: float) -> None:
        """Only this moves the clock, so no key changes when the piece next falls."""
        if not (self.game and self.running):
            return
        self.until_fall -= seconds
        if self.until_fall <= 0:
            self.game.tick()
            # Lateness is made up, so that the pace does not drift; a long stall is not.
            interval = self.game.seconds_per_row
            self.until_fall = interval + (self.until_fall if self.until_fall > -interval else 0)
            if self.game.over:
                self.record_score()

    def record_score(self) -> None:
        game = self.game
        if not game or self._recorded or not (game.over or game.rows_removed):
            return
        self._recorded = True
        crazy = self.crazy and self.offers(CRAZY)
        score = scores.Score(game.score, game.rows_removed, game.speed, crazy, str(date.today()))
        try:
            self.message = scores.record(self._score_file(), self.rules.name, score).strip()
        except scores.ScoreError as error:
            self.message = str(error)

    def _score_file(self) -> Path:
        return self.score_file or scores.default_path()

    def _start(self) -> None:
        self.game = Game(
            self.rules.name,
            seed=self.seed,
            speed=self.speed if self.offers(SPEED) else 1,
            crazy=self.crazy and self.offers(CRAZY),
            shapes=self.shapes if self.rules.takes_shapes else None,
        )
        self.paused, self.message, self._recorded = False, "", False
        self.until_fall = self.game.seconds_per_row

    def _press_in_game(self, game: Game, key: str) -> None:
        action = PAUSE if key == "p" else action_of(game, key)
        if key == "m":
            self.show_memory = not self.show_memory
        elif self.running and action in MOVES:
            MOVES[action](game)
            if game.over:
                self.record_score()
        elif action == PAUSE and not game.over:
            self.paused = not self.paused
        elif key == "enter" and game.over:
            self._start()
        elif key == "b" and not self.running:
            self.record_score()
            self.game = None

    def _press_in_menu(self, key: str) -> None:
        items = [item for item in MENU if self.offers(item)]
        if key in ("up", "down"):
            step = 1 if key == "down" else -1
            self.choice = items[(items.index(self.choice) + step) % len(items)]
        elif key in ("enter", "space") and self.choice == NEW_GAME:
            self._start()
        elif key in ("enter", "space") and self.choice == BEST:
            self.show_scores, self.best, self.message = True, {}, ""
            try:
                self.best = scores.load(self._score_file())
            except scores.ScoreError as error:
                self.message = str(error)
        elif key in ("left", "right", "enter", "space"):
            self._change(self.choice, -1 if key == "left" else 1)

    def _change(self, item: str, step: int) -> None:
        if item == RULE_SET:
            names = list(RULES)
            self.rules = RULES[names[(names.index(self.rules.name) + step) % len(names)]]
        elif item == SPEED:
            speeds = self.rules.speeds
            self.speed = speeds[(speeds.index(self.speed) + step) % len(speeds)]
        elif item == CRAZY:
            self.crazy = not self.crazy
