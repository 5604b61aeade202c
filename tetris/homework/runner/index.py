"""What can be asked about a student's source, in either language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from typing import NamedTuple, TypeAlias

from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import Array, Role
from tetris.script.calls import COURSE_METHODS, Method

Sources: TypeAlias = dict[str, list[str]]  # lines, by each file's path within the submission
# The course provides `print`, and the starter code begins the constructor.
BODIES_TO_WRITE = frozenset[str](COURSE_METHODS) - {Method.PRINT}


class Scan(NamedTuple):
    """What one file shows before anything is built. It may not even compile."""

    defines_class: bool = False
    methods: frozenset[str] = frozenset()  # it defines these, so no other file of its program does
    borrows_class: bool = False  # it takes the name Tetris from elsewhere
    is_starter: bool = False  # nothing is written yet: all but the constructor and print are empty


class SourceIndex(ABC):
    """Answers come from the code that runs, never from a comment or an unused file."""

    how_to_set_a_field: str  # advice, with {} for the field's name

    def __init__(self, sources: Sources, used: Collection[str]) -> None:
        self.sources = sources
        self._used = used

    def used_sources(self) -> Sources:
        return {name: lines for name, lines in self.sources.items() if name in self._used}

    @abstractmethod
    def first_line(self, method: Method) -> SourceLine | None:
        """Where a method's definition begins."""

    @abstractmethod
    def last_return(self, method: Method) -> SourceLine | None:
        """A method's last `return` of a value."""

    @abstractmethod
    def is_stub(self, method: Method) -> bool:
        """Whether a method is there with no work in it, as in the starter code."""

    def warnings(self) -> list[tuple[str, SourceLine]]:
        """What a compiler found suspicious, in its own words."""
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

    def lacks_a_field(self) -> bool:
        """Whether one of the three is used nowhere. In C++, such a class does not build."""
        return False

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
