"""Find the mistakes in a student's C++ or Python board, and show each in a few calls.

This runs the submission's code: in a sandbox on Linux with bubblewrap, else with your rights."""

from argparse import ArgumentParser, Namespace
from contextlib import closing, suppress
from pathlib import Path

from tetris.cli import output, playing
from tetris.cli.check_results import Format, Results
from tetris.cli.overwriting import refuse_to_lose_work
from tetris.errors import FormatError
from tetris.files.styled import counted, joined, visible
from tetris.homework.assignment import FILE_NAME
from tetris.homework.batch import check_all
from tetris.homework.grading.adjustments import read_adjustments
from tetris.homework.grading.cache import Cache
from tetris.homework.grading.gradebook import Gradebook
from tetris.homework.grading.matching import Matching
from tetris.homework.intake.finder import Finder, kept_apart
from tetris.homework.intake.submission import Ignored, Intake, Service, Submission
from tetris.homework.judge.findings import Report, Result
from tetris.homework.judge.settings import Settings, settings_from
from tetris.homework.report import words
from tetris.homework.report.feedback import Feedback
from tetris.homework.runner import process
from tetris.homework.runner.files import SOURCE_SUFFIXES
from tetris.homework.runner.protection import find_protection

EXAMPLES = """\
examples:
  tetris check hw3/                 a folder with tetris.h and tetris.cpp
  tetris check tetris.py --pieces IO
  tetris check . --assignment assignment.toml --stage 2
  tetris check hw3.zip -o report.html
  tetris check submissions.zip --assignment assignment.toml -o grades.csv --feedback feedback
  tetris check submissions.zip --gradebook export.csv --column 'HW 3' -o filled.csv
  tetris check --students section1 section2 -o grades.csv"""

_AUTOGRADERS = (Format.GRADESCOPE, Format.SUBMITTY)
_FORMATS = {
    ".txt": Format.TEXT,
    ".json": Format.JSON,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".csv": Format.CSV,
}
_OTHER_FORMATS = ".xlsx .xls .ods .tsv .xml .yaml .yml .toml .pdf .doc .docx .zip .svg .png"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="a folder, archive or file, or a class of them"
    )
    playing.add_assignment_flag(parser, "its pieces, points, penalties and caps")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="play more random games; the score stays"
    )
    parser.add_argument("--pieces", metavar="LETTERS", help="play only these, as in IO")
    parser.add_argument(
        "--stage", type=int, metavar="N", help="check only as far as this stage of the handout"
    )
    parser.add_argument("--strict", action="store_true", help="count notes as errors")
    parser.add_argument(
        "--format",
        choices=[each.value for each in Format],
        help="by default, what -o's extension says, or text",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to FILE")
    group = parser.add_argument_group("for a whole class")
    group.add_argument(
        "--students", action="store_true", help="each entry of PATH is one student's"
    )
    group.add_argument("--feedback", metavar="DIR", help="write each report, and an index, there")
    group.add_argument(
        "--gradebook",
        metavar="FILE",
        help="an export from Canvas, Moodle or Blackboard, to fill in",
    )
    group.add_argument("--column", metavar="NAME", help="the start of the heading to fill")
    group.add_argument("--adjustments", metavar="FILE", help="a CSV of student, points and reason")
    group.add_argument("--fresh", action="store_true", help="check again what has not changed")


def main(flags: Namespace) -> int:
    target = _target(flags, flags.output)
    chosen = _format(flags, target)
    assignment = playing.assignment(flags)
    settings = settings_from(flags.seed, flags.pieces, flags.strict, assignment, flags.stage)
    if flags.assignment is None:
        _warn_of_an_unused_assignment(Path(flags.paths[0]))
    gradebook = None if flags.gradebook is None else Gradebook(flags.gradebook, flags.column)

    with process.scratch() as scratch:
        intake = _intake(flags, chosen, scratch)
        results = Results(intake, settings, chosen, target)
        if gradebook:
            results.matching = Matching(gradebook, intake.submissions)
        if flags.adjustments is not None:
            results.adjust(read_adjustments(flags.adjustments, intake.submissions))
        if flags.feedback is not None:
            results.feedback = _feedback(flags, intake)
        _tell_how_it_is_read(results)
        try:
            _check(results, settings, scratch, fresh=flags.fresh)
        except KeyboardInterrupt:
            if results.has_any:
                results.write()
                results.sum_up()
            raise
    return _conclude(results)


def _target(flags: Namespace, name: str | None) -> Path | None:
    target = output.target(name, *flags.paths, flags.assignment, flags.gradebook, flags.adjustments)
    if target and target.suffix.lower() in SOURCE_SUFFIXES:
        raise FormatError(f"cannot write {target}: a report would replace source code")
    if target:
        refuse_to_lose_work(target, flags.paths, like=flags.gradebook)
    return target


def _format(flags: Namespace, target: Path | None) -> Format:
    """Also refuses the options that do not go together."""
    extension = target.suffix.lower() if target else ""
    if flags.gradebook is not None:
        same_kind = ("", ".csv", Path(flags.gradebook).suffix.lower())
        if not target or flags.format not in (None, Format.CSV) or extension not in same_kind:
            raise FormatError("--gradebook writes a filled copy of its file; add -o FILLED.csv")
        return Format.CSV
    if flags.column is not None:
        raise FormatError("--column needs --gradebook FILE")
    if flags.format in _AUTOGRADERS and (len(flags.paths) > 1 or flags.students):
        several = "--students" if flags.students else len(flags.paths)
        raise FormatError(f"--format {flags.format} takes one submission, not {several}")
    if flags.format:
        return Format(flags.format)
    if extension in _OTHER_FORMATS.split():
        raise FormatError(
            f"{target}: there is no such format; end the name in {', '.join(_FORMATS)}"
        )
    if extension and extension not in _FORMATS:
        playing.warn(f"{target} will be plain text; --format chooses another")
    return _FORMATS.get(extension, Format.TEXT)


def _warn_of_an_unused_assignment(path: Path) -> None:
    """It is never taken unasked, since a submission could then set its own grade."""
    with suppress(OSError):  # the check itself tells of a path that cannot be read
        file = (path if path.is_dir() else path.parent) / FILE_NAME
        if file.is_file():
            playing.warn(f"{file} is not used; for its pieces and score, add --assignment {file}")


def _intake(flags: Namespace, chosen: Format, scratch: Path) -> Intake:
    if chosen in _AUTOGRADERS:  # whatever is in it, it is one student's
        return Intake([Submission(flags.paths[0], Path(flags.paths[0]))])
    named = (flags.output, flags.feedback, flags.gradebook, flags.adjustments, flags.assignment)
    own_files = [Path(each).resolve() for each in named if each]
    finder, intake = Finder(scratch, own_files), Intake()
    is_alone = len(flags.paths) == 1
    expects_class = is_alone and (chosen is Format.CSV or flags.feedback is not None)
    for path in flags.paths:
        if not is_alone and Path(path).resolve() in own_files:  # as `*` gives on a second run
            intake.ignored.append(Ignored(path, "an option names it"))
        elif flags.students:
            intake.add(finder.students_in(path), path)
        else:
            intake.add(finder.submissions_in(path, expects_class=expects_class), path)
    if not intake.submissions:
        raise FormatError("nothing to check: each path is named by an option too")
    intake.submissions = kept_apart(intake.submissions, own_files)
    if expects_class and not intake.is_class and Path(flags.paths[0]).is_dir():
        intake.warnings.append(f"{flags.paths[0]} is taken for one student's; else add --students")
    return intake


def _feedback(flags: Namespace, intake: Intake) -> Feedback:
    folder = Path(flags.feedback)
    folder.mkdir(parents=True, exist_ok=True)
    feedback = Feedback(folder, intake)
    for file in feedback.files():
        _target(flags, str(file))
    if intake.is_class and (strays := feedback.strays()):
        intake.warnings.append(f"{folder} still has reports of another run: {joined(strays)}")
    return feedback


def _tell_how_it_is_read(results: Results) -> None:
    """Before the long wait, so that a wrong reading can be stopped."""
    intake, blank = results.intake, results.reports[0]
    services = dict.fromkeys(each.service for each in intake.submissions if each.service)
    messages = [f"read as a download from {service}" for service in services]
    messages += [f"ignored {name}: {reason}" for name, reason in intake.ignored]
    messages += intake.warnings
    if results.matching:
        book = results.matching.gradebook
        if book.most not in (None, blank.max_score):
            messages.append(
                f"{book.heading} is out of {book.most:g}, and these scores are out of "
                f"{blank.max_score:g}; they are not scaled"
            )
        if blank.is_partial or blank.stage:
            messages.append("with --pieces or --stage, these are not the real scores")
    elif results.format is Format.CSV and Service.MOODLE in services:
        messages.append(
            "these ids are not those of Moodle's main gradebook; import with --gradebook"
        )
    for message in messages:
        output.warn_of(message)


def _check(results: Results, settings: Settings, scratch: Path, *, fresh: bool) -> None:
    submissions, is_class = results.intake.submissions, results.intake.is_class
    sandbox, why_not = find_protection()
    if is_class and not sandbox:
        output.warn_of(f"no sandbox, so the students' code runs with your rights: {why_not}")
    if is_class and sandbox and any(sandbox.shows(each.path) for each in submissions):
        output.warn_of("the class lies in a folder that the sandbox shows to all; move it")
    cache = Cache(settings, is_sandboxed=bool(sandbox)) if is_class else None
    waiting = []
    for number, submission in enumerate(submissions):
        earlier = cache.earlier_report(submission) if cache else None
        if earlier and not fresh:
            results.add(number, earlier)
        else:
            waiting.append(number)
    if unchanged := len(submissions) - len(waiting):
        playing.warn(f"unchanged since an earlier run: {counted(unchanged, 'submission')}")

    to_check = [submissions[number] for number in waiting]
    with closing(check_all(to_check, settings, scratch, sandbox)) as finished:
        for count, (index, report) in enumerate(finished, 1):
            if cache:
                cache.keep(to_check[index], report)
            results.add(waiting[index], report)
            if not report.problem:
                results.save_so_far()
            if is_class:
                output.warn_of(f"[{count}/{len(waiting)}] {_in_a_line(report)}")


def _in_a_line(report: Report) -> str:
    score = "" if report.score is None else f", {report.score:g} of {report.max_score:g}"
    return f"{report.path}: {report.result.spoken}{score}"


def _conclude(results: Results) -> int:
    reports, is_class = results.reports, results.intake.is_class
    has_no_grade = all(report.problem for report in reports)
    is_empty = all(report.result is Result.NOTHING_TO_CHECK for report in reports)
    # An autograder and a gradebook must get a result even for an empty submission.
    needs_a_result = results.format in (*_AUTOGRADERS, Format.CSV)
    if is_class or not (has_no_grade or (is_empty and not needs_a_result)):
        results.write()
    for name, report in zip(words.names(reports), reports, strict=True):
        if not report.is_graded:
            whose = f"{visible(name)}: " if is_class else ""
            playing.warn(f"{report.result}: {whose}{words.why_not_graded(report)}")
    results.sum_up()
    if is_empty or any(report.problem for report in reports):
        return 2
    return 0 if all(report.passed for report in reports) else 1
