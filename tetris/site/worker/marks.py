"""What the editor shows at a line of a student's files."""

from collections.abc import Iterable, Iterator

from tetris.homework.judge.findings import Severity
from tetris.homework.report import words
from tetris.homework.result import Report
from tetris.homework.runner.files import Files
from tetris.homework.runner.python.newer_syntax import newer_syntax
from tetris.memory.model.outcome import SourceLine
from tetris.site.worker.requests import Answer


def mark(source: SourceLine, title: str, message: str, severity: str = Severity.ERROR) -> Answer:
    place = {"file": source.file, "line": source.line}
    return place | {"severity": str(severity), "title": title, "message": message}


def of_findings(report: Report) -> Iterator[Answer]:
    for number, title, _, _, finding in words.entries(report):
        if finding.source:
            made = mark(finding.source, f"{number}. {title}", finding.message, finding.severity)
            yield made | {"anchor": f"finding-1-{number}"}  # its id in the report's page


def of_compile_errors(errors: Iterable[tuple[SourceLine, str]]) -> Iterator[Answer]:
    for source, message in errors:
        yield mark(source, f"Error at {source.file}:{source.line}", message)


def of_unused_classes(files: Iterable[str]) -> Iterator[Answer]:
    """A student who has just dropped one would take the score for that file's."""
    for file in files:
        message = "This class is not checked: the score is of another file."
        yield mark(SourceLine(file, 1, ""), f"{file} is not checked", message, Severity.NOTE)


def of_newer_syntax(files: Files) -> Iterator[Answer]:
    """These are no part of the report: the command has only its own Python to go by."""
    for file, lines in files.sources.items():
        for line, message in newer_syntax("\n".join(lines)) if file.endswith(".py") else ():
            yield mark(SourceLine(file, line, ""), "Needs a newer Python", message)
