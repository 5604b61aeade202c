"""Named boards of a student's class, each with one of ours beside it to say what is right."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from tetris.board import Tetris
from tetris.errors import FormatError, TetrisError
from tetris.homework.assignment import Assignment
from tetris.homework.intake.finder import files_of, only_submission
from tetris.homework.judge.cases import Expected, Model
from tetris.homework.judge.explainer import traced_call
from tetris.homework.judge.findings import TITLES
from tetris.homework.judge.occurrence import ABOUT_SAFETY, ABOUT_SIZES, NOTES, Symptom
from tetris.homework.judge.one_call import judge
from tetris.homework.runner import process
from tetris.homework.runner.builder import running
from tetris.homework.runner.edition import edition_of
from tetris.homework.runner.program import Program, Unrunnable
from tetris.homework.runner.protocol import MOST_BOARDS, MOST_CELLS, MOST_COLUMNS
from tetris.homework.runner.repair import Repairer
from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import Outcome
from tetris.memory.model.replay import Recorder, sites_of
from tetris.memory.model.snapshot import Columns, Snapshot, printed
from tetris.memory.script_trace import RecordedBoards
from tetris.script.calls import CONSTRUCTORS, READ_ONLY, Call, Method
from tetris.script.player import Stopped

MOST_CALLS = 10_000
MOST_MOMENTS = 50_000
_MOST_WARNINGS = 20
STANDARD_ERROR = 2


class Seen:
    """What a script can ask of a student's board: its print, and whether it equals another."""

    def __init__(
        self, width: int, contents: Columns, own_print: Callable[[], str] | None = None
    ) -> None:
        self.width, self.contents, self._own_print = width, contents, own_print

    def copy(self) -> "Seen":
        return Seen(self.width, self.contents)

    def __str__(self) -> str:
        return (self._own_print() if self._own_print else printed(self.contents)).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<a board with heights {list(map(len, self.contents[:20]))}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Seen) and self.contents == other.contents


class TheirBoards(RecordedBoards):
    """With `records`, each call is traced line by line. Without, mistakes are told to `warn`."""

    def __init__(
        self,
        program: Program,
        assignment: Assignment,
        warn: Callable[[str], None],
        *,
        records: bool,
    ) -> None:
        super().__init__(assignment.board_class)
        self.program, self.edition = program, edition_of(program, assignment.edition)
        self.is_unsafe = False  # a leak, a stray access or the like has been seen
        self._warn, self._records = warn, records
        self._model, self._replay = Model(self.board_class), Recorder(program.cpp)
        self._repairer = Repairer(program.driver)
        self._moments_left, self._calls = MOST_MOMENTS, 0
        self._is_right = True  # so far, so that the judge can be believed
        self._warned: set[object] = set()
        program.driver.begin()

    def fail(self, failure: TetrisError) -> None:
        self._warn(str(failure))  # the trace ends here, and is still wanted

    def perform(self, call: Call) -> Any:
        name = call.board
        alive = name in self and self[name].width
        if call.method == Method.DESTROY and not alive:
            return None
        replaces = call.method in CONSTRUCTORS and alive and call.original != name
        if replaces and Method.DESTROY in self.edition.offered:
            self.perform(Call(Method.DESTROY, (), name))
        if call.method == Method.ASSIGN and not self.program.cpp:
            return (
                None if call.original == name else self.perform(call._replace(method=Method.COPY))
            )
        expected = self._model.expect(call)
        self._check_limits(expected)
        result = self._play(expected)
        board = self.program.driver.boards.get(name, Snapshot())
        own_print = (lambda: self._print(name)) if Method.PRINT in self.edition.offered else None
        width = len(expected.after.get(name, ()))
        self[name] = cast(Tetris, Seen(width, board.contents(), own_print))
        return result

    def leave_scope(self, name: str) -> None:
        if Method.DESTROY in self.edition.offered:
            super().leave_scope(name)

    def _print(self, name: str) -> str:
        return str(self._play(self._model.expect(Call(Method.PRINT, (), name))))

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
        call, outcome = expected.call, None
        if call.method in self.edition.offered:
            outcome = self._call(call)
            symptoms = judge(expected, outcome)
            if not self._is_right:  # only what the code is caught at still counts
                symptoms = [s for s in symptoms if s.cause is not None or s.kind is Kind.LEAK]
            self._tell(expected, outcome, symptoms)
        elif not self.assisted:
            raise Stopped(f"the class lacks {self.edition.spoken(call.method)}")
        if self.assisted:
            if outcome:
                self._repairer.study(outcome)
            self._is_right = self._repairer.put_right(expected.after)
            if not self._is_right:
                raise Stopped("the right board cannot be put into the class's fields")
            return expected.result
        assert outcome
        if outcome.after is None:
            fault = outcome.faults[-1]
            raise Stopped(f"{self._where(fault.site)}{fault.detail}")
        self._is_right &= all(
            b.contents() == expected.after.get(k) for k, b in outcome.after.items()
        )
        return outcome.result

    def _call(self, call: Call) -> Outcome:
        driver = self.program.driver
        sent = self.edition.as_sent(call)
        if call.method == Method.ADD_PIECE:
            sent = call._replace(args=(call.args[0].upper(), *call.args[1:]))
        # Each moment holds the boards, so on a large one it counts for more.
        arrays = [array for board in driver.boards.values() for array in board.columns.values()]
        weight = 1 + len(arrays) // 50 + sum(array.size for array in arrays) // 2000
        wanted = self._records and call.method not in READ_ONLY
        allowed = self._moments_left // weight
        if self._records:
            driver.record(allowed * wanted)
        [outcome] = driver.play([sent])
        self._moments_left = (
            0 if outcome.cut_short else self._moments_left - weight * len(outcome.moments)
        )
        return outcome._replace(call=call, cut_short=outcome.cut_short or (wanted and not allowed))

    def _tell(self, expected: Expected, outcome: Outcome, symptoms: list[Symptom]) -> None:
        if self._records:
            if symptoms or expected.call.method not in READ_ONLY:
                recording = self._replay.recording(
                    outcome, self.program.locate_all(sites_of(outcome))
                )
                traced = traced_call(expected, recording, symptoms)
                self.queue.append(traced if self._is_right else traced._replace(expected=None))
            return
        for symptom in [] if self.assisted else symptoms:
            self.is_unsafe |= symptom.kind in ABOUT_SAFETY
            stops = outcome.after is None and symptom.site == outcome.faults[-1].site
            key = symptom.kind, expected.call.method, self.program.locate(symptom.site)
            if key not in self._warned and len(self._warned) < _MOST_WARNINGS and not stops:
                self._warned.add(key)
                severity = "note" if symptom.kind in NOTES else "error"
                allocation = symptom.kind in ABOUT_SIZES or symptom.kind is Kind.LEAK
                where = self._where(symptom.site) if symptom.cause is not None or allocation else ""
                self._warn(
                    f"{severity}: {TITLES[symptom.kind]}\n"
                    f"  {where}in {expected.call.statement()}, {symptom.detail}"
                )

    def _where(self, site: Any) -> str:
        source = self.program.locate(site)
        return f"{source.file}:{source.line}: " if source else ""


@contextmanager
def their_boards(
    path: str, assignment: Assignment, warn: Callable[[str], None], *, records: bool
) -> Iterator[TheirBoards]:
    """Without `records`, what their code prints by itself goes to standard error."""
    with process.scratch() as folder:
        try:
            files = files_of(only_submission(path, folder), folder)
            chatter = None if records else STANDARD_ERROR
            with running(files, files.main(path, assignment.language), folder, chatter) as program:
                yield TheirBoards(program, assignment, warn, records=records)
        except Unrunnable as error:
            place = f" ({error.source.file}:{error.source.line})" if error.source else ""
            raise FormatError(
                f"{Path(path)}: {TITLES[error.kind]}{place}. {error.detail}"
            ) from None
