"""What can be asked about a student's source, in either language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple, TypeAlias

from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Array, Role
from tetris.script.calls import COURSE_METHODS, Method

Sources: TypeAlias = dict[str, list[str]]  # lines, by each file's path within the submission
# The course provides `print`, and the starter code begins the constructor.
BODIES_TO_WRITE = frozenset[str](COURSE_METHODS) - {Method.PRINT}
_PIECE = re.compile(r"""(?:=|\bcase|\bin|,)[ ({\[]*['"]([A-Z])['"]""")
_DEGREES = r"(?:==|\bcase|\bin \(|, ) ?(0|90|180|270)\b"
_ROTATION = re.compile(r"\b(?:90|180|270|[Rr]ot\w* ?==|case 0)")


class Scan(NamedTuple):
    """What one file shows before anything is built. It may not even compile."""

    defines_class: bool = False
    methods: frozenset[str] = frozenset()  # it defines these, so no other file of its program does
    borrows_class: bool = False  # it takes the name Tetris from elsewhere
    is_starter: bool = False  # nothing is written yet: all but the constructor and print are empty


class Span(NamedTuple):
    """Some lines of a file, such as a function."""

    first: SourceLine
    lines: range


class Arm(NamedTuple):
    """One way through an `if` or a `switch`."""

    condition: int  # the line that decides on it; for an `else`, that of its `if`
    lines: range
    entry: int  # the line of its first statement


class Branch(NamedTuple):
    """The code that is only for some pieces, or some rotations."""

    span: Span
    is_by_rotation: bool


class CompilerWarning(NamedTuple):
    """What a compiler found suspicious, in its own words."""

    words: str
    source: SourceLine
    is_serious: bool  # if not, it is often only a matter of style


class SourceIndex(ABC):
    """Answers come from the code that runs, never from a comment or an unused file."""

    how_to_set_a_field: str  # advice, with {} for the field's name
    allocates_only_by_new = False  # then it must free every array with delete[]

    def __init__(self, sources: Sources, used: Collection[str]) -> None:
        self.sources = sources
        self._used = used

    def used_sources(self) -> Sources:
        return {name: lines for name, lines in self.sources.items() if name in self._used}

    @abstractmethod
    def span(self, method: Method) -> Span | None:
        """A method's definition."""

    def first_line(self, method: Method) -> SourceLine | None:
        span = self.span(method)
        return span.first if span else None

    @abstractmethod
    def is_stub(self, method: Method) -> bool:
        """Whether a method is there with no work in it, as in the starter code."""

    def warnings(self) -> list[CompilerWarning]:
        return []

    def code_of(self, line: SourceLine) -> str:
        """A line without its comment. In C++, its tokens with one space between each two."""
        return line.text.partition("#")[0]

    @abstractmethod
    def function_at(self, line: SourceLine) -> str:
        """The name of the function that holds a line, if that is known."""

    @abstractmethod
    def loops(self, file: str) -> list[range]:
        """The lines of each loop in a file."""

    @abstractmethod
    def arms(self, file: str) -> list[Arm]:
        """Of each `if` and `switch` in a file."""

    def lines_run(
        self, seen: set[SourceLine], begun: set[SourceLine], last: SourceLine | None
    ) -> frozenset[SourceLine]:
        """All that ran, from those that were `seen` at work and those where a step has `begun`.

        A call that did not return ended at `last`.
        """
        return frozenset(seen | begun)

    def has_branches(self) -> bool:
        return bool(self._branches)

    def branch_taken(
        self,
        ran: Collection[SourceLine],
        piece: str,
        rotation: int,
        near: Iterable[SourceLine] = (),
    ) -> Branch | None:
        """The innermost that a drop took: one that holds a line of `near`, or else the last."""
        taken, numbers = [], {(line.file, line.line) for line in ran}
        for arm, span, condition in self._branches:
            inside = range(arm.entry, max(arm.entry + 1, arm.lines[-1]))
            is_taken = any((span.first.file, number) in numbers for number in inside)
            if is_taken and (arm.entry != arm.condition or _may_hold(condition, piece, rotation)):
                taken.append(Branch(span, bool(_ROTATION.search(condition))))

        def likelihood(branch: Branch) -> tuple[bool, SourceLine]:
            first, lines = branch.span
            return any(each.file == first.file and each.line in lines for each in near), first

        # After `piece == 'S' && rotation == 0`, a plain `piece == 'S'` is for what remains.
        is_by_rotation = any(each.is_by_rotation for each in taken) or any(
            piece in _PIECE.findall(text) and _ROTATION.search(text) for *_, text in self._branches
        )
        return Branch(max(taken, key=likelihood).span, is_by_rotation) if taken else None

    @cached_property
    def _branches(self) -> list[tuple[Arm, Span, str]]:
        """The arms whose conditions name a piece or a rotation, each with its condition."""
        found = []
        for file, lines in self.used_sources().items():
            for arm in self.arms(file):
                first = source_line(self.sources, file, arm.lines[0])
                condition = "".join(lines[arm.condition - 1 : arm.condition])
                if first and (_PIECE.search(condition) or _ROTATION.search(condition)):
                    found.append((arm, Span(first, arm.lines), condition))
        return found

    def lines_above(self, line: SourceLine, pattern: str) -> list[SourceLine]:
        """The earlier lines of the same function whose code matches, the nearest first."""
        function, found = self.function_at(line), []
        for number in reversed(range(1, line.line) if function else ()):
            earlier = source_line(self.sources, line.file, number)
            if not earlier or self.function_at(earlier) != function:
                break
            if re.search(pattern, self.code_of(earlier)):
                found.append(earlier)
        return found

    @abstractmethod
    def parameters(self, method: Method) -> list[str]:
        """Their names, without `self`."""

    @abstractmethod
    def count_calls(self, function: str) -> int:
        """In how many places a function is called."""

    @abstractmethod
    def hidden_fields(self, method: Method) -> dict[str, SourceLine | None]:
        """The fields that a method never sets, since it sets a local of the same name."""

    @abstractmethod
    def called_by(self, method: Method) -> set[str]:
        """The functions that a method may run, itself included. It goes by their names."""

    def unused_fields(self) -> list[str]:
        """Those of the three that are used nowhere. In C++, such a class does not build."""
        return []

    def methods(self) -> dict[str, SourceLine | None]:
        """In Python, those that the class Tetris defines."""
        return {}

    def classes(self) -> dict[str, SourceLine | None]:
        """In C++, those that are defined, by their full names."""
        return {}

    def leaving_scope(self, local: str, line: SourceLine) -> SourceLine | None:
        """Where a local pointer that is in scope at `line` goes out of it, and is not freed."""
        return None

    @abstractmethod
    def extra_members(self) -> dict[str, SourceLine | None]:
        """The class's fields beyond the three."""

    def containers(self) -> dict[str, SourceLine | None]:
        """Each standard container that the handout forbids, with its first use."""
        return {}

    @abstractmethod
    def likely_role(self, array: Array, allocated_at: SourceLine | None) -> Role | None:
        """What an array is for, if no board ever points to it. None if it is no board's."""

    def name_allocated(self, line: SourceLine) -> str:
        """The local to which a line assigns a new array, where the player cannot see locals."""
        return ""

    def name_saved(self, line: SourceLine, role: Role) -> str:
        """Likewise, the local in which a line keeps one of the board's own arrays."""
        return ""


def _may_hold(condition: str, piece: str, rotation: int) -> bool:
    """For an arm on its condition's own line, which runs whether or not the arm is taken."""
    pieces, rotations = _PIECE.findall(condition), re.findall(_DEGREES, condition)
    return (not pieces or piece in pieces) and (not rotations or str(rotation) in rotations)


def source_line(sources: Sources, name: str, number: int) -> SourceLine | None:
    lines = sources.get(name, [])
    if not 1 <= number <= len(lines):
        return None
    return SourceLine(name, number, lines[number - 1].strip())


def misspelling_of(wanted: str, names: Iterable[str]) -> str | None:
    """The name that was probably meant to be `wanted`: `tetris`, or `_init_` for `__init__`."""
    from difflib import get_close_matches  # late, as nearly no class needs it

    bare = {name.strip("_").lower(): name for name in names if name != wanted}
    close = get_close_matches(wanted.strip("_").lower(), bare, n=1, cutoff=0.8)
    return bare[close[0]] if close else None
