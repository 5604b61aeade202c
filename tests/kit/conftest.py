from tests.check.conftest import check  # noqa: F401
