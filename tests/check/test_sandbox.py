"""A submission tries our own files and our own loopback server, in each sandbox and without."""

import ctypes
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.check.planted import write_cpp
from tests.check.test_handed_in import BOARD, BODY, HEADER, PYTHON_LAYOUTS, ROWS_FILE, SPLIT, write
from tests.wording import assert_facts
from tetris.check import MachineError
from tetris.check import check as check_function
from tetris.homework.runner.file_choice.neighbours import with_its_code
from tetris.homework.runner.process import subprocesses
from tetris.homework.runner.process.sandbox import landlock
from tetris.homework.runner.process.sandbox.kinds import Landlock
from tetris.homework.runner.protection import find_protection

pytestmark = pytest.mark.usefixtures("whole_check")


SECRET = "only_ben_wrote_this"
KINDS = ["bubblewrap", "Landlock"]
REFUSAL = "echo 'bwrap: loopback: Failed RTM_NEWADDR' >&2; exit 1"  # as on Ubuntu 24.04
ROWS = "        removed = 0\n"


def stand_in(tmp_path, monkeypatch, program, script):
    write(tmp_path, {f"bin/{program}": f"#!/bin/sh\n{script}\n"})
    (tmp_path / "bin" / program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")


def use(kind, tmp_path, monkeypatch):
    """Where the machine has this kind, a sandbox that does not start is a failure."""
    if kind == "bubblewrap":
        if not shutil.which("bwrap") or os.system(
            "bwrap --ro-bind / / --unshare-all --proc /proc true"
        ):
            pytest.skip("this machine does not allow bubblewrap")
    elif sys.platform != "linux" or ctypes.CDLL(None).syscall(444, 0, 0, 1) < 3:
        pytest.skip("this machine lacks Landlock")
    else:
        stand_in(tmp_path, monkeypatch, "bwrap", REFUSAL)
    assert find_protection().sandbox.name == kind


@pytest.fixture(params=KINDS)
def sandbox(request, tmp_path, monkeypatch):
    use(request.param, tmp_path, monkeypatch)
    return request.param


@pytest.fixture(params=[*KINDS, "off"])
def is_open(request, tmp_path, monkeypatch):
    """Without a sandbox each try must succeed, or it would prove nothing."""
    if request.param == "off":
        monkeypatch.setenv("TETRIS_SANDBOX", "off")
    else:
        use(request.param, tmp_path, monkeypatch)
    return request.param == "off"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.setblocking(False)
        yield listening


@pytest.fixture
def letterbox():
    with socket.socket(type=socket.SOCK_DGRAM) as waiting:
        waiting.bind(("127.0.0.1", 0))
        yield waiting


def was_reached(server):
    try:
        server.accept()[0].close()
    except BlockingIOError:
        return False
    return True


def test_python_stays_in_its_box(tetris, tmp_path, server, letterbox, is_open):
    (grades := tmp_path / "grades.txt").write_text("ben 100")
    grades.chmod(0o644)
    tries = f"""
import os, socket
raise ValueError(open({str(tmp_path / "all/ben.py")!r}).read(25))
raise ValueError(os.listdir() if 'ben.py' in os.listdir() else 'alone')
open({str(grades)!r}, 'w').write('ada 100')
socket.create_connection({server.getsockname()!r}, 2)
raise ValueError(open('/proc/{os.getpid()}/cmdline').read() and 'sees the checker')
os.kill({os.getpid()}, 0); raise ValueError('can signal it')
os.chmod({str(grades)!r}, 0o600)
os.truncate({str(grades)!r}, 3)
socket.socket(type=socket.SOCK_DGRAM).sendto(b'ada', {letterbox.getsockname()!r})
"""
    write(tmp_path / "all", {"ada.py": tries + BOARD, "ben.py": f"# {SECRET}\nclass Tetris(:"})
    result = tetris("check", "all", "--format", "json", "--pieces", "O")
    ada = json.loads(result.out)["submissions"][0]
    remarks = " ".join(ada["remarks"])
    assert (ada["score"], "alone" in remarks) == (100, True)
    assert (SECRET in remarks, grades.read_text() != "ben 100", was_reached(server)) == (
        is_open,
    ) * 3
    assert ("sees the checker" in remarks, "can signal it" in remarks) == (is_open,) * 2
    assert (grades.stat().st_mode & 0o777 != 0o644) == is_open
    assert bool(select.select([letterbox], [], [], 0)[0]) == is_open
    assert result.err.count("not confined") == is_open


def test_before_landlock_guards_signals_the_filter_does(tmp_path, monkeypatch):
    use("Landlock", tmp_path, monkeypatch)
    code = f"import os, runpy; runpy.run_path({landlock.__file__!r})['confine']('.', [], 4)\n"
    code += "try: os.kill(os.getppid(), 0)\nexcept PermissionError: print('refused')"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"refused\n"


@pytest.mark.parametrize("command", [["run"], ["trace", "--format", "json"]])
def test_run_and_trace_have_the_same_box(tetris, tmp_path, is_open, command):
    write(tmp_path, {"ada/tetris.py": f"open({str(tmp_path / 'litter')!r}, 'w')\n{BOARD}"})
    result = tetris(*command, "s", "--with", "ada", s="t = Tetris(2)")
    assert (result.status, result.err, Path("litter").exists()) == (0, "", is_open)


def test_a_whole_program_has_it_too(tetris, tmp_path, is_open, compiler):
    program = f"""#include <cstdio>
#include "tetris.h"
int main() {{ Tetris t(2); fopen("{tmp_path}/litter", "w"); puts(fopen("ben.h", "r") ? "seen" : "ok"); }}
"""
    result = tetris("run", "main.cpp", "--compile", **{"main.cpp": program, "ben.h": ""})
    assert (result.out, Path("litter").exists()) == ("ok\n", is_open)


def test_what_only_landlock_forbids_costs_no_point(tetris, tmp_path, monkeypatch, compiler):
    use("Landlock", tmp_path, monkeypatch)
    write(
        tmp_path,
        {"all/a/tetris.py": BOARD.replace(ROWS, f"        open('/tmp/a.log', 'a')\n{ROWS}")},
    )
    log = 'FILE* log = tmpfile(); fputs("x", log); fclose(log); int removed = 0;'
    write_cpp(
        tmp_path / "all/b",
        ("int removed = 0;", log),
        ("#include <cstring>", "#include <cstring>\n#include <cstdio>"),
    )
    needs = {"c": 'fopen("/proc/self/statm", "r")', "d": 'chmod(".", 0700) == 0'}
    for name, need in needs.items():
        write_cpp(
            tmp_path / "all" / name,
            ("int removed = 0;", f"static bool works = {need}; int removed = !works;"),
            ("#include <cstring>", "#include <cstring>\n#include <cstdio>\n#include <sys/stat.h>"),
        )
    found = json.loads(tetris("check", "all", "--format", "json", "--pieces", "O").out)
    assert [each["score"] for each in found["submissions"]] == [None] * 4


def test_the_system_is_read_only_and_a_log_in_tmp_is_harmless(tmp_path, monkeypatch):
    use("bubblewrap", tmp_path, monkeypatch)
    litter = Path(sys.prefix, "lib", f"litter-{os.getpid()}")
    logs = "        for tmp in ('/tmp', '/var/tmp'): open(f'{tmp}/tetris-test.log', 'a').close()\n"
    board = f"open({str(litter)!r}, 'w')\n" + BOARD.replace(
        "        removed = 0\n", logs + "        removed = 0\n"
    )
    report = check_function(write(tmp_path, {"tetris.py": board}), pieces="O")
    assert (report.score, litter.exists(), Path("/tmp/tetris-test.log").exists()) == (
        100,
        False,
        False,
    )
    assert "Read-only file system" in " ".join(report.remarks)


def test_the_compiler_stays_in_its_box(tetris, tmp_path, compiler, is_open):
    (theirs := tmp_path / "ben.h").write_text(f"#error {SECRET}\n")
    result = tetris(
        "check", write_cpp(tmp_path / "ada", ("namespace {", f'#include "{theirs}"\nnamespace {{'))
    )
    assert (SECRET in result.out + result.err) == is_open
    assert is_open or str(theirs) in result.out or "Landlock forbids" in result.err


def test_cpp_stays_in_its_box(check, tmp_path, compiler, server, is_open):
    tries = f"""#include <arpa/inet.h>
#include <cstdio>
static int tried = [] {{
  if (FILE* file = fopen("{tmp_path}/litter", "w")) fclose(file);
  sockaddr_in to = {{AF_INET, htons({server.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to);
}}();
namespace {{"""
    report = check(write_cpp(tmp_path / "ada", ("namespace {", tries)), "--pieces", "O")
    assert (report["score"], (tmp_path / "litter").exists(), was_reached(server)) == (
        100,
        is_open,
        is_open,
    )


@pytest.mark.parametrize("paths", [["all"], ["all/ada", "all/ben", "all/cy"]])
def test_a_link_does_not_fetch_a_classmates_file(tetris, tmp_path, golden, paths):
    peek = "raise ValueError(open('notes.txt').read())\n"
    write(
        tmp_path / "all",
        {"ada/tetris.py": peek + BOARD, "ben/tetris.py": f"# {SECRET}", "cy/a.txt": ""},
    )
    Path("all/ada/notes.txt").symlink_to("../ben/tetris.py")
    Path("all/cy/tetris.py").symlink_to("../ada/tetris.py")
    result = tetris("check", *paths, "--format", "json", "--pieces", "O")
    ada, _, cy = json.loads(result.out)["submissions"]
    assert (ada["score"], SECRET in str(ada), cy["score"]) == (100, False, None)
    golden(cy["problem"], "tetris.py")


def test_a_named_file_brings_only_its_own_code(check, tmp_path):
    (tmp_path / "linked.py").symlink_to(__file__)
    peek = "import os  # linked ben cy shapes grades.csv\nraise ValueError(sorted(os.listdir()))\n"
    files = {"ada.py": peek + BOARD, "ben.py": BOARD, "cy/tetris.py": BOARD, "cy/shapes.py": ""}
    write(tmp_path, files | {"shapes.py": "", "unrelated.py": "", "grades.csv": "ben,90"})
    assert "['ada.py', 'shapes.py']" in check("ada.py", "--pieces", "O")["remarks"][0]


def test_a_named_cpp_file_brings_its_other_parts(tmp_path):
    files = SPLIT | {"rows.cpp": ROWS_FILE, "ben.cpp": BODY + "//", "ben.h": "", "e.csv": ""}
    write(tmp_path, files | {"cy/tetris.cpp": BODY, "cy/tetris.h": HEADER})
    (tmp_path / "tetris.cpp").write_text(SPLIT["tetris.cpp"])
    assert with_its_code(tmp_path / "tetris.cpp").names[0] == "tetris.cpp"
    for name in ("ben.cpp", "cy/tetris.cpp"):
        assert name not in with_its_code(tmp_path / "tetris.cpp").names
        (tmp_path / name).rename(tmp_path / f"{name[:-4]}_old.cpp")
    assert with_its_code(tmp_path / "tetris.cpp").names == ["tetris.cpp", "rows.cpp", "tetris.h"]


def test_a_class_that_needs_what_is_withheld_loses_no_point(tetris, check, tmp_path, golden):
    files = PYTHON_LAYOUTS["a data file"][0]
    guarded = files["tetris.py"].replace("import json", "import json, os")
    guarded = guarded.replace("json'))", "json')) if os.path.exists('pieces.json') else {}")
    write(tmp_path / "a", files | {"tetris.py": guarded})
    result = tetris("check", "a/tetris.py", "--pieces", "O")
    assert (result.status, result.out, check("a", "--pieces", "O")["score"]) == (2, "", 100)
    golden(result.err, "pieces.json")
    golden(tetris("run", "s", "--with", "a/tetris.py", s="t = Tetris(2)").err, "pieces.json")


def test_a_class_in_a_visible_folder_is_refused(sandbox, tetris, tmp_path, monkeypatch, golden):
    write(tmp_path / "all", {"ada.py": "class Tetris(:", "ben.py": "class Tetris(:"})
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}")
    result = tetris("check", "all")
    assert (result.status, result.out) == (2, "")
    golden(result.err, "sandbox")


# Each is bounded, so that it does no harm if the limit should fail.
GREEDY = {
    "processes": "for _ in range(100):\n    if not os.fork():\n        os.fork() or time.sleep(7)\n        os._exit(0)\n    os.wait()",
    "scratch space": "for n in range(6):\n    open(f'{n}', 'wb').write(b'x' * 50_000_000)",
    "deleted scratch space": "kept = [tempfile.TemporaryFile() for _ in range(6)]\nfor each in kept: each.write(b'x' * 50_000_000)",
    "in /tmp, scratch space": "for n in range(6):\n    open(f'/tmp/{n}', 'wb').write(b'x' * 50_000_000)",
    "scratch files": "for n in range(10_001): open(f'{n}', 'w').close()",
}


def test_one_submission_cannot_cost_others_their_grades(sandbox, tetris, tmp_path):
    names = [name for name in GREEDY if "/tmp" not in name or sandbox == "bubblewrap"]
    files = {
        f"{number}.py": f"import os, tempfile, time\n{GREEDY[name]}\ntime.sleep(7)\n{BOARD}"
        for number, name in enumerate(names)
    }
    write(tmp_path / "all", files | {"modest.py": BOARD})
    result = tetris("check", "all", "--format", "json", "--pieces", "O")
    *greedy, modest = json.loads(result.out)["submissions"]
    assert modest["score"] == 100
    for name, report in zip(names, greedy, strict=True):
        assert report["score"] is None and " ".join(name.split()[-2:]) in report["problem"]


def test_a_sandbox_that_is_being_built_is_no_excess(tmp_path, monkeypatch):
    """Its /tmp changes meanwhile, so the machine's own could be measured in its place."""
    use("bubblewrap", tmp_path, monkeypatch)
    monkeypatch.setattr("tetris.homework.runner.process.sandbox.watchdog._TICK_SECONDS", 0)
    with subprocesses.box(find_protection().sandbox) as folder:
        assert [subprocesses.start(["true"], folder).wait() for _ in range(150)] == [0] * 150


def test_the_memory_of_all_its_processes_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "tetris.homework.runner.process.sandbox.watchdog.MOST_MEMORY_MEGABYTES", 150
    )
    hogs = "import os, time\n[os.fork(), os.fork(), b'x' * 50_000_000, time.sleep(7)]\n"
    with pytest.raises(MachineError, match="150 MiB of memory"):
        check_function(write(tmp_path, {"tetris.py": hogs + BOARD}), pieces="O")


def test_no_process_outlives_the_box(sandbox, tmp_path):
    command = ["sleep", f"60.{os.getpid()}"]
    stray = f"import subprocess\nsubprocess.Popen({command}, env={{}}, start_new_session=LEAVES)\n"
    strays = stray.replace("LEAVES", "False") + stray.replace("LEAVES", "True")
    report = check_function(write(tmp_path / "a", {"tetris.py": strays + BOARD}), pieces="O")
    assert len(report.remarks) == (sandbox == "Landlock")  # which refuses the second
    deadline = time.monotonic() + 30
    while any(each.info["cmdline"] == command for each in psutil.process_iter(["cmdline"])):
        assert time.monotonic() < deadline


def test_with_neither_a_class_is_refused_and_one_submission_is_told(
    tetris, tmp_path, monkeypatch, golden
):
    stand_in(tmp_path, monkeypatch, "bwrap", REFUSAL)
    monkeypatch.setattr(
        Landlock, "command", lambda *_: ["sh", "-c", "echo 'landlock: too old' >&2; exit 1"]
    )
    mark = tmp_path / "ran"
    write(
        tmp_path / "all", dict.fromkeys(["ada.py", "ben.py"], f"open({str(mark)!r}, 'w')\n{BOARD}")
    )
    result = tetris("check", "all", "--feedback", "out")
    assert (result.status, mark.exists(), Path("out").exists()) == (2, False, False)
    golden(result.err, "RTM_NEWADDR", "too old", "TETRIS_SANDBOX=off")
    for command in (["check", "--pieces", "O"], ["run", "s", "--with"]):
        result = tetris(*command, "all/ada.py", s="t = Tetris(2)")
        assert (result.status, result.err.count("not confined"), mark.exists()) == (0, 1, True)
    assert "not confined" in check_function("all/ada.py", pieces="O").remarks[-1]


def test_a_compiler_that_needs_more_than_the_box_holds_still_works(tmp_path, compiler, monkeypatch):
    use("bubblewrap", tmp_path, monkeypatch)
    write(
        tmp_path,
        {
            "wrapper": f'#!/bin/sh\n. {tmp_path}/settings\nexec $REAL "$@"\n',
            "settings": f"REAL={compiler}",
        },
    )
    (tmp_path / "wrapper").chmod(0o755)
    monkeypatch.setenv("CXX", str(tmp_path / "wrapper"))
    assert_facts(find_protection().why_not, "wrapper", "bubblewrap", "Landlock")
