"""The files of a site."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from tetris.files.manifest import digest
from tetris.files.templates import render
from tetris.files.zips import zipped
from tetris.homework.assignment import Assignment, Language
from tetris.homework.judge.stage import stages_of
from tetris.homework.kit.folder import HANDOUT, student_files
from tetris.homework.kit.wheel import wheel
from tetris.homework.runner.protocol import MEMORY_BYTES
from tetris.site import limits
from tetris.site.worker.board import BoardRequests
from tetris.site.worker.playing import SCRIPT_NAME
from tetris.site.writer import notices
from tetris.site.writer.example import empty_script, example_script
from tetris.site.writer.npm import Packages
from tetris.site.writer.python_zip import library_notices, python_zip

INDEX, STARTER, LICENCES = "index.html", "starter.zip", "licences.txt"
_SERVICE_WORKER = "tetris-offline.js"
_LASTING = "tetris-files"  # each name in this folder has the file's digest, so no cache is stale
_PYODIDE_DATA = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")


def site_files(assignment: Assignment | None, packages: Packages) -> dict[str, bytes]:
    """In the order to write them: what the page needs comes before the page."""
    page, worker = packages.bundled("page.js", "worker.js")
    lasting = {
        "page.js": page,
        "worker.js": worker,
        # Many servers do not know that .mjs is a script.
        "pyodide.js": packages.pyodide("pyodide.mjs"),
        "pyodide.asm.js": packages.pyodide("pyodide.asm.mjs"),
        **{name: packages.pyodide(name) for name in _PYODIDE_DATA},
        "tetris.zip": python_zip(assignment),
    }
    paths = {name: _lasting_path(name, contents) for name, contents in lasting.items()}
    files = {paths[name]: contents for name, contents in lasting.items()}
    files[LICENCES] = notices.as_text([*packages.notices(), *library_notices()]).encode()
    student = {}
    if assignment:
        student = student_files(assignment, wheel())
        linking_back = replace(assignment, site=assignment.site or INDEX)
        files |= {HANDOUT: student_files(linking_back, b"")[HANDOUT], STARTER: zipped(student)}
    settings = {
        "paths": paths,
        "sizes": {name: len(lasting[name]) for name in (*_PYODIDE_DATA, "tetris.zip")},
        "serviceWorker": _SERVICE_WORKER,
        "memoryBytes": MEMORY_BYTES,
        "starter": student.get("tetris.py", b"").decode(),
    }
    files[INDEX] = _index(assignment, settings).encode()
    files[_SERVICE_WORKER] = render(
        "site/page/offline.js.jinja",
        version=digest(b"".join(files.values()))[:16],
        lasting=list(paths.values()),
        changing=[name for name in files if name not in paths.values()],
    ).encode()
    return files


def _lasting_path(name: str, contents: bytes) -> str:
    path = PurePosixPath(name)
    return f"{_LASTING}/{path.stem}-{digest(contents)[:12]}{path.suffix}"


def _index(given: Assignment | None, settings: dict[str, Any]) -> str:
    """With the example drawn, so that there is a picture before there is a Python."""
    assignment = given or Assignment()
    pieces = assignment.pieces + assignment.extra_credit_pieces
    piece = "T" if "T" in pieces else pieces[0]
    example = example_script(assignment)
    first = BoardRequests(assignment).look(example, len(example.splitlines()), piece, 0)
    known_limits = {
        "characters": limits.CHARACTERS,
        "textBytes": limits.TEXT_BYTES,
        "workFiles": limits.WORK_FILES,
        "workBytes": limits.WORK_BYTES,
    }
    settings = settings | {
        "example": example,
        "empty": empty_script(assignment),
        "language": assignment.language,
        "scriptName": SCRIPT_NAME,
        "first": first,
        "limits": {name: limit._asdict() for name, limit in known_limits.items()},
    }
    return render(
        "site/page/index.html.jinja",
        assignment=assignment,
        links={"Handout": HANDOUT, "Starter files": STARTER} if given else {},
        licences=LICENCES,
        is_in_cpp=assignment.language is Language.CPP,
        pieces=pieces,
        chosen_piece=piece,
        stages=stages_of(assignment),
        limits=limits,
        picture=first["picture"],
        settings=settings,
    )
