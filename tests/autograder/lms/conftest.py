from tests.support.intake import intake  # noqa: F401
