import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import Error as DatabaseError
from tqdm import tqdm

from accounts.secret_keys import require_secret_key
from core.commands import KindredCommand, require_migrated
from ingest.errors import ErrorReport, IngestError
from ingest.importers import IMPORTERS
from ingest.loading import File, Progress
from ingest.options import Options
from ingest.parsers.dates import ORDERS
from ingest.parsers.numbers import DECIMALS
from ingest.sources.runs import load

MAX_ERRORS_SHOWN = 1_000
_RUN_AGAIN = "Run the same command again to finish: what was stored is not stored twice."


class Command(KindredCommand):
    help = "Loads records from CSV, XLSX, JSON, JSON Lines, XML or CircuitVerse files, which may be gzipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("kind", choices=IMPORTERS)
        add("files", nargs="*", metavar="FILE")
        add("--starter", action="store_true", help="load the skills that ship with Kindred")
        add("--map", action="append", default=[], metavar="FIELD=COLUMN", help="read a field from a column or path")
        add("--set", action="append", default=[], metavar="FIELD=VALUE", help="give every record this value")
        add("--dry-run", action="store_true", help="check the files and store nothing")
        add("--skip-invalid", action="store_true", help="store the valid records and report the others")
        add("--source", default="", metavar="NAME", help="the jobs are this source's, and their ids become NAME:ID")
        add("--full", action="store_true", help="the files are the whole feed: close or unlist what they lack")
        add("--allow-shrink", action="store_true", help="accept a full feed that seems to lack too much")
        add("--readmit", action="store_true", help="let the erased ids among these profiles return")
        add("--date-order", choices=ORDERS, default="", help="the order of day, month and year in 01/02/2024")
        add("--decimal", choices=DECIMALS, default="", help="the decimal mark, which settles 1.234 and 1,234")
        add("--encoding", default="", help="for text that is not UTF-8, UTF-16 or Windows-1252")
        add("--sheet", default="", help="the sheet of a workbook to read")
        add("--report", type=Path, metavar="FILE", help="write every invalid record's errors to this CSV file")

    def handle(self, *args: Any, **given: Any) -> None:
        require_migrated()
        require_secret_key()
        try:
            options = Options.from_given(given)
            files = _files(given["kind"], given["files"], starter=given["starter"])
            with self._report(given["report"], files) as report, _progress_bar() as progress:
                summary = load(given["kind"], files, options, progress, report)
        except IngestError as error:
            raise CommandError(f"{error}\nNothing was stored.") from None
        except (DatabaseError, OSError) as error:
            raise CommandError(f"The load stopped: {str(error).strip()}\n{_RUN_AGAIN}") from None
        except KeyboardInterrupt:
            raise CommandError(f"Interrupted. {_RUN_AGAIN}", returncode=130) from None
        self.stdout.write("\n".join(summary.lines()))

    @contextmanager
    def _report(self, path: Path | None, files: list[File]) -> Iterator[ErrorReport]:
        """Shows the first errors once the progress bar has gone."""
        if path and path.resolve() in {Path(file.name).resolve() for file in files}:
            raise IngestError("--report names a file that is being loaded.")
        with Path(path or os.devnull).open("wb") as file:
            report = ErrorReport(file, keep=MAX_ERRORS_SHOWN)
            try:
                yield report
            finally:
                for error in report.first:
                    self.stderr.write(str(error))
                if report.count > MAX_ERRORS_SHOWN:
                    self.stderr.write(f"There are more. {path or '--report FILE'} lists them all.")


def _files(kind: str, names: list[str], *, starter: bool) -> list[File]:
    if starter and kind != "skills":
        raise IngestError("--starter is for skills.")
    if not (starter or names):
        raise IngestError("Name at least one file" + (", or use --starter." if kind == "skills" else "."))
    shipped = [str(package_files("skills") / "starter" / "skills.csv")] if starter else []
    return [File(name, partial(open, name, "rb")) for name in shipped + names]


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Shown only on a terminal."""
    with tqdm(total=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def show(stage: str, share: float) -> None:
            if bar.disable:
                return
            if bar.desc != stage:
                bar.set_description_str(stage, refresh=False)
                bar.reset()
            bar.update(share - bar.n)

        yield show
