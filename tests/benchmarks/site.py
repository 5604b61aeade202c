"""The site in Chromium, from a local server: python -m tests.benchmarks.site"""

import gzip
import random
import shutil
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import run_command, verdict
from tests.browsers import launch
from tests.check.planted import CPP, FIXTURES, PYTHON, write_cpp, write_python
from tests.site.sites import SUB_PATH, Visitor, serving
from tetris import Tetris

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
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"


def statements(count):
    """Random drops on ten columns. Few rows fill, so the board grows tall."""
    rng, board = random.Random(0), Tetris(10)
    for number in range(count):
        piece = rng.choice("IOTZSLJ")
        rotation, column = rng.choice(board.moves(piece))
        drop = f"t.add_piece('{piece}', {rotation}, {column})"
        yield "t.remove_full_rows()\n" if number % 10 == 9 else f"{drop}\n"


def first_visit(visitor, folder):
    page = visitor.page
    has_picture = (
        page.is_visible("#diagram svg") and page.get_attribute("#board-activity", "hidden") is None
    )
    page.click("#script .cm-content")
    page.keyboard.press("Control+End")
    page.evaluate(TIMED_CALL, "t.clear()")
    works, paint = page.evaluate("performance.now()") / 1000, page.evaluate(FIRST_PAINT) / 1000
    yield (
        f"first picture after {paint:.2f} s, a typed call after {works:.1f} s",
        has_picture and paint < works,
    )
    names = {
        unquote(path).removeprefix(f"/{SUB_PATH}/") or "index.html"
        for path in visitor.server.requests
    }
    files = [(folder / name).read_bytes() for name in names]
    size = sum(len(gzip.compress(each, 6)) for each in files) / 1e6
    yield (
        f"download: {size:.2f} MB compressed, {sum(map(len, files)) / 1e6:.1f} MB plain",
        size <= 8,
    )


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


def checks(browser, server, scratch):
    """Each is the first check of a new visitor, whose checker has loaded."""
    for name in ["correct", *CLASSES]:
        file = write_python(scratch / name, *([PYTHON[name][1:]] if name in PYTHON else []))
        ours, theirs, loading = [], [], []
        for _ in range(REPEATS):
            visitor = Visitor(browser, server)
            visitor.page.wait_for_selector("#offline", state="visible")
            start = time.perf_counter()
            visitor.page.click("#to-check")
            visitor.wait()
            loading.append(time.perf_counter() - start)
            start = time.perf_counter()
            visitor.page.set_input_files("#welcome input", file)
            visitor.page.wait_for_function("document.querySelector('#result iframe.loaded')")
            ours.append(time.perf_counter() - start)
            visitor.close()
            page = scratch / "report.html"
            theirs.append(run_command("check", file, "-o", page, status=int(name in PYTHON))[0])
        ratio = min(ours) / min(theirs)
        figures = f"{min(ours):.1f} s, {ratio:.1f} times the command's {min(theirs):.1f} s"
        yield (
            f"check, {name}: {figures}, after {min(loading):.1f} s to load the checker",
            ratio <= 4,
        )


def long_solution(folder):
    """Our longest board with the headers that students use, and a thousand more lines of branches."""
    shutil.copytree(FIXTURES / "cpp_branches", folder)
    board = (folder / "tetris.cpp").read_text()
    helpers = "".join(HELPER.replace("NUMBER", str(number)) for number in range(100))
    (folder / "tetris.cpp").write_text(f"{HEADERS}{board}{helpers}")
    return folder


def cpp_classes(scratch):
    for name in ["correct", *CPP_CLASSES]:
        yield name, write_cpp(scratch / name, *([CPP[name][1:]] if name in CPP else []))
    yield "a misspelt name", write_cpp(scratch / "misspelt", ("return removed;", "return remved;"))
    yield "a long solution", long_solution(scratch / "long")


def until_reported(page, action):
    page.evaluate("document.getElementById('result').replaceChildren()")
    start = time.perf_counter()
    action()
    page.wait_for_function("document.querySelector('#result iframe.loaded')")
    return time.perf_counter() - start


def cpp_checks(browser, server, scratch):
    """The first check of a new visitor, and then the checks that follow an edit."""
    for name, folder in cpp_classes(scratch / "cpp"):
        visitor = Visitor(browser, server, "#view=check").wait()
        page, ours, theirs = visitor.page, [], []
        drop = partial(page.set_input_files, "#welcome input", list(folder.iterdir()))
        first = until_reported(page, drop)
        status = int(not visitor.report()["passed"])
        for number in range(REPEATS):
            visitor.at_the_end("#source").insert_text(f"int edit_{number};")
            ours.append(until_reported(page, partial(page.click, "#check-again")))
            report = scratch / "report.html"
            theirs.append(run_command("check", folder, "-o", report, status=status)[0])
        visitor.close()
        ratio = median(ours) / median(theirs)
        figures = f"{median(ours):.1f} s, {ratio:.1f} times the command's {median(theirs):.1f} s"
        yield f"C++ after an edit, {name}: {figures}; the first check {first:.1f} s", ratio <= 6


def main():
    all_met = True
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch, browser = Path(name), launch(playwright, "chromium")
        print(f"tetris site: {run_command('site', scratch / 'site')[0]:.1f} s")
        with serving(scratch / "site") as server:
            visitor = Visitor(browser, server)
            for results in (
                first_visit(visitor, scratch / "site"),
                new_calls(visitor),
                checks(browser, server, scratch),
                cpp_checks(browser, server, scratch),
            ):
                for words, met in results:
                    print(f"{words}: {verdict(met)}", flush=True)
                    all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
