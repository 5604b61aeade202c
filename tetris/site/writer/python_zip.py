"""This installation, and the libraries that it needs in a browser, as one zip."""

from collections.abc import Iterator, Mapping
from importlib import import_module, metadata
from pathlib import Path

from tetris.files.zips import zipped
from tetris.homework.assignment import FILE_NAME, Assignment
from tetris.homework.kit.assignment_file import as_toml
from tetris.homework.kit.wheel import package_files
from tetris.site.worker.requests import PREBUILT
from tetris.site.writer.notices import Notice

# Each distribution and its package. Where one has compiled parts, it works without them too.
_LIBRARIES = {
    "charset-normalizer": "charset_normalizer",
    "Jinja2": "jinja2",
    "MarkupSafe": "markupsafe",
    "Pygments": "pygments",
    "PyYAML": "yaml",
    "rich": "rich",
}
_LEXERS = ("__init__", "_mapping", "c_cpp", "python")  # all the others would add a megabyte
_NOT_IN_A_BROWSER = ("tetris/cli/", "tetris/game/", "tetris/site/packages/", "tetris/site/writer/")


def python_zip(assignment: Assignment | None, prebuilt: Mapping[str, bytes]) -> bytes:
    ours = package_files()
    files = {name: ours[name] for name in ours if not name.startswith(_NOT_IN_A_BROWSER)}
    for package in _LIBRARIES.values():
        folder = Path(import_module(package).__path__[0])
        for path in sorted(folder.rglob("*.py")):
            if path.parent.name != "lexers" or path.stem in _LEXERS:
                files[path.relative_to(folder.parent).as_posix()] = path.read_bytes()
    files |= {f"{PREBUILT}/{name}": contents for name, contents in prebuilt.items()}
    if assignment:
        files[FILE_NAME] = as_toml(assignment, for_students=True).encode()
    return zipped(files)


def library_notices() -> Iterator[Notice]:
    for name in _LIBRARIES:
        installed = metadata.distribution(name)
        files = [f for f in installed.files or () if f.name.startswith(("LICENSE", "AUTHORS"))]
        licence = ", ".join(installed.metadata.get_all("License-Expression") or ())
        yield Notice(name, installed.version, licence, [f.read_text("utf-8") for f in files])
