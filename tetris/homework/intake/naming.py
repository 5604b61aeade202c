"""The services that say in each entry's name whose it is, and how to read those names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tetris.errors import FormatError
from tetris.files.reader import read_text
from tetris.homework.intake.submission import Service, Student

# `file` is the upload's own name, `serial` grows with each upload, and `attempt` with each set of
# them. `text` marks what was typed into the service. The first pattern that fits counts.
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
        r"(?P<email>.+@.+?)_(?P<attempt>\d+)_(?P<file>handin\..+)",
    ],
    Service.CANVAS: [
        r"(?P<late>LATE_)?(?P<name>anon_[^\W_]{5})_((?P<serial>\d+)_(?P<file>.+)|(?P<text>text|link)\.html)",
        r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<serial>\d+)_(?P<file>.+)",
        r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<text>text|link)\.html",
    ],
}
_THIRD_NUMBER = re.compile(r"(?P<serial>\d+)_(?P<file>.+)")
_RECEIPT_BYTES = 2**20


class Upload(NamedTuple):
    """An entry of a download, and what its name says."""

    entry: Path
    student: Student
    file: str  # empty for a folder
    attempt: int | None  # None if its date cannot be read
    serial: int
    late: bool
    is_text: bool
    is_receipt: bool
    longer_ids: tuple[str, ...] = ()


def uploads_among(entries: Sequence[Path], service: Service, warnings: list[str]) -> list[Upload]:
    """One for each entry that is named in a service's way."""
    uploads = list(filter(None, (_upload(entry, service) for entry in entries)))
    if service is Service.BLACKBOARD:
        return _with_usernames(uploads)
    if service is Service.CANVAS:
        return _with_numbered_groups([each for each in uploads if each.entry.is_file()], warnings)
    return uploads


def _upload(entry: Path, service: Service) -> Upload | None:
    name = unicodedata.normalize("NFC", entry.name)
    match = next(filter(None, (re.fullmatch(each, name) for each in NAMINGS[service])), None)
    if not match:
        return None
    said = match.groupdict("")
    email = said.get("email", "")
    attempt: int | None = int(said.get("attempt", "0").replace("-", ""))
    if "date" in said:
        attempt = _minute(said["date"])
    return Upload(
        entry,
        Student(said.get("name", email), said.get("id", ""), email),
        said.get("file", ""),
        attempt,
        serial=int(said.get("serial") or 0),
        late=bool(said.get("late")),
        is_text=bool(said.get("text")),
        is_receipt=bool(said.get("receipt")),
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

    A receipt that names the user settles it. Otherwise the assignment is what all names share.
    """
    words_in_turn = zip(*(each.student.name.split("_")[:-1] for each in uploads), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, words_in_turn)
    assignment = "".join(f"{words[0]}_" for words in shared)
    known = {each.student: _in_receipt(each) for each in uploads if each.is_receipt}
    renamed = []
    for each in uploads:
        if student := known.get(each.student):
            renamed.append(each._replace(student=student))
            continue
        whole = each.student.name
        username = whole.removeprefix(assignment)
        longer = tuple(whole.split("_", cuts)[-1] for cuts in range(1, assignment.count("_")))
        renamed.append(each._replace(student=Student(username, username), longer_ids=longer))
    return renamed


def _in_receipt(receipt: Upload) -> Student | None:
    with suppress(OSError, FormatError):
        text = read_text(str(receipt.entry), _RECEIPT_BYTES)
        match = re.match(r"Name: *(?P<name>.+) \((?P<username>.+)\)", text)
        if match and receipt.student.name.endswith(f"_{match['username']}"):
            return Student(match["name"], match["username"])
    return None


def _with_numbered_groups(uploads: list[Upload], warnings: list[str]) -> list[Upload]:
    """`team_1_55_900_a.zip` is from `team_1`, or else it is `900_a.zip` from `team`.

    No two files have one id, and one homework's files have ids that are close together.
    """
    others = {each: other for each in uploads if (other := _as_from_a_numbered_group(each))}
    plain_serials = [each.serial for each in uploads if each.serial and each not in others]
    uses = Counter(each.serial for each in others)
    chosen = []
    for each in uploads:
        other = others.get(each)
        if other and uses[each.serial] > 1:
            each = other
        elif other:
            if plain_serials:
                usual = median(plain_serials)
                each = min(each, other, key=lambda reading: abs(reading.serial - usual))
            warnings.append(
                f"{each.entry.name} can be read in two ways; "
                f"it is taken for {each.file} from user {each.student.id}"
            )
        chosen.append(each)
    return chosen


def _as_from_a_numbered_group(upload: Upload) -> Upload | None:
    match = _THIRD_NUMBER.fullmatch(upload.file)
    if not match or upload.late or not upload.student.id:
        return None
    student = Student(f"{upload.student.name}_{upload.student.id}", str(upload.serial))
    return upload._replace(student=student, serial=int(match["serial"]), file=match["file"])
