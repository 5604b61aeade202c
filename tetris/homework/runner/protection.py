"""Find out whether this machine allows a sandbox."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tetris.homework.runner import process
from tetris.homework.runner.cpp import installed, toolchain
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.sandbox import Sandbox, sandbox_with

SWITCH = "TETRIS_SANDBOX"


class Protection(NamedTuple):
    """A sandbox, or the reason why there is none."""

    sandbox: Sandbox | None
    why_not: str = ""


def find_protection() -> Protection:
    if os.environ.get(SWITCH, "").lower() == "off":
        return Protection(None, f"{SWITCH} is off")
    if sys.platform != "linux":
        return Protection(None, "a sandbox needs Linux")
    if not (program := shutil.which("bwrap")):
        return Protection(None, "bubblewrap is not installed")
    compiler = []
    with suppress(MachineError):  # a class in Python needs none
        compiler = installed.find_compiler()
    sandbox = sandbox_with(str(Path(program).absolute()), Path(compiler[0]) if compiler else None)
    if complaint := _complaint([sys.executable, "-S", "-c", ""], sandbox):
        return Protection(None, f"bubblewrap does not work here: {complaint}")
    # The system's own compiler is whole in the sandbox. Any other may need files from anywhere.
    if compiler and Path(compiler[0]).parent != Path("/usr/bin"):
        trial = [*compiler, "probe.cpp"]
        if (complaint := _complaint(trial, sandbox)) and not _complaint(trial, None):
            return Protection(None, f"{compiler[0]} does not work under bubblewrap: {complaint}")
    return Protection(sandbox)


def _complaint(command: list[str], sandbox: Sandbox | None) -> str:
    """The first line that a command prints if it fails, and nothing if it works."""
    with process.scratch() as folder, process.confined(sandbox, folder):
        try:
            (folder / "probe.cpp").write_text(toolchain.PROBE)
            works, said = installed.run(command, folder)
        except (MachineError, OSError) as error:
            return str(error)
    return "" if works else said.strip().partition("\n")[0][:200] or "it fails"
