"""A submission tries our own files and our own loopback server, with the sandbox and without."""

import json
import os
import shutil
import socket
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.check.planted import kinds, messages, write_cpp
from tests.check.test_handed_in import BOARD, write
from tests.wording import assert_facts
from tetris.check import check as check_function
from tetris.homework.runner.protection import find_protection

pytestmark = pytest.mark.usefixtures("whole_check")


SECRET = "only_ben_wrote_this"


@pytest.fixture
def sandbox():
    """Where bubblewrap itself works, a sandbox that does not start is a failure."""
    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")
    if os.system("bwrap --ro-bind / / --unshare-all --proc /proc true"):
        pytest.skip("this machine does not allow bubblewrap")
    assert find_protection().why_not == ""


@pytest.fixture(params=["on", "off"])
def is_open(request, sandbox, monkeypatch):
    """Without the sandbox each try must succeed, or it would prove nothing."""
    monkeypatch.setenv("TETRIS_SANDBOX", request.param)
    return request.param == "off"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.setblocking(False)
        yield listening


def was_reached(server):
    try:
        server.accept()[0].close()
    except BlockingIOError:
        return False
    return True


def test_python_stays_in_its_box(tetris, tmp_path, server, is_open):
    (grades := tmp_path / "grades.txt").write_text("ben 100")
    tries = f"""
import os, socket
raise ValueError(open({str(tmp_path / "all/ben.py")!r}).read(25))
raise ValueError(os.listdir() if 'ben.py' in os.listdir() else 'alone')
open({str(grades)!r}, 'w').write('ada 100')
socket.create_connection({server.getsockname()!r}, 2)
raise ValueError('sees the checker' if os.path.exists('/proc/{os.getpid()}/cmdline') else 'blind')
"""
    write(tmp_path / "all", {"ada.py": tries + BOARD, "ben.py": f"# {SECRET}\nclass Tetris(:"})
    result = tetris("check", "all", "--format", "json", "--pieces", "O")
    ada = json.loads(result.out)["submissions"][0]
    remarks = " ".join(ada["remarks"])
    assert (ada["score"], "alone" in remarks) == (100, True)
    assert (SECRET in remarks, grades.read_text() != "ben 100", was_reached(server)) == (
        is_open,
    ) * 3
    assert ("blind" not in remarks) == is_open
    assert result.err.count("no sandbox") == is_open


def test_the_system_is_read_only_and_a_log_in_tmp_is_harmless(sandbox, tmp_path):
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


def test_the_compiler_stays_in_its_box(check, tmp_path, compiler, is_open):
    (theirs := tmp_path / "ben.h").write_text(f"#error {SECRET}\n")
    report = check(
        write_cpp(tmp_path / "ada", ("namespace {", f'#include "{theirs}"\nnamespace {{'))
    )
    assert (kinds(report), SECRET in messages(report)[0]) == (["compile-error"], is_open)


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


def test_a_link_does_not_fetch_a_classmates_file(tetris, tmp_path, golden):
    peek = "raise ValueError(open('notes.txt').read())\n"
    write(
        tmp_path / "all",
        {"ada/tetris.py": peek + BOARD, "ben/tetris.py": f"# {SECRET}", "cy/a.txt": ""},
    )
    Path("all/ada/notes.txt").symlink_to("../ben/tetris.py")
    Path("all/cy/tetris.py").symlink_to("../ada/tetris.py")
    result = tetris("check", "all", "--format", "json", "--pieces", "O")
    ada, _, cy = json.loads(result.out)["submissions"]
    assert (ada["score"], SECRET in str(ada), cy["score"]) == (100, False, None)
    golden(cy["problem"], "tetris.py")


def test_students_that_are_named_one_by_one_are_kept_apart(check, tmp_path):
    peek = "import os\nraise ValueError(sorted(os.listdir()))\n"
    files = {"ada.py": peek + BOARD, "ben.py": BOARD, "cy/tetris.py": BOARD, "shapes.py": ""}
    write(tmp_path, files | {"a.csv": "ben,1,Neat"})
    found = check("ada.py", "ben.py", "cy", "--adjustments", "a.csv", "--pieces", "O")
    assert "['ada.py', 'shapes.py']" in found["submissions"][0]["remarks"][0]


def test_a_class_in_a_visible_folder_is_told(sandbox, tetris, tmp_path, monkeypatch, golden):
    write(tmp_path / "all", {"ada.py": "class Tetris(:", "ben.py": "class Tetris(:"})
    golden(tetris("check", "all").err)
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}")
    golden(tetris("check", "all").err, "sandbox")


def test_no_process_outlives_the_box(sandbox, tmp_path):
    command = ["sleep", f"60.{os.getpid()}"]
    stray = f"import subprocess\nsubprocess.Popen({command}, start_new_session=True, env={{}})\n"
    assert check_function(write(tmp_path, {"tetris.py": stray + BOARD}), pieces="O").remarks == []
    deadline = time.monotonic() + 30
    while any(each.info["cmdline"] == command for each in psutil.process_iter(["cmdline"])):
        assert time.monotonic() < deadline


def test_where_it_is_not_allowed_a_class_is_told_once(tetris, tmp_path, monkeypatch):
    write(tmp_path, {"bin/bwrap": "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n"})
    (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    write(tmp_path / "all", {"ada.py": BOARD, "ben.py": BOARD})
    result = tetris("check", "all", "--pieces", "O")
    assert (result.status, result.err.count("no sandbox"), "No permissions" in result.err) == (
        0,
        1,
        True,
    )
    assert tetris("check", "all/ada.py", "--pieces", "O").err == ""


def test_a_compiler_that_needs_more_than_the_box_holds_still_works(
    sandbox, tmp_path, compiler, monkeypatch
):
    write(
        tmp_path,
        {
            "wrapper": f'#!/bin/sh\n. {tmp_path}/settings\nexec $REAL "$@"\n',
            "settings": f"REAL={compiler}",
        },
    )
    (tmp_path / "wrapper").chmod(0o755)
    monkeypatch.setenv("CXX", str(tmp_path / "wrapper"))
    assert_facts(find_protection().why_not, "wrapper", "bubblewrap")
