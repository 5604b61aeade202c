import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
