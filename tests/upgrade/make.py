"""Makes a release's test site: `python tests/upgrade/make.py CHECKOUT FOLDER`, with TEST_DATABASE_URL set.

CHECKOUT is that release, installed in its own `.venv`. FOLDER is under `releases/`, and holds the `fill.py` that
enters the data. This writes `site.tar.xz` beside it, with:

- `home/`: the SQLite database, the secret key, and the stored builds and uploads;
- `backup.sqlite3`, from `backup`, and `postgresql.dump`, from `pg_dump`;
- `facts.json`, from `fill.py`: the credentials, and what the release answered.
"""

import argparse
import contextlib
import os
import secrets
import subprocess
import tarfile
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

PACKED = (
    "facts.json",
    "home/secret-key",
    "home/storage",
    "home/kindred.sqlite3",
    "backup.sqlite3",
    "postgresql.dump",
)


@contextlib.contextmanager
def empty_database(server_url):
    name = f"kindred_release_{secrets.token_hex(6)}"
    subprocess.run(["createdb", f"--maintenance-db={server_url}", name], check=True)
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        subprocess.run(["dropdb", f"--maintenance-db={server_url}", name], check=True)


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def make(checkout, folder, scratch, postgresql_url):
    def manage(*arguments, database=""):
        env = {
            "KINDRED_HOME": str(scratch / "home"),
            "DATABASE_URL": database,
            "EMAIL_URL": "memorymail://",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        command = [checkout / ".venv/bin/python", "-B", checkout / "manage.py", *arguments]
        subprocess.run(command, env=env, cwd=scratch, check=True)

    manage("migrate", "--verbosity=0")
    manage("shell", "--no-imports", "-c", f"import runpy; runpy.run_path({str(folder / 'fill.py')!r})['main']()")
    manage("backup", "backup.sqlite3")

    manage("migrate", "--verbosity=0", database=postgresql_url)
    manage("restore", "backup.sqlite3", database=postgresql_url)
    dump = ["pg_dump", "--format=custom", "--compress=0", "--file=postgresql.dump", postgresql_url]
    subprocess.run(dump, cwd=scratch, check=True)

    with tarfile.open(folder / "site.tar.xz", "w:xz", preset=9) as archive:
        for name in PACKED:
            archive.add(scratch / name, name, filter=without_owner)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, empty_database(os.environ["TEST_DATABASE_URL"]) as url:
        make(given.checkout.resolve(), given.folder.resolve(), Path(scratch), url)
