"""From a student's files to a running class, in either language."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tetris.homework.runner.files import Files, suffix
from tetris.homework.runner.process import MachineError
from tetris.homework.runner.program import Program, Unrunnable
from tetris.homework.runner.python import build as python
from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import Fault
from tetris.script.calls import Method


@contextmanager
def running(files: Files, main: str, folder: Path, chatter: int | None = None) -> Iterator[Program]:
    """`chatter` is a descriptor for what the student's code prints."""
    try:
        program = _built(files, main, folder)
    except OSError as error:
        raise MachineError(f"the files cannot be copied or built: {error.strerror}") from None
    if chatter is not None:
        program.driver.launch = program.driver.launch._replace(chatter=chatter)
    with closing(program.driver) as driver:
        greeting = driver.greet()
        if isinstance(greeting, Fault):
            before = "" if greeting.kind is Kind.NO_SUBMISSION else "Before any call, "
            skipped = "".join(f" {remark}" for remark in _skipped(program))
            detail = f"{before}{greeting.detail}.{skipped}"
            refusal = Unrunnable(greeting.kind, detail, program.locate(greeting.site))
            refusal.used = driver.used_files
            raise refusal
        methods = greeting["methods"].split()
        program.methods = frozenset(Method.ASSIGN if each == "assign" else each for each in methods)
        program.remarks += [*_skipped(program), *greeting.get("remarks", ())]
        yield program


def _built(files: Files, main: str, folder: Path) -> Program:
    if suffix(main) == ".py":
        return python.build(files, main, folder)
    from tetris.homework.runner.cpp import build as cpp  # late, as Python needs none of it
    from tetris.homework.runner.cpp import toolchain  # late, as Python needs none of it

    return cpp.build(files, main, folder, toolchain.Toolchain(folder))


def _skipped(program: Program) -> Iterator[str]:
    for statement, reason in program.driver.skipped.items():
        number, _, name = statement.partition(":")
        yield f"The top-level code at {name}:{number} {reason}, so it is left out."
