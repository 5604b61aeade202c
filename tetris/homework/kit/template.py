"""Fill in the files of templates/."""

from pathlib import Path
from string import Template


class _Template(Template):
    delimiter = "@@"  # a shell script has its own use for $


def filled(name: str, **values: object) -> str:
    text = (Path(__file__).with_name("templates") / name).read_text("utf-8")
    return _Template(text).substitute(values)
