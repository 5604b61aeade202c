"""Find out which sandbox this machine allows."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tetris.homework.runner.cpp import installed, toolchain
from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.process.sandbox.kinds import Bubblewrap, Landlock, Sandbox
from tetris.homework.runner.process.sandbox.view import visible_paths

SWITCH = "TETRIS_SANDBOX"


class Protection(NamedTuple):
    """A sandbox, or the reason why there is none. With neither, the user has turned it off."""

    sandbox: Sandbox | None
    why_not: str = ""

    @property
    def warning(self) -> str:
        return self.why_not and f"the code is not confined, and has your rights: {self.why_not}"


def find_protection() -> Protection:
    """Bubblewrap hides more than Landlock does, so it is tried first."""
    if os.environ.get(SWITCH, "").strip().lower() == "off":
        return Protection(None)
    if sys.platform != "linux":
        return Protection(None, "a sandbox needs Linux")
    compiler = []
    with suppress(MachineError):  # a class in Python needs none
        compiler = installed.find_compiler()
    read_only = visible_paths(Path(compiler[0]) if compiler else None)
    sandboxes: list[Sandbox] = [Landlock(read_only)]
    reasons = []
    if program := shutil.which("bwrap"):
        sandboxes.insert(0, Bubblewrap(read_only, str(Path(program).absolute())))
    else:
        reasons.append("bubblewrap is not installed")
    for sandbox in sandboxes:
        if not (reason := _why_not(sandbox, compiler)):
            return Protection(sandbox)
        reasons.append(reason)
    return Protection(None, "; ".join(reasons))


def _why_not(sandbox: Sandbox, compiler: list[str]) -> str:
    if complaint := _complaint([sys.executable, "-S", "-c", ""], sandbox):
        return f"{sandbox.name} does not work here ({complaint})"
    # The system's own compiler is whole in the sandbox. Any other may need files from anywhere.
    if compiler and Path(compiler[0]).parent != Path("/usr/bin"):
        trial = [*compiler, "probe.cpp"]
        if (complaint := _complaint(trial, sandbox)) and not _complaint(trial, None):
            return f"{compiler[0]} does not work under {sandbox.name} ({complaint})"
    return ""


def _complaint(command: list[str], sandbox: Sandbox | None) -> str:
    """The first line that a command prints if it fails, and nothing if it works."""
    with subprocesses.box(sandbox) as folder:
        subprocesses.require_room(folder)  # or a full disk would pass for a broken sandbox
        try:
            (folder / "probe.cpp").write_text(toolchain.PROBE)
            works, said = installed.run(command, folder)
        except (MachineError, OSError) as error:
            return str(error)
    return "" if works else said.strip().partition("\n")[0][:200] or "it fails"
