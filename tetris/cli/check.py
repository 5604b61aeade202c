"""Find the mistakes in a student's C++ or Python board, and show each in a few calls.

This runs the submission's code: in a sandbox on Linux, and elsewhere with your rights."""

from argparse import ArgumentParser, Namespace
from contextlib import closing, suppress
from pathlib import Path

from tetris.cli import output, playing
from tetris.cli.check_results import Format, Results, show_review
from tetris.cli.overwriting import Destination
from tetris.errors import FormatError, quoted
from tetris.files.sheet import number_in
from tetris.files.styled import counted, some
from tetris.homework.assignment import FILE_NAME
from tetris.homework.batch import check_all
from tetris.homework.grading.adjustments import Adjustments
from tetris.homework.grading.cache import Cache
from tetris.homework.grading.filling import Filling, scale_for
from tetris.homework.grading.gradebook import Gradebook
from tetris.homework.grading.matching import Matching
from tetris.homework.intake.finder import Finder
from tetris.homework.intake.submission import Ignored, Intake, Service, Submission
from tetris.homework.judge.settings import Settings, settings_from
from tetris.homework.report import words
from tetris.homework.report.feedback import Feedback
from tetris.homework.result import Report, Result
from tetris.homework.review import Concern
from tetris.homework.runner.files import SOURCE_SUFFIXES
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.process.sandbox.kinds import Sandbox
from tetris.homework.runner.protection import SWITCH, find_protection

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
_MOST_OUT_OF = 1_000
_OTHER_FORMATS = ".xlsx .xls .ods .tsv .xml .yaml .yml .toml .pdf .doc .docx .zip .svg .png"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="a folder, archive or file, or a class of them"
    )
    playing.add_assignment_flag(parser, "its pieces, points, penalties and caps")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="play random games too; the score stays"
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
    group.add_argument("--out-of", metavar="N", help="what the check is worth in that column")
    group.add_argument("--replace", action="store_true", help="write over earlier grades too")
    group.add_argument(
        "--adjustments", metavar="FILE", help="a CSV of student, points or score, and reason"
    )
    group.add_argument("--fresh", action="store_true", help="check again what has not changed")


def main(flags: Namespace) -> int:
    target = output.target(flags.output, *flags.paths, *_inputs(flags))
    if target and target.suffix.lower() in SOURCE_SUFFIXES:
        raise FormatError(f"cannot write {target}: a report would replace source code")
    chosen = _format(flags, target)
    destination = Destination(target, flags.paths, holds_grades=chosen is Format.CSV)
    assignment = playing.assignment(flags)
    settings = settings_from(flags.seed, flags.pieces, flags.strict, assignment, flags.stage)
    if flags.assignment is None:
        _warn_of_an_unused_assignment(Path(flags.paths[0]))
    gradebook = None if flags.gradebook is None else Gradebook(flags.gradebook, flags.column)
    scale = scale_for(gradebook, settings.assignment.total, _out_of(flags)) if gradebook else 1

    with subprocesses.scratch() as scratch:
        intake = _intake(flags, chosen, scratch)
        results = Results(intake, settings, chosen, destination)
        matching = Matching(gradebook, intake.submissions) if gradebook else None
        set_scores = {}
        if flags.adjustments is not None:
            most = settings.assignment.total + settings.assignment.extra_credit
            adjustments = Adjustments(flags.adjustments, intake.submissions, matching, scale, most)
            results.adjust(adjustments)
            set_scores = adjustments.row_scores
        if matching:
            results.filling = Filling(matching, scale, set_scores, replaces=flags.replace)
        sandbox = _sandbox(flags, intake)
        if flags.feedback is not None:
            results.feedback = Feedback(Path(flags.feedback), intake)
        _tell_how_it_is_read(results)
        try:
            _check(results, settings, scratch, sandbox, fresh=flags.fresh)
        except KeyboardInterrupt:
            if results.has_any:
                results.write()
                results.sum_up()
            raise
    return _conclude(results)


def _inputs(flags: Namespace) -> list[str]:
    return [each for each in (flags.assignment, flags.gradebook, flags.adjustments) if each]


def _own_files(flags: Namespace) -> list[Path]:
    """What the options name is the instructor's, wherever it lies."""
    return [
        Path(each).resolve() for each in (*_inputs(flags), flags.output, flags.feedback) if each
    ]


def _out_of(flags: Namespace) -> float | None:
    if flags.out_of is None:
        return None
    number = number_in(flags.out_of)
    if number is None or not 0 < number <= _MOST_OUT_OF:
        raise FormatError(
            f"--out-of takes a number over 0, up to {_MOST_OUT_OF:,}, not {quoted(flags.out_of)}"
        )
    return number


def _format(flags: Namespace, target: Path | None) -> Format:
    """Also refuses the options that do not go together."""
    extension = target.suffix.lower() if target else ""
    if flags.gradebook is not None:
        same_kind = ("", ".csv", Path(flags.gradebook).suffix.lower())
        if not target or flags.format not in (None, Format.CSV) or extension not in same_kind:
            raise FormatError("--gradebook writes a filled copy of its file; add -o FILLED.csv")
        return Format.CSV
    for option in ("column", "out-of", "replace"):
        if getattr(flags, option.replace("-", "_")) not in (None, False):
            raise FormatError(f"--{option} needs --gradebook FILE")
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
    own_files = _own_files(flags)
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
    folders = {each.path.resolve() for each in intake.submissions}
    for name in filter(None, (flags.gradebook, flags.adjustments)):
        if not folders.isdisjoint(Path(name).resolve().parents):
            raise FormatError(f"{name} lies in a student's folder, where their code can read it")
    if intake.is_class or flags.gradebook is not None:
        intake.submissions = [each._replace(is_one_of_many=True) for each in intake.submissions]
    return intake


def _sandbox(flags: Namespace, intake: Intake) -> Sandbox | None:
    """One submission is usually the user's own, so it runs even where a class is refused."""
    protection = find_protection()
    sandbox = protection.sandbox
    if not intake.is_class:
        if protection.warning:
            output.warn_of(protection.warning)
    elif protection.why_not:
        raise FormatError(
            f"a class is not checked without a sandbox: {protection.why_not}.\n"
            "Grade on Linux, with bubblewrap or a kernel from 6.2 on. On Ubuntu 24.04, bubblewrap "
            "needs the profile bwrap-userns-restrict, from the package apparmor-profiles.\n"
            f"To run the students' code with all your rights instead, set {SWITCH}=off."
        )
    elif not sandbox:
        output.warn_of(f"{SWITCH} is off, so the students' code is not confined")
    elif shown := next(filter(sandbox.shows, [*map(Path, flags.paths), *_own_files(flags)]), None):
        raise FormatError(f"{shown} lies in a folder that the sandbox shows to all; move it")
    return sandbox


def _tell_how_it_is_read(results: Results) -> None:
    """Before the long wait, so that a wrong reading can be stopped."""
    intake, blank = results.intake, results.reports[0]
    services = dict.fromkeys(each.service for each in intake.submissions if each.service)
    messages = [f"read as a download from {service}" for service in services]
    messages += [f"ignored {name}: {reason}" for name, reason in intake.ignored]
    if results.feedback and intake.is_class and (strays := results.feedback.strays()):
        messages.append(f"the feedback still has reports of another run: {some(strays)}")
    if results.filling:
        if doubts := sum(each.concern is Concern.STUDENT for each in results.review()):
            messages.append(
                f"the list to review will have {counted(doubts, 'doubt')} of who is who"
            )
        if blank.is_partial or blank.stage:
            messages.append("with --pieces or --stage, these are not the real scores")
    elif results.format is Format.CSV and Service.MOODLE in services:
        messages.append(
            "these ids are not those of Moodle's main gradebook; import with --gradebook"
        )
    for message in messages:
        output.warn_of(message)


def _check(
    results: Results, settings: Settings, scratch: Path, sandbox: Sandbox | None, *, fresh: bool
) -> None:
    """The cache has each report as soon as it is made, so even a power cut loses no work."""
    submissions, is_class = results.intake.submissions, results.intake.is_class
    cache = Cache(settings, sandbox) if is_class else None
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
            if is_class:
                adjusted = results.reports[waiting[index]]
                output.warn_of(f"[{count}/{len(waiting)}] {_in_a_line(adjusted)}")


def _in_a_line(report: Report) -> str:
    score = "" if report.score is None else f", {report.score:g} of {report.max_score:g}"
    return f"{report.path}: {report.result.spoken}{score}"


def _conclude(results: Results) -> int:
    reports, is_class = results.reports, results.intake.is_class
    has_no_grade = all(report.problem for report in reports)
    is_empty = all(report.result is Result.NOTHING_TO_CHECK for report in reports)
    # An autograder and a gradebook must get a result even for an empty submission.
    needs_a_result = results.format in (*_AUTOGRADERS, Format.CSV)
    if is_class or results.filling or not (has_no_grade or (is_empty and not needs_a_result)):
        results.write()
    results.sum_up()
    review = results.review()
    if is_class or results.filling:
        show_review(review)
    elif not reports[0].is_graded:
        playing.warn(f"{reports[0].result}: {words.why_not_graded(reports[0])}")
    elif review:
        show_review(review)
    if is_empty or any(each.concern in (Concern.STUDENT, Concern.WORK) for each in review):
        return 2
    return 0 if all(report.passed for report in reports) else 1
