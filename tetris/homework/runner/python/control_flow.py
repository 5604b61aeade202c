"""The loops and branches of Python, from its syntax tree."""

import ast
from collections.abc import Iterable

from tetris.homework.runner.index import Arm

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


def arms_of(nodes: Iterable[ast.AST]) -> list[Arm]:
    """Of each `if`, `elif`, `else` and `case`. The tree has no line for the word `else`."""

    def arm(condition: int, start: int, body: list[ast.stmt]) -> Arm:
        return Arm(condition, range(start, (body[-1].end_lineno or 0) + 1), body[0].lineno)

    arms = []
    for node in nodes:
        if isinstance(node, ast.match_case):
            arms.append(arm(node.pattern.lineno, node.pattern.lineno, node.body))
        elif isinstance(node, ast.If):
            arms.append(arm(node.lineno, node.lineno, node.body))
            if node.orelse and node.orelse[0].col_offset != node.col_offset:  # else, an `elif`
                arms.append(arm(node.lineno, node.orelse[0].lineno, node.orelse))
    return arms
