"""Make calls on a student's class, and get outcomes back."""

import signal
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from tetris.homework.assignment import Edition
from tetris.homework.runner import protocol, time_limits
from tetris.homework.runner.channel import Channel, Reply, Silence
from tetris.homework.runner.errors import MachineError, Unrunnable
from tetris.homework.runner.required_methods import RequiredMethods
from tetris.memory.model.mistake import Cause, Kind, Mistake
from tetris.memory.model.outcome import Leak, Moment, Outcome, SourceLine
from tetris.memory.model.snapshot import Columns, Site, Snapshot, Snapshots
from tetris.script.calls import Call, Method

LOAD_SECONDS = 8.0  # for C++'s globals, or one statement at the top level of a Python file
_START_SECONDS = 30.0
_ANSWER_SECONDS = 0.3  # for a driver to say where it was interrupted
_WORK_OF_AN_ARRAY = 100  # in steps, to report one
_IDENTITIES = 10**6  # of one game's arrays
_LIMIT_SIGNALS = {
    "SIGKILL": "was killed, probably by a limit on memory or processor time",
    "SIGXCPU": "ran into the limit on processor time (RLIMIT_CPU)",
}

Connect: TypeAlias = Callable[[Sequence[str]], Channel]  # starts a driver, with some arguments


class _Seen:
    """What the replies have said so far of a call that is running."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []
        self.start: Moment | None = None
        self.moments: list[Moment] = []
        self.passed: list[tuple[Site, ...]] = []  # since the last moment
        self.truncated = False

    def outcome(self, call: Call, before: Snapshots) -> Outcome:
        """As it is if the call never returns."""
        return Outcome(
            call,
            before,
            None,
            mistakes=tuple(self.mistakes),
            moments=tuple(self.moments),
            truncated=self.truncated,
            start=self.start,
        )


class Player(ABC):
    """Speaks protocol.py over any channel, and starts the driver again if the class ends it."""

    games_share_state = False  # what one game leaves in a global can reach the next
    counts_quickly = False  # counting steps does not slow the class down

    def __init__(self, connect: Connect) -> None:
        self.methods: frozenset[Method] = frozenset()  # those that the class has
        self.built_by = ""  # a sentence that names the compiler, if there is one
        self.remarks: list[str] = []  # on anything unusual in how it was built and loaded
        self.used_files: set[str] = set()
        self.seen_members: list[str] = []  # the fields beyond the three that the driver has met
        self.boards: Snapshots = {}
        self.work = 0  # so far: the steps of the class, and the cells of the boards that it left
        self._connect = connect
        self._channel: Channel | None = None
        self._opening = ""  # commands that wait for the next call
        self._owed = 0  # replies
        self._games = 0
        self._slots: dict[str, int] = {}
        self._history: list[Call | None] = []
        self._raw_boards: dict[str, Any] = {}
        self._limits = time_limits.TimeLimits(counts_quickly=self.counts_quickly)
        self._commands: list[str] = []  # of this game, one for each entry of the history
        self._most_steps = 0  # as the driver was last told
        self._steps = 0  # of the latest call

    @abstractmethod
    def locate_all(self, sites: Iterable[Site]) -> Mapping[Site, SourceLine | None]:
        """For each site, its innermost frame that is in the student's own files."""

    @abstractmethod
    def required(self, edition: Edition | None) -> RequiredMethods:
        """With no edition, it is told from what the loaded class has."""

    def locate(self, site: Site) -> SourceLine | None:
        return self.locate_all([site])[site]

    def stack(self, site: Site) -> list[SourceLine]:
        """All of a site's frames that are in the student's own files, innermost first."""
        frames = protocol.frames_of(site)
        return list(filter(None, map(self.locate_all(frames).get, frames)))

    def load(self) -> None:
        """Start the driver and learn the class's methods, or raise why that cannot be done."""
        greeting = self._greet()
        if isinstance(greeting, Mistake):
            when = "" if greeting.kind is Kind.NO_SUBMISSION else "Before any call, "
            detail = " ".join([f"{when}{greeting.detail}.", *self._left_out()])
            refusal = Unrunnable(greeting.kind, detail, self.locate(greeting.site))
            refusal.used = self.used_files
            raise refusal
        self.methods = frozenset(map(protocol.method_of, greeting["methods"].split()))
        self.remarks += [*self._left_out(), *greeting.get("remarks", ())]

    def forget_games(self) -> None:
        """Make sure that the next game sees nothing that an earlier one left in a global."""
        reply = None
        if self.games_share_state and self._channel and not self._owed:  # it is slow to start
            self._channel.spent = 0
            self._channel.send("changed 0;")
            reply = self._receive(time_limits.CALL_SECONDS)
        if not isinstance(reply, dict) or reply.get("changed", True):
            self.close()

    def forgive_the_clock(self) -> None:
        """Give a method its full time again. Unlike steps, seconds may be the machine's fault."""
        self._limits.forgive_the_clock()

    def begin(self) -> None:
        """Start a game with no boards. Its arrays share no identity with an earlier game's."""
        if self._owed:
            self.close()
        self._games += 1
        self._opening = f"game {self._games * _IDENTITIES};"
        self.boards, self._slots, self._history, self._raw_boards = {}, {}, [], {}
        self._commands, self._most_steps = [], 0

    def record(self, moments: int) -> None:
        """From the next call on, report up to so many moments."""
        self._opening += f"record {moments};"

    def play(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        """Send the calls at once. A call that does not return ends the game."""
        for call in calls:
            self._slots.setdefault(call.board, len(self._slots))
        self._limit_steps(calls)
        commands = [protocol.call_command(call, self._slots) for call in calls]
        self._send(commands)
        for call, command in zip(calls, commands, strict=True):
            self._history.append(call)
            self._commands.append(command)
            outcome = self._outcome(call)
            yield outcome
            if outcome.after is None:
                return

    def put(self, name: str, columns: Columns, construct: bool, by_new: bool) -> bool:
        """Write a board into the class's fields. If that fails, the game has ended."""
        slot = self._slots.setdefault(name, len(self._slots))
        call = Call(Method.NEW, (len(columns),), name)
        self._limit_steps([call])
        self._commands.append(protocol.put_command(slot, columns, construct, by_new))
        self._send(self._commands[-1:])
        self._history.append(None)
        return self._outcome(call).returned

    def again(self, origin: Site, byte: int) -> Outcome:
        """The latest call once more, on the side, with `byte` in what `origin` leaves unset."""
        raise NotImplementedError("only a driver that reports rubbish is asked about it")

    def close(self) -> int:
        channel, self._channel, self._owed = self._channel, None, 0
        return channel.close() if channel else 0

    def _limit_steps(self, calls: Sequence[Call]) -> None:
        most = self._limits.steps(calls, self.boards)
        if most != self._most_steps:
            self._opening += f"steps {most};"
            self._most_steps = most

    def _left_out(self) -> list[str]:
        """A sentence for each part of the code that had to be left out for the class to load."""
        return []

    def _greet(self) -> Reply | Mistake:
        """Start afresh. The answer has the class's methods, unless it cannot be loaded."""
        self._start(())
        return self._greeting(self._receive(LOAD_SECONDS))

    def _start(self, arguments: Sequence[str]) -> Channel:
        self.close()
        self._channel = channel = self._connect(arguments)
        if isinstance(self._receive(_START_SECONDS), Silence):
            raise MachineError(
                f"the driver does not start (status {self.close()}): is there a limit on "
                "memory or processes, or a scratch folder that forbids running programs?"
            )
        return channel

    def _greeting(self, reply: Reply | Silence) -> Reply | Mistake:
        if isinstance(reply, Silence):
            return self._silenced(reply, LOAD_SECONDS)
        if "mistake" in reply:
            return protocol.mistake_from(reply)
        return reply if "methods" in reply else self._silenced(Silence.ENDED, LOAD_SECONDS)

    def _send(self, commands: list[str]) -> None:
        if self._channel is None and isinstance(greeting := self._greet(), Mistake):
            raise MachineError(f"the class loaded once, and then not again: {greeting.detail}")
        assert self._channel
        self._channel.send(self._opening + "".join(commands))
        self._opening, self._owed = "", len(commands)

    def _receive(self, seconds: float) -> Reply | Silence:
        assert self._channel
        reply = self._channel.receive(seconds)
        if isinstance(reply, dict):
            if "machine" in reply:
                raise MachineError(reply["machine"])
            if "used" in reply:
                self.used_files.update(reply["used"])
            if reply.get("extra"):
                self.seen_members += [n for n in reply["extra"] if n not in self.seen_members]
        return reply

    def _outcome(self, call: Call) -> Outcome:
        assert self._channel
        seconds = self._limits.seconds(call.method)
        self._channel.spent = 0
        before, seen, work = self.boards, _Seen(), self.work
        mistakes = seen.mistakes
        while isinstance(reply := self._receive(seconds), dict) and "end" not in reply:
            if "result" in reply:
                leaks = self._take_result(reply)
                return seen.outcome(call, before)._replace(
                    after=self.boards,
                    result=reply["result"],
                    leaks=leaks,
                    path=reply.get("path", 0),
                    is_costly=self.work - work > time_limits.COSTLY_WORK,
                )
            self._take_note(reply, seen)

        self._owed = self._steps = 0
        if isinstance(reply, Silence):
            mistakes.append(self._silenced(reply, time_limits.CALL_SECONDS))
        elif not mistakes or mistakes[-1].is_survivable:
            mistakes.append(sudden_end(reply["end"]))
        if mistakes[-1].kind in (Kind.HANG, Kind.MEMORY_LIMIT):
            mistakes[-1] = self._limits.note_stop(call.method, mistakes[-1])
            self.work += self._most_steps
        is_costly = not self._channel or mistakes[-1].cause is Cause.STACK_OVERFLOW
        is_costly = is_costly or mistakes[-1].kind is Kind.MEMORY_LIMIT
        self.work += time_limits.COSTLY_WORK * is_costly
        return seen.outcome(call, before)._replace(is_costly=is_costly)

    def _take_result(self, reply: Reply) -> tuple[Leak, ...]:
        """Note what a call that has returned leaves behind."""
        assert self._channel
        self._owed -= 1
        self.boards = self._snapshots(reply["boards"])
        self._steps, leaks = reply["steps"], reply["leaks"]
        arrays = [each for board in self.boards.values() for each in board.columns.values()]
        self.work += self._steps + sum([_WORK_OF_AN_ARRAY + each.size for each in arrays])
        self._limits.note_return(self._steps, self._channel.spent, self.boards)
        return tuple([Leak(protocol.array_from(a), self._history[n], by) for a, n, by in leaks])

    def _take_note(self, reply: Reply, seen: _Seen) -> None:
        """Of a reply that comes while a call runs."""
        if "passes" in reply:
            seen.passed.append(tuple(reply["passes"]))
        elif "start" in reply:
            seen.start = self._moment(reply, seen)
        elif "repeat" in reply:
            repeat = protocol.mistake_from(reply)
            seen.moments.append(self._moment(reply, seen)._replace(repeat=repeat))
        elif "mistake" in reply:
            mistake = protocol.mistake_from(reply, self._most_steps if self.counts_quickly else 0)
            seen.mistakes.append(mistake)
            if seen.start or seen.moments:
                seen.moments.append(self._moment(reply, seen)._replace(mistake=mistake))
        elif "at" in reply:
            seen.moments.append(self._moment(reply, seen))
        elif "truncated" in reply:
            seen.truncated = True

    def _moment(self, reply: Reply, seen: _Seen) -> Moment:
        last = seen.moments[-1] if seen.moments else seen.start
        unattached = last.unattached if last else ()
        if "boards" in reply:
            self.boards = self._snapshots(reply["boards"])
            unattached = tuple(map(protocol.unattached_from, reply["unattached"]))
        passed, seen.passed = tuple(seen.passed), []
        return Moment(tuple(reply["at"]), self.boards, unattached, passed=passed)

    def _snapshots(self, raw: dict[str, Any]) -> dict[str, Snapshot]:
        """A board that has not changed keeps its very snapshot, which the judge then skips."""
        boards = {}
        for name, slot in self._slots.items():
            if board := raw.get(key := str(slot)):
                unchanged = board == self._raw_boards.get(key)
                boards[name] = self.boards[name] if unchanged else protocol.snapshot_from(board)
        self._raw_boards = raw
        return boards

    def _silenced(self, silence: Silence, seconds: float) -> Mistake:
        assert self._channel
        if silence is Silence.ENDED:
            return sudden_end(self.close())
        self._channel.interrupt()
        while isinstance(reply := self._receive(_ANSWER_SECONDS), dict) and "mistake" not in reply:
            self._channel.spent += 0.001  # so that a flood of other replies ends too
        self.close()
        site = tuple(reply["at"]) if isinstance(reply, dict) else None
        if silence is Silence.TOO_LARGE:
            kind, detail = Kind.MEMORY_LIMIT, f"it takes over {protocol.MEMORY_BYTES // 2**20} MiB"
        elif self.counts_quickly:
            kind, detail = Kind.HANG, f"it has not returned after {seconds:g} seconds"
        else:
            kind, detail = Kind.HANG, protocol.RUNS_ON
        return Mistake(kind, detail, site=site, cause=Cause.LIMIT)


def sudden_end(status: int) -> Mistake:
    """For a program that ended and did not say why."""
    if status >= 0:
        return Mistake(Kind.CRASH, f"it ends the program, with status {status}", cause=Cause.EXIT)
    names = {number.value: number.name for number in signal.Signals}
    name = names.get(-status, str(-status))
    if name in _LIMIT_SIGNALS:
        raise MachineError(f"the driver {_LIMIT_SIGNALS[name]}")
    return Mistake(Kind.CRASH, f"the program is ended by signal {name}", cause=Cause.SIGNAL)
