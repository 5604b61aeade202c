"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def replace_file(path: Path, pieces: Iterable[bytes]) -> None:
    if path.exists() and not path.is_file():  # such as /dev/null, which must stay what it is
        with path.open("wb") as file:
            file.writelines(pieces)
        return
    target = path.resolve()
    draft = target.with_name(f".tetris-{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()
