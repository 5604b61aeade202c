"""The handout's stages. The test program follows them, and so does `check --stage`."""

from enum import Enum

from tetris.homework.assignment import Assignment, Edition
from tetris.script.calls import READ_ONLY, WIDTH_CHANGES, Method


class Stage(Enum):
    """A part of the work. The values are their titles."""

    EMPTY_BOARD = "an empty board"
    ON_THE_FLOOR = "each piece at each rotation"
    STACKING = "pieces on one another"
    FULL_ROWS = "removing full rows"
    WIDTH = "changing the width"
    COPYING = "copying and clearing"
    EXTRA_CREDIT = "extra credit"

    @property
    def new_methods(self) -> tuple[Method, ...]:
        """Those that no earlier stage calls."""
        return _NEW_METHODS.get(self, ())


_NEW_METHODS: dict[Stage, tuple[Method, ...]] = {
    Stage.EMPTY_BOARD: (Method.NEW, *READ_ONLY, Method.DESTROY, Method.DESTRUCTOR),
    Stage.ON_THE_FLOOR: (Method.ADD_PIECE,),
    Stage.FULL_ROWS: (Method.REMOVE_FULL_ROWS,),
    Stage.WIDTH: WIDTH_CHANGES,
    Stage.COPYING: (Method.CLEAR, Method.COPY, Method.ASSIGN),
}


def stages_of(assignment: Assignment) -> list[Stage]:
    """In order. They are numbered from 1."""
    stages = list(Stage)
    if assignment.edition is not Edition.DESTRUCTOR:
        stages.remove(Stage.COPYING)
    if not assignment.extra_credit_pieces:
        stages.remove(Stage.EXTRA_CREDIT)
    return stages
