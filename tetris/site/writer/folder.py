"""Write a site, or renew one, and touch no file that is not its own."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from tetris.errors import FormatError
from tetris.files.manifest import Fate, Manifest
from tetris.files.styled import joined, visible
from tetris.files.writer import try_writing
from tetris.homework.assignment import Assignment, Language
from tetris.site.writer.contents import INDEX, site_files
from tetris.site.writer.npm import Packages

_MANIFEST = ".tetris-site.json"


def write_site(folder: Path, assignment: Assignment | None) -> dict[str, Fate]:
    manifest = Manifest(folder, _MANIFEST)
    _require_own(folder, manifest, [INDEX])  # the usual clash, before the wait for npm
    with TemporaryDirectory(prefix="tetris-site-") as scratch:
        is_in_python = bool(assignment and assignment.language is Language.PYTHON)
        files = site_files(assignment, Packages(Path(scratch), with_compiler=not is_in_python))
    _require_own(folder, manifest, files)
    fates = {name: _fate(folder / name, contents) for name, contents in files.items()}
    for name, fate in fates.items():
        if fate is Fate.WRITTEN:  # all are tried first, so that a refusal changes none
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            try_writing(folder / name)
    try:
        for name, contents in files.items():
            if fates[name] is Fate.WRITTEN:
                manifest.write(name, contents)
            else:
                manifest.note(name, contents)
        for name in sorted(manifest.names - files.keys()):
            if manifest.remove(name):
                fates[name] = Fate.REMOVED
    finally:
        manifest.save()
    return fates


def _fate(path: Path, contents: bytes) -> Fate:
    return Fate.UNCHANGED if path.is_file() and path.read_bytes() == contents else Fate.WRITTEN


def _require_own(folder: Path, manifest: Manifest, names: Iterable[str]) -> None:
    """A site does not work with one file kept from elsewhere, so then nothing is written."""
    theirs = [name for name in names if (folder / name).is_symlink() or manifest.is_edited(name)]
    if theirs:
        if_a_site = "" if manifest.names else f" (a copy of a site needs its {_MANIFEST} too)"
        raise FormatError(
            visible(
                f"{folder} has its own {joined(theirs)}, which the site would replace; "
                f"move that away, or choose another folder{if_a_site}"
            )
        )
