"""Write a file whole or not at all."""

import errno
import os
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path
from tempfile import SpooledTemporaryFile

_DRAFT = ".tetris-{}.tmp"  # with the number of the process that writes it
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def replace_file(path: Path, pieces: Iterable[bytes], *, is_program: bool = False) -> None:
    if is_stream(path):
        with SpooledTemporaryFile(2**20) as whole:
            whole.writelines(pieces)
            whole.seek(0)
            with path.open("ab") as stream:
                shutil.copyfileobj(whole, stream)
        return
    target = path.resolve()
    draft = _draft_for(target)
    try:
        _refuse_read_only(target)
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if is_program:
            draft.chmod(0o755)
        elif target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def try_writing(path: Path) -> None:
    """Raise what `replace_file` would, before the work of making the contents is done."""
    if not is_stream(path):
        _refuse_read_only(path)
        draft = _draft_for(path.resolve())
        draft.touch()
        draft.unlink()


def remove_left_drafts(folder: Path) -> None:
    """Those of a run that was killed. Another run's may still be in use."""
    for draft in folder.glob(_DRAFT.format("*")):
        import psutil  # late, as there is nearly never one

        pid = "".join(filter(str.isdecimal, draft.name))
        if draft.name == _DRAFT.format(pid) and pid and not psutil.pid_exists(int(pid)):
            draft.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """A device, a pipe, or a name for a file that the shell has open, such as /dev/stdout."""
    if path.exists() and not path.is_file():
        return True
    for _ in range(40):  # the system's own limit on links
        folder = path.parent.resolve()
        if folder.name == "fd" and folder.parts[1] in ("dev", "proc"):
            return True
        if not path.is_symlink():
            break
        path = folder / path.readlink()
    return False


def _draft_for(target: Path) -> Path:
    return target.with_name(_DRAFT.format(os.getpid()))


def _refuse_read_only(target: Path) -> None:
    """Renaming a draft over it would succeed. The mode counts even for the superuser."""
    if target.exists() and not (target.stat().st_mode & _WRITE_BITS and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")
