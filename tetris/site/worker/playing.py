"""Play the page's script within the site's limits, as far as it is sound."""

import re
from typing import Any, NamedTuple

from tetris.board import Tetris
from tetris.errors import FormatError
from tetris.files.reader import Source
from tetris.memory.model.recording import TracedCall
from tetris.memory.script_trace import TracedBoards
from tetris.script.boards import Boards
from tetris.script.calls import QUERIES, WIDENING, Call, Method
from tetris.script.lines import ScriptLine, parse
from tetris.script.parser import COMPILE_ADVICE
from tetris.script.player import Player, require_a_board
from tetris.script.statements import Extent
from tetris.site import limits

SCRIPT_NAME = "script.tetris"


class ScriptStep(NamedTuple):
    """A call that can change a board, and where it is written."""

    call: Call
    line: ScriptLine
    extent: Extent


class _ListedBoards(Boards):
    """They only list their calls. Tracing every one would take too long between two keys."""

    def __init__(self, board_class: type[Tetris]) -> None:
        super().__init__(board_class)
        self.calls: list[Call] = []

    def perform(self, call: Call) -> Any:
        if call.method in QUERIES:
            return super().perform(call)
        _require(len(self.calls) + 1, limits.CALLS)
        if call.method == Method.NEW and isinstance(call.args[0], int):
            _require(call.args[0], limits.COLUMNS, least=1)
        elif call.method in WIDENING:
            _require(self[call.board].width + 1, limits.COLUMNS)
        result = super().perform(call)
        self.calls.append(call)
        return result


class PlayedScript:
    """Its steps and its output, up to its `error` if it has one."""

    def __init__(self, text: str, board_class: type[Tetris]) -> None:
        self.source = Source.of(text, SCRIPT_NAME)
        self.steps: list[ScriptStep] = []
        self.output = ""
        self.error: FormatError | None = None
        self._board_class = board_class
        try:
            _require(len(text), limits.CHARACTERS)
            self._play()
        except FormatError as error:
            self.error = error

    def _play(self) -> None:
        boards = _ListedBoards(self._board_class)
        player = Player(boards, self._write)
        for line, extent in player.play(parse(self.source)):
            self.steps += [ScriptStep(c, line, extent) for c in boards.calls[len(self.steps) :]]
        player.finish()
        require_a_board(self.source, boards)

    def _write(self, text: str) -> None:
        _require(len(self.output) + len(text), limits.PRINTED)
        self.output += text

    def require_sound(self) -> None:
        if self.error:
            words = in_page_words(str(self.error))
            raise FormatError(f"First mend the script, under Try it.\n\n{words}")

    def words(self) -> set[str]:
        """In lower case. Every name that it uses is among them."""
        return set(re.findall(r"\w+", "\n".join(self.source.lines()).lower()))

    def step_at(self, line: int) -> int:
        """The last that begins in this line or above it, or else the first."""
        return max(0, sum(step.line.number <= line for step in self.steps) - 1)

    def traced(self, number: int) -> tuple[TracedCall, Boards]:
        """One step, and the boards as it leaves them."""
        boards = TracedBoards(self._board_class)
        for step in self.steps[:number]:
            Boards.perform(boards, step.call)  # unwatched
        call, line, extent = self.steps[number]
        boards.perform(call)
        [traced] = boards.take_calls()
        return traced.at(line.place(extent), line.text[slice(*extent)]), boards


def in_page_words(message: str) -> str:
    """On the page, the script is no file, and there is no command to add a flag to."""
    message = re.sub(rf"(;|, or,) {re.escape(COMPILE_ADVICE)}", "", message)
    message = re.sub(rf"(?m)^{re.escape(SCRIPT_NAME)}:(\d+):\d+:", r"Script line \1:", message)
    return message.removeprefix(f"{SCRIPT_NAME}: ")


def _require(amount: int, limit: limits.Limit, least: int = 0) -> None:
    if not least <= amount <= limit.most:
        raise FormatError(limit.refusal)
