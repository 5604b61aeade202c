import shutil

import pytest

from tetris.check import games


@pytest.fixture(scope="module", autouse=True)
def fewer_games():
    """The full number runs in the benchmark."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(games, "RANDOM_GAMES", 40)
        yield


@pytest.fixture(scope="session")
def compiler():
    found = shutil.which("g++") or shutil.which("clang++")
    if not found:
        pytest.skip("neither g++ nor clang++ is on the PATH")
    return found
