"""The pinned browser packages: fetch them with npm, and bundle our scripts with them."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tetris.errors import TetrisError
from tetris.site.writer.notices import Notice

_PINS = Path(__file__).parents[1] / "packages"
_SCRIPTS = Path(__file__).parents[1] / "page"
_ONLY_FOR_BUILDING = ("esbuild-wasm", "ws", "@types/emscripten")
_SECONDS = 600


class NpmError(TetrisError):
    """The browser packages cannot be had."""


class Packages:
    """Installed in a scratch folder. npm keeps its own cache, so only the first time is slow."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._modules = folder, folder / "node_modules"
        npm, node = _program("npm"), _program("node")
        self._node = node
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(_PINS / name, folder / name)
        flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]
        self._run("npm cannot fetch the browser's packages", [npm, "ci", *flags])

    def pyodide(self, name: str) -> bytes:
        return (self._modules / "pyodide" / name).read_bytes()

    def bundled(self, *entries: str) -> list[bytes]:
        """Each of these scripts of ours, with all that it imports."""
        for script in _SCRIPTS.glob("*.js"):
            shutil.copyfile(script, self._folder / script.name)
        esbuild = [self._node, "node_modules/esbuild-wasm/bin/esbuild"]
        flags = ["--bundle", "--minify", "--outdir=out", "--log-level=error"]
        self._run("the page's scripts cannot be bundled", [*esbuild, *entries, *flags])
        return [(self._folder / "out" / entry).read_bytes() for entry in entries]

    def notices(self) -> Iterator[Notice]:
        locked = json.loads((_PINS / "package-lock.json").read_bytes())["packages"]
        for path, about in locked.items():
            name = path.removeprefix("node_modules/")
            if name and name not in _ONLY_FOR_BUILDING:
                files = sorted((self._folder / path).glob("LICEN[CS]E*"))
                texts = [file.read_text("utf-8") for file in files]
                yield Notice(name, about["version"], about["license"], texts)

    def _run(self, failure: str, command: list[str]) -> None:
        try:
            done = subprocess.run(
                command,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise NpmError(f"{failure}: it is not done after {_SECONDS} seconds") from None
        if done.returncode:
            said = done.stderr.strip().splitlines()[:12]
            raise NpmError("\n".join([f"{failure}. It says:", *(f"  {each}" for each in said)]))


def _program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise NpmError(
        f"tetris site needs {name} to fetch Python and the editor for the browser, and it is not "
        "on the PATH. Install Node.js 18 or later, which comes with npm. Students need neither."
    )
