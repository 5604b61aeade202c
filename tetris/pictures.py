"""Pieces of one's own, from pictures."""

from tetris.arguments import wrong_type
from tetris.errors import FormatError, quoted
from tetris.pieces import SHAPES, Picture, Shapes, shapes_of

MAX_SIDE = 5


def with_pieces(**pictures: str) -> Shapes:
    """The seven pieces and these, for a subclass's `SHAPES`. `#` is a square and `.` a gap.

    >>> from tetris import Tetris
    >>> class Cups(Tetris):
    ...     SHAPES = with_pieces(U="#.#\\n###")
    >>> Cups(3).moves("U")
    [(0, 0), (90, 0), (90, 1), (180, 0), (270, 0), (270, 1)]
    """
    return SHAPES | {letter: shapes_of(read_picture(letter, t)) for letter, t in pictures.items()}


def read_picture(letter: str, text: str) -> Picture:
    if not (len(letter) == 1 and "A" <= letter <= "Z"):
        raise FormatError(f"a piece's letter must be one of A to Z, not {quoted(letter)}")
    if not isinstance(text, str):
        raise wrong_type(f"the picture of {letter}", "a string", text)
    lines = text.expandtabs().replace("\xa0", " ").splitlines()
    cells = {(x, y): cell for y, row in enumerate(lines) for x, cell in enumerate(row.rstrip())}
    if odd := sorted(set(cells.values()) - {"#", letter, ".", " "}):
        raise FormatError(f"the picture of {letter} may hold # and . only, not {odd[0]!r}")
    squares = {place for place, cell in cells.items() if cell in ("#", letter)}
    if not squares:
        raise FormatError(f"the picture of {letter} has no squares; draw them with #")
    columns, rows = (range(min(each), max(each) + 1) for each in zip(*squares, strict=True))
    if max(len(columns), len(rows)) > MAX_SIDE:
        raise FormatError(
            f"the picture of {letter} is {len(columns)} by {len(rows)}; "
            f"the limit is {MAX_SIDE} by {MAX_SIDE}"
        )
    if not _is_joined(squares):
        raise FormatError(f"the squares of {letter} must be joined, side to side")
    return tuple("".join(letter if (x, y) in squares else "." for x in columns) for y in rows)


def _is_joined(squares: set[tuple[int, int]]) -> bool:
    reached = [min(squares)]
    for x, y in reached:
        reached += {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & squares - set(reached)
    return len(reached) == len(squares)
