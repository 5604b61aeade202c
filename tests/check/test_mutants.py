"""The benchmark of mutants: its operators, judges and figures, and a small sample of it."""

import shutil
from collections import Counter
from functools import cache
from itertools import islice

import pytest

from tests.mutants import campaign
from tests.mutants.boards import CPP_BOARDS, PYTHON_BOARDS
from tests.mutants.campaign import Mutant, results, shares
from tests.mutants.confirm import confirms, replay, step_of
from tests.mutants.figures import Outcome, figures, remarks
from tests.mutants.games import drop, new
from tests.mutants.judges import Judges, Verdict, compiles, run
from tests.mutants.operators import Edit, all_edits, shuffled_edits
from tests.mutants.pairs import Change, cancel, write
from tests.mutants.steps import Step

CPP, BRANCHES, TABLES = CPP_BOARDS
PYTHON, LOOPS = PYTHON_BOARDS


def require_tools():
    if not (shutil.which("g++") and shutil.which("valgrind")):
        pytest.skip("the judges need g++ and Valgrind")


@pytest.fixture(scope="module")
def judges(tmp_path_factory, compiler):
    @cache
    def judges_of(board):
        if board.is_cpp:
            require_tools()
        return Judges(board, tmp_path_factory.mktemp("judges"))

    return judges_of


def planted(board, old, new):
    assert old in board.source
    return board.source.replace(old, new, 1)


@pytest.mark.parametrize(
    ("operator", "before", "after"),
    [
        ("comparison", "if (a < b) f();", "if (a <= b) f();"),
        ("off by one", "a[i] = 0;", "a[i + 1] = 0;"),
        ("off by one", "a[i - 1] = 0;", "a[i] = 0;"),
        ("constant", "a = 9;", "a = 10;"),
        ("arithmetic", "a = b + c;", "a = b - c;"),
        ("logic", "if (a && b) f();", "if (a || b) f();"),
        ("half a condition", "if (a > 0 && b) f();", "if (b) f();"),
        ("character", "a = ' ';", "a = '.';"),
        ("variable", "a[i] = b;", "a[b] = b;"),
        ("deleted statement", "f();  // why", "  // why"),
        ("repeated statement", "f();", "f(); f();"),
        ("dropped initialiser", "int a = 0;", "int a;"),
        ("dropped initialiser", "a = new int[n]();", "a = new int[n];"),
        ("delete for delete[]", "delete [] a;", "delete a;"),
        ("new T(n) for new T[n]", "a = new char[h[i]];", "a = new char(h[i]);"),
    ],
)
def test_cpp_operators(operator, before, after):
    assert Edit(operator, 2, f"  {before}", f"  {after}") in all_edits(f"{{\n  {before}\n}}", True)


def test_a_deleted_python_statement_leaves_a_body():
    edits = all_edits("if a:\n    f()\n", False)
    assert [edit.after for edit in edits if edit.operator == "deleted statement"] == ["    pass"]


def test_only_live_code_is_edited():
    assert all_edits("// a < 1;\n#include <a>\n#ifdef B\n  a = 1;\n#endif\n", True) == []
    assert all_edits('"""a < 1"""\n# a < 1\n"a < 1"\n', False) == []


@pytest.mark.parametrize("board", CPP_BOARDS + PYTHON_BOARDS, ids=lambda b: b.name)
def test_every_edit_changes_its_own_line_alone(board):
    source = board.source
    lines = source.split("\n")
    for edit in all_edits(source, board.is_cpp)[::20]:
        pairs = enumerate(zip(lines, edit.applied_to(source).split("\n"), strict=True), 1)
        assert [number for number, (old, new) in pairs if old != new] == [edit.line]


def test_the_seed_decides_the_edits():
    first, again, other = (list(shuffled_edits(CPP.source, True, seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert Counter(first) == Counter(set(other))


def test_an_operator_with_many_places_is_drawn_no_more_often():
    def share_of_swaps(edits):
        return [edit.operator for edit in edits].count("variable") / len(edits)

    assert share_of_swaps(all_edits(CPP.source, True)) > 0.5
    assert share_of_swaps(list(islice(shuffled_edits(CPP.source, True, 1), 100))) < 0.2


@pytest.mark.parametrize("board", [TABLES, LOOPS], ids=["cpp", "python"])
def test_what_does_not_compile_is_noticed(board, compiler):
    if board.is_cpp:
        require_tools()
    assert compiles(board, board.source)
    assert not compiles(board, planted(board, " = 0", " = = 0"))


def test_mutants_are_shared_among_the_boards():
    assert dict(shares(7, 1)) == {CPP: 3, BRANCHES: 2, TABLES: 2, PYTHON: 1}


@pytest.mark.parametrize("board", [BRANCHES, TABLES, LOOPS], ids=lambda b: b.name)
def test_the_checker_gives_the_correct_boards_full_marks(board, check, tmp_path, compiler):
    report = check(board.write(tmp_path / "board", board.source), "--strict")
    assert (report["score"], report["findings"]) == (100, [])


@pytest.mark.parametrize("board", [*CPP_BOARDS, *PYTHON_BOARDS], ids=lambda b: b.name)
def test_the_judges_pass_the_correct_boards(judges, board):
    assert judges(board).verdict(board.source) == Verdict(None, [])


@pytest.mark.parametrize(
    ("old", "new", "objections"),
    [
        ("delete[] buffer;", "", ["Valgrind: leak", "LeakSanitizer"]),
        ("char[kept]", "char[kept - 1]", ["Valgrind: Invalid write", "heap-buffer-overflow"]),
        ("int[rows]()", "int[rows]", ["Valgrind: Conditional jump"]),
        ("delete[] filled", "delete filled", ["Valgrind: Mismatched", "alloc-dealloc-mismatch"]),
        ("LENGTHS[kind]", "LENGTHS[kind + 8]", ["UBSan: index"]),
    ],
)
def test_the_judges_catch_memory_mistakes(judges, old, new, objections):
    verdict = judges(TABLES).verdict(planted(TABLES, old, new))
    assert verdict.is_memory_mistake
    for objection in objections:
        assert objection in " ".join(verdict.objections)


@pytest.mark.parametrize(
    ("board", "old", "new", "difference"),
    [
        (TABLES, "int level = 0", "int level = 1", "expected"),
        (TABLES, "this != &other", "true", "t assign t"),
        (TABLES, "> 0) ++span;", "> 0);", "it hangs"),
        (LOOPS, "base = 0", "base = 1", "expected"),
        (LOOPS, "self.data[i][:]", "self.data[i]", "expected"),
        (LOOPS, "count = 0", "pass", "UnboundLocalError"),
        (PYTHON, "h % 10", "h % 9", "t print"),
    ],
)
def test_the_judges_catch_wrong_boards(judges, board, old, new, difference, monkeypatch):
    if difference == "it hangs":
        monkeypatch.setattr("tests.mutants.judges.VALGRIND_SECONDS", 1)
    verdict = judges(board).verdict(planted(board, old, new))
    assert difference in verdict.difference
    assert not verdict.is_memory_mistake


def test_a_judged_program_leaves_no_file_where_the_benchmark_was_started(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(["sh", "-c", "echo O >log; cat log"], "").output == "O\n"
    assert list(tmp_path.iterdir()) == []


def test_only_an_index_error_is_a_memory_mistake_in_python(judges):
    assert judges(LOOPS).verdict(planted(LOOPS, "old[j + 1]", "old[j + 2]")).is_memory_mistake
    kept = judges(PYTHON).verdict(planted(PYTHON, "0, None, None", "0, None, self._data"))
    assert kept.is_faulty
    assert not kept.is_memory_mistake


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("Tetris t(12);", Step("t", "new", (12,))),
        ("t = Tetris(2)  # put right by the checker", Step("t", "new", (2,), put_right=True)),
        ("t.add_piece('J', 90, 3);", Step("t", "add_piece", ("J", 90, 3))),
        ("assert(u.count_squares() == 4);", Step("u", "count_squares")),
        ("Tetris u(t);", Step("u", "copy", ("t",))),
        ("u = t.copy()", Step("u", "copy", ("t",))),
        ("t = u;", Step("t", "assign", ("u",))),
        ("t.destroy();  // the destructor", Step("t", "destroy")),
    ],
)
def test_lines_of_scripts(line, step):
    assert step_of(line) == step


def test_a_line_that_is_not_understood_is_not_skipped():
    with pytest.raises(ValueError, match="cannot read"):
        step_of("swap(t, u);")


RIGHT = "  // put right by the checker"
NEW, DROP, CLEAR = "Tetris t(2);", "t.add_piece('J', 0, 0);", "t.remove_full_rows();"
LEAK = ("delete[] buffer;", "")
UNSET_AIR = ("memset(column, ' ', start);", "")
UNSET_HEIGHTS = ("memset(heights, 0, w * sizeof(int));", "")


@pytest.mark.parametrize(
    ("edit", "lines", "confirmed"),
    [
        (("", ""), [NEW, DROP, "Tetris u(t);", CLEAR, "t = u;", "u.destroy();"], []),
        (LEAK, [NEW, DROP, CLEAR], ["leak"]),
        (LEAK, [NEW, DROP], []),
        (LEAK, [NEW, DROP + RIGHT, CLEAR], ["leak"]),
        (LEAK, [NEW, DROP, CLEAR + RIGHT, DROP], []),
        (UNSET_AIR, [NEW, "t.add_piece('T', 90, 0);"], ["uninitialised"]),
        (UNSET_HEIGHTS, [NEW + RIGHT, DROP], []),
    ],
)
def test_only_a_script_that_shows_the_mistake_confirms_it(judges, edit, lines, confirmed):
    seen = replay(judges(TABLES), planted(TABLES, *edit), "\n".join(lines))
    assert [kind for kind in ("leak", "uninitialised") if confirms(seen, kind)] == confirmed


def test_confirming_in_python(judges):
    source = planted(PYTHON, "range(self._heights[c]):", "range(self._heights[c] * 2):")
    script = "t = Tetris(2)\nt.add_piece('O', 0, 0)  # put right by the checker\n"
    assert not confirms(replay(judges(PYTHON), source, script), "out-of-bounds")
    seen = replay(judges(PYTHON), source, script + "t.add_piece('O', 0, 0)\n")
    assert confirms(seen, "out-of-bounds")
    assert not confirms(seen, "leak")


CLEAN, WRONG, LEAKY = Verdict(None, []), Verdict("differs", []), Verdict(None, ["Valgrind: leak"])


def finding(line, severity="error", file="tetris.cpp"):
    source = line and {"file": file, "line": line}
    return {"kind": "leak", "severity": severity, "message": "A leak.", "source": source}


def outcome(verdict, *findings, slowdown=1, unconfirmed=(), score=50):
    """Of an edit on line 20."""
    passed = score is not None and all(each["severity"] == "note" for each in findings)
    report = {"passed": passed, "score": score, "findings": findings}
    return Outcome(Mutant(CPP, Edit("", 20, "a", "b")), verdict, report, slowdown, unconfirmed)


def missed_targets(*outcomes):
    return [figure for figure, met in figures(outcomes) if not met]


def test_near_means_the_first_error_within_three_lines_of_the_same_file():
    assert outcome(WRONG, finding(1, "note"), finding(17), finding(90)).is_near
    assert outcome(WRONG, finding(23)).is_near
    assert not outcome(WRONG, finding(24), finding(20)).is_near
    assert not outcome(WRONG, finding(20, file="tetris.h")).is_near
    assert not outcome(WRONG, finding(None)).is_near


def test_each_target_can_be_missed():
    good = outcome(LEAKY, finding(20))
    far = outcome(WRONG, finding(90))
    listed = outcome(Verdict(None, ["AddressSanitizer: stack-buffer-overflow"]))
    assert missed_targets(good, good, far, outcome(CLEAN), listed) == []
    assert missed_targets(good, outcome(LEAKY), outcome(WRONG, finding(20, "note")), listed) == [
        "(a) faulty and passed: 2, and 1 of a listed kind"
    ]
    assert missed_targets(good, outcome(CLEAN, finding(20), unconfirmed=[finding(20)])) == [
        "(b) memory errors not confirmed: 1 of 2"
    ]
    assert missed_targets(good, good, good, outcome(LEAKY, finding(90))) == [
        "(c) within three lines, memory mistakes: 3 of 4, 75.0%"
    ]
    assert missed_targets(good, far) == ["(c) within three lines, all: 1 of 2, 50.0%"]
    assert missed_targets(good, outcome(CLEAN), outcome(WRONG, finding(20), finding(90))) == [
        "(d) errors for each failed mutant: 1.50"
    ]
    assert missed_targets(good, outcome(CLEAN, slowdown=16)) == [
        "slowest check: 16.0 times the correct board's"
    ]
    assert missed_targets(good, outcome(WRONG, score=None)) == ["mutants without a grade: 1"]


@pytest.mark.slow
def test_a_rerun_checks_again_and_judges_nothing_again(tmp_path, monkeypatch):
    invented = finding(1) | {"script": "t = Tetris(1)\n"}
    report = {"passed": False, "score": 0, "findings": [invented]}
    monkeypatch.setattr(campaign.Campaign, "time_correct_board", lambda _: 2)
    monkeypatch.setattr(campaign, "check", lambda _: (report, 4))
    (first,) = results(seed=1, cpp=0, python=1, keep=tmp_path)
    assert (first.slowdown, first.unconfirmed) == (2, [invented])
    assert "not confirmed: A leak." in remarks(first)

    folder = tmp_path / first.mutant.name
    campaign.save(folder / "verdict.json", {"difference": "kept", "objections": []})
    campaign.save(folder / "replays.json", {invented["script"]: {"objections": ["a leak"]}})
    monkeypatch.setattr(campaign, "check", lambda _: (report, 6))
    (second,) = results(seed=1, cpp=0, python=1, keep=tmp_path)
    assert (second.verdict.difference, second.slowdown, second.unconfirmed) == ("kept", 3, [])


@pytest.mark.parametrize(("board", "count"), [(BRANCHES, 1), (TABLES, 2), (LOOPS, 2)])
def test_a_sample_has_no_miss_and_no_false_alarm(board, count, tmp_path, compiler, whole_check):
    if board.is_cpp:
        require_tools()
    sample = campaign.Campaign(board, tmp_path / "mutants", tmp_path)
    for mutant in islice(sample.draw(seed=1), count):
        result = sample.outcome(mutant, correct_seconds=float("inf"))  # time is not judged here
        assert result.report["score"] is not None, str(result)
        assert not result.is_missed, (str(result), *remarks(result))
        assert not result.unconfirmed, (str(result), *remarks(result))


@pytest.mark.slow
def test_two_edits_cancel_only_if_they_make_a_game_right(tmp_path, monkeypatch):
    game = [new(2), drop("O", 0, 0), Step("t", "remove_full_rows")]
    monkeypatch.setattr("tests.mutants.pairs.all_games", lambda _: [game])

    def change(old, new):
        [(number, line)] = [e for e in enumerate(PYTHON.source.split("\n"), 1) if old in e[1]]
        return Change(new, {number: line.replace(old, new)})

    twice = change("removed += 1", "removed += 2")
    one = write(PYTHON, [twice], tmp_path / "one")
    for name, cancels in (("removed // 2", True), ("removed * 3", False)):
        folder = tmp_path / str(cancels)
        both = write(PYTHON, [twice, change("return removed", f"return {name}")], folder / "both")
        assert cancel(PYTHON, one, both, folder / "scratch") is cancels
