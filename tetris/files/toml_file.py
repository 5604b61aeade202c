"""Read and check a TOML file that someone typed: an assignment, or a game's shapes."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from tetris.errors import FormatError, TetrisError, quoted
from tetris.files.reader import as_typed, name_of, read_text
from tetris.files.styled import joined

MAX_BYTES = 2**20
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")

Result = TypeVar("Result")


class Schema(NamedTuple):
    """What one kind of file may hold at its top."""

    version: int  # the latest; every earlier one is read too
    keys: Collection[str]
    first_table: str = "table"  # what a message calls the table above which those keys go
    synonyms: Mapping[str, str] = {}  # other spellings of keys, in any table


class Table:
    """A TOML table whose keys are all known. Their letter case does not matter."""

    def __init__(self, given: object, name: str, keys: Collection[str], schema: Schema) -> None:
        if not isinstance(given, dict):
            raise FormatError(f"{name} must be a table, not {quoted(given)}")
        self._schema = schema
        self.values: dict[str, Any] = {}
        for typed, value in given.items():
            key = schema.synonyms.get(typed.lower(), typed.lower())
            if key in self.values:
                raise FormatError(f"{name} gives a key twice, in two spellings")
            if key not in keys:
                raise FormatError(f"{name} has no key {quoted(key)}; {self._hint(key, keys)}")
            self.values[key] = value

    def _hint(self, key: str, keys: Collection[str]) -> str:
        if key in self._schema.keys:
            return f"it belongs above the first {self._schema.first_table}"
        names = list(map(str, keys))
        near = get_close_matches(key[:60], names, n=1, cutoff=0.7)
        near += [name for name in names if key in re.split("[-_]", name)]  # one word of a key
        return f"did you mean {near[0]}?" if near else f"its keys are {joined(names)}"

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str):
            raise FormatError(f"`{key}` must be text in quotes, not {quoted(value)}")
        return value

    def table(self, key: str, keys: Collection[str]) -> "Table":
        """The table under `[key]`, which may be absent."""
        return Table(self.values.get(key, {}), f"[{key}]", keys, self._schema)

    def entries(self, key: str) -> list[dict[str, Any]]:
        """What stands under each `[[key]]`, not yet checked."""
        entries = self.values.get(key, [])
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise FormatError(f"each {key} goes under [[{key}]], with two brackets")
        return entries


def load(path: str, parse: Callable[[str], Result]) -> Result:
    """What `parse` makes of a file's text. Any refusal names the file."""
    text = as_typed(read_text(path, MAX_BYTES))
    try:
        return parse(text)
    except TetrisError as error:
        raise FormatError(f"{name_of(path)}: {error}") from None


def top_table(text: str, schema: Schema) -> Table:
    given = _parsed(text)
    # The version comes first, since a later one may have keys that we do not know.
    versions = range(1, schema.version + 1)
    for key, value in given.items():
        if key.lower() == "version" and unquoted("version", value) not in versions:
            known = " or ".join(map(str, versions))
            raise FormatError(
                f"it has version {quoted(value)}, and this release reads version {known}"
            )
    return Table(given, "the file", schema.keys, schema)


def unquoted(key: str, value: Any) -> Any:
    """For a key that takes a number. `"1"` looks like 1, so the refusal must name the quotes."""
    if isinstance(value, str):
        raise FormatError(f"`{key}` must be a number without quotes, not {quoted(value)}")
    return value


def _parsed(text: str) -> dict[str, Any]:
    """Curly quotes are taken for straight ones only if the text is not TOML as it stands."""
    failures = []
    for attempt in (text, text.translate(_STRAIGHT_QUOTES)):
        try:
            return tomllib.loads(attempt)
        except (ValueError, RecursionError) as error:
            failures.append(error)
    raise FormatError(f"this is not valid TOML: {failures[0]}")
