"""Write an assignment as TOML, with comments."""

import json

from tetris.homework.assignment import POINT_KEYS, VERSION, Assignment
from tetris.homework.kit.template import filled


def as_toml(assignment: Assignment, *, for_students: bool = False) -> str:
    return filled(
        "assignment.toml",
        assignment=assignment,
        for_students=for_students,
        title=_string(assignment.title),
        handout_text=_lines(assignment.handout_text),
        site=_string(assignment.site),
        point_keys=POINT_KEYS,
        version=VERSION,
    )


def _string(text: str) -> str:
    # A JSON string is a TOML string, except that TOML forbids one more control character.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def _lines(text: str) -> str:
    """As it was typed, if a literal string can hold it."""
    is_plain = text.replace("\n", "").isprintable() and "'''" not in text
    return f"'''\n{text}'''" if is_plain and text.endswith("\n") else _string(text)
