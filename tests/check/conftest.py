import json

import pytest

from tetris.homework.judge import games


@pytest.fixture(scope="module", autouse=True)
def fewer_games():
    """The full number runs in the benchmark and in the manual."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(games, "RANDOM_GAMES", 40)
        yield


@pytest.fixture
def check(tetris):
    def report(*arguments):
        result = tetris("check", *arguments, "--format", "json")
        assert result.out, result.err
        found = json.loads(result.out)
        assert result.status == (0 if found["passed"] else 1)
        return found

    return report
