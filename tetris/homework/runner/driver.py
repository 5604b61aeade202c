"""Make calls on a student's class, which lives in another process, and get Outcomes back."""

import signal
from collections.abc import Iterator, Sequence
from typing import Any

from tetris.homework.runner import protocol
from tetris.homework.runner.channel import MEMORY_BYTES, Channel, Launch, Reply, Silence
from tetris.homework.runner.process import MachineError
from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import Fault, Lost, Moment, Outcome, Snapshots
from tetris.memory.model.snapshot import Snapshot
from tetris.script.calls import Call, Method

CALL_SECONDS = 4.0
AGAIN_SECONDS = 0.3  # for a method that has hung before
LOAD_SECONDS = 8.0  # for one statement at the top level of a Python file
_IDENTITIES = 10**6  # of one game's arrays
_START_SECONDS = 30.0
_MOST_SKIPS = 20
_LIMIT_SIGNALS = {
    "SIGKILL": "was killed, probably by a limit on memory or processor time",
    "SIGXCPU": "ran into the limit on processor time (RLIMIT_CPU)",
}


class Driver:
    """It is started again whenever the submission takes it down."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.boards: Snapshots = {}
        self.skipped: dict[str, str] = {}  # top-level statements, and why they are left out
        self.used_files: set[str] = set()
        self.extra_members: dict[str, None] = {}
        self._channel: Channel | None = None
        self._opening = ""  # commands that wait for the next call
        self._owed = 0  # replies
        self._games = 0
        self._slots: dict[str, int] = {}
        self._history: list[Call | None] = []
        self._raw: dict[str, Any] = {}
        self._hung: set[str] = set()
        self._slowest = 0.0

    @property
    def is_running(self) -> bool:
        return self._channel is not None

    def greet(self) -> Reply | Fault:
        """Start afresh. The answer has the class's methods, unless it cannot be loaded."""
        while True:
            self.close()
            command = [*self.launch.command, *self.skipped]
            self._channel = channel = Channel(self.launch._replace(command=command))
            if isinstance(self._receive(_START_SECONDS), Silence):
                raise MachineError(
                    f"the driver does not start (status {self.close()}): is there a limit on "
                    "memory or processes, or a scratch folder that forbids running programs?"
                )
            statement = None
            while not isinstance(reply := self._receive(LOAD_SECONDS), Silence):
                if "statement" not in reply:
                    break
                statement, channel.spent = reply["statement"], 0
            if isinstance(reply, dict) and "methods" in reply:
                return reply
            if isinstance(reply, dict) and "fault" in reply:
                return protocol.fault(reply)
            if statement is None or len(self.skipped) >= _MOST_SKIPS:
                return self._silenced(Silence.ENDED if isinstance(reply, dict) else reply, 0)
            reasons = {Silence.LATE: "does not finish", Silence.TOO_LARGE: "fills the memory"}
            self.skipped[statement] = (
                "asks for input" if isinstance(reply, dict) else reasons.get(reply, "ends Python")
            )

    def begin(self) -> None:
        """Start a game with no boards. Its arrays share no identity with an earlier game's."""
        if self._owed:
            self.close()
        self._games += 1
        self._opening = f"game {self._games * _IDENTITIES};"
        self.boards, self._slots, self._history, self._raw = {}, {}, [], {}

    def record(self, moments: int) -> None:
        """From the next call on, report up to so many moments."""
        self._opening += f"record {moments};"

    def play(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        """Send the calls at once. A call that does not return ends the game."""
        commands = [protocol.call_command(call, self._slots_for(call.board)) for call in calls]
        self._send(commands)
        for call in calls:
            self._history.append(call)
            outcome = self._outcome(call)
            yield outcome
            if outcome.after is None:
                return

    def put(
        self, name: str, heights: Sequence[int], arrays: Sequence[str], construct: bool
    ) -> bool:
        """Write a board into the class's fields. If that fails, the game has ended."""
        self._send([protocol.put_command(self._slots_for(name)[name], heights, arrays, construct)])
        self._history.append(None)
        return self._outcome(Call(Method.NEW, (len(heights),), name)).after is not None

    def close(self) -> int:
        channel, self._channel, self._owed = self._channel, None, 0
        return channel.close() if channel else 0

    def _slots_for(self, name: str) -> dict[str, int]:
        self._slots.setdefault(name, len(self._slots))
        return self._slots

    def _send(self, commands: list[str]) -> None:
        if self._channel is None and isinstance(fault := self.greet(), Fault):
            raise MachineError(f"the class loaded once, and then not again: {fault.detail}")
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
        return reply

    def _outcome(self, call: Call) -> Outcome:
        assert self._channel
        channel, before = self._channel, self.boards
        again = call.method in self._hung
        seconds = min(CALL_SECONDS, AGAIN_SECONDS + 4 * self._slowest) if again else CALL_SECONDS
        channel.spent = 0
        faults: list[Fault] = []
        moments: list[Moment] = []
        cut = False
        while isinstance(reply := self._receive(seconds), dict) and "end" not in reply:
            if "result" in reply:
                self._owed -= 1
                self._slowest = max(self._slowest, channel.spent)
                self.extra_members |= dict.fromkeys(reply.get("extra", ()))
                self.boards = self._snapshots(reply["boards"])
                lost = [Lost(protocol.block(a), self._history[n], h) for a, n, h in reply["lost"]]
                seen = tuple(faults), tuple(lost), tuple(moments)
                return Outcome(call, before, self.boards, reply["result"], *seen, cut)
            if "fault" in reply:
                faults.append(protocol.fault(reply))
            if "cut" in reply:
                cut = True
            elif "at" in reply and ("fault" not in reply or moments):
                moments.append(self._moment(reply, moments, faults))

        self._owed = 0
        if isinstance(reply, Silence):
            self._hung |= {call.method} if reply is Silence.LATE else set()
            faults.append(self._silenced(reply, CALL_SECONDS))
        elif not faults or faults[-1].access:
            faults.append(sudden_end(reply["end"]))
        return Outcome(call, before, None, None, tuple(faults), (), tuple(moments), cut)

    def _moment(self, reply: Reply, earlier: list[Moment], faults: list[Fault]) -> Moment:
        site = tuple(reply["at"])
        if "boards" in reply:
            loose = tuple(map(protocol.loose, reply["loose"]))
            self.boards = self._snapshots(reply["boards"])
            return Moment(site, self.boards, loose)
        fault = faults[-1] if "fault" in reply else None
        return Moment(site, self.boards, earlier[-1].loose if earlier else (), fault)

    def _snapshots(self, raw: dict[str, Any]) -> dict[str, Snapshot]:
        boards = {}
        for name, slot in self._slots.items():
            if board := raw.get(key := str(slot)):
                unchanged = board == self._raw.get(key)
                boards[name] = self.boards[name] if unchanged else protocol.snapshot(board)
        self._raw = raw
        return boards

    def _silenced(self, silence: Silence, seconds: float) -> Fault:
        assert self._channel
        if silence is Silence.ENDED:
            return sudden_end(self.close())
        self._channel.interrupt()
        while isinstance(reply := self._receive(AGAIN_SECONDS), dict) and "fault" not in reply:
            self._channel.spent += 0.001
        self.close()
        site = tuple(reply["at"]) if isinstance(reply, dict) else None
        if silence is Silence.TOO_LARGE:
            return Fault(Kind.MEMORY_LIMIT, f"it takes over {MEMORY_BYTES >> 20} MiB", site)
        return Fault(
            Kind.HANG, f"it has not returned after {seconds or LOAD_SECONDS:g} seconds", site
        )


def sudden_end(status: int) -> Fault:
    if status >= 0:
        return Fault(Kind.CRASH, f"it ends the program, with status {status}", cause="exit")
    names = {number.value: number.name for number in signal.Signals}
    name = names.get(-status, str(-status))
    if name in _LIMIT_SIGNALS:
        raise MachineError(f"the driver {_LIMIT_SIGNALS[name]}")
    return Fault(Kind.CRASH, f"the program is ended by signal {name}", cause="signal")
