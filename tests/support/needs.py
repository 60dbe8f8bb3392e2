import os

import pytest


def lacking(what):
    """Skips the test for want of a browser or a server. In CI nothing may be lacking."""
    if os.environ.get("CI"):
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


def postgresql():
    """The test server's address. The SQLite pass has none, even in CI, and leaves the test to the other pass."""
    return os.environ.get("TEST_DATABASE_URL") or pytest.skip("needs PostgreSQL: set TEST_DATABASE_URL")
