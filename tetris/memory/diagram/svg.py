"""SVG elements. None is changed once it is made, so one can stand in many pictures."""

from functools import lru_cache
from xml.etree.ElementTree import Element

from tetris.files.styled import visible

LETTER = 8  # the width of one, roughly


def element(
    tag: str, classes: str = "", /, *children: Element, **attributes: str | float
) -> Element:
    values = {k: each if isinstance(each, str) else f"{each:g}" for k, each in attributes.items()}
    made = Element(tag, values | _class_attribute(classes))
    made.extend(children)
    return made


@lru_cache(maxsize=512)
def _class_attribute(classes: str) -> dict[str, str]:
    return {"class": " ".join(classes.split())} if classes.strip() else {}


def with_text(tag: str, words: str, classes: str = "", /, **attributes: str | float) -> Element:
    made = element(tag, classes, **attributes)
    made.text = words
    return made


def group(classes: str, *children: Element) -> Element:
    made = Element("g", _class_attribute(classes))
    made.extend(children)
    return made


def moved(x: float, y: float, *children: Element, classes: str = "") -> Element:
    made = group(classes, *children)
    made.set("transform", f"translate({x:g} {y:g})")
    return made


# A page has the same few thousand of these again and again.
@lru_cache(maxsize=8192)
def text(x: float, y: float, words: str | int, classes: str = "") -> Element:
    made = Element("text", {"x": f"{x:g}", "y": f"{y:g}", **_class_attribute(classes)})
    made.text = visible(str(words))
    return made


@lru_cache(maxsize=8192)
def rect(x: float, y: float, width: float, height: float, classes: str) -> Element:
    box = {"x": f"{x:g}", "y": f"{y:g}", "width": f"{width:g}", "height": f"{height:g}"}
    return Element("rect", box | _class_attribute(classes))


@lru_cache(maxsize=8192)
def path(steps: str, classes: str) -> Element:
    return Element("path", {"d": steps, **_class_attribute(classes)})
