"""Fill in the package's Jinja templates. A template is named by its path within the package."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import tostring

from tetris.files.styled import visible

if TYPE_CHECKING:
    from jinja2 import Environment, Template

_PACKAGE = Path(__file__).parents[1]


def render(name: str, /, **values: object) -> str:
    """In an HTML template every value stays text, whatever characters it holds."""
    return template(name).render(values)


def template(name: str) -> "Template":
    return _environment(is_html=".html" in name).get_template(name)


def keep_compiled_in(folder: Path) -> None:
    """For a browser, where to compile a template takes longer than to fill it in."""
    from jinja2 import FileSystemBytecodeCache

    folder.mkdir(exist_ok=True)
    for is_html in (False, True):
        store = FileSystemBytecodeCache(str(folder), "%s.html" if is_html else "%s.text")
        _environment(is_html=is_html).bytecode_cache = store


def resource(name: str) -> str:
    return (_PACKAGE / name).read_text("utf-8")


@cache
def _environment(*, is_html: bool) -> "Environment":
    # Late, so that only what makes a page or a kit needs it installed.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from markupsafe import Markup

    def harmless(value: object) -> object:
        return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value

    environment = Environment(
        loader=FileSystemLoader(_PACKAGE),
        autoescape=is_html,
        finalize=harmless if is_html else None,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["resource"] = lambda name: Markup(resource(name))
    environment.filters["svg"] = lambda element: Markup(tostring(element, encoding="unicode"))
    environment.filters["short"] = lambda number: f"{number:g}"
    environment.filters["grouped"] = lambda number: f"{number:,}"
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
