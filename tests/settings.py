"""The product's settings, with a home and a database that no real instance uses."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="kindred-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("KINDRED_")]:
    del os.environ[_name]
os.environ.update(
    KINDRED_HOME=_home,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    KINDRED_ENCODER="off",  # but for tests that ask for the `encoder` fixture
    # Written once for all runs, and for the instances that they start.
    KINDRED_GAZETTEER=f"{tempfile.gettempdir()}/kindred-gazetteer-{os.getuid()}",
    REDIS_URL="",
    EMAIL_URL="",
    # Tests run side by side already, and threads that wait for a busy core spin.
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

# SQLite gets a file, since a live server's threads need connections of their own.
_is_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3" if _is_sqlite else f"kindred_test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Each test client would otherwise index every static file when it starts.
WHITENOISE_AUTOREFRESH = True
