"""An independent board: a dictionary of squares, with pieces that fall a row at a time.

It shares no code or table with the library. Its shapes are coordinates, y upward.
"""

CORNERS = {
    "I": [(0, 0), (0, 1), (0, 2), (0, 3)],
    "O": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "T": [(0, 1), (1, 1), (2, 1), (1, 0)],
    "Z": [(0, 1), (1, 1), (1, 0), (2, 0)],
    "S": [(1, 1), (2, 1), (0, 0), (1, 0)],
    "L": [(0, 2), (0, 1), (0, 0), (1, 0)],
    "J": [(1, 2), (1, 1), (1, 0), (0, 0)],
}
ORIENTATIONS = [(piece, rotation) for piece in CORNERS for rotation in (0, 90, 180, 270)]


def squares_of(piece, rotation):
    squares = CORNERS[piece]
    for _ in range(rotation // 90):
        squares = [(y, -x) for x, y in squares]
    left, bottom = min(x for x, _ in squares), min(y for _, y in squares)
    return {(x - left, y - bottom) for x, y in squares}


def span(piece, rotation):
    return 1 + max(x for x, _ in squares_of(piece, rotation))


class Model:
    def __init__(self, width):
        self.width = width
        self.squares = {}

    def height(self, column=None):
        return max((y + 1 for x, y in self.squares if column in (x, None)), default=0)

    def add_piece(self, piece, rotation, column):
        top = self.height()
        falling = {(x + column, y + top) for x, y in squares_of(piece, rotation)}
        while all(y > 0 and (x, y - 1) not in self.squares for x, y in falling):
            falling = {(x, y - 1) for x, y in falling}
        self.place(falling, piece)

    def place(self, squares, letter):
        self.squares.update(dict.fromkeys(squares, letter))

    def remove_row(self, row):
        self.squares = {
            (x, y - 1 if y > row else y): v for (x, y), v in self.squares.items() if y != row
        }

    def remove_full_rows(self):
        removed = 0
        for y in reversed(range(self.height())):
            if all((x, y) in self.squares for x in range(self.width)):
                self.remove_row(y)
                removed += 1
        return removed

    def reframe(self, growth, shift):
        self.width += growth
        moved = {(x + shift, y): v for (x, y), v in self.squares.items()}
        self.squares = {(x, y): v for (x, y), v in moved.items() if 0 <= x < self.width}

    def columns(self):
        return [
            "".join(self.squares.get((x, y), " ") for y in range(self.height(x)))
            for x in range(self.width)
        ]

    def printed(self):
        xs = range(self.width)
        lines = [""]
        for y in reversed(range(self.height())):
            lines.append("".join(self.squares.get((x, y), " ") for x in xs))
        lines.append("-" * self.width)
        heights = [self.height(x) for x in xs]
        for unit in (1000, 100, 10):
            if max(heights) >= unit:
                lines.append("".join(str(h // unit % 10) if h >= unit else " " for h in heights))
        lines += ["".join(str(h % 10) for h in heights), ""]
        return "".join(line + "\n" for line in lines)

    def print(self):
        print(self.printed(), end="")

    def add_left_column(self):
        self.reframe(+1, shift=+1)

    def add_right_column(self):
        self.reframe(+1, shift=0)

    def remove_left_column(self):
        self.reframe(-1, shift=-1)

    def remove_right_column(self):
        self.reframe(-1, shift=0)


class RoomyModel(Model):
    """It also works out each column's capacity. `grow` gives the size that follows a size."""

    def __init__(self, width, first=4, grow=lambda size: 2 * size):
        super().__init__(width)
        self.first, self.grow = first, grow
        self.capacities, self.copied = [0] * width, 0

    def place(self, squares, letter):
        earlier = [self.height(x) for x in range(self.width)]
        super().place(squares, letter)
        for x in range(self.width):
            if self.height(x) > self.capacities[x]:
                self.copied += earlier[x]
                self.capacities[x] = self.capacities[x] or self.first
                while self.height(x) > self.capacities[x]:
                    self.capacities[x] = self.grow(self.capacities[x])

    def reframe(self, growth, shift):
        super().reframe(growth, shift)
        moved = {x + shift: size for x, size in enumerate(self.capacities)}
        self.capacities = [moved.get(x, 0) for x in range(self.width)]

    def clear(self):
        self.squares = {}
