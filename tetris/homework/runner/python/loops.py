"""The loops of Python, from its syntax tree."""

import ast
from collections.abc import Iterable

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def loops_of(nodes: Iterable[ast.AST]) -> list[range]:
    """The lines of each `for`, `while` and comprehension. A loop's `else` runs after it."""
    loops = []
    for node in nodes:
        if isinstance(node, ast.For | ast.While):
            loops.append(range(node.lineno, (node.body[-1].end_lineno or 0) + 1))
        elif isinstance(node, _COMPREHENSIONS):
            loops.append(range(node.lineno, (node.end_lineno or 0) + 1))
    return loops
