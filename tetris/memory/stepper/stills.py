"""One slide as plain SVG, for a slide show or for paper.

The page hides what a phase has not reached with a style sheet. Few other programs could follow
that, so here those elements are left out.
"""

import re
from textwrap import wrap
from xml.etree.ElementTree import Element, tostring

from tetris.files.styled import shortened, visible
from tetris.memory.captions.call_captions import title
from tetris.memory.diagram import board_view, diagram_svg
from tetris.memory.diagram.diagram_svg import Drawing, Metrics
from tetris.memory.diagram.legend import FULL_ROW, legend, wrong_order_legend
from tetris.memory.diagram.panels import legend_rows, whole_picture
from tetris.memory.diagram.svg import LETTER, group, moved, text
from tetris.memory.model.phase import Phase
from tetris.memory.stepper.address import Address, slide_at
from tetris.memory.stepper.painter import largest_board
from tetris.memory.stepper.slides import BoardPicture, CallSlides, Slide

_PADDING, _LINE, _LEAST_WIDTH = 20, 20, 640


def still(call: CallSlides, address: Address) -> str:
    """A slide's words, boards and memory. All the slides of one run have the same size."""
    slide = slide_at(address, call)
    run = [slide, *call.wrong_orders.get(address.order, call.slides)]
    metrics = diagram_svg.metrics_for([each.diagram for each in run])
    names = call.traced.change.call.board, call.traced.change.call.original or ""
    drawings = [_figures(each, metrics, run, names if each.second else ("", "")) for each in run]
    entries = [*legend([each.diagram for each in call.slides]), FULL_ROW]
    entries += [entry for order, entry in wrong_order_legend() if order is address.order]
    width = max(_LEAST_WIDTH, *(each.width for each in drawings))
    lines = [wrap(visible(each.sentence), width // LETTER) for each in run]

    call_words = shortened(title(call.traced.change.call, call.traced.written), 50)
    parts = [text(_PADDING, 26, f"{address.step}. {call_words}: {slide.name}", "start")]
    look = "label start alarm" if slide.is_alarm else "label start"
    parts += [text(_PADDING, 30 + _LINE * n, words, look) for n, words in enumerate(lines[0], 1)]
    floor = 44 + _LINE * max(map(len, lines)) + max(each.above for each in drawings)
    parts.append(moved(_PADDING, floor, *drawings[0].parts))
    height = floor + max(each.below for each in drawings) + _PADDING
    key, height = legend_rows(entries, width + _PADDING, height)
    whole = whole_picture([*parts, *key], width + 2 * _PADDING, height, slide.sentence, boards=True)
    return tostring(whole, encoding="unicode") + "\n"


def _figures(slide: Slide, metrics: Metrics, run: list[Slide], names: tuple[str, str]) -> Drawing:
    """The slide's boards and then its memory, on one floor, with room for any slide of `run`."""
    memory = diagram_svg.draw(slide.diagram, metrics, animated=True)
    above = max(metrics.up * len(each.diagram.rows) for each in run) + 20
    scale = board_view.scale_for(*largest_board(run), metrics, above, memory.below - _LINE)
    parts, x = [], 0
    boards = slide.boards, [slide.second] if slide.second else []
    for pictures, name in zip(boards, names, strict=True):
        if pictures:
            caption = text(scale.left, memory.below - 7, shortened(name, 10), "start")
            parts.append(moved(x, 0, caption, *(_board(each, scale) for each in pictures)))
            x += max(scale.width, scale.left + LETTER * min(len(name), 10)) + _PADDING // 2
    whole = group("", *parts, moved(x, 0, *memory.parts))
    shown = _as_at(slide.phase or Phase.UNCHANGED, whole, is_alarm=slide.is_alarm)
    return Drawing([shown], x + memory.width, max(above, memory.above), memory.below)


def _board(picture: BoardPicture, scale: board_view.Scale) -> Element:
    parts = board_view.draw_board(picture.board, picture.columns, scale, picture.marked)
    return group(picture.timing, *parts)


def _as_at(phase: Phase, shape: Element, *, is_alarm: bool) -> Element:
    """A copy that has only what shows in that phase. theme.css does the same for the page."""
    classes = shape.get("class", "").split()
    if phase < Phase.FREE and not is_alarm:  # an old array looks like any other until it is freed
        classes = [name for name in classes if name not in ("freed", "retained")]
    made = Element(shape.tag, shape.attrib)
    if "class" in shape.attrib:
        made.set("class", " ".join(classes))
    made.text = shape.text
    made.extend(_as_at(phase, each, is_alarm=is_alarm) for each in shape if _shows(phase, each))
    return made


def _shows(phase: Phase, shape: Element) -> bool:
    timings = re.findall(r"\b([az])(\d)\b", shape.get("class", ""))
    return all((phase >= int(number)) == (kind == "a") for kind, number in timings)
