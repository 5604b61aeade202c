"""The services that say in each entry's name whose it is, and how to read those names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.reader import read_text
from tetris.homework.intake.submission import Service, Student

# `file` is the upload's own name, and `attempt` grows with each set of them. `text` marks what
# was typed into the service. The first pattern that fits counts.
NAMINGS = {
    Service.MOODLE: [
        r"(?P<name>.+?)(_(?P<id>\d*))?_assignsubmission_(file|(?P<text>[a-z]+))_?(?P<file>.*)",
    ],
    Service.BLACKBOARD: [
        r"(?P<name>.+?)_attempt_(?P<attempt>\d{4}(-\d\d){5})(_(?P<file>.+)|(?P<receipt>\.txt))",
    ],
    Service.BRIGHTSPACE: [
        r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>[^-]*\d{4}[^-]*)( - (?P<file>.+))?",
    ],
    Service.AUTOLAB: [
        r"(?P<email>[^@]+@[^_]+\.[^_]+)_(?P<attempt>\d+)_(?P<file>.+)",
        r"(?P<attempt>\d+)_(?P<email>[^@]+@[^_]+\.[^_]+)_(?P<file>.+)",
    ],
    Service.CANVAS: [
        r"(?P<late>LATE_)?(?P<name>anon_[^\W_]{5})_(\d+_(?P<file>.+)|(?P<text>text|link)\.html)",
        r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)_(?P<serial>[1-9]\d*)_(?P<file>.+)",
        r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<text>text|link)\.html",
    ],
}
_RECEIPT_BYTES = 2**20


class Upload(NamedTuple):
    """An entry of a download, and what its name says."""

    entry: Path
    readings: tuple[Student, ...]  # whose it is; several, if the name can be cut in several ways
    file: str  # empty for a folder
    attempt: int | None  # None if its date cannot be read
    late: bool
    is_text: bool
    is_receipt: bool


def uploads_among(entries: Sequence[Path], service: Service) -> list[Upload]:
    """One for each entry that is named in a service's way."""
    if service in (Service.AUTOLAB, Service.CANVAS):
        entries = [each for each in entries if each.is_file()]
    uploads = list(filter(None, (_upload(entry, service) for entry in entries)))
    return _with_usernames(uploads) if service is Service.BLACKBOARD else uploads


def _upload(entry: Path, service: Service) -> Upload | None:
    name = unicodedata.normalize("NFC", entry.name)
    match = next(filter(None, (re.fullmatch(each, name) for each in NAMINGS[service])), None)
    if not match:
        return None
    said = defaultdict(str, match.groupdict(""))
    readings = [Student(said["name"] or said["email"], said["id"], said["email"])]
    # `team_1_55_900_a.zip` is `900_a.zip` from `team`, or else `a.zip` from `team_1`.
    if said["serial"] and not said["late"] and re.match(r"\d+_.", said["file"]):
        readings.append(Student(f"{said['name']}_{said['id']}", said["serial"]))
    return Upload(
        entry,
        tuple(readings),
        said["file"],
        _minute(said["date"]) if said["date"] else int(said["attempt"].replace("-", "") or 0),
        late=bool(said["late"]),
        is_text=bool(said["text"]),
        is_receipt=bool(said["receipt"]),
    )


def _minute(date: str) -> int | None:
    """Brightspace writes 9:15 in the evening as `Feb 9, 2026 915 PM`."""
    padded = re.sub(r"\b(\d{3})(?=\s[AP]M)", r"0\1", date)
    try:
        return int(f"{datetime.strptime(padded, '%b %d, %Y %I%M %p'):%Y%m%d%H%M}")
    except ValueError:
        return None


def _with_usernames(uploads: list[Upload]) -> list[Upload]:
    """Blackboard's `<assignment>_<username>` may have underscores in both halves.

    A receipt that names the user settles it. Otherwise the assignment is what all names share,
    or any start of that.
    """
    wholes = [each.readings[0].name for each in uploads]
    words_in_turn = zip(*(whole.split("_")[:-1] for whole in wholes), strict=False)
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, words_in_turn)))
    known = {each.readings: _in_receipt(each) for each in uploads if each.is_receipt}
    renamed = []
    for each, whole in zip(uploads, wholes, strict=True):
        usernames = [whole.split("_", cuts)[-1] for cuts in range(shared, 0, -1)] or [whole]
        readings = known.get(each.readings) or tuple(Student(name, name) for name in usernames)
        renamed.append(each._replace(readings=readings))
    return renamed


def _in_receipt(receipt: Upload) -> tuple[Student, ...]:
    with suppress(OSError, FormatError):
        text = read_text(str(receipt.entry), _RECEIPT_BYTES)
        match = re.match(r"Name: *(?P<name>.+) \((?P<username>.+)\)", text)
        if match and receipt.readings[0].name.endswith(f"_{match['username']}"):
            return (Student(match["name"], match["username"]),)
    return ()
