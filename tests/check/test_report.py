"""A report that a student can act on: its list, its words and its page."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.browsers import only_in_chromium
from tests.check.planted import CPP, PYTHON, kinds, report_on, write_cpp, write_python
from tetris.files.styled import plain
from tetris.homework.judge.findings import Finding
from tetris.homework.report import data_reports, html_report, text_report
from tetris.homework.report.excerpt import excerpt_of
from tetris.memory.model.outcome import SourceLine

SEVERAL = [
    PYTHON["removed column never freed"][1:],
    PYTHON["spare room"][1:],
    PYTHON["lands too high"][1:],
    ("self._heights[1:], self._data[1:]", "self._heights[1:], self._data[1:] + 1"),
    ("self._reframe([0] + self._heights, [None] + self._data)", "pass"),
    ("self._reframe(self._heights + [0], self._data + [None])", "raise NotImplementedError"),
    ("return self._width\n", "return self._width - 1\n"),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory, whole_check):
    return report_on(write_python(tmp_path_factory.mktemp("several"), *SEVERAL))


@pytest.fixture
def page_file(report, tmp_path):
    (tmp_path / "report.html").write_text(html_report.as_html([report]), "utf-8")
    return tmp_path / "report.html"


def test_what_stops_the_rest_comes_first_and_notes_last(report, golden):
    data = data_reports.as_json([report])
    assert kinds(data) == [
        "wrong-result",
        "crash",
        "lands-too-high",
        "leak",
        "missing-method",
        "spare-capacity",
    ]
    assert data["findings"][4]["methods"] == ["add_left_column", "add_right_column"]
    # One method each, and then two. The piece costs more than the least.
    costs = [finding["cost"] for finding in data["findings"]]
    assert (costs[:2], costs[2] > 5, costs[3:]) == ([5, 6], True, [5, 10, 0])
    golden(plain(text_report.describe(replace(report, path="several"))))


def test_every_format_has_the_same_list(report, page_file, visit):
    text = plain(text_report.describe(report))
    listed = re.findall(
        r"(?m)^ (\d)\. (.*): (costs \d+ points|a note, which costs nothing)\n    (.*)", text
    )
    assert [each[0] for each in listed] == list("123456")
    assert text.index("6. note") < text.index("memory safety") < text.index("\n 1. ")
    assert len(text[text.index("Mend these") :].splitlines()) <= 20  # it fits a small terminal
    for (_, title, _, where), finding in zip(listed, report.findings, strict=True):
        assert finding.message.startswith(title.removesuffix(": a note"))
        assert finding.methods[0] in where and f"tetris.py:{finding.source.line}" in where
    page = visit(page_file)
    shown = [" ".join(each.split()) for each in page.locator(".to-mend li").all_inner_texts()]
    assert shown == [f"{title} {cost} {where}" for _, title, cost, where in listed]
    assert plain(text_report.list_to_mend(report)) in data_reports.as_gradescope(report)["output"]
    page.click(".to-mend li:nth-child(4) a")
    assert page.inner_text(":target h2").startswith("4. Memory leak")


def test_the_words_of_a_nearly_right_class(tetris, check, compiler, tmp_path):
    folder = write_cpp(tmp_path / "a", ("delete[] data[0];", ""))
    result = tetris("check", folder, "--feedback", "out")
    pages = [each.read_text("utf-8") for each in Path("out").iterdir()]
    assert (result.status, check(folder)["passed"]) == (1, False)
    assert not any(re.search(r"(?i)\bfailed\b|clear, copy", each) for each in [result.out, *pages])
    assert not re.search(r"-\d+ of", result.out) and re.search(r"\ndestroy +10 of 10", result.out)
    assert (
        json.loads(tetris("check", folder, "--format", "json").out)["areas"][4]["name"]
        == "clear, copy and destroy"
    )


def test_putting_right_is_explained_once_and_only_where_it_happens(
    tetris, tmp_path, golden, whole_check
):
    too_high = ("landing = max(", "landing = 1 + max(")
    edits = too_high, PYTHON["air left on top"][1:], PYTHON["removed column never freed"][1:]
    out = tetris("check", write_python(tmp_path / "a", *edits)).out
    assert out.count("# put right") > 1 and out.count("writes the right") == 1
    golden(out)
    assert "put right" not in tetris("check", write_python(tmp_path / "b", too_high)).out


def test_rubbish_in_a_board_is_shown_and_explained(compiler, tmp_path, whole_check):
    report = report_on(write_cpp(tmp_path / "a", CPP["air never initialised"][1:]))
    expected, shown = report.findings[0].prints
    assert expected != shown and "?" in shown
    assert "? is rubbish" in plain(text_report.describe(report))


def test_an_excerpt_knows_a_comment_that_began_above_it():
    lines = [
        "/* int a;",
        *["int b;"] * 5,
        "*/",
        "",
        "\treturn 'x'; // so",
        "",
        "}",
        "",
        "",
        "int c;",
    ]
    shown = excerpt_of(Finding("leak", "", source=SourceLine("a.cpp", 8, "")), {"a.cpp": lines})
    assert [(each.number, each.is_blamed) for each in shown] == [(n, n == 8) for n in range(6, 10)]
    assert shown[0].pieces == [("int b;", "comment")]
    coloured = {colour: text for text, colour in shown[3].pieces if colour and text != "'"}
    assert coloured == {"keyword": "return", "literal": "x", "comment": "// so"}


def test_a_students_line_is_shown_in_context(report, page_file, visit):
    page, source = visit(page_file), report.findings[2].source
    lines = page.locator(".excerpt").nth(2)
    assert " ".join(lines.locator("mark").inner_text().split()) == f"{source.line} {source.text}"
    assert (
        lines.locator("div").count() == 4 and "for" in lines.locator(".keyword").all_inner_texts()
    )


@pytest.mark.parametrize("size", [(1280, 600), (390, 720)])
def test_a_replay_opens_on_demand_and_fits_the_window(browser, page_file, visit, size):
    only_in_chromium(browser, "Playwright cannot see into a sandboxed frame in Firefox")
    page = visit(page_file, size=size, color_scheme="dark")
    assert page.locator("iframe").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    page.locator(".replay summary").nth(2).click()
    inner = page.frame_locator("iframe")
    for part in ("h1", "nav"):
        box = inner.locator(part).bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= size[1]
    paper = "body => getComputedStyle(body).backgroundColor"
    expect = pytest.importorskip("playwright.sync_api").expect
    for scheme in ("dark", "light"):  # the preference may change while the replay is open
        page.emulate_media(color_scheme=scheme)
        outer = page.locator("body").evaluate(paper)
        expect(inner.locator("body")).to_have_css("background-color", outer)
    assert page.locator("iframe").count() == 1


def test_the_current_folder_is_named_and_code_is_set_as_code(
    tetris, visit, tmp_path, monkeypatch, whole_check
):
    fourth = ("self._width = width", "self._width = self.first = width")
    monkeypatch.chdir(write_python(tmp_path / "hw3", fourth).parent)
    assert tetris("check", ".", "-o", "report.html").status == 1
    page = visit(Path("report.html"))
    assert (page.inner_text("h1"), page.inner_text(".finding p code")) == ("hw3", "first")
