"""Submitty's download: `submissions/<user>/<version>/`, and work from git under `checkout/`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tetris.files.reader import read_text
from tetris.homework.intake.entries import may_hold_a_board
from tetris.homework.intake.submission import (
    Ignored,
    Intake,
    Service,
    Student,
    Submission,
    names_of,
)
from tetris.homework.runner.files import belongs_to_a_tool

_SETTINGS, _TIMESTAMP = "user_assignment_settings.json", ".submit.timestamp"
_UPLOADS, _CHECKOUT, _RESULTS = "submissions", "checkout", "results"
# In a team's history: the key that names who joins or leaves, for each action.
_JOINS = {
    "create": "user",
    "accept_invitation": "user",
    "admin_create": "first_user",
    "admin_add_user": "added_user",
}
_LEAVES = {"leave": "user", "admin_remove_user": "removed_user"}
_OTHER_ACTIONS = ("send_invitation", "cancel_invitation", "change_name")


def from_submitty(folder: Path, entries: Sequence[Path]) -> Intake | None:
    """`folder` is the whole download, or its `submissions/`."""
    if any(map(_is_a_users_folder, entries)):
        beside = folder.with_name(_CHECKOUT) if folder.name == _UPLOADS else None
        return _users_among(entries, beside)
    uploads, checkout = _listing(folder / _UPLOADS), _listing(folder / _CHECKOUT)
    # With "active only", the sole sign may be that the same users stand in two folders.
    elsewhere = {each.name for each in (*checkout, *_listing(folder / _RESULTS)) if each.is_dir()}
    if not any(_is_a_users_folder(each) or each.name in elsewhere for each in uploads):
        return None
    intake, names = Intake(), {each.name for each in uploads}
    intake.add(_users_among(uploads, folder / _CHECKOUT), _UPLOADS)
    intake.add(_users_among([each for each in checkout if each.name not in names], None), _CHECKOUT)
    others = [each for each in entries if each.name not in (_UPLOADS, _CHECKOUT)]
    intake.ignored += [Ignored(each.name, "it lies beside the submissions") for each in others]
    return intake


def _listing(folder: Path) -> list[Path]:
    return sorted(folder.iterdir()) if folder.is_dir() else []


def _is_a_users_folder(entry: Path) -> bool:
    """A timestamp also marks a version, whose folder is a number beside the settings."""
    has_timestamp = any(entry.glob(_TIMESTAMP)) and not (entry.parent / _SETTINGS).exists()
    return has_timestamp or any(entry.glob(_SETTINGS))


def _users_among(entries: Sequence[Path], checkout: Path | None) -> Intake:
    intake = Intake()
    for entry in entries:
        if entry.is_dir() and not belongs_to_a_tool(entry.name):
            intake.submissions.append(_active_version(entry, checkout))
        else:
            intake.ignored.append(Ignored(entry.name, "it is not a user's folder"))
    return intake


def _active_version(folder: Path, checkout: Path | None) -> Submission:
    user, settings = folder.name, _settings_of(folder)
    members = _members(settings["team_history"]) if "team_history" in settings else [user]
    students = tuple(Student(each, each) for each in members or [user])
    submission = Submission(names_of(students), folder, students, Service.SUBMITTY)
    if not members:
        return submission._replace(problem=f"{_SETTINGS} does not say who is in the team")
    versions = [each.name for each in _listing(folder) if each.is_dir() and each.name.isdecimal()]
    active = None
    with suppress(KeyError, TypeError, ValueError):
        active = int(settings["active_version"])
    if active is not None and active < 1:
        return submission._replace(absence="The submission was cancelled.")
    if versions and str(active) not in versions:
        return submission._replace(problem=f"{_SETTINGS} names no version that is in the download")
    within = Path(user, str(active)) if versions else Path(user)
    places = [each / within for each in (folder.parent, checkout) if each]
    holders = [each for each in places if each.is_dir() and may_hold_a_board(each)]
    if len(holders) != 1:
        problem = f"its upload and any checkout from git hold {len(holders)} boards, and not one"
        return submission._replace(problem=problem)
    return submission._replace(path=holders[0])


def _settings_of(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(read_text(str(folder / _SETTINGS))))
    except (OSError, ValueError, TypeError):
        return {}


def _members(history: Any) -> list[str]:
    """Those who are in the team at the end. No one, if an event is of an unknown kind."""
    members = set()
    try:
        for event in history:
            if (action := event["action"]) in _JOINS:
                members.add(str(event[_JOINS[action]]))
            elif action not in _OTHER_ACTIONS:
                members.discard(event[_LEAVES[action]])
    except (KeyError, TypeError):
        return []
    return sorted(members)
