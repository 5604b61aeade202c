from tests.memory.pages import pages  # noqa: F401
