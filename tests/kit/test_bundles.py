"""Each autograder's bundle, run as its service runs it, on a stand-in for Ubuntu 22.04."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.check.test_handed_in import BODY, HEADER, write
from tests.kit.test_kit import run, solution
from tetris.cli import main

resource = pytest.importorskip("resource")
NOT_YOUR_FAULT = "not your fault"


@pytest.fixture(scope="module", params=["cpp", "python"])
def language(request, compiler):
    return request.param


@pytest.fixture(scope="module")
def kit(language, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    assert main(["kit", str(folder), "--language", language]) == 0
    return folder


def limited(limits):
    def apply():
        for name, value in limits.items():
            value = resource.RLIM_INFINITY if value == "RLIM_INFINITY" else value
            resource.setrlimit(getattr(resource, name), (value, value))

    return apply


def ubuntu(tools, python):
    """An environment whose python3 is 3.10, and whose python3.11 comes only from apt-get."""
    scripts = {
        "python3": f'[ "$1" = -c ] && exec {python} -c "import sys; sys.version_info = (3, 10); $2"; exit 9',
        "python3.11": f'[ -e {tools}/installed ] && exec {python} "$@"; exit 127',
        "bwrap": "exit 1",  # a container has none
        "apt-get": f'case "$*" in *python3.11-venv*) touch {tools}/installed;; esac',
    }
    for name, text in scripts.items():
        write(tools, {name: f"#!/bin/sh\n{text}\n"})
        (tools / name).chmod(0o755)
    return os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}


@pytest.fixture
def gradescope(kit):
    """Its folder and its Python must be open to the user `nobody`, as they are in the image."""
    python = "/usr/bin/python3" if os.geteuid() == 0 else sys.executable
    trial = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"
    if subprocess.run(["sh", "-c", f"{python} -c '{trial}'"]).returncode:
        pytest.skip("as root, this needs Debian's python3-venv")
    with TemporaryDirectory() as name, zipfile.ZipFile(kit / "gradescope.zip") as bundle:
        (root := Path(name)).chmod(0o755)
        bundle.extractall(root / "source")
        for script in ("setup.sh", "run_autograder"):
            assert bundle.getinfo(script).external_attr >> 16 & 0o111
        env = ubuntu(root / "tools", python) | {"AUTOGRADER_ROOT": name}
        run(["sh", "source/setup.sh"], root, env=env)

        def grade(**more):
            limit = limited({"RLIMIT_AS": 768 * 2**20})
            run(["sh", "source/run_autograder"], root, env=env | more, preexec_fn=limit)
            return json.loads((root / "results" / "results.json").read_text())

        yield root, grade


def test_gradescope(gradescope, language, check, whole_check):
    root, grade = gradescope
    for mistake in (None, "air left on top"):
        solution(language, root / "submission", mistake)
        results = grade()
        assert results["score"] == sum(test["score"] for test in results["tests"])
        assert results["score"] == (check(root / "submission")["score"] if mistake else 100)
    assert results["score"] < 100

    if language == "python" and os.geteuid() == 0:
        board = root / "submission" / "tetris.py"
        board.write_text(f"open({str(root / 'results/results.json')!r}, 'a')\n" + board.read_text())
        assert "PermissionError" in grade(TETRIS_SANDBOX="off")["output"]

    if language == "python":
        script = root / "source" / "grade.py"
        text = script.read_text()
        script.write_text(text.replace("SECONDS = 540 ", "SECONDS = 1 "))
        write(root / "submission", {"tetris.py": "import time\ntime.sleep(60)\nclass Tetris: pass"})
        output = grade()["output"]
        assert NOT_YOUR_FAULT in output and "limit of 1 seconds" in output
        script.write_text(text)

    shutil.rmtree(root / "submission")
    write(root / "submission", {"hw.zip": "PK"})
    output = grade()["output"]
    assert NOT_YOUR_FAULT in output and "hw.zip cannot be opened" in output
    shutil.rmtree(root / "checker")
    assert NOT_YOUR_FAULT in grade()["output"]


def on_submitty(bundle, submitted, work, env):
    """The award, the maximum and the messages, by the rules of Submitty's runner and validator."""
    config = json.loads((bundle / "config.json").read_text())
    tests = [each for each in config["testcases"] if "command" in each]
    shutil.copytree(bundle / "custom_validation_code", work)
    home = work / "home"
    shared = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(home))
    for number, test in enumerate(tests, 1):
        folder = write(work / f"test0{number}", {"my_runner.out": "", "STDOUT.txt": ""})
        for pattern in config["autograding"]["submission_to_runner"]:
            for file in filter(Path.is_file, submitted.glob(pattern)):
                write(folder, {file.relative_to(submitted): file.read_bytes()})
        shutil.copytree(bundle / "test_input", folder, dirs_exist_ok=True)
        limits = limited(config["resource_limits"])
        run(test["command"].split(), folder, env=env | shared, preexec_fn=limits)
    assert not home.exists()  # every student has the same one, so nothing may be kept there
    award, most, messages = 0, 0, []
    for test in tests:
        run(test["validation"][0]["command"].split(), work)
        verdict = json.loads((work / "validation_results.json").read_text())
        assert verdict["status"] == "success" and 0 <= verdict["data"]["score"] <= 1
        award += int(verdict["data"]["score"] * int(test["points"]))
        most += 0 if test.get("extra_credit") else int(test["points"])
        messages += [each["message"] for each in verdict["data"]["message"]]
    return award, most, messages


def test_submitty(kit, language, check, tmp_path, whole_check):
    env = os.environ | {"TETRIS_CHECKER": str(tmp_path / "opt")}
    run(
        [kit / "submitty/install.sh"],
        tmp_path,
        env=ubuntu(tmp_path / "tools", sys.executable) | {"TETRIS_CHECKER": env["TETRIS_CHECKER"]},
    )
    for mistake in (None, "air left on top"):
        work, submitted = tmp_path / str(mistake), solution(language, tmp_path / "mine", mistake)
        (submitted / "subprocess.py").write_text("raise SystemExit")
        award, most, messages = on_submitty(kit / "submitty", submitted, work, env)
        assert (award, most) == (check(submitted)["score"] if mistake else 100, 100)
    report = (work / "test01/report.txt").read_text()
    assert report.startswith("submission\n") and "Left out: subprocess.py.\n" in report
    assert "expected   actual" in report and not any("\n" in each for each in messages)


@pytest.fixture
def installed(whole_check):
    """The checker of these tests stands in for the worker's."""
    return os.environ | {"TETRIS_CHECKER": str(Path(sys.executable).parents[1])}


def submitty_bundle(tetris, settings, language="python"):
    flags = ["--assignment", "a.toml", "--language", language]
    assert tetris("kit", "k", *flags, **{"a.toml": settings}).status == 0
    return Path("k/submitty")


def test_submittys_defaults_do_not_apply(tetris):
    config = json.loads((submitty_bundle(tetris, "") / "config.json").read_text())
    test, limit = config["testcases"]
    assert (limit["max_submissions"] > 20, limit["points"], limit["penalty"]) == (True, 0, 0)
    assert (config["max_submission_size"], config["resource_limits"]["RLIMIT_CPU"]) == (2**26, 600)
    assert not {"resource_limits", "work_to_details", "allow_system_calls"} & {
        *test,
        *config["autograding"],
    }


def test_every_file_reaches_submittys_test(tetris, tmp_path, compiler, installed):
    body = '#include "Tetris.H"\n#include "parts/all.inl"\n'
    files = {
        "Tetris.H": HEADER,
        "Tetris.CPP": body,
        "parts/all.inl": BODY.replace('#include "tetris.h"', ""),
    }
    bundle = submitty_bundle(tetris, 'pieces = "O"', "cpp")
    assert on_submitty(bundle, write(tmp_path / "mine", files), tmp_path / "w", installed)[0] == 100


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ("width = 14.5\nextra_credit = 2.5", (102, 100)),
        ("width = 15\nextra_credit = 4", (104, 100)),
    ],
)
def test_fractions_and_extra_credit_on_submitty(tetris, tmp_path, installed, points, expected):
    bundle = submitty_bundle(tetris, f'pieces = "O"\nextra_credit_pieces = "I"\n[points]\n{points}')
    submitted = solution("python", tmp_path / "mine")
    (submitted / "tetris.py").rename(submitted / "check.py")
    write(submitted, {"report.txt/a.txt": ""})
    assert on_submitty(bundle, submitted, tmp_path / "w", installed)[:2] == expected


def test_submitty_never_rounds_down(tetris, tmp_path):
    bundle = submitty_bundle(
        tetris, 'pieces = "O"\nextra_credit_pieces = "I"\n[points]\nextra_credit = 3'
    )
    validator = (bundle / "custom_validation_code/tetris_validate.py").resolve()
    for score, extra, expected in [
        (29, 0, [29, 0]),
        (57.2, 1.5, [57, 1]),
        (0.5, 3, [0, 1]),
        (100.5, 0.5, [100, 1]),
    ]:
        result = {"points": {"score": score, "extra_credit": extra}, "data": {"message": []}}
        write(tmp_path, {"test01/result.json": json.dumps(result)})
        awards = []
        for points, arguments in ((100, []), (3, ["extra"])):
            run([sys.executable, validator, *arguments], tmp_path)
            awards.append(
                int(
                    points
                    * json.loads(Path("validation_results.json").read_text())["data"]["score"]
                )
            )
        assert awards == expected


def test_no_grade_on_submitty_is_not_the_students_fault(tetris, tmp_path, installed):
    forged = json.dumps({"points": {"score": 100, "extra_credit": 0}, "data": {"message": []}})
    submitted = write(tmp_path / "mine", {"hw.zip": "PK", "result.json": forged})
    award, _, [message] = on_submitty(
        submitty_bundle(tetris, ""), submitted, tmp_path / "w", installed
    )
    report = (tmp_path / "w/test01/report.txt").read_text()
    assert (award, NOT_YOUR_FAULT in message, NOT_YOUR_FAULT in report) == (0, True, True)
    assert "hw.zip cannot be opened" in report
