"""Make the findings: shrink each one's game, replay that line by line, and say what happened."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tetris.homework.judge import wording
from tetris.homework.judge.blame import blamed_line, line_without_a_recording
from tetris.homework.judge.cases import Expected, expectations
from tetris.homework.judge.classics import classic_cause
from tetris.homework.judge.findings import TITLES, Effect, Finding, Replay
from tetris.homework.judge.occurrence import ABOUT_RESULTS, SLOW, Occurrence
from tetris.homework.judge.referee import JudgedCall, Referee
from tetris.homework.judge.settings import Settings
from tetris.homework.judge.shrink import complexity, shrink
from tetris.homework.judge.spread import by_its_spread
from tetris.homework.judge.suspects import BlamedLine, Search, named
from tetris.homework.judge.triage import Signature, is_misplacement, signature
from tetris.homework.runner.program import Program
from tetris.homework.runner.recorder import Recorder
from tetris.memory.model.mistake import Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.recording import Recording, TracedCall
from tetris.script.calls import Call, Method
from tetris.script.legal import Game, Repertoire

_RECORDED_CALLS = 8  # the last of a finding's script
_SHRUNK = 12  # findings; any more are shown as they were found


def traced_call(
    expected: Expected, recording: Recording, mistakes: list[Mistake], program: Program
) -> TracedCall:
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
        if (frame := blamed_line(mistake, Search(recording, program), {}).frame) is not None:
            blames[frame] = f"{TITLES[mistake.kind]}: in the end, {mistake.detail}."
    return TracedCall(
        change, recording=recording, expected=right, remark=" ".join(remarks), blames=blames
    )


class _Example(NamedTuple):
    """The occurrence that a finding tells of."""

    occurrence: Occurrence
    blamed: BlamedLine = BlamedLine()
    replay: Replay | None = None  # None if it did not happen again when it was recorded
    stack: tuple[SourceLine, ...] = ()  # the blamed frame's line, and those that called it


class Explainer:
    """Plays more games on a submission, to find the plainest example of each finding."""

    def __init__(
        self, program: Program, referee: Referee, repertoire: Repertoire, settings: Settings
    ) -> None:
        self._program, self._referee = program, referee
        self._repertoire, self._settings = repertoire, settings

    def findings(self, groups: list[list[Occurrence]]) -> list[Finding]:
        """One for each group, except that groups with the same line to fix make one."""
        by_line: dict[SourceLine | int, tuple[_Example, list[Occurrence]]] = {}
        for number, group in enumerate(groups):
            # A line that the source gives away needs no example, if it is known already.
            known = classic_cause(group[0], self._program)
            if known and known.source in by_line:
                by_line[known.source][1].extend(group)
                continue
            example = self._blamed(self._example(group, shrinks=number < _SHRUNK), group)
            by_line.setdefault(example.blamed.source or number, (example, []))[1].extend(group)
        return [self._finding(example, group) for example, group in by_line.values()]

    def _blamed(self, example: _Example, group: list[Occurrence]) -> _Example:
        occurrence, blamed, program = example.occurrence, example.blamed, self._program
        if classic := classic_cause(occurrence, program):
            return example._replace(blamed=classic)
        if not blamed.source:
            written_as = Method(program.duties.as_sent(Call(occurrence.case.method)).method)
            blamed = line_without_a_recording(occurrence.mistake, written_as, program)
        if occurrence.mistake.variety is not Variety.STALE:
            blamed = by_its_spread(blamed, example.stack, occurrence.mistake, group, program)
        return example._replace(blamed=blamed)

    def _finding(self, example: _Example, group: list[Occurrence]) -> Finding:
        occurrence, blamed, replay, _ = example
        mistake, duties = occurrence.mistake, self._program.duties
        own, others = self._own_and_others(occurrence, group)
        sentences = [wording.opening(occurrence, duties), blamed.sentence]
        sentences += self._circumstances(occurrence, own)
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
            effects=tuple(map(self._effect, others)),
        )

    def _own_and_others(
        self, example: Occurrence, group: list[Occurrence]
    ) -> tuple[list[Occurrence], list[list[Occurrence]]]:
        """The occurrences that are like the example, and the others by their kinds."""
        by_kind = defaultdict(list)
        for each in group:
            by_kind[each.mistake.kind, each.mistake.exception].append(each)
        own = by_kind.pop((example.mistake.kind, example.mistake.exception), [example])
        misplaced = {each.case.orientation for each in own if is_misplacement(each.mistake)}
        # A piece of the wrong shape also lands wrongly, in more ways than are worth telling.
        others = [
            [o for o in kin if not (is_misplacement(o.mistake) and o.case.orientation in misplaced)]
            for kin in by_kind.values()
        ]
        return own, list(filter(None, others))

    def _effect(self, occurrences: list[Occurrence]) -> Effect:
        example, duties = min(occurrences, key=complexity), self._program.duties
        mistake, pieces = example.mistake, "".join(self._repertoire.shapes)
        extent = wording.extent(example, occurrences, duties, pieces)
        return Effect(
            mistake.kind,
            " ".join([wording.opening(example, duties), *extent]),
            self._program.player.locate(mistake.site) if mistake.is_caught else None,
            any(each.graded for each in occurrences),
        )

    def _example(self, group: list[Occurrence], shrinks: bool) -> _Example:
        key = self._signature(_most_telling(group))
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
        kind = Kind.HANG if occurrence.mistake.kind in SLOW else occurrence.mistake.kind
        is_turned = occurrence.mistake.variety is Variety.TURNED
        return kind, is_turned, signature(occurrence, self._program.player.locate)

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
        recorder, trace, left_stale = Recorder(self._program), {}, BlamedLine()
        for line, (judged, occurrences) in enumerate(self._play(calls, _RECORDED_CALLS), 1):
            if judged.outcome is None or line <= len(calls) - _RECORDED_CALLS:
                continue
            recording = recorder.recording(judged.outcome)
            trace[line] = traced_call(judged.expected, recording, judged.mistakes, self._program)
            search = Search(recording, self._program)
            for each in occurrences:
                if line == len(calls) and self._signature(each) == key:
                    blamed = blamed_line(each.mistake, search, recorder.allocated_at)
                    replay = Replay(trace, blamed.frame)
                    if each.mistake.variety is Variety.STALE and left_stale.source:
                        return _Example(each, _with_its_use(left_stale, blamed), replay)
                    stack = () if blamed.frame is None else search.stack(blamed.frame)
                    return _Example(each, blamed, replay, tuple(stack))
                if each.mistake.kind is Kind.STALE_POINTER:
                    found = blamed_line(each.mistake, search, recorder.allocated_at)
                    opening = wording.opening(each, self._program.duties)
                    left_stale = found._replace(sentence=f"{opening} {found.sentence}")
        return None

    def _circumstances(self, example: Occurrence, group: list[Occurrence]) -> Iterator[str]:
        pieces = "".join(self._repertoire.shapes)
        yield from wording.extent(example, group, self._program.duties, pieces)
        if example.assisted:
            yield "An earlier call goes wrong too, so it is put right where the script says so."
        if not any(occurrence.graded for occurrence in group):
            yield "Only the games of --seed show it, so it does not change the score."


def _most_telling(group: list[Occurrence]) -> Occurrence:
    """A turned piece, unless that is chance: some other piece is wrong, and not turned."""
    if group[0].mistake.kind is not Kind.WRONG_SHAPE:
        return group[0]
    shapes = [each for each in group if each.mistake.kind is Kind.WRONG_SHAPE]
    turned = [each for each in shapes if each.mistake.variety is Variety.TURNED]
    orientations = {each.case.orientation for each in turned}
    return ([each for each in shapes if each.case.orientation not in orientations] or turned)[0]


def _with_its_use(left_stale: BlamedLine, use: BlamedLine) -> BlamedLine:
    """A pointer is to be mended where it was left unset or dangling, not where it is used."""
    where = f"That is at {named(use.source, left_stale.source)}, but the" if use.source else "The"
    return BlamedLine(left_stale.source, f"{where} cause comes earlier. {left_stale.sentence}")
