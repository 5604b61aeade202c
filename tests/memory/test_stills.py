"""One phase of a call, saved as SVG."""

from xml.etree.ElementTree import fromstring

import pytest

from tests.cases import EXAMPLES

WORKED = EXAMPLES / "worked.tetris"


def shown(tetris, address, script=WORKED):
    """The classes of each element of the boards and the diagram, with its text."""
    result = tetris("trace", script, "--step", address, "--format", "svg")
    assert result.status == 0, result.err
    figures = max(fromstring(result.out), key=lambda part: len(list(part.iter())))
    return [(each.get("class", "").split(), each.text) for each in figures.iter()]


def count(elements, name):
    return sum(name in classes for classes, _ in elements)


def heights(elements):
    return "".join(text for classes, text in elements if "height" in classes)


def test_each_phase_has_only_what_it_has_reached(tetris):
    phases = [
        shown(tetris, f"4-{name}") for name in ("allocate", "copy", "fill", "repoint", "free")
    ]
    assert [count(each, "written") for each in phases] == [0, 10, 18, 18, 18]
    assert [count(each, "freed") for each in phases] == [0, 0, 0, 0, 2]
    assert [heights(each) for each in phases] == ["023373"] * 3 + ["023993"] * 2


def test_wrong_orders(tetris):
    assert count(shown(tetris, "#4-copy&python&free-first"), "misread") == 20
    assert count(shown(tetris, "4-leak&no-free"), "retained") == 2
    assert shown(tetris, "4&no-free") == shown(tetris, "4-leak&no-free")
    assert heights(shown(tetris, "2-drop&shallow", EXAMPLES / "copying.tetris")) == "710" * 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["1-copy", "-o", "a.svg"], "1-allocate, 1-fill, 1-repoint"),
        (["4-leak", "-o", "a.html"], "4-leak&no-free"),
        (["4&shallow", "-o", "a.svg"], "no 4&shallow"),
        (["9-copy", "-o", "a.svg"], "0 to 6"),
        (["4-copy&nonsense", "-o", "a.svg"], "&free-first"),
        (["four"], "cannot read"),
        (["4-copy"], ".svg"),
        (["4-copy", "--with", ".", "-o", "a.svg"], "--with"),
    ],
)
def test_an_address_that_leads_nowhere_is_refused(tetris, tmp_path, flags, cause):
    result = tetris("trace", WORKED, "--step", *flags)
    assert (result.status, cause in result.err, list(tmp_path.iterdir())) == (2, True, [])
