"""Write a kit, and never over a file that its instructor has changed."""

import os
from dataclasses import replace
from pathlib import Path

from tetris.errors import FormatError
from tetris.files.manifest import Fate, Manifest
from tetris.files.writer import try_writing
from tetris.files.zips import is_script
from tetris.homework.assignment import FILE_NAME, Assignment, Edition, Language, load_assignment
from tetris.homework.kit.assignment_file import as_toml
from tetris.homework.kit.bundles import gradescope_zip, submitty_files
from tetris.homework.kit.handout import handout
from tetris.homework.kit.stages import sample_output
from tetris.homework.kit.starter import starter_files
from tetris.homework.kit.wheel import WHEEL_NAME, wheel

HANDOUT = "handout.html"
_MANIFEST = ".kit.json"


class Kit:
    """A kit's folder, whose manifest tells our own files from the instructor's."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._manifest = folder, Manifest(folder, _MANIFEST)

    def assignment(self, given: Assignment | None, language: Language | None) -> Assignment:
        """What the kit is made from. The folder's own file counts once it has been edited."""
        own = self._folder / FILE_NAME
        if self._manifest.is_edited(FILE_NAME):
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
        for name in sorted(self._manifest.names - files.keys()):
            if self._manifest.remove(name):
                fates[name] = Fate.REMOVED
        try:
            for name, contents in files.items():
                if fates[name] is Fate.WRITTEN:
                    self._manifest.write(name, contents, is_program=is_script(contents))
                elif fates[name] is Fate.UNCHANGED:
                    self._manifest.note(name, contents)
        finally:
            self._manifest.save()
        return fates

    def _fate(self, name: str, contents: bytes) -> Fate:
        path, is_edited = self._folder / name, self._manifest.is_edited(name)
        if is_edited and name == FILE_NAME:
            return Fate.KEPT  # it stays the instructor's, even if we would write it alike
        if path.is_file() and path.read_bytes() == contents:
            lacks_run_bit = is_script(contents) and not os.access(path, os.X_OK)
            return Fate.WRITTEN if lacks_run_bit else Fate.UNCHANGED
        return Fate.KEPT if is_edited else Fate.WRITTEN


def _settled(assignment: Assignment, language: Language | None) -> Assignment:
    """A handout must ask for one language and one edition."""
    language = language or assignment.language or Language.CPP
    return replace(assignment, language=language, edition=assignment.edition or Edition.DESTROY)


def student_files(assignment: Assignment, built: bytes) -> dict[str, bytes]:
    """All that a student is given. `built` is the wheel."""
    settled = _settled(assignment, None)
    texts = starter_files(settled)
    texts |= {"sample_output.txt": sample_output(settled), HANDOUT: handout(settled)}
    texts[FILE_NAME] = as_toml(assignment, for_students=True)
    return {name: text.encode() for name, text in texts.items()} | {WHEEL_NAME: built}


def _files(assignment: Assignment) -> dict[str, bytes]:
    built = wheel()
    return {
        FILE_NAME: as_toml(assignment).encode(),
        **{f"student/{name}": each for name, each in student_files(assignment, built).items()},
        "gradescope.zip": gradescope_zip(assignment, built),
        **{f"submitty/{name}": each for name, each in submitty_files(assignment, built).items()},
    }
