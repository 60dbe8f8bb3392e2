"""Loads the admin's uploads in a worker: one at a time, in the order sent, since events need their jobs first."""

import io
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from typing import IO, Any

from django.core.files import File as StoredFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import InterfaceError, OperationalError
from django.db.models import F, Q
from django.utils import timezone

from core import leases
from core.queue import enqueue
from ingest.files.source import scratch_file
from ingest.kinds import KINDS
from ingest.loading import File, load
from ingest.models import Upload
from ingest.options import Options, Refusal
from ingest.outcome import Fault
from ingest.report import fault_writer

logger = logging.getLogger(__name__)

TASK = "ingest.tasks.load_uploads"
MOST_ATTEMPTS = 3  # a file that kills its worker must not do so for ever
FAULTS_ON_PAGE = 100
KEPT_FOR = timedelta(days=30)  # a report quotes values, which may be personal
_SEND_AGAIN = "Some records may be stored. Send it again to finish: nothing is stored twice."


def submit(upload: Upload, files: Sequence[UploadedFile], options: Options) -> None:
    """Raises `Refusal` if the storage does not take the files."""
    upload.names, upload.options = [file.name for file in files], asdict(options)
    for path, file in zip(upload.paths, files, strict=True):
        try:
            default_storage.save(path, file)
        except Exception as error:  # Each storage has errors of its own.
            logger.exception("An upload could not be stored.")
            raise Refusal(f"The storage did not take {file.name}, so nothing was loaded. Send it again.") from error
    upload.save()
    enqueue(TASK)


def sweep() -> None:
    """Forgets old uploads, and asks a worker for any that a lost task or a dead worker left."""
    Upload.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()
    _ask_for_more()


def load_next() -> None:
    # An upload that looks as if it is running, once this lease is had, lost its worker.
    with suppress(leases.Busy):
        with leases.acquire("uploads") as claim:
            if upload := Upload.objects.unfinished().order_by("pk").first():
                _Attempt(upload, claim).run()
            _remove_loaded_files()
        _ask_for_more()


def _ask_for_more() -> None:
    if Upload.objects.filter(Q(finished_at=None) | Q(holds_files=True)).exists():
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
        self.fault_count = 0
        self.first_faults: list[Fault] = []
        self.shown = ("", 0.0)  # the stage last shown, and when

    def run(self) -> None:
        if self.upload.attempts >= MOST_ATTEMPTS:
            self._finish(Upload.Status.FAILED, f"It was interrupted {MOST_ATTEMPTS} times. {_SEND_AGAIN}")
        elif self.row.update(status=Upload.Status.CHECKING, percent=0, attempts=F("attempts") + 1):
            with io.TextIOWrapper(scratch_file(), "utf-8-sig", "backslashreplace", newline="") as report:
                status, message = self._load(fault_writer(report))
                report.flush()
                self._keep_report(report.buffer)
            self._finish(status, message)

    def _load(self, write: Callable[[Fault], None]) -> tuple[Upload.Status, str]:
        upload = self.upload
        files = [
            File(name, partial(default_storage.open, path))
            for name, path in zip(upload.names, upload.paths, strict=True)
        ]
        report = partial(self._note_fault, write)
        try:
            outcome = load(KINDS[upload.kind], files, Options(**upload.options), progress=self._show, report=report)
        except Refusal as refusal:
            return Upload.Status.REFUSED, f"{refusal}\nNothing was stored."
        except (leases.Busy, OperationalError, InterfaceError):
            raise  # another worker has it, or the next sweep tries again
        except Exception as error:
            logger.exception("Upload %s failed.", upload.pk)
            return Upload.Status.FAILED, f"The load stopped ({type(error).__name__}). {_SEND_AGAIN}"
        return Upload.Status.DONE, "\n".join(outcome.summary())

    def _note_fault(self, write: Callable[[Fault], None], fault: Fault) -> None:
        write(fault)
        self.fault_count += 1
        if len(self.first_faults) < FAULTS_ON_PAGE:
            self.first_faults.append(fault)

    def _show(self, stage: str, share: float) -> None:
        if stage != self.shown[0] or time.monotonic() > self.shown[1] + 1:
            self.shown = stage, time.monotonic()
            self._update(status=stage, percent=int(100 * share))

    def _keep_report(self, report: IO[bytes]) -> None:
        default_storage.delete(self.upload.report_path)
        if self.fault_count:
            report.seek(0)
            default_storage.save(self.upload.report_path, StoredFile(report))

    def _finish(self, status: Upload.Status, message: str) -> None:
        self._update(
            status=status,
            message=message,
            fault_count=self.fault_count,
            first_faults=self.first_faults,
            finished_at=timezone.now(),
        )

    def _update(self, **values: Any) -> None:
        if not self.claim.renew():
            raise leases.Busy(self.claim.name)
        self.row.update(**values)
