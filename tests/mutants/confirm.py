"""Plays the script of one of the checker's memory errors before the judges."""

import re

from tests.mutants.steps import Step, commands, tidily_ended

MEMORY_KINDS = {
    "leak",
    "out-of-bounds",
    "use-after-free",
    "double-free",
    "bad-free",
    "uninitialised",
    "missing-return",
}

# Both spellings. A pattern that names no method finds it in the line.
STATEMENTS = [
    ("new", r"Tetris (?P<board>[a-z])\((?P<arguments>\d+)\)"),
    ("new", r"(?P<board>[a-z]) = Tetris\((?P<arguments>\d+)\)"),
    ("copy", r"Tetris (?P<board>[a-z])\((?P<arguments>[a-z])\)"),
    ("copy", r"(?P<board>[a-z]) = (?P<arguments>[a-z])\.copy\(\)"),
    ("assign", r"(?P<board>[a-z]) = (?P<arguments>[a-z]);"),
    (None, r"(?:assert[ (])?(?P<board>[a-z])\.(?P<method>\w+)\((?P<arguments>[^)]*)\)"),
]


def is_memory_error(finding, board):
    is_cpp_crash = board.is_cpp and finding["kind"] == "crash"
    return finding["severity"] == "error" and (finding["kind"] in MEMORY_KINDS or is_cpp_crash)


def step_of(line):
    for method, pattern in STATEMENTS:
        if match := re.match(pattern, line):
            words = re.findall(r"\w+", match["arguments"])
            arguments = tuple(int(word) if word.isdigit() else word for word in words)
            put_right = "put right by the checker" in line
            return Step(match["board"], method or match["method"], arguments, put_right)
    raise ValueError(f"the judges cannot read this line of a script: {line}")


def replay(judges, source, script):
    """What the judges see. A call that was put right is not made, so it can confirm nothing."""
    steps = tidily_ended([step_of(line) for line in script.splitlines()])
    plain, objections = judges.examine(source, commands(steps))
    return {"objections": objections, "crashed": plain.status != 0 and not plain.timed_out}


def confirms(seen, kind):
    """The tools name one stray access in different ways, so only leaks are told from the rest."""
    leaks = [each for each in seen["objections"] if re.search(r"\bleaks?\b", each)]
    if kind == "leak":
        return bool(leaks)
    return len(seen["objections"]) > len(leaks) or (kind == "crash" and seen["crashed"])
