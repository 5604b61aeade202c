"""Find the mistakes in a student's C++ or Python board, and show each in a few calls.

This runs the submission's code and is no sandbox: run untrusted code in a container."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from tetris.check import data_reports, html_report, text_report
from tetris.check.batch import check_all
from tetris.check.findings import Report
from tetris.check.settings import settings_from
from tetris.cli import output
from tetris.errors import FormatError
from tetris.heap.kinds import Kind
from tetris.styled import line, plain, visible
from tetris.submission import process
from tetris.submission.files import SOURCE_SUFFIXES
from tetris.submission.finder import Submission, submissions_in

EXAMPLES = """\
examples:
  tetris check hw3/                 a folder with tetris.h and tetris.cpp
  tetris check tetris.py --pieces IO
  tetris check submissions/ --format json -o class.json
  tetris check /autograder/submission --format gradescope -o /autograder/results/results.json"""

_OTHER_FORMATS = (
    ".xlsx",
    ".xls",
    ".ods",
    ".tsv",
    ".xml",
    ".yaml",
    ".yml",
    ".pdf",
    ".docx",
    ".zip",
    ".svg",
    ".png",
)
_FORMATS = {"": "text", ".txt": "text", ".json": "json", ".html": "html", ".htm": "html"}
_AUTOGRADERS = {"gradescope": data_reports.as_gradescope, "submitty": data_reports.as_submitty}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="a folder, a zip or a file, or a folder of those"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="play more random games; the score stays"
    )
    parser.add_argument("--pieces", metavar="LETTERS", help="play only these, as in IO")
    parser.add_argument("--strict", action="store_true", help="count notes as errors")
    parser.add_argument(
        "--format",
        choices=["text", "json", "html", *_AUTOGRADERS],
        help="by default, what -o's extension says, or text",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to FILE")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, *flags.paths)
    if target and target.suffix.lower() in SOURCE_SUFFIXES:
        raise FormatError(f"cannot write {target}: a report would replace source code")
    chosen = flags.format or _format_of(target)
    if chosen in _AUTOGRADERS and flags.paths[1:]:
        raise FormatError(f"--format {chosen} takes one submission, not {len(flags.paths)}")
    settings = settings_from(flags.seed, flags.pieces, flags.strict)

    with process.scratch() as scratch:
        if chosen in _AUTOGRADERS:  # whatever is in it, it is one student's
            submissions = [Submission(flags.paths[0], Path(flags.paths[0]))]
        else:
            submissions = [each for path in flags.paths for each in submissions_in(path, scratch)]
        with closing(check_all(submissions, settings, scratch)) as finished:
            done = dict(_with_progress(finished, len(submissions)))
    reports = [done[index] for index in sorted(done)]

    if all(report.problem for report in reports):
        causes = dict.fromkeys(report.problem for report in reports)
        raise process.MachineError("\n".join(f"no grade: {cause}" for cause in causes))
    if chosen in _AUTOGRADERS:  # it must get a result even for an empty submission
        output.write(target, [json.dumps(_AUTOGRADERS[chosen](reports[0]), indent=2), "\n"])
    absent = [f.detail for r in reports for f in r.findings if f.kind is Kind.NO_SUBMISSION]
    if len(absent) == len(reports):
        raise FormatError("\n".join(f"nothing to check: {cause}" for cause in absent))
    if chosen == "json":
        data = data_reports.as_json(reports, several=len(submissions) > 1)
        output.write(target, [json.dumps(data, indent=2), "\n"])
    elif chosen == "html":
        output.write(target, [html_report.as_html(reports)])
    elif chosen == "text":
        _write_text(reports, target)
    if any(report.problem for report in reports):
        return 2
    return 0 if all(report.passed for report in reports) else 1


def _format_of(target: Path | None) -> str:
    extension = target.suffix.lower() if target else ""
    if extension in _OTHER_FORMATS:
        known = ", ".join(filter(None, _FORMATS))
        raise FormatError(f"{target}: there is no such format; end the name in {known}")
    if extension not in _FORMATS:
        print(visible(f"{target} will be plain text; --format chooses another"), file=sys.stderr)
    return _FORMATS.get(extension, "text")


def _with_progress(
    finished: Iterator[tuple[int, Report]], total: int
) -> Iterator[tuple[int, Report]]:
    if total == 1 or not sys.stderr.isatty():
        yield from finished
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("Checking", total=total)
        for each in finished:
            bar.update(task, advance=1, refresh=True)
            yield each


def _write_text(reports: Sequence[Report], target: Path | None) -> None:
    lines = [each for report in reports for each in (*text_report.describe(report), line())]
    if target:
        output.write(target, [plain(lines)])
    else:
        output.show(lines if reports[1:] else lines[:-1])
    if reports[1:]:
        rows = [
            [
                report.path,
                "NO GRADE" if report.problem else "passed" if report.passed else "FAILED",
                "" if report.score is None else f"{report.score:g}",
                ", ".join(dict.fromkeys(finding.kind for finding in report.findings)),
            ]
            for report in reports
        ]
        title = f"{sum(report.passed for report in reports)} of {len(reports)} submissions pass"
        output.table(title, ["submission", "result", "score", "findings"], rows)
