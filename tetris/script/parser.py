"""Parse the statements of a script's line, in Python or C++ spelling. Nothing is ever evaluated."""

import re
from difflib import get_close_matches
from functools import lru_cache

from tetris.errors import quoted
from tetris.script import tokens
from tetris.script.calls import COURSE_METHODS, GIVE_NUMBERS, Call, Method
from tetris.script.statements import (
    Assert,
    Brace,
    Do,
    Extent,
    Keep,
    Name,
    Print,
    Statement,
    Statements,
    Value,
)
from tetris.script.tokens import END, NAME, NUMBER, STRING, LineError, Token


class Unfinished(LineError):
    """The statement may go on in the next line."""


_PARAMETERS: dict[Method, tuple[str, ...]] = {
    Method.NEW: ("width",),
    Method.ADD_PIECE: ("piece", "rotation", "column"),
}
_METHODS = {method.value: method for method in (*COURSE_METHODS, Method.COPY)}
_PREAMBLES = (
    ("from", "tetris", "import", "tetris"),
    ("import", "tetris"),
    ("using", "namespace", "std"),
)
COMPILE_ADVICE = "to run a whole C++ program, add --compile to the command"
_UNSUPPORTED = {
    **dict.fromkeys(
        ("for", "while", "do"), f"a script has no loops: write each call out, or, {COMPILE_ADVICE}"
    ),
    **dict.fromkeys(("if", "else", "try", "with"), f"a script has no conditions; {COMPILE_ADVICE}"),
    **dict.fromkeys(
        ("def", "class", "void", "return"), f"a script has no functions; {COMPILE_ADVICE}"
    ),
}
_NUMBER_TYPES = ("const", "unsigned", "int", "long", "size_t")
_PLAIN_CALL = re.compile(
    r"""[ \t]*([A-Za-z_]\w*)\.(?:add_piece\((?:'([A-Z])'|"([A-Z])"), ?(\d{1,9}), ?(\d{1,9})\)"""
    rf"""|({"|".join(COURSE_METHODS[1:])})\(\))(?=;?[ \t]*(?:$|\#|//))""",
    re.ASCII,
)


def parse_line(line: str, in_comment: bool = False) -> tuple[Statements, bool]:
    """The line's statements, and whether it ends inside a /* comment */."""
    # Long scripts repeat a few hundred short lines, which need parsing only once.
    return (_remembered if len(line) < 200 else _parse)(line, in_comment)


def _parse(line: str, in_comment: bool) -> tuple[Statements, bool]:
    if not in_comment and (plain := _PLAIN_CALL.match(line)):  # nearly every line of a long script
        board, single, double, rotation, column, method = plain.groups()
        args = () if method else (single or double, int(rotation), int(column))
        start = plain.start(1)
        call = Call(_METHODS[method or "add_piece"], args, board)
        return ((Do(call, start), (start, plain.end())),), False
    return parse_lines([line], in_comment)


def parse_lines(lines: list[str], in_comment: bool) -> tuple[Statements, bool]:
    """Lines that belong together. Offsets count as if a newline joined them."""
    found: list[Token] = []
    start = 0
    for count, line in enumerate(lines, 1):
        try:
            more, in_comment = tokens.tokenize(line, in_comment)
        except LineError as error:
            raise LineError(start + error.offset, str(error)) from None
        # A backslash is Python's way to go on.
        if len(more) > 1 and more[-2].text == "\\" and count < len(lines):
            del more[-2]
        if start:
            found.pop()  # the end of the line before
            more = [each._replace(offset=start + each.offset) for each in more]
        found += more
        start += len(line) + 1
    return _Parser(found).statements(), in_comment


_remembered = lru_cache(maxsize=2048)(_parse)


class _Parser:
    """Reads statements from a list of tokens, by recursive descent. Letter case is ignored."""

    def __init__(self, found: list[Token]) -> None:
        self.tokens = found
        self.words = tuple([token.text.lower() for token in found])
        self.position = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def sees(self, *words: str) -> bool:
        return self.words[self.position : self.position + len(words)] == words

    def accept(self, *words: str) -> bool:
        end = self.position + len(words)
        if self.words[self.position : end] != words:
            return False
        self.position = end
        return True

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.unexpected(repr(word))

    def take(self, kind: str, wanted: str) -> Token:
        if self.next.kind != kind:
            raise self.unexpected(wanted)
        self.position += 1
        return self.tokens[self.position - 1]

    def unexpected(self, wanted: str) -> LineError:
        if self.next.kind == END or self.sees("\\", ""):
            return Unfinished(self.next.offset, f"expected {wanted}, but the script ends")
        return LineError(self.next.offset, f"expected {wanted}, not {quoted(self.next.text)}")

    def statements(self) -> Statements:
        found: list[tuple[Statement, Extent]] = []
        while self.next.kind != END:
            if self.accept(";"):
                continue
            start = self.next.offset
            if self.accept("{") or self.accept("}"):
                found.append(
                    (Brace(self.words[self.position - 1] == "{", start), (start, start + 1))
                )
                continue
            if statement := self.statement():
                last = self.tokens[self.position - 1]
                found.append((statement, (start, last.offset + len(last.text))))
            if self.next.kind != END and not self.accept(";") and not self.sees("}"):
                raise self.unexpected("';' or the end of the line")
        return tuple(found)

    def statement(self) -> Statement | None:
        first, word = self.next, self.words[self.position]
        if first.kind != NAME:
            raise self.unexpected("a call such as t.add_piece('O', 0, 1)")
        if self.words[self.position + 1] == ".":
            do = self.method_call()
            if do.call.method == Method.COPY:
                raise LineError(do.offset, "a copy needs a name: other = t.copy()")
            return do
        if word in _UNSUPPORTED or self.sees("int", "main"):
            raise LineError(first.offset, _UNSUPPORTED.get(word, _UNSUPPORTED["def"]))
        if word in ("from", "import", "using"):
            if any(self.accept(*preamble) for preamble in _PREAMBLES):
                return None
            raise LineError(first.offset, "the only import is: from tetris import Tetris")
        if self.accept("print", "("):
            return self.python_print()
        if self.accept("cout") or self.accept("std", "::", "cout"):
            return self.cpp_print()
        if self.accept("assert"):
            return self.assertion(first.offset)
        return self.naming()

    def naming(self) -> Statement:
        """A statement that gives a name a number or a board."""
        first, second = self.next, self.tokens[self.position + 1]
        if second.text == "+=":
            self.position += 2
            return self.keep(first, Name(first.text, first.offset), self.value())
        if second.kind != NAME:
            return self.definition(declares=False)
        if self.words[self.position] in _NUMBER_TYPES:
            return self.number_declaration()
        return self.definition(declares=self.accept("tetris") or self.accept("auto"))

    def number_declaration(self) -> Keep:
        while (
            self.words[self.position] in _NUMBER_TYPES
            and self.tokens[self.position + 1].kind == NAME
        ):
            self.position += 1
        name = self.take(NAME, "a name")
        if self.sees("(") or self.sees("["):
            raise LineError(name.offset, f"a script has no functions or arrays; {COMPILE_ADVICE}")
        if self.sees(";"):
            return Keep(name.text, (), name.offset, declares=True)
        self.expect("=")
        return self.keep(name, self.value())._replace(declares=True)

    def keep(self, name: Token, *first: Value) -> Keep:
        terms = list(first)
        while self.accept("+"):
            terms.append(self.value())
        if any(isinstance(term, str) for term in terms):
            raise LineError(name.offset, "a name can hold a number or a board, but not text")
        return Keep(name.text, tuple(map(_numeric_if_call, terms)), name.offset)

    def definition(self, declares: bool) -> Statement:
        name = self.take(NAME, "a name")
        if not (declares and self.sees("(")):
            if declares and self.next.kind == END:
                raise self.unexpected("'('")
            if not self.accept("="):
                raise _unknown_statement(name)
            if not (self.accept("tetris", ".", "tetris") or self.constructor_is_next()):
                return self.assignment(name, declares)
        offset = self.next.offset + 1
        match self.words[self.position : self.position + 3]:
            case ["(", word, ")"] if declares and word.isidentifier():
                source = self.tokens[self.position + 1].text
                self.position += 3
                return Do(Call(Method.COPY, (source,), name.text), offset, declares)
        return Do(Call(Method.NEW, self.arguments(Method.NEW), name.text), offset, declares)

    def constructor_is_next(self) -> bool:
        return self.sees("tetris", "(") and self.accept("tetris")

    def assignment(self, name: Token, declares: bool) -> Statement:
        offset = self.next.offset
        value = self.value()
        if isinstance(value, Name) and not self.sees("(") and not self.sees("+"):
            return Do(
                Call(Method.COPY if declares else Method.ASSIGN, (value.text,), name.text),
                offset,
                declares,
            )
        if isinstance(value, Do) and value.call.method == Method.COPY:
            return Do(Call(Method.COPY, (value.call.board,), name.text), offset, declares)
        if self.sees("("):
            raise LineError(offset, "expected Tetris(width), a board's copy, a number or a call")
        return self.keep(name, value)._replace(declares=declares)

    def method_call(self) -> Do:
        board = self.take(NAME, "a board's name")
        self.expect(".")
        token = self.take(NAME, "a method")
        method = _METHODS.get(token.text.lower())
        if method is None:
            raise _unknown_method(token)
        return Do(Call(method, self.arguments(method), board.text), board.offset)

    def arguments(self, method: Method) -> tuple[int | str, ...]:
        parameters, offset = _PARAMETERS.get(method, ()), self.next.offset
        given: dict[str, int | str] = {}
        self.expect("(")
        while not self.accept(")"):
            name = self.parameter(method, given)
            given[name] = self.literal("a piece in quotes" if name == "piece" else "a number")
            self.after_an_argument()
        if missing := [name for name in parameters if name not in given]:
            raise LineError(offset, f"{_signature(method)}, and this lacks {' and '.join(missing)}")
        if isinstance(piece := given.get("piece"), str) and piece.isascii() and len(piece) == 1:
            given["piece"] = piece.upper()
        return tuple(given[name] for name in parameters)

    def parameter(self, method: Method, given: dict[str, int | str]) -> str:
        """Which one the next argument is for, by its keyword or else by its position."""
        parameters, start = _PARAMETERS.get(method, ()), self.next
        if start.kind == END:
            raise self.unexpected("')'")
        name = parameters[len(given)] if len(given) < len(parameters) else None
        if start.kind == NAME:
            name = next((each for each in parameters if self.accept(each, "=")), name)
        if name is None or name in given:
            raise LineError(start.offset, _signature(method))
        return name

    def after_an_argument(self) -> None:
        if not self.sees(")") and not self.accept(","):
            raise self.unexpected("',' or ')'")

    def literal(self, wanted: str) -> int | str:
        if self.next.kind == STRING:
            return tokens.string(self.take(STRING, wanted))
        return tokens.number(self.take(NUMBER, wanted))

    def value(self) -> Value:
        if self.next.kind != NAME:
            return self.literal("text in quotes, a number, a board or a call")
        if self.words[self.position + 1] == ".":
            return self.method_call()
        token = self.take(NAME, "a name")
        if token.text.lower() == "f" and self.next.kind == STRING:
            raise LineError(token.offset, 'a script has no f-strings: write print("score", n)')
        return Name(token.text, token.offset)

    def python_print(self) -> Print:
        parts = []
        while not self.accept(")"):
            parts.append(_numeric_if_call(self.value()))
            self.after_an_argument()
        return Print(tuple(parts), " ", "\n")

    def cpp_print(self) -> Print:
        parts: list[Value] = []
        while self.accept("<<"):
            newline = self.accept("endl") or self.accept("std", "::", "endl")
            parts.append("\n" if newline else _numeric_if_call(self.value()))
        return Print(tuple(parts), "", "")

    def assertion(self, offset: int) -> Assert:
        bracketed = self.accept("(")
        left = _numeric_if_call(self.value())
        if bracketed and self.accept(")"):
            bracketed = False
        self.expect("==")
        right = _numeric_if_call(self.value())
        if bracketed:
            self.expect(")")
        message = tokens.string(self.take(STRING, "a message")) if self.accept(",") else ""
        return Assert(left, right, message, offset)


def _signature(method: Method) -> str:
    parameters = ", ".join(_PARAMETERS.get(method, ()))
    return f"{method} takes ({parameters})" if parameters else f"{method} takes no arguments"


def _numeric_if_call(value: Value) -> Value:
    if isinstance(value, Do) and value.call.method not in GIVE_NUMBERS:
        raise LineError(
            value.offset,
            f"{value.call.method} gives no number; these do: {', '.join(GIVE_NUMBERS)}",
        )
    return value


def _unknown_method(token: Token) -> LineError:
    close = get_close_matches(token.text.lower()[:50], COURSE_METHODS, n=1, cutoff=0.55)
    hint = f"did you mean {close[0]}?" if close else f"it has {', '.join(COURSE_METHODS)}"
    return LineError(token.offset, f"a script has no method {quoted(token.text)}; {hint}")


def _unknown_statement(token: Token) -> LineError:
    word = token.text.lower()[:50]
    if word in COURSE_METHODS and word != "print":
        hint = f"name the board, as in t.{word}(...)"
    elif close := get_close_matches(word, ("print", "assert", "tetris"), n=1):
        examples = {"print": "print(t)", "assert": "assert t.get_width() == 6"}
        hint = f"did you mean something like {examples.get(close[0], 't = Tetris(6)')}?"
    else:
        hint = f"a script has boards, their methods, print and assert; {COMPILE_ADVICE}"
    return LineError(token.offset, f"cannot read the statement at {quoted(token.text)}: {hint}")
