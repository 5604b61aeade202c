"""Make a finding: shrink its game, replay that line by line, and say what happened."""

from collections.abc import Iterator
from typing import NamedTuple

from tetris.homework.judge import wording
from tetris.homework.judge.blame import BlamedLine, blamed_line, line_without_a_recording
from tetris.homework.judge.cases import Expected, expectations
from tetris.homework.judge.findings import TITLES, Finding, Replay
from tetris.homework.judge.occurrence import ABOUT_RESULTS, Occurrence
from tetris.homework.judge.referee import JudgedCall, Referee
from tetris.homework.judge.settings import Settings
from tetris.homework.judge.shrink import complexity, shrink
from tetris.homework.judge.triage import Signature, signature
from tetris.homework.runner.program import Program
from tetris.homework.runner.recorder import Recorder
from tetris.memory.model.mistake import Kind, Mistake
from tetris.memory.model.recording import Recording, TracedCall
from tetris.script.calls import Call, Method
from tetris.script.legal import Game, Repertoire

_RECORDED_CALLS = 8  # the last of a finding's script


def traced_call(expected: Expected, recording: Recording, mistakes: list[Mistake]) -> TracedCall:
    """A recorded call, with the right board if it leaves another."""
    change, right = recording.outcome.change(), expected.after.get(expected.call.board)
    if not recording.outcome.returned or change.after.contents() == right:
        right = None
    remarks, blames = [], {}
    for mistake in mistakes:
        if mistake.kind in ABOUT_RESULTS:
            remarks.append(f"Wrong result: {mistake.detail}.")
        if mistake.is_caught or mistake.kind is Kind.LEAK:
            continue  # its frame shows it already
        if (frame := blamed_line(mistake, recording, {}).frame) is not None:
            blames[frame] = f"{TITLES[mistake.kind]}: in the end, {mistake.detail}."
    return TracedCall(
        change, recording=recording, expected=right, remark=" ".join(remarks), blames=blames
    )


class _Example(NamedTuple):
    """The occurrence that a finding tells of."""

    occurrence: Occurrence
    blamed: BlamedLine = BlamedLine()
    replay: Replay | None = None  # None if it did not happen again when it was recorded


class Explainer:
    """Plays more games on a submission, to find the plainest example of each finding."""

    def __init__(
        self, program: Program, referee: Referee, repertoire: Repertoire, settings: Settings
    ) -> None:
        self._program, self._referee = program, referee
        self._repertoire, self._settings = repertoire, settings

    def finding(self, group: list[Occurrence], *, shrinks: bool) -> Finding:
        occurrence, blamed, replay = self._example(group, shrinks)
        mistake, method = occurrence.mistake, occurrence.case.method
        duties = self._program.duties

        opening = wording.opening(occurrence, duties)
        if not blamed.source:
            written_as = Method(duties.as_sent(Call(method)).method)
            blamed = line_without_a_recording(mistake, written_as, self._program)
        sentences = [opening, blamed.sentence, *self._circumstances(occurrence, group)]
        if not replay and self._program.player.games_share_state and mistake.kind is not Kind.HANG:
            sentences.append("It shows only after other boards: is some state shared by them all?")
        return Finding(
            mistake.kind,
            " ".join(filter(None, sentences)),
            wording.areas_of(group),
            self._settings.severity(mistake.kind),
            wording.script_of(occurrence, self._expectations(occurrence.calls)[-1], duties),
            blamed.source,
            mistake.prints,
            replay,
            is_graded=any(each.graded for each in group),
        )

    def _example(self, group: list[Occurrence], shrinks: bool) -> _Example:
        key = self._signature(group[0])
        simplest = min((each for each in group if self._signature(each) == key), key=complexity)
        if shrinks:
            method = simplest.case.method
            simplest = shrink(
                simplest, self._repertoire, lambda game: self._find(game, key, method)
            )
        example = self._recorded(simplest.calls, key)
        if not example and self._program.player.games_share_state:
            # A class whose boards share some state may go wrong only on its second.
            earlier = Call(Method.NEW, simplest.calls[0].args, "earlier")
            example = self._recorded((earlier, *simplest.calls), key)
        return example or _Example(simplest)

    def _expectations(self, calls: Game) -> list[Expected]:
        return list(expectations(calls, self._settings.assignment.board_class))

    def _signature(self, occurrence: Occurrence) -> Signature:
        return occurrence.mistake.kind, signature(occurrence, self._program.player.locate)

    def _play(
        self, calls: Game, recorded: int = 0
    ) -> Iterator[tuple[JudgedCall, list[Occurrence]]]:
        game = self._expectations(calls)
        for number, judged in enumerate(self._referee.play(game, recorded=recorded, every=True), 1):
            yield judged, judged.occurrences(game[:number]) if judged.mistakes else []

    def _find(self, calls: Game, key: Signature, method: Method) -> Occurrence | None:
        for _, occurrences in self._play(calls):
            for each in occurrences:
                if each.case.method == method and self._signature(each) == key:
                    return each
        return None

    def _recorded(self, calls: Game, key: Signature) -> _Example | None:
        """With the driver started afresh, as the student would run it."""
        self._program.player.close()
        recorder, trace = Recorder(self._program), {}
        for line, (judged, occurrences) in enumerate(self._play(calls, _RECORDED_CALLS), 1):
            if judged.outcome is None or line <= len(calls) - _RECORDED_CALLS:
                continue
            recording = recorder.recording(judged.outcome)
            trace[line] = traced_call(judged.expected, recording, judged.mistakes)
            for each in occurrences:
                if line == len(calls) and self._signature(each) == key:
                    blamed = blamed_line(each.mistake, recording, recorder.allocated_at)
                    return _Example(each, blamed, Replay(trace, blamed.frame))
        return None

    def _circumstances(self, example: Occurrence, group: list[Occurrence]) -> Iterator[str]:
        pieces = "".join(self._repertoire.shapes)
        yield from wording.extent(example, group, self._program.duties, pieces)
        if example.assisted:
            yield "An earlier call goes wrong too, so it is put right where the script says so."
        if not any(occurrence.graded for occurrence in group):
            yield "Only the games of --seed show it, so it does not change the score."
