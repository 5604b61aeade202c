"""Named boards of a student's class, each with one of ours beside it to say what is right."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from tetris.errors import FormatError, TetrisError
from tetris.homework.assignment import Assignment
from tetris.homework.debug.through_sharing import Bystanders, reading_of_freed
from tetris.homework.intake.finder import only_submission
from tetris.homework.intake.work import work_of
from tetris.homework.judge.cases import Expected, Reference
from tetris.homework.judge.evidence import ABOUT_SAFETY, ABOUT_SIZES
from tetris.homework.judge.explain.blame import traced_call
from tetris.homework.judge.explain.search import Search
from tetris.homework.judge.findings import TITLES
from tetris.homework.judge.play.one_call import judge
from tetris.homework.judge.settings import settings_from
from tetris.homework.runner.builder import AS_PROCESSES, Builders, running
from tetris.homework.runner.errors import Unrunnable
from tetris.homework.runner.file_choice.neighbours import what_is_withheld
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.process.sandbox.kinds import Sandbox
from tetris.homework.runner.program import Program
from tetris.homework.runner.protocol import MOST_BOARDS, MOST_CELLS, MOST_COLUMNS
from tetris.homework.runner.recorder import Recorder
from tetris.homework.runner.repair import Repairer
from tetris.homework.runner.rubbish import RubbishTrials
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.snapshot import Columns, Site, Snapshot, printed
from tetris.memory.script_trace import Tracing
from tetris.script.calls import CONSTRUCTORS, READ_ONLY, Call, Method
from tetris.script.player import Stopped

MOST_CALLS = 10_000
MOST_MOMENTS = 50_000
STANDARD_ERROR = 2
_MOST_WARNINGS = 20


class StudentBoard:
    """What a script can ask of a student's board: its print, and whether it equals another."""

    def __init__(
        self, width: int, contents: Columns, own_print: Callable[[], str] | None = None
    ) -> None:
        self.width, self.contents, self._own_print = width, contents, own_print
        self.is_dangling = False  # some of its arrays are freed

    def copy(self) -> "StudentBoard":
        other = copy(self)
        other._own_print = None
        return other

    def __str__(self) -> str:
        if self.is_dangling:
            return "(this board points to freed memory, so its print could be anything)"
        return (self._own_print() if self._own_print else printed(self.contents)).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<a board with heights {list(map(len, self.contents[:20]))}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StudentBoard) and self.contents == other.contents


class StudentBoards(Tracing[StudentBoard]):
    """With `records`, each call is traced line by line. Without, mistakes are told to `warn`."""

    def __init__(
        self,
        program: Program,
        assignment: Assignment,
        warn: Callable[[str], None],
        *,
        records: bool,
    ) -> None:
        super().__init__()
        self.sources = program.index.sources
        self.is_unsafe = False  # a leak, a stray access or the like has been seen
        self._program, self._player, self._required = program, program.player, program.required
        self._warn, self._records = warn, records
        self._settings = settings_from(assignment=assignment)
        self._reference = Reference(assignment.board_class)
        self._recorder, self._repairer = Recorder(program), Repairer(program)
        self._trials = RubbishTrials(program.player)
        self._bystanders = Bystanders(self._spoken)
        self._moments_left, self._calls = MOST_MOMENTS, 0
        self._is_right = True  # so far, so that the judge can be believed
        self._warned: set[object] = set()
        self._player.begin()

    def fail(self, failure: TetrisError) -> None:
        self._warn(str(failure))  # the trace ends here, and is still wanted

    def columns(self, name: str) -> Columns:
        return self[name].contents

    def leave_scope(self, name: str) -> None:
        if Method.DESTROY in self._required.offered:
            super().leave_scope(name)

    def perform(self, call: Call) -> Any:
        name = call.board
        if call.method == Method.DESTROY and not self.is_alive(name):
            return None
        if call.method == Method.ASSIGN and self._required.assigns_by_copy:
            if call.is_self_assignment:
                return None
            call = call._replace(method=Method.COPY)
        if call.method in CONSTRUCTORS and call.original != name:
            self.leave_scope(name)  # of the board that had the name
        expected = self._reference.expect(call)
        self._check_limits(expected)
        result = self._play(expected)
        own_print = partial(self._print, name) if Method.PRINT in self._required.offered else None
        self[name] = StudentBoard(len(expected.after.get(name, ())), (), own_print)
        for each, board in self.items():  # boards that share arrays change together
            fields = self._player.boards.get(each, Snapshot())
            board.contents, board.is_dangling = fields.contents(), bool(reading_of_freed(fields))
        return result

    def will_print(self, name: str) -> None:
        """We read the fields for a C++ class, so its driver cannot catch this."""
        boards = self._player.boards
        if mistake := reading_of_freed(boards.get(name, Snapshot())):
            call = Call(Method.PRINT, (), name)
            self._report(self._reference.expect(call), Outcome(call, boards, boards), [], [mistake])

    def _print(self, name: str) -> str:
        return str(self._play(self._reference.expect(Call(Method.PRINT, (), name))))

    def _check_limits(self, expected: Expected) -> None:
        self._calls += 1
        columns = expected.after.get(expected.call.board, ())
        sizes = [
            (self._calls, MOST_CALLS, "calls"),
            (len(self.keys() | {expected.call.board}), MOST_BOARDS, "boards"),
            (len(columns), MOST_COLUMNS, "columns"),
            (max(map(len, columns), default=0), MOST_CELLS, "rows"),
        ]
        for size, limit, what in sizes:
            if size > limit:
                raise FormatError(f"--with takes at most {limit:,} {what}")

    def _play(self, expected: Expected) -> Any:
        method, outcome = expected.call.method, None
        if method in self._required.offered:
            outcome = self._trials.settled(
                self._call(expected.call), expected.after, expected.result, expected.case
            )
            self._judge(expected, outcome)
        if self.assisted:
            self._put_right(expected)
            return expected.result
        if outcome is None:
            raise Stopped(f"the class lacks {self._required.spoken(method)}")
        if outcome.after is None:
            last = outcome.mistakes[-1]
            raise Stopped(f"{self._where(last.site)}{last.detail}")
        if any(each.contents() != expected.after.get(k) for k, each in outcome.after.items()):
            self._is_right = False
        return outcome.result

    def _put_right(self, expected: Expected) -> None:
        self._is_right = self._repairer.put(expected.after)
        if not self._is_right:
            raise Stopped("the right board cannot be put into the class's fields")

    def _call(self, call: Call) -> Outcome:
        sent = self._required.as_sent(call)
        if call.method == Method.ADD_PIECE:
            sent = call._replace(args=(call.args[0].upper(), *call.args[1:]))
        # Each moment holds the boards, so on a large one it counts for more.
        arrays = [each for board in self._player.boards.values() for each in board.columns.values()]
        weight = 1 + len(arrays) // 50 + sum(array.size for array in arrays) // 2000
        is_wanted = self._records and call.method not in READ_ONLY
        allowed = self._moments_left // weight
        if self._records:
            self._player.record(allowed if is_wanted else 0)
        [outcome] = self._player.play([sent])
        if outcome.truncated:
            self._moments_left = 0
        else:
            self._moments_left -= weight * len(outcome.moments)
        truncated = outcome.truncated or (is_wanted and allowed == 0)
        return outcome._replace(call=call, truncated=truncated)

    def _judge(self, expected: Expected, outcome: Outcome) -> None:
        mistakes = judge(expected, outcome)
        if not self._is_right:  # only what the code is caught at still counts
            mistakes = [each for each in mistakes if each.is_caught or each.kind is Kind.LEAK]
        harm = list(self._bystanders.harm(expected, outcome))
        told = {Kind.SHARED_ARRAY, *(each.kind for each in harm)}  # `harm` says it better
        self._report(expected, outcome, [each for each in mistakes if each.kind not in told], harm)

    def _report(
        self, expected: Expected, outcome: Outcome, mistakes: list[Mistake], harm: list[Mistake]
    ) -> None:
        """`harm` has the mistakes that no line of this call is to blame for."""
        if not self._records:
            for mistake in () if self.assisted else (*mistakes, *harm):
                self._tell(mistake, outcome)
        elif mistakes or harm or expected.call.method not in READ_ONLY:
            recording = self._recorder.recording(outcome)
            traced = traced_call(expected, mistakes, Search(recording, self._program))
            untold = (each for each in harm if each.array is None)  # a frame shows what is shared
            remarks = [traced.remark, *(f"{TITLES[each.kind]}: {each.detail}." for each in untold)]
            traced = traced._replace(remark=" ".join(filter(None, remarks)))
            self.queue.append(traced if self._is_right else traced._replace(expected=None))

    def _tell(self, mistake: Mistake, outcome: Outcome) -> None:
        if mistake.kind in ABOUT_SAFETY or mistake.kind is Kind.SHARED_ARRAY:
            self.is_unsafe = True
        if not outcome.returned and mistake.site == outcome.mistakes[-1].site:
            return  # it stops the script, whose error will tell of it
        key = mistake.kind, outcome.call.method, self._player.locate(mistake.site)
        if key in self._warned or len(self._warned) >= _MOST_WARNINGS:
            return
        self._warned.add(key)
        severity = self._settings.severity(mistake.kind)
        where = self._where(mistake.site)
        words = f"in {self._spoken(outcome.call)}, {mistake.detail}"
        if mistake.kind is Kind.LEAK:  # its site is where the array was made, which is no mistake
            words += f"\n  {where}the array is allocated here" if where else ""
        elif mistake.is_caught or mistake.kind in ABOUT_SIZES:
            words = where + words
        self._warn(f"{severity}: {TITLES[mistake.kind]}\n  {words}")

    def _spoken(self, call: Call) -> str:
        return call.statement(self._required.spelling).removesuffix(";")

    def _where(self, site: Site) -> str:
        source = self._player.locate(site)
        return f"{source.file}:{source.line}: " if source else ""


@contextmanager
def student_boards(
    path: str,
    assignment: Assignment,
    warn: Callable[[str], None],
    sandbox: Sandbox | None,
    *,
    records: bool,
    builders: Builders = AS_PROCESSES,
) -> Iterator[StudentBoards]:
    """Without `records`, what their code prints by itself goes to standard error."""
    chatter = subprocess.DEVNULL if records else STANDARD_ERROR
    with subprocesses.scratch() as unpacked, subprocesses.box(sandbox) as folder:
        try:
            files, main = work_of(only_submission(path, unpacked), unpacked, assignment.language)
            if files.withheld:
                warn(f"{path}: {what_is_withheld(files)}")
            with running(files, main, folder, assignment, chatter, builders) as program:
                yield StudentBoards(program, assignment, warn, records=records)
        except Unrunnable as error:
            place = f" ({error.source.file}:{error.source.line})" if error.source else ""
            cause = f"{TITLES[error.kind]}{place}. {error.detail}"
            raise FormatError(f"{Path(path)}: {cause}") from None
