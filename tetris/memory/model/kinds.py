"""The kinds of mistake. Their values are what reports and JSON call them."""

from enum import StrEnum


class Kind(StrEnum):
    NO_SUBMISSION = "no-submission"
    COMPILE_ERROR = "compile-error"
    BORROWED_BOARD = "borrowed-board"
    MISSING_METHOD = "missing-method"
    MISSING_FIELD = "missing-field"

    WRONG_SHAPE = "wrong-shape"
    OVERWRITES_SQUARE = "overwrites-square"
    LANDS_TOO_LOW = "lands-too-low"
    LANDS_TOO_HIGH = "lands-too-high"
    WRONG_SQUARES = "wrong-squares"
    WRONG_ROWS = "wrong-rows"
    AIR_ON_TOP = "air-on-top"
    WRONG_WIDTH = "wrong-width"
    WRONG_RESULT = "wrong-result"
    WRONG_PRINT = "wrong-print"

    SHARED_ARRAY = "shared-array"
    OVERSIZED_ARRAY = "oversized-array"
    UNDERSIZED_ARRAY = "undersized-array"
    UNINITIALISED = "uninitialised"
    LEAK = "leak"
    DOUBLE_FREE = "double-free"
    OUT_OF_BOUNDS = "out-of-bounds"
    USE_AFTER_FREE = "use-after-free"
    BAD_FREE = "bad-free"
    CRASH = "crash"
    HANG = "hang"
    MEMORY_LIMIT = "memory-limit"

    EMPTY_ARRAY = "empty-array"
    STALE_POINTER = "stale-pointer"
    RECOPIED = "recopied"
    SPARE_CAPACITY = "spare-capacity"
    RESIZED_IN_PLACE = "resized-in-place"
    FORBIDDEN_CONTAINER = "forbidden-container"
    EXTRA_MEMBER = "extra-member"
