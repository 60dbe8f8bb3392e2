"""The record of each load of a source's jobs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from django.db import Error as DatabaseError
from django.utils import timezone

from core import leases
from ingest import loading
from ingest.errors import ErrorReport, IngestError
from ingest.loading import File, Progress
from ingest.options import Options
from ingest.sources.credentials import Redactor
from ingest.sources.models import JobSource, Run
from ingest.summary import Summary

ERRORS_KEPT = 50
RUNS_KEPT = 500  # of each source
INTERRUPTED = "It was interrupted. The next run finishes its work."


def load(kind: str, files: Sequence[File], options: Options, progress: Progress, report: ErrorReport) -> Summary:
    """As `loading.load`. A load for a source makes the source if it is new, and is recorded as its run."""
    loading.check_options(kind, options)
    if not options.source:
        return loading.load(kind, files, options, progress, report)
    if options.dry_run:
        source = JobSource.objects.named(options.source) or JobSource(name=options.source)
        return loading.load(kind, files, source.options(options), progress, report)
    source = JobSource.objects.obtain(options.source)
    with ExitStack() as stack:
        try:
            stack.enter_context(lease(source))
        except leases.Busy:
            raise IngestError(f"Another run of {source} is under way. Try again when it has ended.") from None
        run = Run.objects.create(source=source)
        with recorded(run, report):
            summary = loading.load(kind, files, source.options(options), progress, report)
            note_summary(run, summary)
    return summary


@contextmanager
def lease(source: JobSource) -> Iterator[None]:
    """Raises `leases.Busy` during another run, since each would close the other's new jobs."""
    with leases.acquire(f"source {source.pk}"):
        abandoned = source.runs.filter(status=Run.Status.RUNNING)
        abandoned.update(status=Run.Status.FAILED, message=INTERRUPTED, finished_at=timezone.now())
        yield


@contextmanager
def recorded(run: Run, report: ErrorReport) -> Iterator[None]:
    """The block sets the run's outcome, or fails it by raising."""
    try:
        yield
    except IngestError as error:
        run.status, run.message = Run.Status.FAILED, f"{error}\nNothing was stored or closed."
        raise
    except Exception as error:
        run.status, run.message = Run.Status.FAILED, f"It stopped ({type(error).__name__}). Some jobs may be stored."
        raise
    finally:
        with suppress(DatabaseError):  # the sweep finds a run that was left running
            _finish(run, report)


def note_summary(run: Run, summary: Summary) -> None:
    run.status = Run.Status.INCOMPLETE if summary.spared else Run.Status.DONE
    if summary.invalid and not summary.valid:
        run.status = Run.Status.FAILED
    run.message, run.changes = "\n".join(summary.lines()), summary.changes
    if summary.changed:
        JobSource.objects.filter(pk=run.source_id).update(changed_at=timezone.now())


def _finish(run: Run, report: ErrorReport) -> None:
    if run.status == Run.Status.RUNNING:
        run.status, run.message = Run.Status.FAILED, INTERRUPTED
    redact = Redactor(run.source.address, run.source.header)
    run.message = redact(run.message)
    run.changes = {change: [(ref, redact(title)) for ref, title in jobs] for change, jobs in run.changes.items()}
    run.error_count = report.count
    run.first_errors = [redact(str(error)) for error in report.first[:ERRORS_KEPT]]
    run.finished_at = timezone.now()
    outcome = ("status", "message", "changes", "error_count", "first_errors", "finished_at")
    runs = Run.objects.filter(source=run.source_id)
    runs.filter(pk=run.pk).update(**{name: getattr(run, name) for name in outcome})
    if oldest := runs[RUNS_KEPT : RUNS_KEPT + 1].first():
        runs.filter(pk__lte=oldest.pk).delete()
