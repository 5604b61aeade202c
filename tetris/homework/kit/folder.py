"""Write a kit, and never over a file that its instructor has changed."""

import hashlib
import json
import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.writer import replace_file, try_writing
from tetris.homework.assignment import FILE_NAME, Assignment, Edition, Language, load_assignment
from tetris.homework.kit.assignment_file import as_toml
from tetris.homework.kit.bundles import gradescope_zip, submitty_files
from tetris.homework.kit.handout import handout
from tetris.homework.kit.stages import sample_output
from tetris.homework.kit.starter import starter_files
from tetris.homework.kit.wheel import WHEEL_NAME, is_script, wheel

_MANIFEST, _MANIFEST_VERSION = ".kit.json", 1  # what was written last time, by its digest
_SUBMITTY_CONFIG = "submitty/config.json"


class Fate(StrEnum):
    """What became of one of the kit's files. The values are what the command prints."""

    WRITTEN = "wrote"
    UNCHANGED = "up to date"
    KEPT = "kept your own"
    REMOVED = "removed"


class Kit:
    """A kit's folder, whose manifest tells our own files from the instructor's."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise FormatError(f"cannot write {folder}: it is a file, not a folder")
        self._folder = folder
        try:
            self._digests = dict(json.loads((folder / _MANIFEST).read_bytes())["files"])
        except (OSError, ValueError, KeyError, TypeError):  # then every file is taken for theirs
            self._digests = {}

    def assignment(self, given: Assignment | None, language: Language | None) -> Assignment:
        """What the kit is made from. The folder's own file counts once it has been edited."""
        own = self._folder / FILE_NAME
        if self._is_edited(FILE_NAME):
            edited = load_assignment(str(own))
            if given and _settled(given, language) != _settled(edited, language):
                raise FormatError(
                    f"{own} has your edits, and differs from --assignment; remove one"
                )
            if language and language is not (edited.language or language):
                raise FormatError(f"{own} sets the language to {edited.language}; change it there")
            return replace(edited, language=language or edited.language)
        if given and language and language is not (given.language or language):
            raise FormatError(f"--assignment sets the language to {given.language}, not {language}")
        return _settled(
            given or (load_assignment(str(own)) if own.exists() else Assignment()), language
        )

    def write(self, assignment: Assignment) -> dict[str, Fate]:
        files = _files(assignment)
        fates = {name: self._fate(name, contents) for name, contents in files.items()}
        for name, fate in fates.items():
            if fate is Fate.WRITTEN:  # all are tried first, so that a refusal changes none
                (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                try_writing(self._folder / name)
        for name in sorted(self._digests.keys() - files.keys() - self._still_needed(fates)):
            if self._remove(name):
                fates[name] = Fate.REMOVED
        try:
            for name, contents in files.items():
                if fates[name] is Fate.WRITTEN:
                    replace_file(self._folder / name, [contents], is_program=is_script(contents))
                if fates[name] is not Fate.KEPT:
                    self._digests[name] = _digest(contents)
        finally:
            manifest = json.dumps({"version": _MANIFEST_VERSION, "files": self._digests}, indent=1)
            replace_file(self._folder / _MANIFEST, [manifest.encode(), b"\n"])
        return fates

    def _fate(self, name: str, contents: bytes) -> Fate:
        path, is_edited = self._folder / name, self._is_edited(name)
        if is_edited and name == FILE_NAME:
            return Fate.KEPT  # it stays the instructor's, even if we would write it alike
        if path.is_file() and path.read_bytes() == contents:
            lacks_run_bit = is_script(contents) and not os.access(path, os.X_OK)
            return Fate.WRITTEN if lacks_run_bit else Fate.UNCHANGED
        return Fate.KEPT if is_edited else Fate.WRITTEN

    def _still_needed(self, fates: dict[str, Fate]) -> set[str]:
        """The scripts of an earlier kit, while the instructor's own configuration runs them."""
        config = self._folder / _SUBMITTY_CONFIG
        if fates[_SUBMITTY_CONFIG] is not Fate.KEPT or not config.is_file():
            return set()
        commands = config.read_bytes()
        return {name for name in self._digests if f"python3 {Path(name).name}".encode() in commands}

    def _remove(self, name: str) -> bool:
        """Forget a file that the kit no longer has. It goes only if it is still as we wrote it."""
        path = self._folder / name
        is_inside = path.resolve().is_relative_to(self._folder.resolve())
        is_ours = is_inside and path.is_file() and not self._is_edited(name)
        if is_ours:
            path.unlink()
        del self._digests[name]
        return is_ours

    def _is_edited(self, name: str) -> bool:
        path = self._folder / name
        return path.exists() and (
            path.is_dir() or _digest(path.read_bytes()) != self._digests.get(name)
        )


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def _settled(assignment: Assignment, language: Language | None) -> Assignment:
    """A handout must ask for one language and one edition."""
    language = language or assignment.language or Language.CPP
    return replace(assignment, language=language, edition=assignment.edition or Edition.DESTROY)


def _files(assignment: Assignment) -> dict[str, bytes]:
    settled, built = _settled(assignment, None), wheel()
    student = starter_files(settled)
    student |= {"sample_output.txt": sample_output(settled), "handout.html": handout(settled)}
    student[FILE_NAME] = as_toml(assignment, for_students=True)
    return {
        FILE_NAME: as_toml(assignment).encode(),
        **{f"student/{name}": text.encode() for name, text in student.items()},
        f"student/{WHEEL_NAME}": built,
        "gradescope.zip": gradescope_zip(assignment, built),
        **{f"submitty/{name}": each for name, each in submitty_files(assignment, built).items()},
    }
