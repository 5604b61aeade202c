"""A student's files while they are rewritten, and how they are saved at the end."""

import re
from dataclasses import dataclass, field

from tests.mutants.boards import FIXTURES, Board

# In Shift-JIS, Big5 and GBK, each of these ends in a letter whose last byte is a backslash.
COMMENTS = {
    "cp932": "盤面の高さを記録する表",
    "big5": "移除所有已滿的列, 回傳成功",
    "gbk": "俄罗斯方块的棋盘, 每列单独分配 淺",
    "cp949": "테트리스 보드의 높이를 저장합니다",
    "cp1251": "Высота каждого столбца",
    "koi8-r": "Высота каждого столбца",
    "cp1250": "Wysokość każdej kolumny, żółć",
    "cp1252": "Höhe der Spalten – “exakt”",
    "cp1253": "Το ύψος κάθε στήλης",
    "cp874": "ความสูงของแต่ละคอลัมน์",
    "utf-8": "┌─┐ 高さ 🎉 ½",
    "utf-8-sig": "Größe “exakt”",
    "utf-16": "높이 Größe",
}
CODE = (".py", ".cpp", ".h")


@dataclass
class Work:
    board: Board
    files: dict
    styles: list = field(default_factory=list)  # the names of its rewrites
    class_name: str = "Tetris"  # with its namespace
    field_prefix: str = ""
    # The rest is no part of its meaning, so the judges get the files without it.
    beside: dict = field(default_factory=dict)
    renamed: dict = field(default_factory=dict)
    encoding: str = "utf-8"
    ending: str = "\n"

    @classmethod
    def of(cls, board):
        files = {board.file: board.source}
        if board.is_cpp:
            files["tetris.h"] = (FIXTURES / board.name / "tetris.h").read_text()
        return cls(board, files, field_prefix=board.field_prefix)

    def sub(self, pattern, new, *names, count=0):
        """In these files, or in all. A rewrite that changes nothing would test nothing."""
        changes = 0
        for name in names or list(self.files):
            self.files[name], made = re.subn(pattern, new, self.files[name], count=count)
            changes += made
        assert changes, f"{self.board.name} has no {pattern!r} after {self.styles}"

    def prepend(self, text, name=""):
        name = name or self.board.file
        self.files[name] = f"{text}\n{self.files[name]}"

    def append(self, text, name=""):
        self.files[name or self.board.file] += f"\n{text}\n"

    def write(self, folder):
        """As its author's compiler or Python reads it."""
        return _write(folder, {name: text.encode() for name, text in self.files.items()})

    def hand_in(self, folder):
        saved = {self.renamed.get(name, name): self._saved(name) for name in self.files}
        return _write(folder, saved | self.beside)

    def _saved(self, name):
        text, encoding = self.files[name], self.encoding if name.endswith(CODE) else "utf-8"
        if name.endswith(".py") and not encoding.startswith("utf"):
            text = f"# -*- coding: {encoding} -*-\n{text}"
        return text.replace("\n", self.ending).encode(encoding)


def _write(folder, contents):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def ending_in(ending):
    return lambda work: setattr(work, "ending", ending)


def with_tabs(work):
    work.sub(r"(?m)^(?:    )+", lambda found: "\t" * (len(found[0]) // 4))


LAYOUTS = {"CRLF": ending_in("\r\n"), "CR": ending_in("\r"), "tabs": with_tabs}
