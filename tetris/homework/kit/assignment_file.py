"""Write an assignment as TOML, with comments."""

import json

from tetris.homework.assignment import POINT_KEYS, Assignment
from tetris.homework.kit.template import filled
from tetris.script.calls import Method

_EXAMPLE_PENALTIES = "# forbidden-container = 20\n# extra-member = 5"
_EXAMPLE_PIECE = '# [[piece]]\n# letter = "C"\n# picture = """\n# ##\n# #.\n# ##\n# """'


def as_toml(assignment: Assignment) -> str:
    def setting(key: str, value: str | None, example: str) -> str:
        return f'{key} = "{value}"' if value else f'# {key} = "{example}"'

    points = [f"{key} = {assignment.points[area]!r}" for key, area in POINT_KEYS.items()]
    penalties = [f"{kind} = {each!r}" for kind, each in assignment.penalties.items()]
    pieces = [f'[[piece]]\nletter = "{k}"\npicture = """\n{p}\n"""' for k, p in assignment.pictures]
    return filled(
        "assignment.toml",
        title=json.dumps(assignment.title, ensure_ascii=False).replace("\x7f", r"\u007f"),
        language=setting("language", assignment.language, "cpp"),
        edition=setting("edition", assignment.edition, Method.DESTROY),
        pieces=assignment.pieces,
        extra_credit_pieces=assignment.extra_credit_pieces,
        points="\n".join(points),
        extra_credit=repr(assignment.extra_credit),
        penalties="\n".join(penalties) or _EXAMPLE_PENALTIES,
        pictures="\n\n".join(pieces) or _EXAMPLE_PIECE,
    )
