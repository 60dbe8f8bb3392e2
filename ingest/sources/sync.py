"""One fetch of a source: its pages are downloaded and loaded, and its next fetch is planned."""

import logging
import os
import shutil
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from ingest import loading
from ingest.errors import ErrorReport, IngestError
from ingest.options import Options
from ingest.sources import runs
from ingest.sources.credentials import Redactor
from ingest.sources.download import Unavailable
from ingest.sources.models import JobSource, Run
from ingest.sources.pages import fetch_pages

logger = logging.getLogger(__name__)

FIRST_RETRY = timedelta(minutes=5)  # doubled for each failure in a row, up to the schedule's interval


def sync(source: JobSource) -> Run:
    """Hold the source's lease. Whatever goes wrong is told by the run, without credentials."""
    run = Run.objects.create(source=source, fetched=True)
    fetch = _Fetch(source)
    with Path(os.devnull).open("wb") as nowhere:
        report = ErrorReport(nowhere, keep=runs.ERRORS_KEPT)
        try:
            with runs.recorded(run, report), _folder(source) as folder:
                fetch.run(run, folder, report)
        except Unavailable as error:
            fetch.wait(error.retry_after)
        except IngestError:
            pass
        except Exception:  # A traceback that reached Celery or the terminal could quote the address.
            redact = Redactor(source.address, source.header)
            logger.error("The fetch of %s stopped.\n%s", source, redact(traceback.format_exc()))
    return run


@contextmanager
def _folder(source: JobSource) -> Iterator[Path]:
    """Named for the source, so its next fetch clears what a killed one left."""
    folder = settings.KINDRED_HOME / "fetching" / str(source.pk)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class _Fetch:
    def __init__(self, source: JobSource) -> None:
        self.source, self.started_at = source, timezone.now()
        self.row = JobSource.objects.filter(pk=source.pk)
        # Planned as a failure until it succeeds, so that a feed which kills its worker is not fetched again at once.
        self.due_at = self._after(FIRST_RETRY * 2 ** min(source.failures, 12))
        unchanged = self.row.filter(due_at=source.due_at)
        unchanged.update(due_at=self.due_at, failures=source.failures + 1, allow_shrink=False, validators={})

    def run(self, run: Run, folder: Path, report: ErrorReport) -> None:
        source = self.source
        given = Options(full=True, skip_invalid=True, store_incomplete=True, allow_shrink=source.allow_shrink)
        options = source.options(given)
        # If its jobs were changed here, the feed must be read again although it is as it was.
        conditions = source.validators if self._revision() == source.revision else {}
        fetched = fetch_pages(source, options, folder, conditions)
        if fetched.files:
            summary = loading.load("jobs", fetched.files, options, lambda stage, share: None, report)
            pages = f", in {len(fetched.files):,} pages" if len(fetched.files) > 1 else ""
            if fetched.format or pages:
                summary.notes.append(f"Read as {fetched.format or 'records'}{pages}.")
            runs.note_summary(run, summary)
        else:
            run.status, run.message = Run.Status.NOT_MODIFIED, "The feed has not changed since the last fetch."
        if run.status == Run.Status.FAILED:
            return
        self.row.update(failures=0, retry_at=None)
        # A run that has left something undone must not be hidden by a "not modified".
        validators = {} if run.status == Run.Status.INCOMPLETE else fetched.validators
        self._plan(due_at=self._after(timedelta.max), validators=validators, revision=self._revision())

    def wait(self, seconds: float) -> None:
        if seconds:
            retry_at = timezone.now() + timedelta(seconds=seconds)
            self.row.update(retry_at=retry_at)

    def _after(self, delay: timedelta) -> datetime | None:
        interval = self.source.interval
        return self.started_at + min(delay, interval) if interval else None

    def _plan(self, **values: Any) -> None:
        """Unless the source was edited or asked for meanwhile, which makes it due again."""
        self.row.filter(due_at=self.due_at).update(**values)

    def _revision(self) -> int:
        return self.source.jobs.aggregate(latest=Max("revision"))["latest"] or 0
