"""Run other programs within limits, and leave nothing behind."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tetris.homework.runner.errors import MachineError
from tetris.homework.runner.process.sandbox.kinds import Sandbox
from tetris.homework.runner.process.sandbox.watchdog import Watchdog

WINDOWS = sys.platform == "win32"
_FILE_BLOCKS = 2**17  # of 512 bytes: 64 MiB in any one file
_CPU_SECONDS = 900  # ends what would otherwise outlive us if we were killed outright
_LEAST_FREE_BYTES = 2**22  # more than any one file of a build, which a failed tool may remove
_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR", "SYSTEMROOT")
_boxes: dict[Path, tuple[Sandbox | None, Watchdog]] = {}  # by their folders


@contextmanager
def scratch(parent: Path | None = None) -> Iterator[Path]:
    try:
        holder = TemporaryDirectory(prefix="tetris-check-", dir=parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise MachineError(f"no scratch folder can be made: {error.strerror}") from None
    with holder as name:
        yield Path(name).resolve()


@contextmanager
def box(sandbox: Sandbox | None, parent: Path | None = None) -> Iterator[Path]:
    """A scratch folder for one student's code. Each process in it is confined and watched."""
    with scratch(parent) as folder:
        watchdog = Watchdog(folder, sandbox.own_folders if sandbox else ())
        _boxes[folder] = sandbox, watchdog
        try:
            yield folder
        except Exception:
            _require_within_limits(watchdog)  # that may be the true cause
            raise
        finally:
            del _boxes[folder]
            watchdog.close()
            if not sandbox:
                _end_strays(folder)
        _require_within_limits(watchdog)


def require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise MachineError("the scratch folder is on a full disk; make room there, or set $TMPDIR")


def _require_within_limits(watchdog: Watchdog) -> None:
    if watchdog.excess:
        raise MachineError(f"the code goes past the limit of {watchdog.excess}")


def our_python(module: str) -> list[str]:
    """A command that calls `main` in a module of this very package, whatever else is `tetris`.

    The package is loaded by its path, since a sandbox may forbid a look at the folder around it.
    """
    code = (
        "import sys, importlib.util as util; "
        "spec = util.spec_from_file_location('tetris', sys.argv.pop(1)); "
        "sys.modules['tetris'] = package = util.module_from_spec(spec); "
        f"spec.loader.exec_module(package); from {module} import main; main()"
    )
    return [sys.executable, "-P", "-c", code, str(Path(__file__).parents[3] / "__init__.py")]


def start(
    command: Sequence[str],
    folder: Path,
    *,
    prologue: str = ":",
    env: Mapping[str, str] | None = None,
    **streams: Any,
) -> subprocess.Popen[bytes]:
    """Start a process in a group of its own, somewhere in a box. `prologue` is for the shell."""
    [own_folder] = (each for each in (folder, *folder.parents) if each in _boxes)
    sandbox, watchdog = _boxes[own_folder]
    _require_within_limits(watchdog)
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))
    environment |= {"LC_ALL": "C.UTF-8", "PYTHONUTF8": "1", **(env or {})}
    if not WINDOWS:
        limits = f"ulimit -c 0; ulimit -f {_FILE_BLOCKS}; ulimit -t {_CPU_SECONDS}"
        # The program's parent must not be us, and must outlive the SIGALRM that interrupts a hang.
        if sandbox:
            command = [*sandbox.command(own_folder, folder), *command]
            run = 'trap "" ALRM; exec "$@"'
        else:
            run = 'trap : ALRM; "$@"; exit $?'
        script = f"{{ {limits}; }} 2>/dev/null; {prologue}; {run}"
        command = ["/bin/sh", "-c", script, "sh", *command]
    options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "bufsize": 0} | streams
    try:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, start_new_session=not WINDOWS, **options
        )
    except OSError as error:
        raise MachineError(
            f"a process cannot start: {error.strerror}; is there a limit on processes or memory?"
        ) from None
    try:
        watchdog.watch(process)
    except RuntimeError:
        end(process)
        raise MachineError("a limit on processes or memory keeps a thread from starting") from None
    return process


def signal_group(process: subprocess.Popen[bytes], name: str) -> None:
    """Windows has no signals, so there the process is simply ended."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, getattr(signal, name))


def end(process: subprocess.Popen[bytes]) -> None:
    signal_group(process, "SIGKILL")
    process.wait()
    for stream in (process.stdin, process.stdout):
        if stream:
            with suppress(OSError):
                stream.close()


def _end_strays(folder: Path) -> None:
    """On Linux, end what left its process group but still has its home in our folder."""
    if sys.platform != "linux":
        return
    mark = b"\0HOME=" + os.fsencode(folder)
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in b"\0" + (entry / "environ").read_bytes():
                os.kill(int(entry.name), signal.SIGKILL)


def is_readable(pipe: int, seconds: float) -> bool:
    """Whether a pipe has something to read, or is closed, within some seconds."""
    if sys.platform != "win32":
        import select

        return bool(select.select([pipe], [], [], seconds)[0])
    import _winapi
    import msvcrt

    begun = time.perf_counter()
    try:
        while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe), 0)[0]:
            waited = time.perf_counter() - begun  # Windows cannot wait on a pipe by itself
            if waited > seconds:
                return False
            time.sleep(0 if waited < 0.005 else 0.002)
    except OSError:
        pass
    return True
