"""What the machine does is never the student's fault: exit status 2, the limit, and no grade."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.check.planted import kinds, write_cpp, write_python
from tetris.homework.runner import time_limits
from tetris.homework.runner.cpp import installed
from tetris.homework.runner.process import pipe

pytestmark = pytest.mark.usefixtures("whole_check")


resource = pytest.importorskip("resource")
ROWS = "        removed = 0\n"


def wrapped(tmp_path, monkeypatch, compiler, script):
    wrapper = tmp_path / "wrapped++"
    wrapper.write_text(f'#!/bin/sh\n{script}\nexec {compiler} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("CXX", str(wrapper))


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        ('case "$*" in *adapter*) kill -9 $$;; esac', "a limit on memory"),
        ('case "$*" in *adapter*) ulimit -f 1;; esac', "file size"),
        ('case "$*" in *adapter*) ulimit -v 30000;; esac', "memory"),
        ('case "$*" in *sanitize*) sleep 60;; esac', "limit of 3 seconds"),
        ('case "$*" in *no-pie*) echo "ld: cannot find crt1.o"; exit 1;; esac', "cannot link"),
    ],
)
def test_a_compiler_that_is_stopped(tetris, tmp_path, monkeypatch, compiler, script, limit):
    monkeypatch.setattr(installed, "COMPILE_SECONDS", 3 if "sleep" in script else 60)
    wrapped(tmp_path, monkeypatch, compiler, script)
    result = tetris("check", write_cpp(tmp_path / "a"), "--format", "gradescope", "-o", "r.json")
    assert (result.status, Path("r.json").exists()) == (2, False)
    assert result.err.startswith("no grade: ") and limit in result.err


def test_a_real_limit_on_file_size(tmp_path, compiler):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    command = [sys.executable, "-m", "tetris", "check", write_cpp(tmp_path / "a")]
    result = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "no grade" in result.stderr


def test_a_thread_that_cannot_start_spoils_only_that_grade(tetris, tmp_path, golden):
    thread = "        import threading; threading.stack_size(2**33); threading.Thread().start()\n"
    paths = write_python(tmp_path / "a", (ROWS, thread + ROWS)), write_python(tmp_path / "b")
    result = tetris("check", *paths, "--format", "json")
    first, second = json.loads(result.out)["submissions"]
    assert (result.status, first["score"], first["findings"], second["score"]) == (2, None, [], 100)
    golden(first["problem"])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_worker_that_is_killed_spoils_only_that_grade(tetris, tmp_path, no_sandbox, golden):
    kill_the_worker = (
        "import os\n"
        "worker = int(open(f'/proc/{os.getppid()}/stat').read().split()[3])\n"
        f"if worker != {os.getpid()}: os.kill(worker, 9)\n"
        "os._exit(0)\n"
        "class Tetris"
    )
    first = write_python(tmp_path / "a", ("class Tetris", kill_the_worker))
    others = write_python(tmp_path / "b"), write_python(tmp_path / "c")
    result = tetris("check", first, *others, "--format", "json")
    reports = json.loads(result.out)["submissions"]
    assert (result.status, [each["score"] for each in reports]) == (2, [None, 100, 100])
    golden(reports[0]["problem"])


def test_a_paused_machine_is_no_hang(tmp_path, no_sandbox):
    """The class and the checker are both held up for longer than the limit."""
    pause = (
        "        import os, subprocess\n"
        "        if not CORNERS.get(0):\n"
        "            CORNERS[0] = checker = int(open('checker').read())\n"
        "            subprocess.run(f'sleep 0.1; kill -STOP {checker}; sleep 1.5; kill -CONT {checker}', shell=True)\n"
    )
    path = write_python(tmp_path / "a", (ROWS, pause + ROWS))
    program = (
        "import os, sys, tetris.cli, tetris.homework.runner.time_limits as time_limits; time_limits.CALL_SECONDS = 1;"
        "print(os.getpid(), file=open(sys.argv[1] + '/checker', 'w'));"
        "sys.exit(tetris.cli.main(['check', sys.argv[1], '--pieces', 'O']))"
    )
    assert (
        subprocess.run([sys.executable, "-c", program, path.parent], capture_output=True).returncode
        == 0
    )


def test_a_call_that_only_sleeps_is_a_hang(check, tmp_path, monkeypatch):
    monkeypatch.setattr(time_limits, "CALL_SECONDS", 0.4)
    path = write_python(tmp_path / "a", ("return self._width\n", "__import__('time').sleep(99)\n"))
    report = check(path)
    assert (kinds(report), report["score"]) == (["hang"], 95)
    assert "sleep(99)" in report["findings"][0]["source"]["text"]


def test_memory_is_weighed_where_ulimit_does_nothing(check, tmp_path, monkeypatch):
    monkeypatch.setattr(pipe, "ULIMIT_WORKS", False)
    monkeypatch.setattr(pipe.subprocesses, "start", without_prologue(pipe.subprocesses.start))
    monkeypatch.setattr(pipe, "MEMORY_BYTES", 100 * 2**20)
    # It is slower to allocate than a second try is allowed to be, as on a slow machine.
    hog = "from time import sleep; sleep(0.7); kept = b'x' * 2**27; sleep(99)\n"
    assert kinds(check(write_python(tmp_path / "a", ("return self._width\n", hog)))) == [
        "memory-limit"
    ]


def test_memory_that_runs_out_bit_by_bit_is_no_crash(check, tmp_path):
    hog = "kept = []\n        while True: kept.append([0] * 1000)\n"
    report = check(write_python(tmp_path / "a", ("return self._width\n", hog)))
    assert kinds(report) == ["memory-limit"]
    assert "kept.append" in report["findings"][0]["source"]["text"]


def without_prologue(start):
    return lambda *arguments, prologue, **options: start(*arguments, **options)


def test_a_damaged_cache_is_built_again(check, tmp_path, monkeypatch, compiler):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = write_cpp(tmp_path / "a")
    assert check(folder, "--pieces", "O")["passed"]
    [cached] = (tmp_path / "cache").rglob("driver-*")
    whole = cached.read_bytes()
    cached.write_bytes(whole[:-900])
    assert check(folder, "--pieces", "O")["passed"]
    assert len(cached.read_bytes()) == len(whole)


def test_an_unwritable_report_is_refused_before_any_work(tetris, tmp_path, no_sandbox):
    mark = tmp_path / "ran"
    path = write_python(tmp_path / "a", ("class Tetris", f"open({str(mark)!r}, 'w')\nclass Tetris"))
    result = tetris("check", path, "-o", "/proc/report.json" if Path("/proc").is_dir() else "/")
    assert (result.status, "cannot write" in result.err, mark.exists()) == (2, True, False)
