"""Do what a visitor would, and sort Python's files by when they were first needed.

rehearse.js runs this under Pyodide, since only that Python can compile for itself.
"""

import marshal
import sys
import zipfile
from collections.abc import Iterator
from fnmatch import fnmatch
from importlib import import_module
from importlib.util import MAGIC_NUMBER, source_hash
from io import BytesIO
from pathlib import Path, PurePosixPath

from tetris.site.worker.requests import File
from tetris.site.worker.starting import AWAITED, BESIDE_THE_PACKAGE, start

FIRST, LATER = "first", "later"
OURS, STANDARD = "tetris-site", "python"  # folders in /lib, as page/workers/runtime.js has them
_STANDARD_ZIP = "/lib/python{}{}.zip".format(*sys.version_info)
_UNCHECKED = (1).to_bytes(4, "little")  # a .pyc with these flags needs no source beside it
_NOT_IN_A_BROWSER = (
    *("tetris/cli/", "tetris/game/", "tetris/site/packages/", "tetris/site/writer/"),
    *(f"tetris/site/page/{part}/" for part in ("styles", "ui", "views", "workers")),
)
_ONLY_WHAT_IS_USED = ("rich/", "pygments/")  # all of them would add two megabytes
_ONLY_FOR_THE_CHECKER = "tetris/homework/"  # of the files that are not modules
_SCRIPTS = (
    "t = Tetris(4)\nt.add_piece('I', 90, 0)\nt.remove_full_rows()\nprint('a\\n', t)",
    "Tetris t(4); Tetris u(t); u.add_piece('O', 0, 0); cout << \"a\\n\"; u.print();",
)


def rehearse() -> bytes:
    """A zip with a folder for each bundle."""
    (BESIDE_THE_PACKAGE / AWAITED).touch()  # here, no module is awaited
    _use_the_board()
    (BESIDE_THE_PACKAGE / AWAITED).unlink()
    early = _modules_so_far() | {n for n in _our_files() if not _is_module_or_the_checkers(n)}
    _use_the_checker()
    used = _modules_so_far() | {n for n in _our_files() if fnmatch(n, f"{OURS}/tetris/*.py")}
    with zipfile.ZipFile(_STANDARD_ZIP) as standard:
        files = {f"{STANDARD}/{name}": standard.read(name) for name in standard.namelist()}
    files |= {name: Path("/lib", name).read_bytes() for name in _our_files()}
    carried = [name for name in sorted(files) if _is_carried(name, used)]
    later = [_module_in(name) for name in carried if name.endswith(".py") and name not in early]

    made = BytesIO()
    with zipfile.ZipFile(made, "w") as opened:
        opened.writestr(f"{FIRST}/{OURS}/{AWAITED}", "\n".join(later))
        opened.writestr(f"{LATER}/{OURS}/{AWAITED}", "")
        for name in carried:
            path = f"{FIRST if name in early else LATER}/{name}"
            if name in used:
                opened.writestr(f"{path}c", _compiled(name, files[name]))
            else:
                opened.writestr(path, files[name])
    return made.getvalue()


def _use_the_board() -> None:
    from tetris.site.worker.board import BoardRequests  # late, to be seen

    board = BoardRequests(start())
    for script in _SCRIPTS:
        file = File(name="script", bytes=f"# é\n{script}".encode())
        board.look(board.text_of(file), 2, "T", 0)
        board.look(f"{script} t.add_piece(", 2, "T", 0)
        board.lecture(script)
        board.diagram(script, 1)
        board.compare(file, File(name="output", bytes=board.output(script).encode()))


def _use_the_checker() -> None:
    """There is no class to check here, so this only loads what a check would."""
    from tetris.files.styled import cell_width
    from tetris.files.templates import template
    from tetris.homework.report.excerpt import coloured_lines

    for name in list(_our_files()):
        if name.endswith(".jinja") and _is_carried(name, set()):
            template(name.removeprefix(f"{OURS}/tetris/"))
    for worker in ("checker", "guest"):
        import_module(f"tetris.site.worker.{worker}")
    cell_width("盤")
    for file in ("tetris.cpp", "tetris.py"):
        coloured_lines(file, ["width = 0"])


def _our_files() -> Iterator[str]:
    paths = (path for path in BESIDE_THE_PACKAGE.rglob("*") if path.is_file())
    return (str(path.relative_to("/lib")) for path in paths)


def _modules_so_far() -> set[str]:
    """The source of each one that has been loaded."""
    specs = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
    origins = (spec.origin for spec in specs if spec and spec.has_location)
    return {str(path).replace(_STANDARD_ZIP, STANDARD).removeprefix("/lib/") for path in origins}


def _is_module_or_the_checkers(name: str) -> bool:
    return name.endswith(".py") or name.startswith(f"{OURS}/{_ONLY_FOR_THE_CHECKER}")


def _is_carried(name: str, used: set[str]) -> bool:
    inner = name.removeprefix(f"{OURS}/")
    if inner.startswith(_ONLY_WHAT_IS_USED):
        return name in used
    return not inner.startswith(_NOT_IN_A_BROWSER) and not name.endswith("/")


def _module_in(file: str) -> str:
    _, *parts = PurePosixPath(file).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _compiled(name: str, source: bytes) -> bytes:
    code = compile(source, f"/lib/{name}", "exec", dont_inherit=True)
    return MAGIC_NUMBER + _UNCHECKED + source_hash(source) + marshal.dumps(code)
