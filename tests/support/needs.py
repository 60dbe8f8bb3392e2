import os

import pytest


def lacking(what):
    """Skips the test for want of a browser or a server. In CI nothing may be lacking."""
    if os.environ.get("CI"):
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")
