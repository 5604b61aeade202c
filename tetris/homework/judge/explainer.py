"""Make a finding of a mistake: shrink its game, replay that line by line, and say what happened."""

from collections.abc import Hashable, Iterator

from tetris.homework.judge import wording
from tetris.homework.judge.blame import BlamedLine, blamed_line, method_line
from tetris.homework.judge.cases import Expected, expectations
from tetris.homework.judge.findings import TITLES, Finding, Replay
from tetris.homework.judge.occurrence import Occurrence, Symptom
from tetris.homework.judge.referee import JudgedCall, Referee
from tetris.homework.judge.settings import Settings
from tetris.homework.judge.shrink import complexity, shrink
from tetris.homework.judge.triage import signature
from tetris.homework.runner.edition import Duties
from tetris.homework.runner.program import Program
from tetris.memory.model.kinds import Kind
from tetris.memory.model.replay import Recorder, Recording, TracedCall, sites_of
from tetris.script.calls import Call, Method
from tetris.script.legal import Game, Repertoire

_RECORDED_CALLS = 8  # the last of a finding's script
_RESULTS = (Kind.WRONG_RESULT, Kind.WRONG_PRINT)


def traced_call(expected: Expected, recording: Recording, symptoms: list[Symptom]) -> TracedCall:
    """A recorded call, with the right board if it leaves another."""
    change, right = recording.outcome.change(), expected.after.get(expected.call.board)
    differs = recording.outcome.after is not None and right and change.after.contents() != right
    remarks = [f"Wrong result: {each.detail}." for each in symptoms if each.kind in _RESULTS]
    blames: dict[int, str] = {}
    for symptom in symptoms:
        if symptom.cause is None and symptom.kind is not Kind.LEAK:
            frame = blamed_line(symptom, recording, {}).frame
            blames |= (
                {}
                if frame is None
                else {frame: f"{TITLES[symptom.kind]}: in the end, {symptom.detail}."}
            )
    return TracedCall(change, recording, right if differs else None, " ".join(remarks), blames)


class Explainer:
    def __init__(
        self,
        program: Program,
        edition: Duties,
        referee: Referee,
        repertoire: Repertoire,
        settings: Settings,
    ) -> None:
        self._program, self._edition, self._referee = program, edition, referee
        self._repertoire, self._settings = repertoire, settings

    def finding(self, group: list[Occurrence], *, shrinks: bool) -> Finding:
        key = self._signature(group[0])
        example = min((each for each in group if self._signature(each) == key), key=complexity)
        if shrinks:
            method = example.case.method
            example = shrink(example, self._repertoire, lambda game: self._find(game, key, method))
        recorded = self._recorded(example, key)
        example, blamed, replay = recorded or (example, BlamedLine(), None)
        symptom, call = example.symptom, example.calls[-1]

        sentences = [wording.opening(example, self._edition)]
        if symptom.kind is Kind.WRONG_RESULT and call.method in self._program.hints:
            sentences = [f"{call.method} can end without a return statement."]
            blamed = BlamedLine(self._program.hints[call.method])
        if not blamed.source:
            blamed = self._fallback(example)
        sentences += [blamed.sentence, *self._circumstances(example, group)]
        if not recorded and not self._program.cpp and symptom.kind is not Kind.HANG:
            sentences.append("It shows only after other boards: is some state shared by them all?")
        return Finding(
            symptom.kind,
            " ".join(filter(None, sentences)),
            wording.areas_of(group),
            self._settings.severity(symptom.kind),
            wording.script_of(example, self._expectations(example.calls)[-1], self._edition),
            blamed.source,
            symptom.prints,
            replay,
            any(occurrence.graded for occurrence in group),
        )

    def _expectations(self, calls: Game) -> list[Expected]:
        return list(expectations(calls, self._settings.assignment.board_class))

    def _signature(self, occurrence: Occurrence) -> Hashable:
        return occurrence.symptom.kind, signature(occurrence, self._program.locate)

    def _turns(
        self, calls: Game, recorded: int = 0
    ) -> Iterator[tuple[JudgedCall, list[Occurrence]]]:
        game = self._expectations(calls)
        for number, turn in enumerate(self._referee.play(game, recorded=recorded, every=True), 1):
            yield turn, turn.occurrences(game[:number]) if turn.symptoms else []

    def _find(self, calls: Game, key: Hashable, method: str) -> Occurrence | None:
        seen = (each for _, occurrences in self._turns(calls) for each in occurrences)
        return next(
            (s for s in seen if s.case.method == method and self._signature(s) == key), None
        )

    def _recorded(
        self, example: Occurrence, key: Hashable
    ) -> tuple[Occurrence, BlamedLine, Replay] | None:
        """In a new process, as the student would run it. A class that shares its state between
        boards may go wrong only on its second."""
        first = example.calls[0]
        spare = Call(Method.NEW, first.args, "earlier")
        for calls in (example.calls, (spare, *example.calls))[: 1 if self._program.cpp else 2]:
            self._program.driver.close()
            recorder, trace = Recorder(self._program.cpp), []
            for number, (turn, occurrences) in enumerate(self._turns(calls, _RECORDED_CALLS), 1):
                if turn.outcome is None or number <= len(calls) - _RECORDED_CALLS:
                    continue
                lines = self._program.locate_all(sites_of(turn.outcome))
                recording = recorder.recording(turn.outcome, lines)
                trace.append((traced_call(turn.expected, recording, turn.symptoms), number))
                for each in occurrences if number == len(calls) else ():
                    if self._signature(each) == key:
                        blamed = blamed_line(each.symptom, recording, recorder.births)
                        return each, blamed, Replay(trace, blamed.frame)
        return None

    def _fallback(self, example: Occurrence) -> BlamedLine:
        program, symptom = self._program, example.symptom
        if source := program.locate(symptom.site):
            return BlamedLine(
                source, "The line shown allocates it." if symptom.cause is None else ""
            )
        method = self._edition.as_sent(example.calls[-1]).method
        returns = symptom.kind is Kind.WRONG_RESULT
        return method_line(method, program.used_sources(), program.cpp, returns=returns)

    def _circumstances(self, example: Occurrence, group: list[Occurrence]) -> Iterator[str]:
        yield from wording.extent(example, group, self._edition, "".join(self._repertoire.shapes))
        if example.assisted:
            yield (
                "An earlier call goes wrong too, so the right board is put into the three fields "
                "where the script says so; a fourth field would not be brought up to date."
                if self._program.extra_members()
                else "An earlier call goes wrong too, so it is put right where the script says so."
            )
        if not any(occurrence.graded for occurrence in group):
            yield "Only the games of --seed show it, so it does not change the score."
