"""Loads uploads in a worker, in the order sent, since events need their jobs first."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.files import File as StoredFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import InterfaceError, OperationalError
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from core import leases
from core.queue import enqueue
from ingest.errors import ErrorReport, IngestError
from ingest.files.source import scratch_file
from ingest.loading import File
from ingest.models import Upload
from ingest.options import Options
from ingest.sources.runs import load
from ingest.summary import Summary

logger = logging.getLogger(__name__)

TASK = "ingest.tasks.load_uploads"
MAX_ATTEMPTS = 3  # a file that kills its worker must not do so for ever
ERRORS_ON_PAGE = 100
KEPT_FOR = timedelta(days=30)  # a report quotes values, which may be personal
DRAFTS_KEPT_FOR = timedelta(days=1)
_SEND_AGAIN = "Some records may be stored. Send it again to finish: nothing is stored twice."


def submit(upload: Upload, files: Sequence[UploadedFile], options: Options) -> None:
    """Loads the files unseen."""
    hold(upload, files, options)
    confirm(upload, options)


def hold(upload: Upload, files: Sequence[UploadedFile], options: Options) -> None:
    """Keeps the files as a draft. Raises `IngestError` if the storage does not take them."""
    upload.status = Upload.Status.DRAFT
    upload.names, upload.options = [file.name for file in files], asdict(options)
    for path, file in zip(upload.paths, files, strict=True):
        try:
            default_storage.save(path, file)
        except Exception as error:  # Each storage has errors of its own.
            logger.exception("An upload could not be stored.")
            raise IngestError(f"The storage did not take {file.name}, so nothing was loaded. Send it again.") from error
    upload.save()


def revise(upload: Upload, options: Options) -> None:
    _drafts().filter(pk=upload.pk).update(options=asdict(options))


def confirm(upload: Upload, options: Options) -> bool:
    """Puts a draft in the queue. False if that has been done already."""
    waiting = {"status": Upload.Status.WAITING, "options": asdict(options), "sent_at": timezone.now()}
    if not _drafts().filter(pk=upload.pk).update(**waiting):
        return False
    enqueue(TASK)
    return True


def _drafts() -> QuerySet[Upload]:
    return Upload.objects.filter(status=Upload.Status.DRAFT)


def _confirmed() -> QuerySet[Upload]:
    return Upload.objects.exclude(status=Upload.Status.DRAFT)


def sweep() -> None:
    """Deletes old uploads, and enqueues any that a lost task or a dead worker left."""
    Upload.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()
    _drafts().filter(sent_at__lt=timezone.now() - DRAFTS_KEPT_FOR).delete()
    _enqueue_if_pending()


def load_next() -> None:
    # An upload that looks as if it is running, once this lease is had, lost its worker.
    with suppress(leases.Busy):
        with leases.acquire("uploads") as claim:
            if upload := _confirmed().filter(finished_at=None).order_by("sent_at", "pk").first():
                _Attempt(upload, claim).run()
            _remove_loaded_files()
        _enqueue_if_pending()


def _enqueue_if_pending() -> None:
    if _confirmed().filter(Q(finished_at=None) | Q(holds_files=True)).exists():
        enqueue(TASK)


def _remove_loaded_files() -> None:
    for upload in Upload.objects.filter(holds_files=True).exclude(finished_at=None):
        for path in upload.paths:
            default_storage.delete(path)
        Upload.objects.filter(pk=upload.pk).update(holds_files=False)


class _Attempt:
    def __init__(self, upload: Upload, claim: leases.Claim) -> None:
        self.upload, self.claim = upload, claim
        self.row = Upload.objects.filter(pk=upload.pk)
        self.shown = ("", 0.0)  # the stage last shown, and when

    def run(self) -> None:
        if self.upload.attempts >= MAX_ATTEMPTS:
            self._finish(Upload.Status.FAILED, f"It was interrupted {MAX_ATTEMPTS} times. {_SEND_AGAIN}")
        elif self.row.update(status=Upload.Status.CHECKING, percent=0, attempts=F("attempts") + 1):
            with scratch_file() as file:
                report = ErrorReport(file, keep=ERRORS_ON_PAGE)
                status, message = self._load(report)
                default_storage.delete(self.upload.report_path)
                if report.count:
                    file.seek(0)
                    default_storage.save(self.upload.report_path, StoredFile(file))
            self._finish(status, message, error_count=report.count, first_errors=report.first)

    def _load(self, report: ErrorReport) -> tuple[Upload.Status, str]:
        upload = self.upload
        openers = [partial(default_storage.open, path) for path in upload.paths]
        files = list(map(File, upload.names, openers))
        try:
            options = Options(**upload.options)
            summary = load(upload.kind, files, options, self._show_progress, report)
        except IngestError as error:
            return Upload.Status.REFUSED, f"{error}\nNothing was stored."
        except (leases.Busy, OperationalError, InterfaceError):
            raise  # another worker has it, or the next sweep tries again
        except Exception as error:
            logger.exception("Upload %s failed.", upload.pk)
            return Upload.Status.FAILED, f"The load stopped ({type(error).__name__}). {_SEND_AGAIN}"
        return self._outcome(summary), "\n".join(summary.lines())

    def _outcome(self, summary: Summary) -> Upload.Status:
        if summary.counts is None:
            return Upload.Status.CHECKED
        was_interrupted = self.upload.attempts > 0  # so an earlier attempt may have stored it all
        if summary.changed or (summary.counts.unchanged and was_interrupted):
            return Upload.Status.DONE
        return Upload.Status.UNCHANGED if summary.counts.unchanged else Upload.Status.EMPTY

    def _show_progress(self, stage: str, share: float) -> None:
        if stage != self.shown[0] or time.monotonic() > self.shown[1] + 1:
            self.shown = stage, time.monotonic()
            self._update(status=stage, percent=int(100 * share))

    def _finish(self, status: Upload.Status, message: str, **values: Any) -> None:
        self._update(status=status, message=message, finished_at=timezone.now(), **values)

    def _update(self, **values: Any) -> None:
        if not self.claim.renew():
            raise leases.Busy(self.claim.name)
        self.row.update(**values)
