"""Make the findings: give each its example and its line, and say what happened."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from tetris.homework.judge.cases import expectations
from tetris.homework.judge.evidence import Occurrence
from tetris.homework.judge.explain import wording
from tetris.homework.judge.explain.blame import line_without_a_recording
from tetris.homework.judge.explain.common_errors import classic_cause
from tetris.homework.judge.explain.examples import Example, Examples
from tetris.homework.judge.explain.grouping import QUERIES, is_misplacement, urgency
from tetris.homework.judge.explain.search import Search, named
from tetris.homework.judge.explain.shrink import complexity
from tetris.homework.judge.explain.spread import Spread
from tetris.homework.judge.findings import Effect, Finding, Severity
from tetris.homework.judge.play.referee import Referee
from tetris.homework.judge.score.total import Charge
from tetris.homework.judge.settings import Settings
from tetris.homework.runner.program import Program
from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.memory.model.outcome import SourceLine
from tetris.script.calls import Method
from tetris.script.legal import Repertoire

_SHRUNK = 12  # findings; any more are shown as they were found


class Explainer:
    """Turns one submission's groups of occurrences into findings."""

    def __init__(
        self, program: Program, referee: Referee, repertoire: Repertoire, settings: Settings
    ) -> None:
        self._program, self._settings = program, settings
        self._pieces = "".join(repertoire.shapes)
        self._examples = Examples(program, referee, repertoire, settings.assignment.board_class)

    def charges(self, groups: list[list[Occurrence]]) -> list[Charge]:
        """One for each group, except that groups with the same line to fix make one."""
        by_line: dict[SourceLine | int, tuple[Example, list[Occurrence]]] = {}
        for number, group in enumerate(groups):
            # A line that the source gives away needs no example, if it is known already.
            known = classic_cause(group[0], self._program)
            if known and known.source in by_line:
                by_line[known.source][1].extend(group)
                continue
            example = self._blamed(self._examples.plainest(group, shrinks=number < _SHRUNK), group)
            by_line.setdefault(example.blamed.source or number, (example, []))[1].extend(group)
        wrong_queries = {
            example.occurrence.case.method
            for example, _ in by_line.values()
            if example.occurrence.mistake.spoils and example.occurrence.case.method in QUERIES
        }
        return [
            Charge(self._finding(example, group, wrong_queries), group)
            for example, group in by_line.values()
        ]

    def _blamed(self, example: Example, group: list[Occurrence]) -> Example:
        occurrence, blamed, program = example.occurrence, example.blamed, self._program
        if classic := classic_cause(occurrence, program, blamed.source):
            return example._replace(blamed=classic)
        if not blamed.source:
            written_as = program.required.as_written(occurrence.case.method)
            blamed = line_without_a_recording(occurrence.mistake, written_as, program)
        if occurrence.mistake.variety is not Variety.STALE:
            spread = Spread(group, self._pieces, program)
            blamed = spread.likelier_line(blamed, example.stack, occurrence.mistake)
        return example._replace(blamed=blamed)

    def _finding(
        self, example: Example, group: list[Occurrence], wrong_queries: set[Method]
    ) -> Finding:
        occurrence, blamed, replay, *_ = example
        mistake, required = occurrence.mistake, self._program.required
        own, others = self._own_and_others(occurrence, group)
        sentences = [
            wording.opening(occurrence, required),
            blamed.sentence,
            *self._way_there(example),
        ]
        sentences += self._circumstances(occurrence, own)
        sentences += self._leads(example, group)
        for query in sorted(wrong_queries - {occurrence.case.method}):
            if query in self._functions_run(example):
                sentences.append(f"It calls {query}, which is wrong too, so mend that first.")
        if not replay and self._program.player.games_share_state and mistake.kind is not Kind.HANG:
            sentences.append("It shows only after other boards: is some state shared by them all?")
        *_, last = expectations(occurrence.calls, self._settings.assignment.board_class)
        severities = {self._settings.severity(each.mistake.kind) for each in group}
        return Finding(
            mistake.kind,
            " ".join(filter(None, sentences)),
            wording.areas_of(group),
            Severity.ERROR if Severity.ERROR in severities else Severity.NOTE,
            wording.script_of(occurrence, last, required),
            blamed.source,
            mistake.prints,
            replay,
            is_graded=any(each.graded for each in group),
            effects=tuple(self._effect(kin, example) for kin in others),
            methods=self._methods(example, own),
            urgency=urgency(group),
            is_assisted=bool(occurrence.assisted),
        )

    def _methods(self, example: Example, own: list[Occurrence]) -> tuple[str, ...]:
        """The one to mend comes first. For a stale pointer, that is the one that left it so."""
        required, first = self._program.required, example.occurrence.case.method
        if example.occurrence.mistake.variety is Variety.STALE:
            stale = [each for each in example.beside if each.mistake.kind is Kind.STALE_POINTER]
            first = stale[-1].case.method if stale else first
        others = {each.case.method for each in own} - {first}
        return required.spoken(first), *wording.names_of(others, required)

    def _way_there(self, example: Example) -> Iterator[str]:
        """For a mistake that is caught in a function which the method calls."""
        shown, stack = example.blamed.source, example.stack
        if example.occurrence.mistake.is_caught and stack and stack[0] == shown:
            function_at = self._program.index.function_at
            if function_at(stack[-1]) != function_at(stack[0]):
                yield f"The call gets there from {named(stack[-1], shown)}."

    def _leads(self, example: Example, group: list[Occurrence]) -> Iterator[str]:
        """What is suspicious in the source of the functions that the method may run."""
        index, shown = self._program.index, example.blamed.source
        method = example.occurrence.case.method
        called = index.called_by(self._program.required.as_written(method))
        # Anywhere else, a `clear` is more likely a string's.
        helpers = (*QUERIES, Method.CLEAR) if method is Method.DESTROY else QUERIES
        for helper in helpers:
            if helper in called and index.is_stub(helper):
                yield f"It calls {helper}, which is still empty, so write that first."
        warned = [line for _, line in index.warnings() if index.function_at(line) in called]
        if warned and shown not in warned and any(each.mistake.spoils for each in group):
            yield f"Look first at {named(warned[0], shown)}, about which the compiler warns."

    def _functions_run(self, example: Example) -> set[str]:
        """In the call that goes wrong."""
        calls = example.replay.calls if example.replay else {}
        recording = calls[max(calls)].recording if calls else None
        return Search(recording, self._program).functions_run() if recording else set()

    def _own_and_others(
        self, example: Occurrence, group: list[Occurrence]
    ) -> tuple[list[Occurrence], list[list[Occurrence]]]:
        """The occurrences that are like the example, and the others by their kinds."""
        by_kind = defaultdict(list)
        for each in group:
            by_kind[_likeness(each.mistake)].append(each)
        own = by_kind.pop(_likeness(example.mistake), [example])
        misplaced = {each.case.orientation for each in own if is_misplacement(each.mistake)}
        # A piece of the wrong shape also lands wrongly, in more ways than are worth telling.
        others = [
            [o for o in kin if not (is_misplacement(o.mistake) and o.case.orientation in misplaced)]
            for kin in by_kind.values()
        ]
        return own, list(filter(None, others))

    def _effect(self, occurrences: list[Occurrence], shown: Example) -> Effect:
        """As the finding's own script shows it, if it does."""
        likeness, required = _likeness(occurrences[0].mistake), self._program.required
        here = [each for each in shown.beside if _likeness(each.mistake) == likeness]
        example = min(here or occurrences, key=complexity)
        mistake = example.mistake
        is_elsewhere = shown.replay and not here  # without a replay, we cannot tell
        extent = ["That is in another game than the one shown."] if is_elsewhere else []
        extent += wording.extent(example, occurrences, required, self._pieces)
        return Effect(
            mistake.kind,
            " ".join([wording.opening(example, required), *extent]),
            self._program.player.locate(mistake.site) if mistake.is_caught else None,
            any(each.graded for each in occurrences),
        )

    def _circumstances(self, example: Occurrence, group: list[Occurrence]) -> Iterator[str]:
        yield from wording.extent(example, group, self._program.required, self._pieces)
        if not any(occurrence.graded for occurrence in group):
            yield "Only the games of --seed show it, so it does not change the score."


def _likeness(mistake: Mistake) -> Hashable:
    """Two exceptions, or two unset variables, are each worth a mention."""
    is_a_variable = mistake.cause is Cause.UNSET_VALUE and mistake.variety is not Variety.STALE
    return mistake.kind, mistake.exception, mistake.origin if is_a_variable else None
