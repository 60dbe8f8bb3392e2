"""The peak memory of `ingest jobs` on generated Indeed feeds of several sizes.

Run it as `python -m benchmarks.feed_memory 50 500`. Other arguments, such as `--dry-run`, go to the command.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
_SENTENCE = "<p>You will plan the work of team {0}, keep its records and train its new members.</p>"


def write_feed(path: Path, megabytes: int, description: int, unread: int) -> int:
    """Returns the number of jobs. Each has about so many bytes of description, and of an element that is ignored."""
    count = 0
    with path.open("w", encoding="utf-8") as feed:
        feed.write("<source>\n")
        while feed.tell() < megabytes * 1_000_000:
            count += 1
            text = _SENTENCE.format(count) * (description // len(_SENTENCE))
            feed.write(
                f"<job><referencenumber>{count}</referencenumber><title>Supervisor {count % 500}</title>"
                f"<company>Firm {count % 900}</company><date>Fri, 17 May 2024 09:30:00 EST</date>"
                f"<salary>${30_000 + count % 5_000} a year</salary><jobtype>fulltime</jobtype>"
                f"<description><![CDATA[{text}]]></description><apply-data>{'x' * unread}</apply-data></job>\n"
            )
        feed.write("</source>\n")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=int, nargs="+")
    parser.add_argument("--description", type=int, default=4_000, metavar="BYTES")
    parser.add_argument("--unread", type=int, default=0, metavar="BYTES")
    given, options = parser.parse_known_args()
    for megabytes in given.megabytes:
        with tempfile.TemporaryDirectory() as home:
            feed = Path(home, "feed.xml")
            jobs = write_feed(feed, megabytes, given.description, given.unread)
            environment = os.environ | {"KINDRED_HOME": home, "DATABASE_URL": ""}
            subprocess.run([*MANAGE, "migrate", "-v0"], env=environment, check=True)
            start = time.monotonic()
            load = subprocess.Popen([*MANAGE, "ingest", "jobs", str(feed), *options], env=environment)
            _, status, usage = os.wait4(load.pid, 0)
            if status:
                sys.exit("The load failed.")
            peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
            times = f"{time.monotonic() - start:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
            print(f"{megabytes} MB, {jobs:,} jobs: {peak:.0f} MB at most, {times}", flush=True)


if __name__ == "__main__":
    main()
