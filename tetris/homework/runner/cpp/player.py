"""The player of a class in C++."""

from collections.abc import Callable, Iterable, Mapping

from tetris.homework.assignment import Edition
from tetris.homework.runner.player import Connect, Player
from tetris.homework.runner.required_methods import ALWAYS_OWED, RequiredMethods
from tetris.memory.model.outcome import Outcome, SourceLine
from tetris.memory.model.snapshot import Site
from tetris.script.calls import COPYING, Call, Method, Spelling

_STEPS_WITH_A_GUESS = 20_000  # more than the call took; a guess can make a loop very long
_NAMES: dict[str, str] = {Method.COPY: "the copy constructor", Method.ASSIGN: "operator="}


class CppPlayer(Player):
    """Its driver is linked with the class, and plays each game on fresh memory."""

    counts_quickly = True

    def __init__(
        self,
        connect: Connect,
        locate: Callable[[Iterable[Site]], Mapping[Site, SourceLine | None]],
    ) -> None:
        super().__init__(connect)
        self._locate = locate
        self._twin: CppPlayer | None = None  # it repeats calls, while our own game goes on

    def locate_all(self, sites: Iterable[Site]) -> Mapping[Site, SourceLine | None]:
        return self._locate(sites)

    def again(self, origin: Site, byte: int) -> Outcome:
        twin = self._twin = self._twin or CppPlayer(self._connect, self._locate)
        *earlier, last = self._commands
        call = self._history[-1]
        assert call
        twin.begin()
        twin._slots, twin._history = self._slots, self._history
        most = _STEPS_WITH_A_GUESS + 4 * self._steps
        twin._send([*earlier, f"guess {origin} {byte};steps {most};{last}"])
        for _ in earlier:
            if not (outcome := twin._outcome(call)).returned:
                return outcome
        return twin._outcome(call)

    def close(self) -> int:
        if self._twin:
            self._twin.close()
        return super().close()

    def required(self, edition: Edition | None) -> RequiredMethods:
        wanted, offered = ALWAYS_OWED | {Method.DESTROY}, self.methods
        if (edition or self._edition()) is Edition.DESTROY:
            return RequiredMethods(wanted, offered, Spelling.CPP, _NAMES, "Edition: destroy().")
        if Method.DESTRUCTOR in offered:
            offered |= {Method.DESTROY}
        else:
            offered -= {Method.DESTROY}
        wanted |= {Method.CLEAR, *COPYING}
        remark = "Edition: a destructor, clear(), copying and assignment."
        return RequiredMethods(
            wanted, offered, Spelling.CPP, _NAMES, remark, ends_by_destructor=True
        )

    def _edition(self) -> Edition:
        has_clear = Method.CLEAR in self.methods
        by_name = Edition.DESTRUCTOR if has_clear else Edition.DESTROY
        names_decide = has_clear != (Method.DESTROY in self.methods)
        if names_decide or not {Method.NEW, Method.DESTRUCTOR} <= self.methods:
            return by_name
        # Either name can be a mere helper, so see whether the destructor does the freeing.
        self.begin()
        *_, last = self.play([Call(Method.NEW, (2,), "t"), Call(Method.DESTRUCTOR, (), "t")])
        if not last.returned:
            return by_name
        frees = len(last.leaks) < len(last.before["t"].arrays())
        return Edition.DESTRUCTOR if frees else Edition.DESTROY
