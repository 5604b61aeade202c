from tests.debug.replays import replays  # noqa: F401
