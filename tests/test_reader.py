"""Bytes become the text that was saved, and a print's stray bytes are never refused."""

import random
import zipfile

import pytest

from tests.cases import printed
from tetris.files import reader
from tetris.homework.intake.archive import unpacked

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


def test_a_declared_encoding_counts_unless_the_file_is_utf_8(read):
    lines = ["# -*- coding: shift_jis -*-", 'TITLE = "表"']
    for encoding in ("shift_jis", "utf-8"):
        assert read("\n".join(lines).encode(encoding)) == lines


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
