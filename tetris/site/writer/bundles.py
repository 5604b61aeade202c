"""All the Python that the site runs, in two bundles: what Try it needs, and the rest.

Most of a Python's start goes to compiling its sources. So each module that the site is seen to
use is carried compiled, and only the others as source. rehearsal.py sees which they are.
"""

import gzip
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from importlib import import_module, metadata
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from tetris.files.zips import zipped
from tetris.homework.assignment import FILE_NAME, Assignment
from tetris.homework.kit.assignment_file import as_toml
from tetris.homework.kit.wheel import package_files
from tetris.site.worker.starting import PREBUILT
from tetris.site.writer.notices import Notice
from tetris.site.writer.npm import Packages
from tetris.site.writer.rehearsal import FIRST, LATER, OURS

# Each distribution and its package. Where one has parts in C, it works without them too.
_LIBRARIES = {
    "charset-normalizer": "charset_normalizer",
    "Jinja2": "jinja2",
    "MarkupSafe": "markupsafe",
    "Pygments": "pygments",
    "PyYAML": "yaml",
    "rich": "rich",
}


class Bundles(NamedTuple):
    """The files of each, by their paths in the browser's own /lib."""

    first: dict[str, bytes]
    later: dict[str, bytes]

    def of_site(self, assignment: Assignment | None, prebuilt: Mapping[str, bytes]) -> "Bundles":
        """With the files in which one site differs from another."""
        first, later = dict(self.first), dict(self.later)
        if assignment:
            first[f"{OURS}/{FILE_NAME}"] = as_toml(assignment, for_students=True).encode()
        later |= {f"{OURS}/{PREBUILT}/{name}": contents for name, contents in prebuilt.items()}
        return Bundles(first, later)


def bundles_from(packages: Packages) -> Bundles:
    sources = package_files()
    for package in _LIBRARIES.values():
        folder = Path(import_module(package).__path__[0])
        for path in sorted(folder.rglob("*.py")):
            sources[path.relative_to(folder.parent).as_posix()] = path.read_bytes()
    bundles: dict[str, dict[str, bytes]] = {FIRST: {}, LATER: {}}
    with zipfile.ZipFile(BytesIO(packages.rehearsed(zipped(sources)))) as made:
        for name in made.namelist():
            bundle, _, inner = name.partition("/")
            bundles[bundle][inner] = made.read(name)
    return Bundles(bundles[FIRST], bundles[LATER])


def packed(files: Mapping[str, bytes]) -> bytes:
    """As a .tar.gz, which is smaller than a zip and which a browser unpacks faster."""
    archive = BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as opened:
        for name, contents in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            opened.addfile(member, BytesIO(contents))
    return gzip.compress(archive.getvalue(), compresslevel=6, mtime=0)


def library_notices() -> Iterator[Notice]:
    for name in _LIBRARIES:
        installed = metadata.distribution(name)
        files = [f for f in installed.files or () if f.name.startswith(("LICENSE", "AUTHORS"))]
        licence = ", ".join(installed.metadata.get_all("License-Expression") or ())
        yield Notice(name, installed.version, licence, [f.read_text("utf-8") for f in files])
