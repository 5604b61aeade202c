"""However much a mistake allocates, the checker reads only so much of it."""

import json
import os
import subprocess
import sys

import pytest

from tests.cases import EXAMPLES
from tests.check.planted import HEAVY, report_on, write_cpp, write_python
from tetris.homework.runner.time_limits import TimeLimits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's figures")

# A process's own peak, without that of the class, which is another process with its own limit.
MEASURED = """
import resource, sys
from tetris.cli import main
try:
    main(sys.argv[1:])
finally:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, file=sys.stderr)
"""


def megabytes_and_output(*arguments):
    command = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    return int(result.stderr.split()[-1]), result.stdout


@pytest.mark.parametrize("name", HEAVY)
@pytest.mark.parametrize("language", ["cpp", "python"])
def test_it_gets_a_grade_and_a_trace(whole_check, compiler, tmp_path, language, name):
    kind, in_cpp, in_python = HEAVY[name]
    folder = tmp_path / "a"
    path = write_cpp(folder, in_cpp) if language == "cpp" else write_python(folder, in_python)
    megabytes, output = megabytes_and_output("check", path, "--format", "json")
    report = json.loads(output)
    assert (report["findings"][0]["kind"], report["score"] > 40) == (kind, True)
    if kind == "wrong-squares":  # an O on an empty board is two rows tall
        assert "is 2000002, and should be 2" in report["findings"][0]["message"]
    assert megabytes < 500 and len(output) < 100_000

    page = tmp_path / "a.html"
    megabytes, _ = megabytes_and_output(
        "trace", EXAMPLES / "worked.tetris", "--with", path, "-o", page
    )
    assert megabytes < 500 and page.stat().st_size < 10_000_000


def test_a_case_hangs_once_though_rubbish_is_to_blame(whole_check, compiler, tmp_path, monkeypatch):
    stops, note = [], TimeLimits.note_stop
    monkeypatch.setattr(TimeLimits, "note_stop", lambda *each: stops.append(1) or note(*each))
    report = report_on(write_cpp(tmp_path / "a", ("int turn = 0;", "int turn;")))
    assert report.findings[0].kind == "uninitialised"
    assert 0 < len(stops) < 2 * 56  # the cases of add_piece, and as many for the example
