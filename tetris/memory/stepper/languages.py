"""Spell the few statements that a reallocation needs, in C++ and in Python at once."""

from typing import NamedTuple


class Statement(NamedTuple):
    """One statement in both languages. Either is empty if that language needs none."""

    cpp: str
    python: str = ""


def comment(words: str) -> Statement:
    return Statement(f"// {words}", f"# {words}")


def assignment(target: str, value: str, cpp_type: str = "") -> Statement:
    """Both sides are given in Python. With a type, C++ declares the target."""
    python = f"{target} = {value}"
    cpp = python.replace("self.", "").replace("None", "nullptr")
    return Statement(f"{cpp_type} {cpp};".lstrip(), python)


def cell_assignment(target: str, cell: str) -> Statement:
    literal = f"'\\{cell}'" if cell in "\\'" else f"'{cell}'"
    return assignment(target, literal)


class Loop(NamedTuple):
    """A counting loop. With only one round it is left out, and its index is a plain number."""

    variable: str
    indexes: range

    def subscript(self, offset: int = 0) -> str:
        if len(self.indexes) == 1:
            return str(self.indexes.start + offset)
        if offset == 0:
            return self.variable
        return f"{self.variable} {'+' if offset > 0 else '-'} {abs(offset)}"

    def around(self, body: Statement) -> Statement:
        if len(self.indexes) == 1:
            return body
        name, start, stop = self.variable, self.indexes.start, self.indexes.stop
        bounds = f"{start}, {stop}" if start else stop
        return Statement(
            f"for (int {name} = {start}; {name} < {stop}; {name}++)\n  {body.cpp}",
            f"for {name} in range({bounds}):\n  {body.python}",
        )
