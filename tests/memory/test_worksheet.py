"""Worksheets are read back as a student would read them, and solved on the model."""

import ast
import html
import re
from array import array
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

import pytest

from tests.browsers import only_in_chromium
from tests.cases import EXAMPLES
from tests.memory.pages import printed_pages
from tests.model import Model, RoomyModel
from tetris.pieces import CHAR_TYPECODE

PYTHON = 'language = "python"\npieces = "IOT"\ntitle = "<b>Quiz</b>"'
COPIES = "t = Tetris(2); t.add_piece('O', 0, 0); u = t.copy(); t = u.copy()"


class Printed(NamedTuple):
    method: str
    args: tuple
    before: list  # each column's array, with # for a spare cell
    after: list
    answers: list
    code: str


def columns_in(picture):
    """The live arrays of a diagram, by column. An old array stands left of the column's middle."""
    slots = [each for each in picture.iter("text") if each.get("class") == "label faint"]
    columns = dict.fromkeys((float(each.get("x")) for each in slots), "")
    for stack in picture.findall("g[@transform]"):
        x = float(re.search(r"[\d.]+", stack.get("transform"))[0])
        if x in columns and stack.get("class") in ("new", "kept"):
            cells = [" "] * int(stack.findall("text")[-1].text)
            for part in stack[:-1]:
                if part.tag == "text" or part.get("class") == "room":
                    cells[int((-float(part.get("y")) - 1) // 24)] = part.text or "#"
            columns[x] = "".join(cells)
    return list(columns.values())


def read(tetris, *flags, **files):
    result = tetris("worksheet", *flags, "-o", "-", **files)
    assert result.status == 0, result.err
    questions = []
    for section in re.findall(r"<section>.*?</section>", result.out, re.S):
        call = html.unescape(re.search(r"<h2>.*?<code>(.*?)</code>", section)[1])
        method, args = re.search(r"(\w+)\((.*)\)", call).groups()
        *_, before, after = map(fromstring, re.findall(r"<svg.*?</svg>", section, re.S))
        code = html.unescape("".join(re.findall(r"<pre>(.*?)</pre>", section, re.S)))
        answers = re.findall(r"<b>(.*?)</b>", section)
        args = ast.literal_eval(f"({args})") if method == "add_piece" else ()
        questions.append(
            Printed(method, args, columns_in(before), columns_in(after), answers, code)
        )
    return questions


def model_of(question, kind=Model):
    model = kind(len(question.before))
    for x, cells in enumerate(question.before):
        model.squares |= {(x, y): cell for y, cell in enumerate(cells) if cell not in " #"}
    model.capacities = list(map(len, question.before))
    return model


def solved(question):
    """The columns afterwards, the arrays freed, the new ones' sizes, and the cells copied."""
    model, before = model_of(question), question.before
    getattr(model, question.method)(*question.args)
    after = model.columns()
    if question.method.endswith("_column"):
        gone = 0 if "left" in question.method else len(after)
        return (
            after,
            [f"data[{gone}]", "heights", "data"],
            {"heights": len(after), "data": len(after)},
            0,
        )
    changed = [x for x in range(len(after)) if before[x] != after[x]]
    sizes = {f"data[{x}]": len(after[x]) for x in changed if after[x]}
    copied = sum(min(len(before[x]), len(after[x])) for x in changed)
    return after, [f"data[{x}]" for x in changed if before[x]], sizes, copied


def keyed(question):
    freed, sizes, copied = question.answers[:3]
    name = r"data\[\d+\]|data|heights"
    sizes = {array: int(size) for array, size in re.findall(rf"({name}): (\d+)", sizes)}
    return question.after, re.findall(name, freed), sizes, total(copied)


def total(answer):
    return int(answer.split()[-1])


@pytest.fixture
def keys(tetris):
    return [read(tetris, "--seed", seed, "--answers") for seed in range(8)]


def test_every_key_is_right_and_every_version_as_hard(keys):
    loads = set()
    for drop, clear, width, wrong, doubling in keys:
        for question in (drop, clear, width):
            assert keyed(question) == solved(question)
        pairs = list(zip(drop.before, drop.after, strict=True))
        assert sum(" " in new[len(old) :] for old, new in pairs) == 1
        pairs = list(zip(clear.before, clear.after, strict=True))
        assert sorted(len(old) - len(new) > 1 for old, new in pairs) == [False] * 3 + [True]
        check_the_wrong_order(wrong)
        check_doubling(doubling)
        asked = (drop, clear, width, doubling)
        loads.add(
            tuple((len(keyed(q)[1]), len(keyed(q)[2]), len("".join(q.after)) // 4) for q in asked)
        )
    assert len(loads) == 1 and len({str(key[2].answers) for key in keys}) > 2
    assert len({str(key[0]) for key in keys}) > 6 and len({key[3].answers[0] for key in keys}) == 2


def check_the_wrong_order(question):
    right = solved(question)[0]
    if "delete[]" in question.code:
        assert question.code.index("delete[]") < question.code.index("= data[")
        assert "dangling" in question.answers[0]
        pairs = zip(question.before, right, strict=True)
        right = [new if new == old else "?" * len(old) + new[len(old) :] for old, new in pairs]
    else:
        assert "leak" in question.answers[0] and "//" not in question.code
    assert question.after == right


def check_doubling(question):
    model, exact = model_of(question, RoomyModel), 0
    for call in range(4):
        before, sizes = model.columns(), model.capacities[:]
        model.add_piece(*question.args)
        exact += sum(
            len(old) for old, new in zip(before, model.columns(), strict=True) if old != new
        )
        if call == 0:
            grown = {f"data[{x}]": n for x, n in enumerate(model.capacities) if n != sizes[x]}
            drawn = [
                c.ljust(n, "#") for c, n in zip(model.columns(), model.capacities, strict=True)
            ]
            assert keyed(question) == (drawn, list(grown), grown, model.copied)
    assert list(map(total, question.answers[3:])) == [model.copied, exact]


def test_a_seed_fixes_the_sheet_and_the_sheet_tells_no_answer(tetris, golden):
    sheet, key = read(tetris, "--seed", 7), read(tetris, "--seed", 7, "--answers")
    assert [each[:3] for each in sheet] == [each[:3] for each in key]
    assert not any(each.answers or any(each.after) for each in sheet)
    golden(
        "\n".join(str(each[:3]) for each in sheet)
    )  # a key must still fit a sheet printed earlier


@pytest.mark.slow
def test_an_assignment_gives_the_pieces_and_the_language(tetris):
    leaks = set()
    for seed in range(4):
        key = read(
            tetris, "--seed", seed, "--assignment", "a.toml", "--answers", **{"a.toml": PYTHON}
        )
        assert set("".join(cells for each in key for cells in each.after)) <= set("IOT #")
        wrong = key[3]
        data = [array(CHAR_TYPECODE, cells) or None for cells in wrong.before]
        board = SimpleNamespace(data=data, heights=[0] * 4, seen=[])
        exec(wrong.code, {"self": board, "AIR": array(CHAR_TYPECODE, " ")})
        [column] = [c for c, height in enumerate(board.heights) if height]
        assert data[column].tounicode() == wrong.after[column]
        assert bool(board.seen) == ("leak" in wrong.answers[0])
        assert ("append" in wrong.answers[1]) == bool(board.seen)
        leaks.add(bool(board.seen))
    assert leaks == {True, False}
    assert "<b>Quiz" not in tetris("worksheet", "--assignment", "a.toml", "-o", "-").out


def test_a_script_gives_questions_of_ones_own(tetris):
    key = read(tetris, EXAMPLES / "worked.tetris", "--answers")
    assert len(key) == 6 and all(keyed(each) == solved(each) for each in key)
    clear, wrong = read(
        tetris, EXAMPLES / "worked.tetris", "--step", 6, "--step", "4&free-first", "--answers"
    )
    assert clear == key[5]
    check_the_wrong_order(wrong)


def test_a_copy_is_spelt_as_its_language_means_it(tetris):
    def calls(script, *flags):
        page = tetris(
            "worksheet", "s", "--step", 2, "--step", 3, *flags, "-o", "-", s=script, a=PYTHON
        ).out
        return re.findall(r"<h2>.*?<code>(.*?)</code>", page)

    for script in (COPIES, "Tetris t(2); t.clear(); Tetris u(t); t = u;"):
        assert calls(script) == ["Tetris u(t);", "t = u;"]
        assert calls(script, "--assignment", "a") == ["u = t.copy()", "t = u.copy()"]


def test_a_shallow_copy_is_drawn_whole(tetris):
    script = "Tetris t(1);" + "t.add_piece('I', 0, 0);" * 3 + "Tetris u(t);"
    [key] = read(tetris, "s", "--grow", "x2", "--step", "4&shallow", "--answers", s=script)
    assert key.after == key.before == ["I" * 12 + "#" * 4] and "u.data = t.data;" in key.code


def test_the_largest_board_can_be_drawn_by_hand(tetris, visit):
    script = "Tetris t(10);" + "t.add_piece('I', 0, 0);" * 4 + "Tetris u(t); t = u;"
    tetris("worksheet", "s", "--step", 6, "-o", "sheet.html", s=script)
    assert visit(Path("sheet.html")).locator(".grid").first.bounding_box()["height"] > 15  # 4 mm


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["s", "--seed", 1], "not allowed"),
        (["--step", 1], "script"),
        (["s", "--step", 9], "0 to 1"),
        (["s", "--step", "1-fill"], "whole step"),
        (["s", "--step", "1&no-free"], "frees an array"),
        (["s", "--step", "1,3"], "whole step"),
        (["s", "--grow", "+100"], "--grow"),
        (["copies", "--step", "3&shallow"], "new board"),
        (["copies", "--step", "3&no-free"], "for a drop"),
        (["a.toml"], "--assignment"),
        (["wide"], "11 columns"),
        (["long"], "at most 20"),
        (["empty"], "no call"),
        (["--assignment", "a.toml"], "another piece"),
        (["-o", "sheet.pdf"], ".html"),
    ],
)
def test_what_cannot_be_asked_is_refused(tetris, flags, cause):
    files = {
        "s": "t = Tetris(2); t.add_piece('O', 0, 0)",
        "wide": "t = Tetris(11); t.clear()",
        "long": "t = Tetris(2)\n" + "t.clear()\n" * 21,
        "copies": COPIES,
        "empty": "t = Tetris(2)",
        "a.toml": 'pieces = "B"\n[[piece]]\nletter = "B"\npicture = "' + r"#####\n" * 5 + '"',
    }
    result = tetris("worksheet", "-o", "sheet.html", *flags, **files)
    assert (result.status, cause in result.err, Path("sheet.html").exists()) == (2, True, False)


@pytest.mark.parametrize("flags", [[], ["--answers"]], ids=["sheet", "key"])
def test_it_prints_on_two_pages(tetris, visit, browser, flags):
    only_in_chromium(browser, "only it can be asked for a PDF")
    for seed in range(3):
        title = f'title = "{"Data Structures, Homework 3 " * (1 + 2 * seed)}"'
        tetris(
            "worksheet", "--seed", seed, "--assignment", "a", *flags, "-o", "sheet.html", a=title
        )
        page = visit(Path("sheet.html"))
        assert [printed_pages(page, paper) for paper in ("A4", "Letter")] == [2, 2]
        assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth")
