"""Find the mistakes in a student's C++ or Python board, and show each in a few calls.

This runs the submission's code and is no sandbox: run untrusted code in a container."""

import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from tetris.check import report
from tetris.check.checker import Settings, check_all
from tetris.check.findings import Result
from tetris.cli import output
from tetris.errors import FormatError, quoted
from tetris.pieces import SHAPES
from tetris.styled import line, plain

EXAMPLES = """\
examples:
  tetris check hw3/                 a folder with tetris.h and tetris.cpp
  tetris check tetris.py --pieces IO
  tetris check submissions/* --format json -o class.json
  tetris check /autograder/submission --format gradescope -o /autograder/results/results.json"""

_AUTOGRADERS = {"gradescope": report.as_gradescope, "submitty": report.as_submitty}
_SOURCES = (".py", ".cpp", ".h", ".hpp")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="a C++ folder or a Python file")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the random games")
    parser.add_argument(
        "--pieces", default="".join(SHAPES), metavar="LETTERS", help="play only these, as in IO"
    )
    parser.add_argument("--strict", action="store_true", help="count notes as errors")
    parser.add_argument(
        "--format",
        choices=["text", "json", *_AUTOGRADERS],
        help="by default text, or json for -o *.json",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to FILE")


def main(flags: Namespace) -> int:
    if os.name != "posix":
        raise FormatError("tetris check needs Linux or macOS; on Windows, run it under WSL")
    target = output.target(flags.output, *flags.paths)
    if target and target.suffix.lower() in _SOURCES:
        raise FormatError(f"cannot write {target}: a report would replace source code")
    chosen = flags.format or ("json" if target and target.suffix.lower() == ".json" else "text")
    if chosen in _AUTOGRADERS and flags.paths[1:]:
        raise FormatError(f"--format {chosen} takes one submission, not {len(flags.paths)}")
    results = _run(flags.paths, Settings(flags.seed, _pieces(flags.pieces), flags.strict))

    absent = [f.detail for r in results for f in r.findings if f.kind == "no-submission"]
    if chosen in _AUTOGRADERS:  # it must get a result even for an empty submission
        output.write(target, [json.dumps(_AUTOGRADERS[chosen](results[0]), indent=2), "\n"])
    if len(absent) == len(results):
        raise FormatError("\n".join(f"nothing to check: {cause}" for cause in absent))
    if chosen == "json":
        output.write(target, [json.dumps(report.as_json(results), indent=2), "\n"])
    elif chosen == "text":
        _write_text(results, target)
    return 0 if all(result.passed for result in results) else 1


def _pieces(given: str) -> str:
    letters = set(given.upper()) - set(", ")
    if not letters or not letters <= set(SHAPES):
        hint = "; for the square, use the letter O" if "0" in letters else ""
        raise FormatError(
            f"--pieces takes letters from {''.join(SHAPES)}, not {quoted(given)}{hint}"
        )
    return "".join(piece for piece in SHAPES if piece in letters)


def _run(paths: Sequence[str], settings: Settings) -> list[Result]:
    # An autograder's time-out must clean up as Ctrl-C does.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if not (paths[1:] and sys.stderr.isatty()):
            return check_all(paths, settings)
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            task = progress.add_task("Checking", total=len(paths))
            return check_all(paths, settings, lambda: progress.advance(task))
    finally:
        signal.signal(signal.SIGTERM, previous)


def _write_text(results: list[Result], target: Path | None) -> None:
    lines = [each for result in results for each in (*report.describe(result), line())]
    if target:
        output.write(target, [plain(lines)])
    else:
        output.show(lines if results[1:] else lines[:-1])
    if results[1:]:
        rows = [
            [
                result.path,
                "passed" if result.passed else "FAILED",
                str(report.score(result)),
                ", ".join(finding.kind for finding in result.findings),
            ]
            for result in results
        ]
        title = f"{sum(result.passed for result in results)} of {len(results)} submissions pass"
        output.table(title, ["submission", "result", "score", "findings"], rows)
