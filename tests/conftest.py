import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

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
