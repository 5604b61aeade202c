"""A wheel of this very installation, made with no build tool and no network."""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

from tetris import __version__
from tetris.errors import FormatError
from tetris.files.zips import zipped

WHEEL_NAME = f"dynamic_tetris-{__version__}-py3-none-any.whl"
_ROOT = Path(__file__).parents[3]
_SHIPPED = (".py", ".typed", ".toml", ".css", ".js", ".json", ".jinja", ".h", ".cpp", ".txt")


def package_files() -> dict[str, bytes]:
    """This installation's own files, by their paths in a wheel."""
    paths = [*sorted((_ROOT / "tetris").rglob("*")), _ROOT / "dynamic_tetris.py"]
    return {
        path.relative_to(_ROOT).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and path.suffix in _SHIPPED and not path.name.startswith(".")
    }


def wheel() -> bytes:
    try:
        installed = metadata.distribution("dynamic-tetris")
    except metadata.PackageNotFoundError:
        raise FormatError("this needs the library installed; in the clone: pip install .") from None
    if installed.version != __version__:  # its list of dependencies would be out of date too
        raise FormatError(
            f"this is version {__version__}, but pip installed {installed.version}; "
            "in the clone, run pip install again"
        )
    files = package_files()
    about = f"dynamic_tetris-{__version__}.dist-info"
    files[f"{about}/METADATA"] = (installed.read_text("METADATA") or "").encode()
    files[f"{about}/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    files[f"{about}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = [f"{name},sha256={_digest(each)},{len(each)}\n" for name, each in files.items()]
    files[f"{about}/RECORD"] = "".join([*record, f"{about}/RECORD,,\n"]).encode()
    return zipped(files)


def _digest(contents: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")
