"""Make one of the kit's files from its template."""

from tetris.files.templates import render


def filled(file: str, **values: object) -> str:
    return render(f"homework/kit/templates/{file}.jinja", **values)
