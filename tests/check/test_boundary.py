"""The judge needs only a player and an index, so it can run where there are no processes."""

import gc
import io
import json
import runpy
from collections import deque

import pytest

from tests.check.planted import PYTHON, write_python
from tetris.check import check
from tetris.homework.judge.examination import examine
from tetris.homework.judge.settings import settings_from
from tetris.homework.runner.program import Program
from tetris.homework.runner.python.guest.session import Session
from tetris.homework.runner.python.guest.unavailable import UnboundNames
from tetris.homework.runner.python.guest.wire import Wire
from tetris.homework.runner.python.index import PythonIndex
from tetris.homework.runner.python.player import PythonPlayer

pytestmark = pytest.mark.usefixtures("whole_check")


class DirectChannel:
    """Calls the Python driver as a function."""

    spent = 0

    def __init__(self, file):
        self.written, self.replies = io.BytesIO(), deque()
        wire = Wire(file.parent, self.written)
        wire.send(started=True, used=[file.name])
        self.session = Session(wire, runpy.run_path(str(file))["Tetris"], UnboundNames())
        self.session.greet([])

    def send(self, text):
        self.session.obey(text)

    def receive(self, seconds):
        self.replies += map(json.loads, self.written.getvalue().splitlines())
        self.written.seek(0)
        self.written.truncate()
        return self.replies.popleft()

    def close(self):
        gc.unfreeze()
        return 0


@pytest.mark.parametrize("mistake", ["air left on top", "crash"])
def test_a_whole_check_with_no_process(tmp_path, monkeypatch, mistake):
    kind, *edit = PYTHON[mistake]
    file = write_python(tmp_path / "a", edit)
    usual = check(file, pieces="IOT")

    monkeypatch.delattr("subprocess.Popen")
    sources, settings = {file.name: file.read_text().splitlines()}, settings_from(pieces="IOT")
    player = PythonPlayer(lambda arguments: DirectChannel(file), sources)
    player.load()
    index = PythonIndex(sources, player.used_files, player.seen_members)
    verdict = examine(Program(player, index, player.required(None)), settings)
    player.close()
    assert [finding.kind for finding in verdict.findings] == [kind]
    assert (verdict.findings, verdict.score.points) == (usual.findings, usual.score)
