"""The code that students start from. It declares everything and solves nothing."""

from tetris.homework.assignment import Assignment, Language
from tetris.homework.kit.declarations import declarations
from tetris.homework.kit.stages import parts
from tetris.homework.kit.template import filled
from tetris.script.calls import CONSTRUCTORS, GIVE_NUMBERS, Method, Spelling

_FILES = {
    Language.CPP: ("tetris.h", "tetris.cpp", "main.cpp"),
    Language.PYTHON: ("tetris.py", "main.py"),
}


def starter_files(assignment: Assignment) -> dict[str, str]:
    values = {"methods": declarations(assignment), "stages": parts(assignment)}
    names = {
        "Method": Method,
        "Spelling": Spelling,
        "CONSTRUCTORS": CONSTRUCTORS,
        "GIVE_NUMBERS": GIVE_NUMBERS,
    }
    files = _FILES[assignment.language or Language.CPP]
    return {file: filled(file, **values, **names) for file in files}
