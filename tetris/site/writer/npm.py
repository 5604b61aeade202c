"""The pinned browser packages: fetch them with npm, and bundle our scripts with them."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tetris.errors import TetrisError
from tetris.site.writer.notices import Notice

_SITE = Path(__file__).parents[1]
_PINS = _SITE / "packages"
_ONLY_FOR_BUILDING = ("esbuild-wasm", "ws", "@types/emscripten")
_COMPILER = "@yowasp/clang"  # it stands under devDependencies, only so that npm can leave it out
_SECONDS = 600


class NpmError(TetrisError):
    """The browser packages cannot be had."""


class Packages:
    """Installed in a scratch folder. npm keeps its own cache, so only the first time is slow."""

    def __init__(self, folder: Path, *, with_compiler: bool) -> None:
        self._folder, self._modules = folder, folder / "node_modules"
        self.has_compiler = with_compiler
        npm, node = _program("npm"), _program("node")
        self._node = node
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(_PINS / name, folder / name)
        for script in _SITE.rglob("*.js"):  # they must stand beside the packages that they import
            copy = folder / script.relative_to(_SITE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(script, copy)
        flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]
        flags.append("--include=dev" if with_compiler else "--omit=dev")
        self._run("npm cannot fetch the browser's packages", [npm, "ci", *flags])

    def pyodide(self, name: str) -> bytes:
        return (self._modules / "pyodide" / name).read_bytes()

    def clang(self, name: str) -> bytes:
        return (self._modules / _COMPILER / "gen" / name).read_bytes()

    def prebuilt(self, job: str) -> bytes:
        """What the C++ compiler makes of a job, which prebuild.js describes."""
        command = [self._node, "writer/prebuild.js"]
        return self._run("the C++ driver cannot be built", command, job.encode())

    def rehearsed(self, sources: bytes) -> bytes:
        """What Pyodide makes of a zip of Python's sources: see rehearsal.py."""
        command = [self._node, "writer/rehearse.js"]
        return self._run("the site's Python cannot be compiled", command, sources)

    def bundled(self, *entries: str) -> list[bytes]:
        """Each of these scripts of ours, with all that it imports."""
        esbuild = [self._node, "node_modules/esbuild-wasm/bin/esbuild"]
        flags = [
            "--bundle",
            "--minify",
            "--outdir=out",
            "--entry-names=[name]",
            "--log-level=error",
        ]
        self._run("the page's scripts cannot be bundled", [*esbuild, *entries, *flags])
        return [(self._folder / "out" / Path(entry).name).read_bytes() for entry in entries]

    def notices(self) -> Iterator[Notice]:
        locked = json.loads((_PINS / "package-lock.json").read_bytes())["packages"]
        for path, about in locked.items():
            name = path.removeprefix("node_modules/")
            is_left_out = name == _COMPILER and not self.has_compiler
            if name and name not in _ONLY_FOR_BUILDING and not is_left_out:
                files = sorted((self._folder / path).glob("LICEN[CS]E*"))
                texts = [file.read_text("utf-8") for file in files]
                yield Notice(name, about["version"], about["license"], texts)

    def _run(self, failure: str, command: list[str], given: bytes = b"") -> bytes:
        try:
            done = subprocess.run(
                command,
                cwd=self._folder,
                input=given,
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise NpmError(f"{failure}: it is not done after {_SECONDS} seconds") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines()[:12]
            raise NpmError("\n".join([f"{failure}. It says:", *(f"  {each}" for each in said)]))
        return done.stdout


def _program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise NpmError(
        f"tetris site needs {name} to fetch Python and the editor for the browser, and it is not "
        "on the PATH. Install Node.js 18 or later, which comes with npm. Students need neither."
    )
