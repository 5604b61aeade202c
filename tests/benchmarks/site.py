"""The site in Chromium, beside the last release's: python -m tests.benchmarks.site"""

import gzip
import random
import shutil
import subprocess
import sys
import time
from compileall import compile_dir
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote

from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import run_command, verdict
from tests.browsers import launch
from tests.cases import ROOT
from tests.check.planted import CPP, FIXTURES, PYTHON, write_cpp, write_python
from tests.site.sites import SUB_PATH, Server, Visitor, link, serving
from tetris import Tetris

RELEASE = "63e3013"
CALLS, NEW_CALLS, REPEATS = 200, 30, 3
CLASSES = ["air left on top", "removed column never freed", "crash", "exit", "hang"]
CPP_CLASSES = ["air left on top", "removed column never freed", "crash", "hang", "syntax"]
HEADERS = "".join(f"#include <{name}>\n" for name in ("algorithm", "iostream", "string", "vector"))
HELPER = """
void helper_NUMBER(char** data, int* heights, int c) {
    char* grown = new char[heights[c] + NUMBER];
    for (int row = 0; row < heights[c]; row++) {
        if (data[c][row] == ' ' && heights[c + 1] > row) grown[row] = data[c + 1][row];
        else grown[row] = data[c][row];
    }
    std::cout << std::string(grown, heights[c]) << std::vector<int>(c).size() << std::endl;
    delete[] grown;
}
"""

# From just before the text goes in until the frame after its picture is painted.
TIMED_CALL = """(statement) => new Promise((resolve) => {
  const count = document.getElementById("count"), before = count.textContent, start = performance.now();
  const watcher = new MutationObserver(() => {
    if (count.textContent === before) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  watcher.observe(count, { childList: true });
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", statement);
  document.querySelector("#script .cm-content").dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
})"""
# Under Playwright, Chromium notes the whole stack of each exception in a worker's event, which
# doubles the compiler's time. No visitor waits for that, so both sites answer outside the event.
UNWATCHED = ";{ const hear = onmessage; onmessage = (event) => Promise.resolve(event).then(hear); }"
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"


def statements(how_many):
    """Random drops on ten columns. Few rows fill, so the board grows tall."""
    rng, board = random.Random(0), Tetris(10)
    for number in range(how_many):
        piece = rng.choice("IOTZSLJ")
        rotation, column = rng.choice(board.moves(piece))
        drop = f"t.add_piece('{piece}', {rotation}, {column})"
        yield "t.remove_full_rows()\n" if number % 10 == 9 else f"{drop}\n"


class Site(NamedTuple):
    clone: Path  # of the package that wrote it
    server: Server
    folder: Path


def beside_the_release(what, measure, pair, target, repeats=REPEATS):
    """`measure` takes ours and the release's by turns, and the medians count."""
    turns = [[measure(each) for each in pair] for _ in range(repeats)]
    ours, theirs = map(median, zip(*turns, strict=True))
    words = f"{what}: {ours:.2f} for {theirs:.2f}, {ours / theirs:.2f} of it (target {target:.2f})"
    return words, ours / theirs <= target


def seconds_until(page, condition, action):
    start = time.perf_counter()
    action()
    page.wait_for_function(condition, polling=5)
    return time.perf_counter() - start


def first_visits(browser, sites):
    def typed(site):
        with closing(Visitor(browser, site.server)) as visitor:
            visitor.at_the_end("#script")
            visitor.page.evaluate(TIMED_CALL, "t.clear()")
            return visitor.page.evaluate("performance.now()") / 1000

    def linked(site):
        with closing(Visitor(browser, site.server, link("t = Tetris(3)"))) as visitor:
            visitor.page.wait_for_function("call.textContent.includes('Tetris(3)')", polling=5)
            return visitor.page.evaluate("performance.now()") / 1000

    def checker(site):
        with closing(Visitor(browser, site.server)) as visitor:
            page = visitor.page
            page.wait_for_selector("#offline", state="visible")
            is_loaded = "document.getElementById('checker-activity').hidden"
            return seconds_until(page, is_loaded, partial(page.click, "#to-check"))

    yield beside_the_release("seconds to a typed call's picture", typed, sites, 1 / 2, 5)
    yield beside_the_release("seconds to a link's picture", linked, sites, 1 / 2, 5)
    yield beside_the_release("seconds to load the checker", checker, sites, 1 / 3)


def download(browser, site):
    """Until the first call. The service worker, which then fetches the rest, is kept away."""
    site.server.requests.clear()
    with closing(Visitor(browser, site.server, service_workers="block")) as visitor:
        paint = visitor.wait().page.evaluate(FIRST_PAINT) / 1000
    names = {unquote(path).removeprefix(f"/{SUB_PATH}/") for path in site.server.requests}
    files = [(site.folder / (name or "index.html")).read_bytes() for name in names]
    size = sum(len(gzip.compress(each, 6)) for each in files) / 1e6
    plain = sum(map(len, files)) / 1e6
    yield f"first paint {paint:.2f} s; fetched {size:.2f} MB, {plain:.1f} without gzip", size <= 8.5


def lectures(browser, sites, scratch):
    script, page_file = scratch / "lecture.tetris", scratch / "lecture.html"
    script.write_text("".join(["t = Tetris(10)\n", *statements(CALLS)]))

    def on_the_site(site):
        with closing(Visitor(browser, site.server, link(script.read_text()))) as visitor:
            visitor.page.wait_for_selector("#offline", state="visible")
            page, is_shown = visitor.wait().page, "document.querySelector('#lecture .loaded')"
            return seconds_until(page, is_shown, partial(page.click, "#to-step"))

    def by_command(site):
        return run_command("trace", script, "-o", page_file, clone=site.clone)[0]

    def megabytes(site):
        by_command(site)
        return page_file.stat().st_size / 1e6

    yield beside_the_release("seconds for a lecture, on the site", on_the_site, sites, 1 / 2)
    yield beside_the_release("seconds for a lecture, by the command", by_command, sites, 1 / 2, 7)
    yield beside_the_release("megabytes of a lecture", megabytes, sites, 1 / 2, 1)


def new_calls(visitor):
    lines = list(statements(CALLS + NEW_CALLS))
    visitor.follow("".join(["t = Tetris(10)\n", *lines[:CALLS]]))
    rng, times = random.Random(0), []
    for line in lines[CALLS:]:
        # Some calls come at once, and some while the page writes its address after a pause.
        visitor.page.wait_for_timeout(rng.uniform(0, 400))
        times.append(visitor.page.evaluate(TIMED_CALL, line))
    yield (
        f"a new call after {CALLS}: median {median(times):.0f} ms, at worst {max(times):.0f}",
        max(times) < 150,
    )


def long_solution(folder):
    """Our longest board with the headers that students use, and a thousand more lines of branches."""
    shutil.copytree(FIXTURES / "cpp_branches", folder)
    board = (folder / "tetris.cpp").read_text()
    helpers = "".join(HELPER.replace("NUMBER", str(number)) for number in range(100))
    (folder / "tetris.cpp").write_text(f"{HEADERS}{board}{helpers}")
    return folder


def classes(scratch):
    """Each one's name and files, and a statement that can be added to it."""
    for name in ["correct", *CLASSES]:
        file = write_python(scratch / name, *([PYTHON[name][1:]] if name in PYTHON else []))
        yield f"Python, {name}", [file], "edit_{} = 0;"
    edits = {name: [CPP[name][1:]] for name in CPP_CLASSES}
    edits = {"correct": [], **edits, "a misspelt name": [("return removed;", "return remved;")]}
    folders = {name: write_cpp(scratch / "cpp" / name, *each) for name, each in edits.items()}
    folders["a long solution"] = long_solution(scratch / "long")
    for name, folder in folders.items():
        yield f"C++, {name}", list(folder.iterdir()), "int edit_{};"


def until_reported(page, action):
    page.evaluate("document.getElementById('result').replaceChildren()")
    return seconds_until(page, "document.querySelector('#result iframe.loaded')", action)


def checks(visitors, scratch):
    """An edit is made once the page is idle, as it is by the time that a report has been read."""
    numbers = count()

    def again(statement, visitor):
        visitor.wait().at_the_end("#source").insert_text(statement.format(next(numbers)))
        seconds = until_reported(visitor.page, partial(visitor.page.click, "#check-again"))
        visitor.wait()
        return seconds

    for name, files, statement in classes(scratch):
        firsts = []
        for visitor in visitors:
            drop = partial(visitor.forget().page.set_input_files, "#welcome input", files)
            firsts.append(f"{until_reported(visitor.page, drop):.1f}")
            visitor.wait()
        what = f"{name}: first {' for '.join(firsts)}; seconds after an edit"
        yield beside_the_release(what, partial(again, statement), visitors, 1 / 2)


@contextmanager
def site_of(clone, folder):
    compile_dir(clone / "tetris", quiet=1)  # as pip would, or each command is timed compiling
    print(f"tetris site: {run_command('site', folder, clone=clone)[0]:.1f} s")
    [worker] = folder.glob("*/worker-*.js")
    worker.write_text(worker.read_text() + UNWATCHED)
    with serving(folder) as server:
        yield Site(clone, server, folder)


def results(browser, sites, scratch):
    yield from first_visits(browser, sites)
    yield from download(browser, sites[0])
    yield from lectures(browser, sites, scratch)
    yield from new_calls(Visitor(browser, sites[0].server).wait())
    visitors = [Visitor(browser, each.server, link(view="check")).wait() for each in sites]
    yield from checks(visitors, scratch)


def main():
    all_met = True
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch, browser = Path(name), launch(playwright, "chromium")
        archive = scratch / "release.zip"
        subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, scratch / "release")
        with (
            site_of(ROOT, scratch / "a") as ours,
            site_of(scratch / "release", scratch / "b") as old,
        ):
            for words, met in results(browser, (ours, old), scratch):
                print(f"{words}: {verdict(met)}", flush=True)
                all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
