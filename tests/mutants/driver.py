"""What driver.cpp does, for Python: driver.py FILE [FIELD_PREFIX]. Objections go to stderr."""

import io
import runpy
import sys
from contextlib import redirect_stdout
from itertools import zip_longest
from pathlib import Path


def object_to(what):
    print(f"Python: {what}", file=sys.stderr)


def items(array):
    return [array[index] for index in range(len(array))]


class Driver:
    def __init__(self, path, field_prefix=""):
        sys.path.insert(0, str(Path(path).parent))
        with redirect_stdout(sys.stderr):
            self.board_class = runpy.run_path(path)["Tetris"]
        self.fields = [field_prefix + name for name in ("width", "heights", "data")]
        self.boards = {}

    def picture(self, name):
        width, heights, data = (getattr(self.boards[name], field) for field in self.fields)
        text = f" {name}: {width}"
        for height, column in zip_longest(items(heights), items(data), fillvalue="missing"):
            cells = items(column or [])
            if height is None or not all(isinstance(cell, str) and cell for cell in cells):
                object_to("a height or a cell is unset")
            text += f" {height}[{''.join(map(str, cells))}]"
        return text

    def written_board(self, width, *columns):
        """Builds a board without running any of the student's code."""
        board = object.__new__(self.board_class)
        data = [list(column[1:].replace(".", " ")) or None for column in columns]
        heights = [len(column or []) for column in data]
        vars(board).update(zip(self.fields, (width, heights, data), strict=True))
        return board

    def destroy(self, name):
        board = self.boards.pop(name)
        if hasattr(board, "destroy"):
            board.destroy()
            if any(isinstance(getattr(board, each, None), list) for each in self.fields):
                object_to("leak in destroy()")

    def call(self, name, method, *arguments):
        match method:
            case "new":
                self.boards[name] = self.board_class(*arguments)
            case "copy":
                self.boards[name] = self.boards[arguments[0]].copy()
            case "destroy":
                self.destroy(name)
            case "abandon":
                del self.boards[name]
            case "overwrite":
                self.boards[name] = self.written_board(*arguments)
            case "print":
                with redirect_stdout(io.StringIO()) as printed:
                    self.boards[name].print()
                return repr(printed.getvalue())
            case _:
                return getattr(self.boards[name], method)(*arguments)
        return None

    def play(self, lines):
        for line in lines:
            words = [int(word) if word.isdigit() else word for word in line.split()]
            if not self.boards and words[1] not in ("new", "overwrite"):
                continue  # the rest of a game that an exception ended
            try:
                result = self.call(*words)
                pictures = "".join(map(self.picture, sorted(self.boards)))
                print(f"{'-' if result is None else result}{pictures}", flush=True)
            except Exception as error:
                print(repr(error), flush=True)
                if isinstance(error, IndexError):
                    object_to(repr(error))
                self.boards.clear()


if __name__ == "__main__":
    Driver(*sys.argv[1:]).play(sys.stdin)
