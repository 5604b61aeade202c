"""The player of a class in Python."""

from collections.abc import Iterable

from tetris.homework.assignment import Edition
from tetris.homework.runner import player
from tetris.homework.runner.channel import Reply, Silence
from tetris.homework.runner.index import Sources, source_line
from tetris.homework.runner.player import Connect, Player
from tetris.homework.runner.protocol import frames_of
from tetris.homework.runner.python.index import calls_own_method
from tetris.homework.runner.required_methods import ALWAYS_OWED, RequiredMethods
from tetris.memory.model.mistake import Mistake
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Site
from tetris.script.calls import Method, Spelling

_WAYS_TO_END = {Method.CLEAR, Method.DESTROY}
_MOST_SKIPS = 20
_REASONS = {
    Silence.LATE: "does not finish",
    Silence.TOO_LARGE: "fills the memory",
    Silence.ENDED: "ends Python",
}


class PythonPlayer(Player):
    """Its driver imports the class once, and plays every game in that one interpreter."""

    games_share_state = True

    def __init__(self, connect: Connect, sources: Sources) -> None:
        super().__init__(connect)
        self._sources = sources
        self._skipped: dict[str, str] = {}  # top-level statements, and why they are left out

    def locate_all(self, sites: Iterable[Site]) -> dict[Site, SourceLine | None]:
        return {site: self._line_of(site) for site in set(sites)}

    def _line_of(self, site: Site) -> SourceLine | None:
        for frame in frames_of(site):
            number, _, name = str(frame).partition(":")
            if line := source_line(self._sources, name, int(number)):
                return line
        return None

    def required(self, edition: Edition | None) -> RequiredMethods:
        if edition is Edition.DESTRUCTOR:
            owed = {Method.CLEAR, Method.COPY}
        elif edition is None and self.methods & _WAYS_TO_END == {Method.CLEAR}:
            owed = {Method.CLEAR}
        else:
            owed = {Method.DESTROY}
        unasked = {Method.PRINT, Method.DESTROY}  # checked if they are there
        if edition is None:
            unasked |= {each for each in (Method.CLEAR, Method.COPY) if not self._is_helper(each)}
        wanted = ALWAYS_OWED | owed | (self.methods & unasked)
        return RequiredMethods(wanted, self.methods, Spelling.PYTHON, assigns_by_copy=True)

    def _is_helper(self, method: Method) -> bool:
        """One that the class calls itself may have a job of its own."""
        used = (self._sources.get(name, []) for name in self.used_files)
        return any(calls_own_method("\n".join(lines), method) for lines in used)

    def _greet(self) -> Reply | Mistake:
        """If a top-level statement stops the driver, it is started again without that one."""
        while True:
            reply, statement = self._try_loading()
            is_answer = isinstance(reply, dict) and "input" not in reply
            if is_answer or statement is None or len(self._skipped) >= _MOST_SKIPS:
                return self._greeting(reply)
            self._skipped[statement] = (
                "asks for input" if isinstance(reply, dict) else _REASONS[reply]
            )

    def _try_loading(self) -> tuple[Reply | Silence, str | None]:
        """How it ends, and which statement was running then."""
        channel, statement = self._start(list(self._skipped)), None
        reply = self._receive(player.LOAD_SECONDS)
        while isinstance(reply, dict) and "statement" in reply:
            statement, channel.spent = reply["statement"], 0
            reply = self._receive(player.LOAD_SECONDS)
        return reply, statement

    def _left_out(self) -> list[str]:
        sentences = []
        for statement, reason in self._skipped.items():
            number, _, name = statement.partition(":")
            sentences.append(f"The top-level code at {name}:{number} {reason}, so it is left out.")
        return sentences
