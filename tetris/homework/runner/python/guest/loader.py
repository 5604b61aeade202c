"""Import a student's class, whatever test code stands around it.

Each top-level statement runs by itself. One that raises is passed over. One that asks for input
or never ends stops the driver, and the player starts it again with that statement left out.
"""

import __future__

import ast
import builtins
import importlib.util
import io
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.machinery import (
    SOURCE_SUFFIXES,
    FileFinder,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from tetris.homework.runner.index import misspelling_of
from tetris.homework.runner.python.guest.unavailable import (
    OUR_NAMES,
    UnboundNames,
    is_about_our_library,
    is_unavailable,
)
from tetris.homework.runner.python.guest.wire import Wire, refusal
from tetris.memory.model.mistake import Kind

_GUARD = "__tetris_statement__"
_MOST_REMARKS = 5


class Loader:
    """Imports the student's files one top-level statement at a time."""

    def __init__(self, wire: Wire, skipped: Collection[str]) -> None:
        self.remarks: list[str] = []
        self.unbound = UnboundNames()
        self._wire, self._skipped = wire, skipped
        self._running: list[str] = []
        self._errors: list[BaseException] = []
        self._statements: dict[str, ast.stmt] = {}  # by their places

    def load(self, main: str) -> Any:
        wire = self._wire
        file = wire.root / main
        os.chdir(file.parent)
        self._install()
        sys.stdin = _NoInput(wire)
        try:
            module = self._import(file)
        except BaseException as error:
            wire.leave(**wire.mistake(error, Kind.COMPILE_ERROR))
        sys.stdin = io.StringIO()
        board_class = vars(module).get("Tetris")
        if not callable(board_class):
            self._refuse_classless(main, module)
        return board_class

    def _refuse_classless(self, main: str, module: ModuleType) -> NoReturn:
        wire = self._wire
        if self._errors:
            error = self.unbound.cause_of(NameError(name="Tetris"))
            error = error if is_unavailable(error) else self._errors[0]
            syntax = isinstance(error, SyntaxError | ImportError)
            wire.leave(**wire.mistake(error, Kind.COMPILE_ERROR if syntax else Kind.CRASH))
        detail = f"{main} defines no class named Tetris"
        classes = [name for name, value in vars(module).items() if isinstance(value, type)]
        if alike := misspelling_of("Tetris", classes):
            detail += f"; rename its class `{alike}`"
        wire.leave(**refusal(Kind.NO_SUBMISSION, detail))

    def _import(self, file: Path) -> ModuleType:
        top, parts = file.parent, [] if file.stem == "__init__" else [file.stem]
        while (top / "__init__.py").exists():
            top, parts = top.parent, [top.name, *parts]
        sys.path[:0] = dict.fromkeys(map(str, (top, file.parent, self._wire.root)))
        sys.argv = [file.name]
        # What we have loaded gives way to the student's of the same name. Our own is hidden.
        theirs = {
            e.stem for e in top.iterdir() if e.suffix == ".py" or (e / "__init__.py").exists()
        }
        for name in list(sys.modules):
            if name.partition(".")[0] in theirs.union(OUR_NAMES) - sys.stdlib_module_names:
                del sys.modules[name]
        if top != file.parent:
            return importlib.import_module(".".join(parts))
        loader = self._loader_class(file.stem, str(file))
        spec = importlib.util.spec_from_file_location(file.stem, file, loader=loader)
        assert spec
        module = sys.modules[file.stem] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        return module

    def _install(self) -> None:
        wire, compiled = self._wire, self._compiled

        class StatementLoader(SourceFileLoader):
            """Compiles a module with a guard around each of its statements."""

            def get_code(self, fullname: str) -> CodeType:
                return compiled(self.path)

        def finder(folder: str) -> FileFinder:
            if not Path(folder).is_relative_to(wire.root.parent):
                raise ImportError(folder)
            return FileFinder(folder, (StatementLoader, SOURCE_SUFFIXES))

        def note_opened(event: str, args: tuple[Any, ...]) -> None:
            if event == "open" and isinstance(args[0], str | Path) and "r" in (args[1] or "r"):
                wire.used += filter(None, [wire.name_of(os.path.abspath(args[0]))])  # noqa: PTH100

        self._loader_class = StatementLoader
        sys.path_hooks.insert(0, finder)
        sys.meta_path.insert(0, _WithoutOurLibrary(wire.root.parent))
        sys.addaudithook(note_opened)
        setattr(builtins, _GUARD, self._statement)

    def _compiled(self, path: str) -> CodeType:
        tree = ast.parse(Path(path).read_bytes(), path)
        body: list[ast.stmt] = []
        for statement in tree.body:
            [place] = self._wire.place(path, statement.lineno) or [""]
            if _must_stand_first(statement):
                body.append(statement)
            elif place not in self._skipped:
                self._statements[place] = statement
                guard = ast.Call(ast.Name(_GUARD, ast.Load()), [ast.Constant(place)], [])
                body.append(
                    ast.copy_location(ast.With([ast.withitem(guard)], [statement]), statement)
                )
        tree.body = body
        for node in ast.walk(tree):  # `while True: pass` is one jump, which no count of lines sees
            if isinstance(node, ast.While) and getattr(node.test, "value", None) == 1:
                node.test = ast.copy_location(ast.Name(_GUARD, ast.Load()), node.test)
        # A student's Python 3.14 does not evaluate `-> Tetris`, so a grader's older one must not.
        lazy = __future__.annotations.compiler_flag
        ast.fix_missing_locations(tree)
        code: CodeType = compile(tree, path, "exec", flags=lazy, dont_inherit=True)
        return code

    @contextmanager
    def _statement(self, place: str) -> Iterator[None]:
        self._running.append(place)
        self._wire.send(statement=place)
        try:
            yield
        except BaseException as error:
            if not is_unavailable(error):  # it does no harm unless the class needs it
                self._wire.check_machine(error)
            self._errors.append(error)
            self.unbound.note(self._statements[place], error)
            number, _, name = place.partition(":")
            if len(self.remarks) < _MOST_REMARKS and not is_about_our_library(error):
                cause = self._wire.words(error).removeprefix("it ")
                self.remarks.append(
                    f"The top-level code at {name}:{number} {cause}; that is ignored."
                )
        finally:
            self._running.pop()
            self._wire.send(statement=self._running[-1] if self._running else None)


def _must_stand_first(statement: ast.stmt) -> bool:
    future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return future or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))


class _WithoutOurLibrary:
    """Looks for `tetris` only among the student's files, so that they cannot use our board."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name not in OUR_NAMES:
            return None
        theirs = [each for each in sys.path if Path(each).absolute().is_relative_to(self._root)]
        if spec := PathFinder.find_spec(name, theirs):
            return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


class _NoInput(io.StringIO):
    """A standard input that ends the driver when it is read.

    An exception would not do: code that asks for input often loops around a bare `except`.
    """

    def __init__(self, wire: Wire) -> None:
        super().__init__()
        self._wire = wire

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        self._wire.leave(input=True)
