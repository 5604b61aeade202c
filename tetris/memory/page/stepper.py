"""The page: everything is drawn here, and its JavaScript only turns the slides."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from html import escape
from string import Template
from typing import Any, NamedTuple

from tetris.errors import FormatError
from tetris.files.styled import shortened, visible
from tetris.memory.draw import board_view, elements
from tetris.memory.draw.diagram import Diagram
from tetris.memory.draw.sheet import resource
from tetris.memory.draw.story import title
from tetris.memory.model.recording import TracedCall
from tetris.memory.page import by_line, by_phase
from tetris.memory.page.slides import BoardPicture, Chapter, Slide

MAX_STEPS, MAX_LINES = 2_000, 20_000
_CODE = ("slides", "stage", "address", "lines", "predict", "controls")
_STYLES = ("diagram.css", *(f"../page/parts/{name}.css" for name in ("theme", "page", "small")))


class Opening(NamedTuple):
    step: int = 0
    slide: int = 0


def check_length(steps: int, lines: int) -> None:
    if steps > MAX_STEPS or lines > MAX_LINES:
        raise FormatError(
            f"the stepper takes at most {MAX_STEPS:,} steps and {MAX_LINES:,} lines: "
            "shorten the script, or use the text or JSON format"
        )


def as_text(words: str) -> str:
    return escape(visible(words))


def page(
    name: str,
    lines: Sequence[str],
    trace: Sequence[TracedCall],
    opening: Opening | None = None,
    sources: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """With `sources` it steps by line, and by default opens where something first goes wrong."""
    check_length(len(trace), len(lines))
    chapters = [Chapter(each, each.place) for each in trace]
    maker = by_phase if sources is None else by_line
    maker.fill(chapters)
    files = {
        slide.source.file: (sources or {})[slide.source.file]
        for chapter in chapters
        for slide in chapter.slides
        if slide.source
    }
    painter = _Painter(chapters, list(files), animated=sources is None)
    steps = [painter.step(chapter) for chapter in chapters]
    data = {
        "pool": painter.pool.values,
        "steps": steps,
        "opening": opening or _first_alarm(chapters),
    }
    top, height, scale = -painter.above, painter.above + painter.below, painter.scale
    slides = [slide for chapter in chapters for slide in chapter.slides]
    modes = ["by-phase" if sources is None else "by-line"]
    modes += ["has-second"] * any(slide.beside for slide in slides)
    modes += ["has-shelf"] * any(slide.shelf for slide in slides)
    legend = elements.legend_entries(painter.diagrams, by_line=sources is not None)
    legend.append((f'<g class="full">{elements.rect(0, 3, 16, 10, "box")}</g>', "full row"))
    return Template(resource("../page/parts/page.html")).substitute(
        title=as_text(name),
        mode=" ".join(modes),
        style="".join(map(resource, _STYLES)),
        script=_script_listing(lines, chapters),
        sources="".join(_source_listing(*each) for each in files.items()),
        totals="".join(f"<div><dt>{words}</dt><dd></dd></div>" for words in maker.TOTALS),
        memory_box=f"0 {top} {painter.width} {height}",
        board_box=f"0 {top} {scale.width} {height}",
        sizes=f"--memory: {painter.width}; --board: {scale.width}; --tall: {height}; "
        f"--aside: {painter.metrics.aside}px",
        legend="".join(
            f'<li><svg class="dt" viewBox="-2 -2 20 20">{sample}</svg>{words}</li>'
            for sample, words in legend
        ),
        # No text can end the element or open a comment inside it.
        data=json.dumps(data, separators=(",", ":"))
        .replace("</", r"<\/")
        .replace("<!", r"\u003c!"),
        code="".join(resource(f"../page/parts/{part}.js") for part in _CODE),
    )


def frame(html: str, name: str, height: int) -> str:
    """A page inside another, with an origin of its own."""
    return (
        f'<iframe sandbox="allow-scripts allow-forms" title="{as_text(name)}" '
        f'style="width:100%;height:{height}px;border:1px solid #8886" '
        f'srcdoc="{escape(html)}"></iframe>'
    )


def _first_alarm(chapters: Sequence[Chapter]) -> Opening:
    alarms = (
        Opening(step, number)
        for step, chapter in enumerate(chapters)
        for number, slide in enumerate(chapter.slides)
        if slide.is_alarm
    )
    return next(alarms, Opening())


class _Pool:
    """Most of a page recurs from slide to slide, so each value is stored once, by number."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._numbers: dict[Hashable, int] = {}
        self._parts: dict[str, int] = {}

    def add(self, value: Hashable) -> int:
        if value not in self._numbers:
            self._numbers[value] = len(self.values)
            self.values.append(value)
        return self._numbers[value]

    def picture(self, parts: Iterable[str]) -> int:
        """A picture is a list of parts, and a part a list of tags."""
        return self.add(tuple(map(self._part, parts)))

    def _part(self, markup: str) -> int:
        if markup not in self._parts:
            tags = re.findall("<[^/][^<]*(?:</[^<]*)*", markup)
            self._parts[markup] = self.add(tuple(map(self.add, tags)))
        return self._parts[markup]


class _Painter:
    """Draws every slide at one size, so that nothing jumps."""

    def __init__(self, chapters: Sequence[Chapter], files: list[str], *, animated: bool) -> None:
        self.pool, self._files = _Pool(), files
        slides = [slide for chapter in chapters for slide in chapter.slides]
        slides += [chapter.quiz.slide for chapter in chapters if chapter.quiz]
        self.diagrams = list({id(slide.diagram): slide.diagram for slide in slides}.values())
        crowded = any(slide.beside for slide in slides)
        self.metrics = elements.metrics_for(self.diagrams, (8 if animated else 6) - 2 * crowded)
        self._pictures: dict[int, int] = {}
        self.width = self.above = self.below = 0
        for diagram in self.diagrams:
            parts, width, above, below = elements.draw(diagram, self.metrics, animated=animated)
            self._pictures[id(diagram)] = self.pool.picture(parts)
            self.width, self.below = max(self.width, width), max(self.below, below)
            self.above = max(self.above, above, 140)
        boards = {
            id(picture): (picture, slide.diagram)
            for slide in slides
            for picture in (*slide.boards, *(slide.beside or ())[1:])
            if isinstance(picture, BoardPicture)
        }
        widest = max(len(_columns(*each)) for each in boards.values())
        tallest = (
            max(
                min(picture.board.height(column) or 0, array.size)
                for picture, _ in boards.values()
                for column, array in picture.board.columns.items()
            )
            if any(picture.board.columns for picture, _ in boards.values())
            else 0
        )
        self.scale = board_view.scale_for(widest, tallest, self.metrics, self.above, self.below)

    def step(self, chapter: Chapter) -> dict[str, Any]:
        call, quiz, add = chapter.traced.change.call, chapter.quiz, self.pool.add
        record: dict[str, Any] = {
            "call": visible(title(call)),
            "board": visible(call.board),
            "place": f"at-{chapter.place.line}-{chapter.place.start}",
            "slides": list(map(self._slide, chapter.slides)),
        }
        if quiz:
            asked = [
                [add((*each[:3], add(each.why))) for each in part] for part in (quiz.old, quiz.new)
            ]
            record["quiz"] = [self._slide(quiz.slide), *asked]
        return record

    def _slide(self, slide: Slide) -> list[int]:
        """In the order of FIELDS in slides.js."""
        add, diagram, source = self.pool.add, slide.diagram, slide.source
        caption, *second = slide.beside or ("",)
        return [
            add(slide.name),
            slide.phase,
            add(visible(slide.sentence)),
            add(slide.totals),
            self._pictures[id(diagram)],
            self._boards(slide.boards, diagram),
            add(visible(caption)),
            self._boards(tuple(second), diagram),
            add(slide.shelf),
            self._files.index(source.file) if source else -1,
            source.line if source else 0,
            self.metrics.centre(diagram.focus) if diagram.focus >= 0 else 0,
            int(slide.is_stop),
            int(slide.is_alarm),
        ]

    def _boards(self, pictures: tuple[BoardPicture, ...], diagram: Diagram) -> int:
        if not pictures:
            return self.pool.picture(())
        if (key := id(pictures[0])) not in self._pictures:
            self._pictures[key] = self.pool.picture(
                part
                for each in pictures
                for part in board_view.draw_board(
                    each.board, _columns(each, diagram), self.scale, each.classes, each.marked
                )
            )
        return self._pictures[key]


def _columns(picture: BoardPicture, diagram: Diagram) -> list[int | None]:
    return board_view.shown_columns(picture.board, diagram, picture.shift)


def _shown(text: str) -> str:
    return as_text(shortened(text.expandtabs(4), 300))


def _script_listing(lines: Sequence[str], chapters: Sequence[Chapter]) -> str:
    wrong = {chapter.place for chapter in chapters if any(s.is_alarm for s in chapter.slides)}
    differs = {chapter.place for chapter in chapters if chapter.traced.expected is not None}
    places = defaultdict(list)
    for place in sorted({chapter.place for chapter in chapters}):
        places[place.line].append(place)
    items = []
    for number, text in enumerate(lines, 1):
        item, done = "", 0
        for place in places[number]:
            _, start, end = place
            mark = ' class="differs"' if place in differs else ' class="alarm"' * (place in wrong)
            call = f'<a id="at-{number}-{start}"{mark}>{_shown(text[start:end])}</a>'
            item, done = item + _shown(text[done:start]) + call, end
        items.append(f"<li>{item}{_shown(text[done:])}</li>")
    return "\n".join(items)


def _source_listing(name: str, lines: Sequence[str]) -> str:
    items = "".join(f"<li>{_shown(text)}</li>" for text in lines)
    return f'<ol class="listing" data-file="{as_text(name)}" tabindex="0" hidden>{items}</ol>'
