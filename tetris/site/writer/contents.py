"""The files of a site."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from tetris.files.manifest import digest
from tetris.files.templates import render
from tetris.files.zips import zipped
from tetris.homework.assignment import Assignment
from tetris.homework.kit.folder import HANDOUT, student_files
from tetris.homework.kit.wheel import wheel
from tetris.homework.runner.protocol import MEMORY_BYTES
from tetris.homework.stage import stages_of
from tetris.site import limits
from tetris.site.worker.board import BoardRequests
from tetris.site.worker.playing import SCRIPT_NAME
from tetris.site.writer import notices
from tetris.site.writer.bundles import bundles_from, library_notices, packed
from tetris.site.writer.compiler import Compiler, compiler_from
from tetris.site.writer.example import empty_script, example_script
from tetris.site.writer.npm import Packages

INDEX, STARTER, LICENCES = "index.html", "starter.zip", "licences.txt"
_SERVICE_WORKER = "tetris-offline.js"
_LASTING = "tetris-files"  # each name in this folder has the file's digest, so no cache is stale
_STARTER = ("tetris.cpp", "tetris.h", "main.cpp", "tetris.py")  # for the editor
_PYODIDE_DATA = ("pyodide.asm.wasm", "pyodide-lock.json")
_FIRST, _LATER = "python-first.bin", "python-later.bin"


def site_files(assignment: Assignment | None, packages: Packages) -> dict[str, bytes]:
    """In the order to write them: what the page needs comes before the page."""
    with ThreadPoolExecutor() as pool:
        rehearsed = pool.submit(bundles_from, packages)
        page, worker = packages.bundled("page/page.js", "page/workers/worker.js")
        compiler = compiler_from(packages) if packages.has_compiler else None
    bundles = rehearsed.result().of_site(assignment, compiler.prebuilt if compiler else {})
    lasting = {
        "page.js": page,
        "worker.js": worker,
        # Many servers do not know that .mjs is a script.
        "pyodide.js": packages.pyodide("pyodide.mjs"),
        "pyodide.asm.js": packages.pyodide("pyodide.asm.mjs"),
        **{name: packages.pyodide(name) for name in _PYODIDE_DATA},
        _FIRST: packed(bundles.first),  # some servers would unpack a .gz
        _LATER: packed(bundles.later),
    }
    if compiler:
        lasting["clang.js"] = compiler.script
    paths = {name: _lasting_path(name, contents) for name, contents in lasting.items()}
    files = {paths[name]: contents for name, contents in lasting.items()}
    files[LICENCES] = notices.as_text([*packages.notices(), *library_notices()]).encode()
    student = {}
    if assignment:
        student = student_files(assignment, wheel())
        linking_back = replace(assignment, site=assignment.site or INDEX)
        files |= {HANDOUT: student_files(linking_back, b"")[HANDOUT], STARTER: zipped(student)}
    settings: dict[str, Any] = {
        "compiler": None,
        "paths": paths,
        "sizes": {name: len(lasting[name]) for name in (*_PYODIDE_DATA, _FIRST, _LATER)},
        "serviceWorker": _SERVICE_WORKER,
        "memoryBytes": MEMORY_BYTES,
        "starter": {name: student[name].decode() for name in _STARTER if name in student},
        "stuckSeconds": limits.STUCK_SECONDS,
        "compileSeconds": limits.COMPILE_SECONDS,
    }
    on_demand: dict[str, bytes] = {}
    if compiler:
        on_demand, settings["compiler"] = _compiler_files(compiler, paths["clang.js"])
    files[INDEX] = _index(assignment, settings).encode()
    files[_SERVICE_WORKER] = render(
        "site/page/workers/offline.js.jinja",
        version=digest(b"".join(files.values()))[:16],
        lasting=list(paths.values()),
        changing=[name for name in files if name not in paths.values()],
        compiler_version=settings["compiler"]["version"] if compiler else "",
    ).encode()
    return on_demand | files


def _compiler_files(compiler: Compiler, script: str) -> tuple[dict[str, bytes], dict[str, Any]]:
    """They are fetched only when C++ is dropped. With them, what the page must know of them."""
    files, listed = {}, []
    for name, contents in compiler.packed.items():
        path = _lasting_path(f"{name}.bin", contents)
        files[path] = contents
        listed.append({"name": name, "path": path, "size": len(contents)})
    version = digest("".join(files).encode())[:16]
    return files, {"script": script, "files": listed, "version": version}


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
        "site/page/templates/index.html.jinja",
        assignment=assignment,
        links={"Handout": HANDOUT, "Starter files": STARTER} if given else {},
        licences=LICENCES,
        pieces=pieces,
        chosen_piece=piece,
        stages=stages_of(assignment),
        limits=limits,
        picture=first["picture"],
        settings=settings,
    )
