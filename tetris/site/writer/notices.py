"""The licence notices of all that the site carries."""

from collections.abc import Iterable
from typing import NamedTuple

from tetris.files.templates import render


class Notice(NamedTuple):
    """Of one package, with the texts that came with it."""

    name: str
    version: str
    licence: str
    texts: list[str]


def as_text(notices: Iterable[Notice]) -> str:
    return render("site/writer/licences.txt.jinja", notices=list(notices))
