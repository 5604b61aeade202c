"""C++ in the browser: the command's findings, and no charge for what only a browser lacks."""

import shutil
import zipfile
from itertools import islice
from pathlib import Path

import pytest

from tests.browsers import only_in_chromium
from tests.check.planted import (
    CPP,
    FIXTURES,
    SECOND_EDITION,
    kinds,
    line_of,
    messages,
    write_cpp,
    write_cpp_with_a_clash,
)
from tests.mutants.boards import CPP_BOARDS
from tests.mutants.judges import compiles
from tests.mutants.operators import shuffled_edits
from tests.site.cpp_cases import CORRECT, MISBEHAVING, START, TOP, UNJUDGED, lightened
from tests.site.sites import serving
from tetris.site.writer.example import EXAMPLE

pytestmark = pytest.mark.usefixtures("compiler")

IN_FIREFOX = {
    *("null", "endless recursion", "huge local", "division by zero", "abort", "exit", "throw"),
    *("endless loop", "sleep", "a long of 64 bits", "a file and a stream", "a catch that runs"),
}
SLOW_FOR_THE_COMMAND = ("endless allocation", "empty endless loop", "endless printing", "sleep")
PLAIN_BOARD = FIXTURES / "cpp_branches"  # it includes no large header, so it compiles at once


@pytest.fixture
def sampled(browser, name):
    if name not in IN_FIREFOX:
        only_in_chromium(browser, "a sample is enough in the second browser")


def on_the_site(visitor, folder):
    return visitor.choose(*Path(folder).iterdir()).report()


def grade(report):
    """Without the words, in which each compiler and its library have a part."""
    findings = [(f["kind"], f["cost"], f["source"], f["script"]) for f in report["findings"]]
    return report["score"], report["areas"], report["orientations"], report["files"], findings


def marked_text(visitor):
    return "".join(visitor.page.locator("#source .cm-lintRange-error").all_text_contents())


def test_the_report_is_the_commands_but_for_its_remarks(visitor, check, golden):
    folder = write_cpp(Path("your folder"), CPP["air left on top"][1:])
    ours, theirs = on_the_site(visitor, folder), check(folder)
    golden("\n".join(ours.pop("remarks")), "counts")
    del theirs["remarks"]
    assert ours == theirs and kinds(ours) == ["air-on-top"]


def test_an_edit_is_judged_alike_once_the_headers_are_compiled(visitor, check):
    """And a change of the header, which they hold, is not missed."""
    folder = write_cpp(Path("your folder"), CPP["removed column never freed"][1:])
    on_the_site(visitor, folder)
    for name, text in (("tetris.cpp", "int spare;"), ("tetris.h", "#define std )")):
        visitor.page.select_option("#source-name", name)
        visitor.wait().at_the_end("#source").insert_text(text)
        visitor.page.click("#check-again")
        (folder / name).write_text((folder / name).read_text() + text)
        ours, theirs = visitor.report(), check(folder)
        if name == "tetris.cpp":
            assert grade(ours) == grade(theirs) and kinds(ours) == ["leak"]
    assert not ours["score"] and not theirs["score"]


@pytest.mark.parametrize(
    ("top", "end", "mistakes"),
    [
        ("#include <memory>\nusing namespace std;\n#include <sstream>\n", "", []),
        (
            "#include <vector>\n#define ROW std::vector<char>\n#include <cstdio>\n",
            "#ifdef EOF\nROW row;\n#endif\n",
            ["forbidden-container"],
        ),
    ],
    ids=["a late include", "macros from the top"],
)
def test_a_second_check_gives_the_report_of_the_first(visitor, tmp_path, top, end, mistakes):
    body = write_cpp(tmp_path / "a") / "tetris.cpp"
    body.write_text(f"{top}{body.read_text()}{end}")
    first = on_the_site(visitor, body.parent)
    visitor.wait().page.click("#check-again")
    assert visitor.report() == first
    assert first["score"] and kinds(first) == mistakes


def test_each_of_two_like_errors_leads_to_its_own_line(visitor, tmp_path):
    folder = write_cpp(tmp_path / "a")
    wrong = ["int one() { return lost; }", "int two() { return lost; }"]
    body = folder / "tetris.cpp"
    body.write_text(
        "\n".join([body.read_text(), *wrong, *(each.replace("int ", "int a") for each in wrong)])
    )
    on_the_site(visitor, folder)
    lines = []
    for button in visitor.page.locator("#marks button").all():
        button.click()
        lines.append(visitor.page.text_content("#source .cm-activeLine"))
    assert len(set(lines)) == 4 and lines[:2] == wrong


@pytest.mark.parametrize("name", ["shallow copy", "assignment leaks"])
def test_the_second_edition(visitor, check, name):
    kind, *edit = SECOND_EDITION[name]
    folder = write_cpp(Path("your folder"), edit, second_edition=True)
    report = on_the_site(visitor, folder)
    assert kind in kinds(report) and grade(report) == grade(check(folder))


@pytest.mark.parametrize("number", range(2))
@pytest.mark.parametrize("board", CPP_BOARDS, ids=lambda board: board.name)
def test_a_sample_of_the_mutants_gets_the_commands_score(visitor, check, board, number):
    edits = shuffled_edits(board.source, True, f"5 {board.name}")
    sources = (edit.applied_to(board.source) for edit in edits)
    source = next(islice((each for each in sources if compiles(board, each)), number, None))
    folder = board.write(Path("your folder"), source)
    ours, theirs = on_the_site(visitor, folder), check(folder)
    assert (ours["score"], kinds(ours)[:1]) == (theirs["score"], kinds(theirs)[:1])


@pytest.mark.parametrize("name", MISBEHAVING)
def test_what_ends_a_process_is_a_finding(visitor, check, sampled, name):
    words, edits = MISBEHAVING[name]
    report = on_the_site(
        visitor, folder := write_cpp(Path("your folder"), *lightened(name), *edits)
    )
    assert words in messages(report)[0] and report["findings"][0]["source"]
    assert report["score"] < 100
    if name not in SLOW_FOR_THE_COMMAND:
        assert grade(report) == grade(check(folder))


@pytest.mark.parametrize("name", CORRECT)
def test_correct_code_gets_full_marks(visitor, sampled, tmp_path, name):
    report = on_the_site(visitor, write_cpp(tmp_path / "a", *lightened(name), *CORRECT[name]))
    assert (report["score"], report["findings"]) == (100, [])


@pytest.mark.parametrize("name", UNJUDGED)
def test_what_only_a_browser_faults_gets_no_grade(visitor, check, sampled, name, golden):
    words, edits = UNJUDGED[name]
    report = on_the_site(
        visitor, folder := write_cpp(Path("your folder"), *lightened(name), *edits)
    )
    assert report["score"] is None and words in report["problem"]
    assert not any(finding["cost"] for finding in report["findings"])
    shown = [line_of(folder / "tetris.cpp", "bit << far")] if name == "a size_t of 64 bits" else []
    golden(report["problem"], *shown)
    assert check(folder, "--pieces", "O")["passed"]


def test_a_line_that_is_right_only_in_a_browser_is_pointed_out(visitor, browser, check, golden):
    only_in_chromium(browser, "the remark is the same in any browser")
    search = "  unsigned at = std::string().find('/'); int landing = at != std::string::npos;"
    folder = write_cpp(Path("your folder"), (TOP, f"#include <string>\n{TOP}"), (START, search))
    remarks = "\n".join(on_the_site(visitor, folder)["remarks"])
    golden(remarks, f"tetris.cpp:{line_of(folder / 'tetris.cpp', search)}")
    assert not check(folder, "--pieces", "O")["passed"]


def test_a_zip_with_folders_helpers_and_a_data_file(visitor, check):
    needs = (TOP, f"int zero();\n{TOP}"), (START, "  int landing = zero();")
    write_cpp(Path("hw/src"), *needs, CPP["plain delete"][1:])
    Path("hw/include").mkdir()
    Path("hw/src/tetris.h").rename("hw/include/Tetris.h")
    Path("hw/zero.txt").write_text("0")
    Path("hw/src/zero ö.cpp").write_text(
        '#include <cstdio>\nint zero() {\n  int n = 9;\n  FILE* file = fopen("zero.txt", "r");\n'
        '  fscanf(file, "%d", &n);\n  fclose(file);\n  return n;\n}\n'
    )
    report = visitor.choose(shutil.make_archive("hw3", "zip", "hw")).report()
    assert kinds(report) == ["bad-free"] and grade(report) == grade(check("hw3.zip"))


def test_a_function_that_is_defined_twice_is_found_at_its_line(visitor, check, tmp_path):
    report = on_the_site(visitor, folder := write_cpp_with_a_clash(tmp_path / "a"))
    line = line_of(folder / "one.h", "int one()")
    assert f"one.h:{line}:1: error: duplicate symbol: one()" in report["findings"][0]["message"]
    assert grade(report) == grade(check(folder))


def test_each_compile_error_is_marked_and_an_edit_mends_it(visitor, tmp_path):
    slips = ("int squares = 0;", "int squares = zero;"), ("return removed;", "return remved;")
    report = on_the_site(visitor, write_cpp(tmp_path / "a", *slips))
    assert (report["score"], kinds(report)) == (0, ["compile-error"])
    page, mended = visitor.page, ("int squares = 0;", "return removed;")
    assert page.locator("#marks button").count() == 2
    for number, statement in enumerate(mended):
        page.locator("#marks button").nth(number).click()
        assert slips[number][1] in marked_text(visitor)
        page.keyboard.press("Shift+End")
        page.keyboard.type(statement)
    page.keyboard.press("Control+Enter")
    assert visitor.report()["score"] == 100


def test_the_script_plays_on_the_class_line_by_line(visitor, tmp_path):
    folder = write_cpp(tmp_path / "a", ("delete[] data[c];  // outgrown", ""))
    visitor.follow(EXAMPLE, "check").choose(*folder.iterdir()).wait().page.click("#replay")
    replay = visitor.wait().page.frame_locator("#result iframe")
    losing = line_of(folder / "tetris.cpp", "data[c] = grown;")  # the first mistake
    replay.locator("#where", has_text=f"tetris.cpp:{losing}").wait_for()


def test_the_compiler_is_fetched_at_the_first_cpp_and_then_kept(open_site):
    visitor = open_site("#view=check")
    page, server = visitor.page, visitor.server
    page.wait_for_selector("#offline", state="visible")
    assert visitor.choose(FIXTURES / "board.py").report()["score"] == 100
    assert not [path for path in server.requests if "/llvm" in path]

    page.evaluate(
        """() => {
          window.shown = [];
          const line = document.getElementById("checker-activity");
          new MutationObserver(() => shown.push([line.textContent, line.querySelector("progress").position]))
            .observe(line, { subtree: true, childList: true });
        }"""
    )
    assert on_the_site(visitor, PLAIN_BOARD)["score"] == 100
    shares = [share for words, share in page.evaluate("shown") if "Fetching the C++" in words]
    assert len(shares) > 5 and shares == sorted(shares) and 0 <= shares[0] < 0.5 < shares[-1]

    server.is_down = True
    visitor.reload().wait().page.click("#check-again")
    assert visitor.report()["score"] == 100


def test_a_compiler_that_does_not_arrive_whole_is_fetched_again(open_site, sites, tmp_path, golden):
    folder = shutil.copytree(sites / "plain", tmp_path / "site")
    [part] = folder.glob("*/llvm.core2*")
    whole = part.read_bytes()
    part.write_text("<html>Sign in to the wifi</html>")
    with serving(folder) as server:
        visitor = open_site("#view=check", server)
        golden(
            on_the_site(visitor, PLAIN_BOARD)
            .replace(server.address, "")
            .replace(part.name, "PART"),
            "No grade",
            "PART",
        )
        part.write_bytes(whole)
        visitor.page.click("#check-again")
        assert visitor.report()["score"] == 100


@pytest.mark.parametrize(
    "device",
    [
        "Object.defineProperty(WorkerNavigator.prototype, 'deviceMemory', { value: 1 });",
        "WebAssembly.Instance = function () { throw new RangeError('Out of memory'); };",
    ],
    ids=["says so", "runs out"],
)
def test_a_device_with_too_little_memory_is_told(
    open_site, browser, sites, tmp_path, device, golden
):
    only_in_chromium(browser, "the device is simulated, and alike in any browser")
    folder = shutil.copytree(sites / "plain", tmp_path / "site")
    [worker] = folder.glob("*/worker-*.js")
    # Python needs its own memory first.
    once_cpp_comes = f"addEventListener('message', ({{ data }}) => {{ if (data.name === 'check') {{ {device} }} }});"
    worker.write_text(once_cpp_comes + worker.read_text())
    with serving(folder) as server:
        report = on_the_site(open_site("#view=check", server), PLAIN_BOARD)
    golden(report if isinstance(report, str) else report["problem"])


def test_a_site_with_a_cpp_assignment(open_site, tetris, check, golden, compiled_before):
    assignment = 'language = "cpp"\nedition = "destructor"\npieces = "IOT"'
    assert tetris("site", "s", "--assignment", "a.toml", **{"a.toml": assignment}).err == ""
    with zipfile.ZipFile("s/starter.zip") as starter:
        starter.extractall("your folder", ["tetris.h", "tetris.cpp", "main.cpp"])
    with serving(Path("s").absolute()) as server:
        visitor = open_site("#view=check", server)
        visitor.wait().page.click("#use-starter")
        visitor.page.wait_for_selector("#result iframe")
        assert grade(visitor.report()) == grade(check("your folder", "--assignment", "a.toml"))
        folder = write_cpp(Path("b/your folder"), CPP["air left on top"][1:], second_edition=True)
        report = on_the_site(visitor, folder)
        assert grade(report) == grade(check(folder, "--assignment", "a.toml"))
        golden(messages(visitor.choose(FIXTURES / "board.py").report())[0])
