"""The `tetris` command: one thin module for each subcommand, loaded only when it is used."""

import argparse
import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn

from tetris import __version__
from tetris.cli import output
from tetris.errors import TetrisError
from tetris.files.styled import visible

__all__: list[str] = []

_COMMANDS = {
    "run": "play a script of calls",
    "compare": "explain how an output differs from the expected one",
    "trace": "show what each call allocates, copies and frees",
    "costs": "compare exact fit with doubling and with a fixed grid",
    "worksheet": "write questions on reallocation to print, or their answers",
    "check": "find the mistakes in a student's C++ or Python board",
    "kit": "write starter code, a handout and autograders for the homework",
    "site": "write a web site with the board, the comparison and the checker",
    "play": "play a falling-block game on the board",
}
_EXAMPLES = """\
examples:
  tetris run docs/examples/worked.tetris
  tetris compare expected.txt actual.txt
  tetris trace docs/examples/worked.tetris -o lecture.html
  tetris check hw3/
  tetris kit homework
  tetris site public
  tetris play

exit status: 0 success, 1 a mismatch or a failed assertion, 2 unusable input
`tetris COMMAND --help` has more examples."""


class _Parser(argparse.ArgumentParser):
    """An error quotes what the user typed, so control characters are made visible first."""

    def error(self, message: str) -> NoReturn:
        super().error(visible(message))


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="tetris",
        description="A Tetris board of exact-size arrays, for teaching reallocation.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"dynamic-tetris {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        # No abbreviations: a flag added later would break the scripts that used one.
        command = commands.add_parser(
            name, help=summary, formatter_class=parser.formatter_class, allow_abbrev=False
        )
        if name in arguments[:1]:
            module = import_module(f"tetris.cli.{name}")
            command.description, command.epilog = module.__doc__, module.EXAMPLES
            module.configure(command)
            command.set_defaults(main=module.main)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # the process is ours
        arguments = sys.argv[1:]
        # Long scripts and outputs are millions of small tuples, none of them in a cycle.
        gc.set_threshold(200_000, 100, 100)
        atexit.register(gc.freeze)  # or Python would search them all once more, as it ends
    output.prepare()
    try:
        try:
            parser = _parser(arguments)
            options = parser.parse_args(arguments)
            if "main" not in options:
                parser.print_help(sys.stderr)
                return 2
            with _stoppable():
                return int(options.main(options))
        finally:
            sys.stdout.flush()
    except TetrisError as error:
        return _fail(str(error), getattr(error, "exit_status", 2))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _discard_output()
        return 141
    except OSError as error:
        if not error.filename:
            _discard_output()
        return _fail(visible(f"{error.filename or 'tetris'}: {error.strerror or error}"))
    except MemoryError:
        return _fail("tetris: out of memory")
    except ModuleNotFoundError as error:
        return _fail(f"tetris: this needs the package {error.name}; in the clone: pip install .")


class _Stopped(KeyboardInterrupt):
    """A plain one that passes through `eval` makes Python kill itself at exit, even if caught."""


@contextmanager
def _stoppable() -> Iterator[None]:
    """A time-out or a closed terminal must clean up as Ctrl-C does, and only once."""
    names = [name for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    previous = {
        number: signal.getsignal(number) for number in map(signal.Signals.__getitem__, names)
    }
    heeded = [number for number, handler in previous.items() if handler != signal.SIG_IGN]

    def stop(*_: object) -> NoReturn:
        for number in heeded:
            signal.signal(number, signal.SIG_IGN)
        raise _Stopped

    try:
        with suppress(ValueError):  # only the main thread can
            for number in heeded:
                signal.signal(number, stop)
        yield
    finally:
        with suppress(ValueError):
            for number in heeded:
                signal.signal(number, previous[number])


def _discard_output() -> None:
    """Python flushes once more at exit, which would fail again, and aloud."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int = 2) -> int:
    output.warn(message)
    return status
