"""Hold the site's JSON to the command's, on each Python class that the tests check or play.

    python -m tests.benchmarks.agreement [--firefox] [--cases FOLDER] [MORE_SUBMISSIONS ...]

It first runs the checker's tests to gather the cases, unless FOLDER has them from an earlier run.
"""

import json
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browsers import launch
from tests.site.sites import Visitor, serving
from tetris.site.worker.work import FOLDER

EQUAL, OTHER_SCORE = "equal", "ANOTHER SCORE"
GATHERED_FROM = [
    "tests/check",
    "tests/debug",
    "tests/kit",
    "tests/test_released.py",
    "tests/test_reader.py",
]


def gather(cases, suffix, left_out):
    options = ["-q", "-p", "tests.site.recorder", "-m", "", "-k", f"not ({left_out})"]
    command = [sys.executable, "-m", "pytest", *options, *GATHERED_FROM]
    keeping = {"TETRIS_KEEP_CASES": str(cases), "TETRIS_KEEP_SUFFIX": suffix}
    subprocess.run(command, env=os.environ | keeping, check=True)


def gathered(folder):
    """Each case's files and what is known of it, by its assignment."""
    by_assignment = defaultdict(list)
    for file in sorted(folder.glob("*/case.json")):
        about = json.loads(file.read_text())
        by_assignment[about["assignment"]].append((file.parent / "files", about))
    return by_assignment


def handed_in(files, home):
    """The files to drop, and the same as the command takes them, in `home`."""
    paths = sorted(path for path in files.rglob("*") if path.is_file())
    home.mkdir()
    if any(path.parent != files for path in paths):
        return [shutil.make_archive(home / "hw", "zip", files)], "hw.zip"
    shutil.copytree(files, home / FOLDER if paths[1:] else home, dirs_exist_ok=True)
    return paths, FOLDER if paths[1:] else paths[0].name


def from_the_command(path, home, flags):
    command = [sys.executable, "-P", "-m", "tetris", "check", path, "--format", "json", *flags]
    done = subprocess.run(command, cwd=home, capture_output=True, text=True, check=False)
    return json.loads(done.stdout) if done.stdout else done.stderr.strip()


def difference(ours, theirs, where=""):
    """The first place at which they differ, or nothing."""
    if isinstance(theirs, str) and isinstance(ours, dict):  # the command gives no JSON for these
        why = ours["problem"] or "".join(each["message"] for each in ours["findings"][:1])
        is_alike = why.removeprefix("Nothing to check. ") in theirs and why
        return "" if is_alike else f"the site has {why or ours['score']!r}, the command {theirs!r}"
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        parts = (difference(ours[key], theirs[key], f"{where}.{key}") for key in ours)
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        parts = (difference(a, b, where) for a, b in zip(ours, theirs, strict=True))
    elif ours == theirs:
        return ""
    else:
        return f"{where}: the site has {ours!r:.300}, the command {theirs!r:.300}"
    return next(filter(None, parts), "")


def outcome(ours, theirs):
    if not difference(ours, theirs):
        return EQUAL
    if isinstance(ours, str):
        return f"refused on the site: {ours}"
    if ours["problem"]:
        return f"no grade on the site: {ours['problem']}"
    is_same_score = isinstance(theirs, dict) and ours["score"] == theirs.get("score")
    return "the same score" if is_same_score else OTHER_SCORE


def compared(browser, assignment, cases, scratch):
    flags = []
    if assignment:
        (scratch / "assignment.toml").write_text(assignment)
        flags = ["--assignment", str(scratch / "assignment.toml")]
    site = [sys.executable, "-m", "tetris", "site", scratch / "site", *flags]
    subprocess.run(site, check=True, capture_output=True)
    with serving(scratch / "site") as server, ThreadPoolExecutor(1) as pool:
        visitor = Visitor(browser, server, "#view=check")
        for number, (files, about) in enumerate(cases):
            dropped, path = handed_in(files, home := scratch / str(number))
            stage = ["--stage", str(about["stage"])] if about["stage"] else []
            theirs = pool.submit(from_the_command, path, home, flags + stage)
            visitor.choose(*dropped).wait()
            if about["stage"]:
                visitor.page.select_option("#stage", str(about["stage"]))
            yield about["test"], visitor.report(), theirs.result()
        visitor.close()


def main():
    parser = ArgumentParser()
    parser.add_argument("--firefox", action="store_true")
    parser.add_argument("--cases", type=Path)
    parser.add_argument("more", nargs="*", type=Path)
    flags = parser.parse_args()
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        folder = flags.cases or scratch / "cases"
        if not folder.exists():
            gather(folder, ".py", "cpp or clang or firefox")
        by_assignment = gathered(folder)
        by_assignment[None] += [(path, {"stage": None, "test": path}) for path in flags.more]
        browser = launch(playwright, "firefox" if flags.firefox else "chromium")
        outcomes = Counter()
        for number, (assignment, cases) in enumerate(by_assignment.items()):
            (scratch / str(number)).mkdir()
            for test, ours, theirs in compared(browser, assignment, cases, scratch / str(number)):
                outcomes[found := outcome(ours, theirs)] += 1
                print(f"{test}: {found} {difference(ours, theirs)}", flush=True)
    print(f"\n{outcomes.total()} classes, under {len(by_assignment)} assignments:")
    for found, count in outcomes.most_common():
        print(f"{count:5} {found}")
    return 0 if outcomes.keys() == {EQUAL} else 1


if __name__ == "__main__":
    sys.exit(main())
