import json
import os
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tests.browsers import browser, playwright, visit  # noqa: F401
from tetris.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture
def reference():
    """The folder of outside data, which is not ours to ship."""
    folder = os.environ.get("TETRIS_REFERENCE")
    if not folder:
        pytest.skip("set TETRIS_REFERENCE to the folder of the courses' sample outputs")
    return Path(folder)


@pytest.fixture
def tetris(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder. Each keyword is a file to write there first."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, **files):
        for name, contents in files.items():
            Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """The compiled driver and the reports are cached here, not among the user's files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def no_earlier_reports(own_cache):
    shutil.rmtree(
        Path(os.environ["XDG_CACHE_HOME"], "dynamic-tetris", "reports"), ignore_errors=True
    )


@pytest.fixture
def no_sandbox(monkeypatch):
    """For a test whose submission must reach a file or a process of the test's."""
    monkeypatch.setenv("TETRIS_SANDBOX", "off")


@pytest.fixture
def check(tetris, whole_check):
    """Runs `tetris check`, and gives its report as JSON."""

    def report(*arguments):
        result = tetris("check", *arguments, "--format", "json")
        assert result.out, result.err
        found = json.loads(result.out)
        assert result.status == (0 if found["passed"] else 1)
        return found

    return report


@pytest.fixture(scope="session")
def compiler():
    found = shutil.which(os.environ.get("CXX") or "g++") or shutil.which("clang++")
    if not found:
        pytest.skip("neither g++ nor clang++ is on the PATH")
    return found


@pytest.fixture(params=["g++", "clang++"])
def either_compiler(request, compiler, monkeypatch):
    """The checker uses it."""
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not on the PATH")
    monkeypatch.setenv("CXX", request.param)
    return request.param


@pytest.fixture(scope="session")
def matplotlib():
    return pytest.importorskip("matplotlib")


@pytest.fixture(scope="session", autouse=True)
def signals_work():
    """`nohup` and a shell's `&` ignore signals, and the programs that we start would inherit that."""
    for name in ("SIGINT", "SIGHUP", "SIGQUIT", "SIGTERM"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_IGN:
            # A handler that does nothing still shields the tests, but no program inherits it.
            signal.signal(number, lambda *_: None)
