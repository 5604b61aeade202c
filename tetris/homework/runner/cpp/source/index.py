"""The index of a class in C++, from the compiler's own preprocessed output.

So a comment or a branch of `#if` that is not compiled is never taken for code.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from tetris.homework.runner.cpp.source import control_flow, scopes
from tetris.homework.runner.cpp.source.compiler_warnings import Said
from tetris.homework.runner.cpp.source.outline import Function, Outline, closing_bracket
from tetris.homework.runner.cpp.source.tokens import Token, spaced, tokens_of
from tetris.homework.runner.index import (
    Arm,
    CompilerWarning,
    SourceIndex,
    Sources,
    Span,
    source_line,
)
from tetris.memory.model.outcome import SourceLine
from tetris.memory.model.snapshot import FIELDS, Array, Role
from tetris.script.calls import CONSTRUCTORS, Method

_NAMES = {Method.COPY: "Tetris", Method.ASSIGN: "operator=", Method.DESTRUCTOR: "~Tetris"}

# The patterns are for one line's tokens, with a space between each two.
_KINDS = (
    "vector|deque|list|forward_list|(?:unordered_)?(?:multi)?(?:map|set)"
    "|stack|queue|priority_queue|valarray"
)
_CONTAINER = re.compile(  # std::vector, or vector<int> after `using namespace std`
    rf"\bstd :: (?:pmr :: )?({_KINDS})\b"
    rf"|(?<!\. )(?<!-> )(?<!:: )\b({_KINDS}) <[\w :,*<>]+>(?: [\w&*({{>:]|$)"
)
_NAMESAKE = re.compile(rf"\b(?:class|struct|using) ({_KINDS})\b")  # a `list` of their own
_ALIAS_OF_STD = re.compile(r"\bnamespace (\w+) = (?::: )?std ;")
_STUB = re.compile(  # : width(0), data(nullptr) { }   or   const { return -1; }
    r"(?:const |noexcept |[:,] \w+ \( (?:0|nullptr) \) )*"
    r"\{ (?:return (?:(?:- )?\d+ |\* this )?; )?\}"
)
_MAY_BRANCH = re.compile(
    r"\b(?:if|else|for|while|switch|return|break|continue|goto|throw)\b|\[ &? ?\] \("
)
_STARTS_AN_ARM = re.compile(r"(?:\} )?(?:else|case|default|catch)\b")
_OTHER_ALLOCATORS = re.compile(
    r"\b(?:[cm]|re|aligned_)alloc\b|\ballocator\b|\bstrn?dup\b|\boperator new\b"
)
_ALLOCATED = re.compile(  # char* grown = new char[height]
    r"(?<!\. )(?<!-> )\b(\w+) = [^=;]*?\b(?:new|\w*[cm]alloc|strn?dup)\b"
)
_SAVED = {  # char* old = data[c];
    Role.COLUMN: re.compile(r"\* (?:const )?(\w+) = (?:this -> )?data \[[^\[\]]*\] ;"),
    Role.DATA: re.compile(r"\* (?:const )?(\w+) = (?:this -> )?data ;"),
    Role.HEIGHTS: re.compile(r"\* (?:const )?(\w+) = (?:this -> )?heights ;"),
}
_ITEM_TYPES = {  # new char*[width], or sizeof(int)
    Role.DATA: re.compile(r"\b(?:new|sizeof)\b[^;]*\* [\[)]"),
    Role.HEIGHTS: re.compile(r"\b(?:new|sizeof)\b[^;]*\b(?:int|long|unsigned|size_t) [\[)]"),
}


class CppIndex(SourceIndex):
    """The functions, fields and lines of the files that were compiled."""

    how_to_set_a_field = "Leave out the type: `{} = ...`."

    def __init__(
        self,
        sources: Sources,
        units: Sequence[Sequence[tuple[str, int, str]]],
        warnings: Iterable[Said] = (),
        members: Sequence[str] = (),
    ) -> None:
        """Each unit is a compiled file as `tokens.own_parts` gives it.

        `members` is what the driver says of the class's size, if three fields cannot explain that.
        """
        super().__init__(sources, {file for unit in units for file, _, _ in unit})
        self._warnings = list(dict.fromkeys(warnings))
        self._outline, self._members = Outline(), members
        self._code: dict[tuple[str, int], str] = {}  # of each line
        for unit in units:
            tokens = [each for file, line, text in unit for each in tokens_of(text, file, line)]
            self._outline.read(tokens)
            self._code |= _by_line(tokens)
        self.allocates_only_by_new = not any(map(_OTHER_ALLOCATORS.search, self._code.values()))

    def span(self, method: Method) -> Span | None:
        function = self._function(method)
        if not function or not (first := self._line_of(function.start)):
            return None
        return Span(first, range(first.line, function.body[-1].line + 1))

    def is_stub(self, method: Method) -> bool:
        function = self._function(method)
        if function is None:
            return False
        return bool(_STUB.fullmatch(" ".join([*function.tail, spaced(function.body)])))

    def warnings(self) -> list[CompilerWarning]:
        found = []
        for said in self._warnings:
            source = source_line(self.used_sources(), said.file, said.line)
            # A test program is not graded.
            if source and not self.function_at(source).startswith("__tetris_main"):
                found.append(CompilerWarning(said.message, source, said.is_serious))
        return found

    def first_unsequenced(self) -> SourceLine | None:
        """A line whose result depends on the order of evaluation, as `f(i++, i)` does."""
        said = (each for each in self._warnings if each.is_about_order)
        return next(filter(None, (source_line(self.sources, s.file, s.line) for s in said)), None)

    def code_of(self, line: SourceLine) -> str:
        return self._code.get((line.file, line.line), "")

    def function_at(self, line: SourceLine) -> str:
        function = self._function_around(line)
        return function.name if function else ""

    def loops(self, file: str) -> list[range]:
        return control_flow.loops_of(self._tokens_in(file))

    def arms(self, file: str) -> list[Arm]:
        return control_flow.arms_of(self._tokens_in(file))

    def lines_run(
        self, seen: set[SourceLine], begun: set[SourceLine], last: SourceLine | None
    ) -> frozenset[SourceLine]:
        """A step goes on until the code can branch."""
        ran, previous = seen | (begun - self._false_ends), None
        for (file, number), code in sorted(self._code.items()):
            line = source_line(self.sources, file, number)
            goes_on = previous in ran and previous != last and not _STARTS_AN_ARM.match(code)
            if (
                line
                and previous
                and goes_on
                and self.function_at(line) == self.function_at(previous)
            ):
                ran.add(line)
            previous = None if _MAY_BRANCH.search(code) else line
        return frozenset(ran)

    @cached_property
    def _false_ends(self) -> set[SourceLine | None]:
        """g++ gives a function's end the line of its last statement, even in an arm not taken."""
        found = set()
        for function in self._outline.functions:
            last = next((each for each in reversed(function.body) if each.text == ";"), None)
            if last and any(last.line in arm.lines for arm in control_flow.arms_of(function.body)):
                found.add(self._line_of(last))
        return found

    def _tokens_in(self, file: str) -> list[Token]:
        lines = sorted((line, code) for (name, line), code in self._code.items() if name == file)
        return [Token(word, file, line) for line, code in lines for word in code.split()]

    def parameters(self, method: Method) -> list[str]:
        function = self._function(method)
        declarations = " ".join(function.parameters if function else ()).split(",")
        return [words[-1] for each in declarations if (words := each.partition("=")[0].split())]

    def count_calls(self, function: str) -> int:
        bodies = {each.start[:3]: spaced(each.body) for each in self._outline.functions}
        return sum(body.count(f" {function} (") for body in bodies.values())

    def called_by(self, method: Method) -> set[str]:
        function = self._function(method)
        return self._outline.called_by(function) if function else set()

    def hidden_fields(self, method: Method) -> dict[str, SourceLine | None]:
        function = self._function(method)
        hiding = scopes.hiding_fields(function.body) if function else []
        return {token.text: self._line_of(token) for token in hiding}

    def leaving_scope(self, local: str, line: SourceLine) -> SourceLine | None:
        function = self._function_around(line)
        token = scopes.leaving(local, function.body, line.line) if function else None
        return self._line_of(token) if token else None

    def try_around(self, line: SourceLine) -> SourceLine | None:
        """The `try` whose block holds a line, if one does."""
        tokens = self._tokens_in(line.file)
        words = [token.text for token in tokens]
        for position, token in enumerate(tokens):
            if token.text == "try" and token.line <= line.line and "catch" in words[position:]:
                end = closing_bracket(tokens, words.index("{", position))
                if line.line <= tokens[end].line:
                    return self._line_of(token)
        return None

    def classes(self) -> dict[str, SourceLine | None]:
        return {name: self._line_of(token) for name, token in self._outline.classes.items()}

    def extra_members(self) -> dict[str, SourceLine | None]:
        fields = self._outline.fields
        named = {token.text: self._line_of(token) for token in fields if token.text not in FIELDS}
        return named or dict.fromkeys(self._members, self.classes().get("Tetris"))

    def field_types(self) -> dict[str, str]:
        """Of those among the three that the class declares, as they are spelt."""
        types = {}
        for name, tokens in self._outline.field_declarations.items():
            words = [token.text for token in tokens if token.text not in FIELDS]
            spelt = " ".join(words).partition(" =")[0].removesuffix(" ,")
            types[name] = re.sub(r" (?=\W)|(?<=\W) ", "", spelt)
        return {name: types[name] for name in FIELDS if name in types}

    def containers(self) -> dict[str, SourceLine | None]:
        found: dict[str, SourceLine | None] = {}
        their_own = {name for code in self._code.values() for name in _NAMESAKE.findall(code)}
        aliases = {name for code in self._code.values() for name in _ALIAS_OF_STD.findall(code)}
        lines = [line for part in self._outline.boards_code() for line in _by_line(part).items()]
        # `using std::vector;` comes last, as a line that makes one says more.
        lines.sort(key=lambda line: (line[1].startswith("using std ::"), line[0]))
        for (file, line), code in lines:
            code = " ".join("std" if word in aliases else word for word in code.split())
            for qualified, plain in _CONTAINER.findall(code):
                if plain not in their_own:
                    source = source_line(self.sources, file, line)
                    found.setdefault(f"std::{qualified or plain}", source)
        return found

    def likely_role(self, array: Array, allocated_at: SourceLine | None) -> Role:
        for role, pattern in _ITEM_TYPES.items():
            if allocated_at and pattern.search(self.code_of(allocated_at)):
                return role
        return Role.COLUMN

    def name_allocated(self, line: SourceLine) -> str:
        names: list[str] = _ALLOCATED.findall(self.code_of(line))
        return names[0] if len(names) == 1 and names[0] not in FIELDS else ""

    def name_saved(self, line: SourceLine, role: Role) -> str:
        found = _SAVED[role].search(self.code_of(line))
        return found[1] if found else ""

    def _function(self, method: Method) -> Function | None:
        """Tetris's own, or else one that it may inherit."""
        named = [
            each for each in self._outline.functions if each.name == _NAMES.get(method, method)
        ]
        if method in CONSTRUCTORS:
            copies = method is Method.COPY
            named = [each for each in named if ("Tetris" in each.parameters) == copies]
        return min(named, key=lambda each: (each.owner != "Tetris", not each.owner), default=None)

    def _function_around(self, line: SourceLine) -> Function | None:
        around = {f.name: f for f in self._outline.functions if f.spans(line.file, line.line)}
        return around.popitem()[1] if len(around) == 1 else None  # two may share a line

    def _line_of(self, token: Token) -> SourceLine | None:
        return source_line(self.sources, token.file, token.line)


def _by_line(tokens: list[Token]) -> dict[tuple[str, int], str]:
    lines = defaultdict(list)
    for token in tokens:
        lines[token.file, token.line].append(token)
    return {place: spaced(each) for place, each in lines.items()}
