"""The steps into which a reallocation is divided, as `board.py` numbers them."""

from enum import IntEnum


class Phase(IntEnum):
    """The five steps of a reallocation, and what stands for them in a call that has none."""

    ALLOCATE = 1
    COPY = 2
    FILL = 3
    REPOINT = 4
    FREE = 5
    UNCHANGED = 6
