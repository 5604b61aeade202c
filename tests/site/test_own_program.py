"""Run main.cpp: a whole test program on a student's class, against the sample output."""

import shutil
from pathlib import Path

import pytest

from tests.browsers import only_in_chromium
from tests.check.planted import CPP, FIXTURES, line_of, write_cpp
from tests.wording import assert_facts

BOARD = FIXTURES / "cpp_branches"
SAME = "match, and so does all other text"
START = '#include <cstdio>\n#include "tetris.h"\n'


@pytest.fixture
def run_main(visitor):
    """Gives the words of the result."""

    def run(folder, stage=""):
        visitor.choose(*Path(folder).iterdir()).wait()
        visitor.page.evaluate("(n) => { document.getElementById('stage').value = n; }", stage)
        visitor.page.click("#run-main")
        visitor.page.wait_for_selector("#result .program")
        visitor.page.evaluate("document.getElementById('stage').value = ''")
        return " ".join(visitor.text("#result").split())

    return run


def with_files(tmp_path, **files):
    folder = shutil.copytree(BOARD, tmp_path / "a")
    for name, text in files.items():
        (folder / name.replace("_dot_", ".")).write_bytes(text.encode())
    return folder


@pytest.mark.parametrize("second_edition", [False, True])
def test_the_kits_program_prints_the_sample(run_main, tmp_path, second_edition):
    said = run_main(write_cpp(tmp_path / "a", second_edition=second_edition))
    assert "the kit's main.cpp" in said and SAME in said
    assert ("stage 6: " in said) == second_edition


def test_a_wrong_board_is_explained_and_an_earlier_stage_still_matches(run_main, browser, tmp_path):
    only_in_chromium(browser, "the comparison is the same in any browser")
    folder = write_cpp(tmp_path / "a", CPP["air left on top"][1:])
    assert "air" in (said := run_main(folder)).lower() and SAME not in said
    said = run_main(folder, stage="2")
    assert "stage 2: " in said and "stage 3: " not in said
    assert SAME in said


def test_their_own_program_and_sample_come_first(run_main, visitor, browser, tmp_path, golden):
    only_in_chromium(browser, "the choice is the same in any browser")
    program = (
        f"{START}int twice(int);\n"
        'int main() { Tetris t(3); printf("<b>%d</b>\\n", twice(t.get_width())); t.destroy(); }\n'
    )
    folder = with_files(
        tmp_path,
        main_dot_cpp=program,
        twice_dot_cpp="int twice(int n) { return 2 * n; }",
        sample_output_dot_txt="<b>6</b>\r\n",
    )
    said = run_main(folder)
    golden(said, "main.cpp", "sample_output.txt")
    assert SAME in said
    assert visitor.page.text_content("#result details pre") == "<b>6</b>\n"


def test_a_program_with_no_sample_of_its_own_is_only_shown(
    run_main, visitor, browser, tmp_path, golden
):
    only_in_chromium(browser, "the choice is the same in any browser")
    said = run_main(with_files(tmp_path, main_dot_cpp=f'{START}int main() {{ puts("Hello"); }}'))
    golden(said)
    assert "missing" not in said
    assert visitor.page.inner_text("#result details").split()[-1] == "Hello"


def test_a_second_print_is_refused_with_both_files(run_main, browser, tmp_path, golden):
    only_in_chromium(browser, "the linker is the same in any browser")
    folder = write_cpp(tmp_path / "a", ("#ifdef", "void Tetris::print() const {}\n#ifdef"))
    golden(run_main(folder), "tetris.cpp", "the kit's main.cpp")


def test_standard_error_is_shown_apart_and_a_pause_is_skipped(run_main, visitor, tmp_path):
    program = (
        f"{START}#include <cassert>\n#include <cstdlib>\n"
        'int main() { fputs("<i>debug\\n", stderr); system("pause"); puts("on"); assert(1 > 2); }'
    )
    said = run_main(with_files(tmp_path, main_dot_cpp=program, sample_output_dot_txt="on\n"))
    assert SAME in said and "keyboard" not in said and "A right output" not in said
    printed, complained = visitor.page.locator("#result details pre").all_text_contents()
    debug, pause, failed = complained.splitlines()
    assert (printed, debug) == ("on\n", "<i>debug")
    assert 'system("pause") is skipped' in pause and "1 > 2" in failed


def test_no_flag_is_advised_and_an_edit_outdates_the_output(
    run_main, visitor, browser, tmp_path, golden
):
    only_in_chromium(browser, "the comparison is the same in any browser")
    program = f'{START}int main() {{ puts("one"); }}'
    said = run_main(with_files(tmp_path, main_dot_cpp=program, sample_output_dot_txt="two\r\n"))
    golden(said, 1)
    assert "--" not in said and "saved" not in said
    assert visitor.page.is_hidden("#outdated-output")
    visitor.at_the_end("#source").type("//")
    assert visitor.page.is_visible("#outdated-output")
    visitor.page.click("#show-report")
    assert visitor.page.is_hidden("#outdated-output")


@pytest.mark.parametrize(
    ("statement", "facts"),
    [
        ("int* p = nullptr; return *p;", ["main.cpp:{line}", "null pointer"]),
        ("for (;;);", ["main.cpp:{line}", "10 seconds"]),
        ('for (;;) printf("%900d", 1);', ["1 MiB"]),
        ('for (;;) fprintf(stderr, "%900d", 1);', ["1 MiB"]),
        ("for (char c = 0; c != 'q'; c = getchar()) puts(\"Again?\");", ["keyboard"]),
        ("Tetris(2).print();", ["Tetris::print", "Copy"]),
        ("try { throw 1; } catch (int) {}", ["catch never"]),
        ("Tetris t(2); t.add_peice();", ["main.cpp:{line}:16: error", "'add_peice'"]),
    ],
)
def test_a_program_that_goes_wrong(run_main, browser, tmp_path, statement, facts):
    only_in_chromium(browser, "the checks have the second browser's traps")
    said = run_main(with_files(tmp_path, main_dot_cpp=f"{START}int main() {{\n{statement}\n}}\n"))
    line = line_of(tmp_path / "a/main.cpp", statement)
    assert_facts(said, *(each.format(line=line) for each in facts))
