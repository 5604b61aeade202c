"""Find the missing `)` behind a fault, which the parser may meet only in the next statement."""

from collections.abc import Iterable

from tetris.script.tokens import LineError, tokenize


def never_closed(lines: Iterable[str], fault: int, in_comment: bool) -> int | None:
    """The innermost `(` that is open at a fault, and stays so.

    Offsets count as if newlines joined the lines.
    """
    opened: list[int] = []
    start = 0
    for line in lines:
        try:
            found, in_comment = tokenize(line, in_comment)
        except LineError:
            return None  # an open quote may hide the `)`
        for token in found:
            if token.text == "(":
                opened.append(start + token.offset)
            elif token.text == ")" and opened:
                opened.pop()
        start += len(line) + 1
        if start > fault and not opened:
            break
    return max((each for each in opened if each < fault), default=None)
