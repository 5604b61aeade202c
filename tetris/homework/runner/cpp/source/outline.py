"""The functions and the fields of C++ that compiles, from its tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from tetris.homework.runner.cpp.source.tokens import Token
from tetris.homework.runner.reach import names_reached

_ACCESS = (["public"], ["private"], ["protected"])
_CLASS_WORDS = ("class", "struct", "union")
_NOT_A_FIELD = {"static", "typedef", "using", "friend", "enum", "template", "operator", "("}
_NOT_A_NAMESPACE = ("namespace", "inline", "extern", "::")
_NESTING = {"(": 1, "[": 1, "<": 1, ")": -1, "]": -1, ">": -1}
_CLOSING = {"{": "}", "(": ")", "[": "]", "<": ">"}
_BRACES = "{}"  # stands for braces, and what they hold, within a declaration


class Function(NamedTuple):
    """A function's definition."""

    owner: str  # its class, if it has one
    name: str  # such as `add_piece`, `~Tetris` or `operator=`
    parameters: list[str]  # their tokens
    start: Token  # the last token of its name
    body: list[Token]  # braces included
    head: list[str]  # the tokens before its name
    tail: list[str]  # those after its parameters, such as a constructor's initialisers

    def spans(self, file: str, line: int) -> bool:
        return file == self.start.file and self.start.line <= line <= self.body[-1].line


class Declaration(NamedTuple):
    """One that stands outside any class: a function, a class, a variable or an alias."""

    names: list[str]  # by which other code leads to it; for a method, its class
    tokens: list[Token]


class Outline:
    """What is declared outside any function's body."""

    def __init__(self) -> None:
        self.functions: list[Function] = []
        self.fields: list[Token] = []  # of the class Tetris, without the static ones
        self.field_declarations: dict[str, list[Token]] = {}  # of any class; Tetris's come first
        self.classes: dict[str, Token] = {}  # by their full names, such as `game::Tetris`
        self._declarations: list[Declaration] = []
        self._namespaces: list[str] = []  # those that are open

    def read(self, tokens: list[Token], owner: str = "") -> None:
        """Add the declarations of a file, a namespace or the class `owner`."""
        head: list[Token] = []  # the declaration so far
        start = position = 0
        while position < len(tokens):
            token = tokens[position]
            if token.text == "{":
                end = closing_bracket(tokens, position)
                braces, whole = tokens[position : end + 1], tokens[start : end + 1]
                head = self._read_braces(head, braces, whole, owner)
                position = end
            elif token.text == ";":
                if not owner:
                    whole = tokens[start:position]
                    self._declarations.append(Declaration(_declared_names(head), whole))
                for name in _field_names(head) if owner else ():
                    self.fields += [name] if owner == "Tetris" else []
                    if owner == "Tetris" or name.text not in self.field_declarations:
                        self.field_declarations[name.text] = head
                head = []
            elif token.text == ":" and _words(head) in _ACCESS:
                head = []
            else:
                head.append(token)
            position += 1
            if not head:
                start = position

    def boards_code(self) -> list[list[Token]]:
        """The class Tetris and all that it leads to by name. That leaves out a student's tests."""
        reached, names = [], {"Tetris"}
        others = self._declarations
        while found := [each for each in others if names.intersection(each.names)]:
            others = [each for each in others if names.isdisjoint(each.names)]
            reached += [each.tokens for each in found]
            names.update(token.text for each in found for token in each.tokens)
        return reached

    def called_by(self, function: Function) -> set[str]:
        """Its own name, and those of the functions that it leads to."""
        return names_reached(function, self.functions, lambda f: {*_words(f.body), *f.tail})

    def _read_braces(
        self, head: list[Token], braces: list[Token], whole: list[Token], owner: str
    ) -> list[Token]:
        """Returns what remains of the declaration, which some braces end.

        `whole` is all of it so far, with what `head` has only stand-ins for.
        """
        words, stand_in = _words(head), braces[0]._replace(text=_BRACES)
        if "namespace" in words or words == ["extern"]:
            around = self._namespaces
            self._namespaces = around + [w for w in words if w not in _NOT_A_NAMESPACE]
            self.read(braces[1:-1], owner)
            self._namespaces = around
            return []
        if _starts_a_body(words):
            function = _function(head, braces, owner)
            self.functions.append(function)
            if not owner:
                self._declarations.append(Declaration([function.owner or function.name], whole))
            return []
        if name := _class_name(head):
            self.classes["::".join([*self._namespaces, name])] = head[words.index(name)]
            self.read(braces[1:-1], name)
        return [*head, stand_in]


def _words(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens]


def closing_bracket(tokens: list[Token], opening: int) -> int:
    """Where the bracket at `opening` is closed, or else the last position."""
    sign = tokens[opening].text
    steps, depth = {sign: 1, _CLOSING[sign]: -1}, 0
    for position in range(opening, len(tokens)):
        depth += steps.get(tokens[position].text, 0)
        if depth == 0:
            return position
    return len(tokens) - 1


def _before(words: list[str], stop: str) -> list[str]:
    return words[: words.index(stop)] if stop in words else words


def _starts_a_body(words: list[str]) -> bool:
    """Whether a brace after these words opens a function's body, and not a value."""
    if "(" not in words or words.count("(") > words.count(")"):
        return False
    if "=" in _before(words, "(") and not {"operator", "template"} & set(words):
        return False
    has_initialisers = ":" in words[words.index("(") :]
    return words[-1] in (")", _BRACES) or not has_initialisers  # not so after `: width`


def _function(head: list[Token], body: list[Token], owner: str) -> Function:
    words = _words(head)
    opening = words.index("(")
    name_length = 2 if opening > 1 and words[opening - 2] in ("~", "operator") else 1
    start = opening - name_length
    if start >= 2 and words[start - 1] == "::":
        owner = words[start - 2]
    parameters = _before(words[opening + 1 :], ")")
    name = "".join(words[start:opening])
    tail = words[opening + len(parameters) + 2 :]
    return Function(owner, name, parameters, head[opening - 1], body, words[:start], tail)


def _class_name(head: list[Token]) -> str:
    """Of the class that these tokens begin to define, if they do: `Guard` in `Tetris::Guard`."""
    words = _before(_words(head), ":")
    keywords = [n for n, word in enumerate(words[:-1]) if word in _CLASS_WORDS]
    if not keywords or "enum" in words:
        return ""
    rest = [each for each in head[keywords[-1] + 1 : len(words)] if each.text != "final"]
    return next((each.text for each in _last_names(rest)), "")


def _field_names(head: list[Token]) -> Iterator[Token]:
    """`int width, *heights = nullptr` declares two."""
    head = _without_expressions(head)
    words = _words(head)
    if "(" in words and words[words.index("(") + 1 :][:1] == ["*"]:  # a pointer to a function
        opening = words.index("(")
        head = head[:opening] + head[opening + 1 : words.index(")")]
        words = _words(head)
    if not words or _NOT_A_FIELD.intersection(_before(words, "=")):
        return
    if words[0] in _CLASS_WORDS and (len(words) == 2 or words[-1] == _BRACES):
        return  # only a type
    yield from _last_names(head)


def _without_expressions(head: list[Token]) -> list[Token]:
    """The round brackets of `int count[sizeof(int)]` or `decltype(width) old` make no method."""
    kept, position = list[Token](), 0
    while position < len(head):
        word, previous = head[position].text, kept[-1].text if kept else ""
        if word == "[" or (word == "(" and previous in ("decltype", "alignas", "sizeof")):
            position = closing_bracket(head, position)
        else:
            kept.append(head[position])
        position += 1
    return kept


def _declared_names(head: list[Token]) -> list[str]:
    """`struct Shape {...} shapes[7]` declares two."""
    return list(filter(None, [_class_name(head), *_words(list(_last_names(head)))]))


def _last_names(head: list[Token]) -> Iterator[Token]:
    for declarator in _declarators(head):
        names = [token for token in declarator if token.text.isidentifier()]
        yield from names[-1:]


def _declarators(head: list[Token]) -> list[list[Token]]:
    """A declaration cut at its commas, without what is in brackets and without initial values."""
    found: list[list[Token]] = [[]]
    depth, in_value = 0, False
    for token in head:
        if not (in_value and token.text in "<>"):  # in a value those compare
            depth += _NESTING.get(token.text, 0)
        if depth > 0:
            continue
        if token.text == ",":
            found.append([])
            in_value = False
        elif token.text in ("=", ":"):
            in_value = True
        elif not in_value:
            found[-1].append(token)
    return found
