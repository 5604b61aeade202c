"""`tetris check` on correct boards in many styles: python -m tests.benchmarks.correct

Each must score 100 with no finding, under g++ and clang++. With --site, none may lose a point there.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import verdict
from tests.mutants.boards import CPP_BOARDS, PYTHON_BOARDS
from tests.mutants.judges import Judges
from tests.rewrites.boards import drawn, objections

PERFECT, NO_GRADE = "100 with no finding", "no grade"


def outcome(report):
    """And what is wrong, if anything is."""
    if isinstance(report, str) or report["score"] is None:
        return NO_GRADE, report if isinstance(report, str) else report["problem"]
    if report["score"] == 100 and not report["findings"]:
        return PERFECT, ""
    return "CHARGED, OR GIVEN A NOTE", f"{report['score']}: {report['findings'][0]['message']}"


def by_the_command(folder, compiler):
    command = [sys.executable, "-m", "tetris", "check", folder, "--format", "json"]
    ran = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"CXX": compiler}
    )
    return json.loads(ran.stdout) if ran.stdout else ran.stderr


def on_the_site(folders, scratch):
    from playwright.sync_api import sync_playwright

    from tests.benchmarks.agreement import handed_in
    from tests.browsers import launch
    from tests.site.sites import Visitor, serving

    site = [sys.executable, "-m", "tetris", "site", scratch / "site"]
    subprocess.run(site, check=True, capture_output=True)
    with sync_playwright() as playwright, serving(scratch / "site") as server:
        visitor = Visitor(launch(playwright, "chromium"), server, "#view=check")
        for folder in folders:
            dropped, _ = handed_in(folder, scratch / f"dropped-{folder.name}")
            first = visitor.choose(*dropped).report()
            visitor.wait().page.click("#check-again")  # now with its headers precompiled
            yield first, visitor.report()


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--cpp", type=int, default=180, metavar="N", help="C++ boards")
    parser.add_argument("--python", type=int, default=120, metavar="N", help="Python boards")
    parser.add_argument("--site", action="store_true", help="check on the site instead")
    parser.add_argument("--unconfirmed", action="store_true", help="do not ask the judges")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the boards there")
    parser.add_argument("--jobs", type=int, default=2, metavar="N")
    return parser.parse_args()


def main(flags, scratch):
    works = list(drawn(flags.seed, flags.cpp, flags.python))
    folders = [work.hand_in((flags.keep or scratch) / f"{n:03}") for n, work in enumerate(works)]
    benches = {board: Judges(board, scratch) for board in (*CPP_BOARDS, *PYTHON_BOARDS)}
    from_the_site = on_the_site(folders, scratch)

    def outcomes(work, folder):
        if flags.site:
            first, second = next(from_the_site)
            again = ("confirmed", "") if second == first else ("DIFFERENT", outcome(second)[1])
            return {"the site": outcome(first), "once more": again}
        tools = ("g++", "clang++") if work.board.is_cpp else ("Python",)
        found = {tool: outcome(by_the_command(folder, tool)) for tool in tools}
        if not flags.unconfirmed:
            said = objections(work, benches[work.board])
            found["the judges"] = ("NOT CONFIRMED", said[0]) if said else ("confirmed", "")
        return found

    counts = Counter()
    with ThreadPoolExecutor(flags.jobs) as pool:
        results = (map if flags.site else pool.map)(outcomes, works, folders)
        for work, folder, found in zip(works, folders, results, strict=True):
            for tool, (name, cause) in found.items():
                counts[tool, name] += 1
                if cause:
                    print(f"{folder.name} {work.styles}\n  {tool}: {cause.strip()}", flush=True)
    for (tool, name), count in sorted(counts.items()):
        print(f"{tool:12}{count:4} {name}")
    allowed = {PERFECT, "confirmed", *[NO_GRADE] * flags.site}
    is_met = all(name in allowed for _, name in counts)
    print(verdict(is_met))
    return 0 if is_met else 1


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        sys.exit(main(parse_arguments(), Path(name)))
