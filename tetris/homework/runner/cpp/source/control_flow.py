"""The loops and branches of C++ that compiles, from its tokens."""

from tetris.homework.runner.cpp.source.outline import closing_bracket
from tetris.homework.runner.cpp.source.tokens import Token
from tetris.homework.runner.index import Arm


def loops_of(tokens: list[Token]) -> list[range]:
    """The lines of each `for`, `while` and `do`, with its head and its body."""
    loops, tails = [], set()
    for position, token in enumerate(tokens):
        if token.text == "do":
            tails.add(_end_of_statement(tokens, position + 1) + 1)  # its `while` starts no loop
        if token.text in ("for", "while", "do") and position not in tails:
            last = tokens[_end_of_statement(tokens, position)]
            loops.append(range(token.line, last.line + 1))
    return loops


def arms_of(tokens: list[Token]) -> list[Arm]:
    """Of each `if`, `else` and `case`. An `else if` is one arm."""

    def arm(condition: int, start: int, body: int, end: int) -> Arm:
        entry = tokens[min(body + (_word(tokens, body) == "{"), end)]
        lines = range(tokens[start].line, tokens[end].line + 1)
        return Arm(tokens[condition].line, lines, entry.line)

    arms = []
    for position, token in enumerate(tokens):
        if token.text == "if" and _word(tokens, position + 1) == "(":
            body = closing_bracket(tokens, position + 1) + 1
            end = _end_of_statement(tokens, body)
            arms.append(arm(position, position, body, end))
            if _word(tokens, end + 1) == "else" and _word(tokens, end + 2) != "if":
                arms.append(arm(position, end + 1, end + 2, _end_of_statement(tokens, end + 2)))
        elif token.text == "case":
            body = end = position
            while _word(tokens, body) in ("case", "default"):  # several labels may share the arm
                while _word(tokens, body) not in (":", ""):
                    body += 1
                end = body = body + 1
            while _word(tokens, end) not in ("case", "default", "}", ""):
                end = _end_of_statement(tokens, end) + 1
            arms.append(arm(position, position, body, min(end, len(tokens)) - 1))
    return arms


def _word(tokens: list[Token], position: int) -> str:
    return tokens[position].text if position < len(tokens) else ""


def _end_of_statement(tokens: list[Token], start: int) -> int:
    """The position of the last token of the statement that begins at `start`."""
    word = _word(tokens, start)
    if word == "{":
        return closing_bracket(tokens, start)
    if word == "do":
        return _semicolon(tokens, _end_of_statement(tokens, start + 1) + 1)
    if word in ("for", "while", "switch", "if") and _word(tokens, start + 1) == "(":
        end = _end_of_statement(tokens, closing_bracket(tokens, start + 1) + 1)
        if word == "if" and _word(tokens, end + 1) == "else":
            return _end_of_statement(tokens, end + 2)
        return end
    return _semicolon(tokens, start)


def _semicolon(tokens: list[Token], position: int) -> int:
    """The next one outside braces, since a lambda has semicolons of its own."""
    while _word(tokens, position) not in (";", ""):
        if tokens[position].text == "{":
            position = closing_bracket(tokens, position)
        position += 1
    return min(position, len(tokens) - 1)
