"""Bytes become the text that was saved, and a print's stray bytes are never refused."""

import random
import zipfile

import pytest

from tests.cases import printed
from tests.rewrites.work import COMMENTS
from tetris.files import reader
from tetris.files.sheet import Sheet
from tetris.homework.intake.archive import unpacked
from tetris.homework.runner.source_file import read_source

WESTERN = ["é", "“hi”", "‘O’", "\xa0", "Zoë Müller", "— – …", "£5 ©", "½×±"]
UNICODE = [*WESTERN, "李明 テトリス", "Ёж", "┌─┐│█▓░", "😀🎉", "שלום", "\u200b"]


@pytest.fixture
def read(tmp_path):
    def lines(contents, opened=reader.opened):
        (tmp_path / "f").write_bytes(contents)
        with opened(str(tmp_path / "f")) as source:
            return list(source.lines())

    return lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_line_or_two_is_enough(read, encoding):
    for words in WESTERN if encoding == "cp1252" else UNICODE:
        for text in (f"t = Tetris(6) # {words}", f'title = "{words}"', f"t\xa0=\xa0{words}"):
            for ending in ("", "\n"):  # an even length can also be read as UTF-16
                assert read((text + ending).encode(encoding)) == [text]


@pytest.mark.parametrize("opened", [reader.opened, reader.opened_output])
@pytest.mark.parametrize("stray", b"\x81\x8d\x8f\x90\x9d")
def test_a_byte_that_windows_1252_lacks_spoils_no_other(read, opened, stray):
    lines = ['print("Größe – œuf")', "t = Tetris(6)", "t.add_piece(‘O’, 0, 1)  # "]
    contents = "\n".join(lines).encode("cp1252") + bytes([stray])
    assert read(contents, opened) == [*lines[:2], lines[2] + "\ufffd"]


@pytest.mark.parametrize("picture", ["O.\nO.", "O·\nO·\n", "·I·", "█▓"])
def test_a_tiny_picture_is_utf_8(read, picture):
    assert read(picture.encode()) == picture.splitlines()


@pytest.mark.parametrize(
    ("encoding", "reason"),
    [
        ("cp1251", "Нет файла README, минус пять баллов"),
        ("cp932", "提出が遅れました"),
        ("cp949", "늦게 제출했습니다"),
        ("cp1252", "Verspätet, aber entschuldigt"),
        ("utf-8", "Сдано с опозданием"),
    ],
)
def test_a_sheet_in_its_authors_language(tmp_path, encoding, reason):
    (tmp_path / "a.csv").write_bytes(f'student,points,reason\r\n11,-5,"{reason}"'.encode(encoding))
    assert Sheet(str(tmp_path / "a.csv"), bool).rows[1].cells == ["11", "-5", reason]


@pytest.mark.parametrize("encoding", [*COMMENTS, "euc-jp"])
def test_code_is_run_as_its_own_bytes(tmp_path, encoding):
    text = f"int a;  // {COMMENTS.get(encoding, '高さ')}\nint b;"
    (tmp_path / "a.h").write_bytes(text.encode(encoding))
    found = read_source(tmp_path / "a.h", "a.h")
    written = "\n".join(found.verbatim).encode("utf-8", "surrogateescape")
    assert written == text.encode("utf-8" if encoding.startswith("utf") else encoding)
    assert (found.shown[0][:10], found.shown[1]) == ("int a;  //", "int b;")


def test_python_is_shown_in_the_encoding_that_it_declares(tmp_path):
    lines = ["# -*- coding: koi8-r -*-", 'TITLE = "Доска"']
    (tmp_path / "a.py").write_bytes("\n".join(lines).encode("koi8-r"))
    assert read_source(tmp_path / "a.py", "a.py").shown == lines


@pytest.mark.parametrize("padding", range(4))
def test_the_examined_start_does_not_end_within_a_character(read, padding):
    lines = ["#" * padding, *["#李😀"] * 130_000]
    assert read("\n".join(lines).encode()) == lines


def test_any_bytes_may_stand_in_a_prints_cells(read):
    rng, right = random.Random(1), printed(9, "O,0,0 I,0,4").encode()
    strays = [byte for byte in range(256) if byte not in b"\r\n"]
    for choices in [[0], [1], [0x81, 1], [0xBE], *[strays] * 30]:
        wrong = bytes(rng.choice(choices) if byte == 32 else byte for byte in right)
        lines = read(wrong, reader.opened_output)
        assert [len(text) for text in lines] == [0, 9, 9, 9, 9, 9, 9, 0]


def test_stray_bytes_are_shown_in_the_comparison(tetris, golden):
    right = printed(4, "O,0,0").encode()
    result = tetris("compare", "e", "a", e=right, a=right.replace(b"  ", b"\x81\x01"))
    assert result.status == 1
    golden(result.out, 3, 0, "'\\x01'")


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"], ids=["macOS", "Windows"])
def test_a_zips_unmarked_names(tmp_path, encoding):
    name = "Zoë".encode(encoding)
    stand_in = "x" * len(name)  # zipfile would mark a name that is not ASCII
    with zipfile.ZipFile(archive := tmp_path / "a.zip", "w") as opened:
        opened.writestr(f"{stand_in}/tetris.py", "")
    archive.write_bytes(archive.read_bytes().replace(stand_in.encode(), name))
    assert (unpacked(archive, tmp_path) / "Zoë" / "tetris.py").exists()
