"""The worksheet or its key, as one HTML file to print."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tetris.board import Tetris
from tetris.files.styled import shortened
from tetris.files.templates import render
from tetris.memory.diagram.legend import legend
from tetris.memory.worksheet import pictures
from tetris.memory.worksheet.questions import Question, question
from tetris.memory.worksheet.tasks import Task
from tetris.script.calls import Method, Spelling


class Course(NamedTuple):
    """What the students know already: their homework's title, pieces and language."""

    title: str
    board_class: type[Tetris]
    spelling: Spelling


class _Section(NamedTuple):
    """A question with its pictures."""

    question: Question
    piece: Element | None
    given: list[pictures.Given]
    board: str
    after: Element


def page(tasks: Sequence[Task], course: Course, version: str, *, answers: bool) -> str:
    """`version` is printed on both, so that a key can be matched with its sheet."""
    sections = [_section(task, course, answers) for task in tasks]
    solutions = [section.question.solution for section in sections]
    return render(
        "memory/worksheet/page.html.jinja",
        title=course.title,
        version=version,
        answers=answers,
        sections=sections,
        methods={task.change.call.method for task in tasks},
        has_exact_fit=not all(task.change.growth for task in tasks),
        null="None" if course.spelling is Spelling.PYTHON else "null",
        legend=list(legend(solutions, what_if=True)) if answers else [],
    )


def _section(task: Task, course: Course, answers: bool) -> _Section:
    change, asked, piece = task.change, question(task, course.spelling), None
    if change.call.method == Method.ADD_PIECE:
        piece = pictures.piece(course.board_class, *change.call.args[:2])
    after = pictures.solved(asked.solution) if answers else pictures.blank(task, asked.solution)
    return _Section(
        asked, piece, list(pictures.given(change)), shortened(change.call.board, 12), after
    )
