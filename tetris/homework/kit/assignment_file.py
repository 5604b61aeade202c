"""Write an assignment as TOML, with comments."""

import json

from tetris.homework.assignment import POINT_KEYS, Assignment
from tetris.homework.kit.template import filled


def as_toml(assignment: Assignment) -> str:
    # A JSON string is a TOML string, except that TOML forbids one more control character.
    title = json.dumps(assignment.title, ensure_ascii=False).replace("\x7f", r"\u007f")
    return filled("assignment.toml", assignment=assignment, title=title, point_keys=POINT_KEYS)
