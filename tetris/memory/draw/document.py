"""Plain pages that work offline and print well: a report, a handout, an index."""

from collections.abc import Iterable, Sequence

from tetris.memory.draw.sheet import resource
from tetris.memory.page.stepper import as_text


def document(title: str, parts: Iterable[str]) -> str:
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<link rel="icon" href="data:,">',
            f"<title>{as_text(title)}</title>",
            f"<style>{resource('document.css')}</style>",
            *parts,
            "</html>\n",
        ]
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[tuple[str, str]]]) -> str:
    """Each cell is its text and its classes."""
    head = "".join(f"<th>{as_text(heading)}</th>" for heading in headings)
    body = (
        "".join(f'<td class="{classes}">{as_text(text)}</td>' for text, classes in row)
        for row in rows
    )
    return f"<table><tr>{head}</tr>" + "".join(f"<tr>{cells}</tr>" for cells in body) + "</table>"
