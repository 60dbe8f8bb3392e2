"""Starting the fetches that are due."""

import logging
import threading
from contextlib import closing, suppress

from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from core import leases
from core.db import sql
from core.db.throttle import throttled_transaction
from core.queue import SWEEP_SECONDS, enqueue
from ingest.importers import IMPORTERS
from ingest.sources import runs
from ingest.sources.models import JobSource, Run
from ingest.sources.sync import sync
from jobs.feed import JobFeed
from jobs.models import Job

logger = logging.getLogger(__name__)

TASK = "ingest.sources.tasks.sweep_sources"
MAX_THREADS = 4  # in each worker process
_free_threads = threading.BoundedSemaphore(MAX_THREADS)


def request_fetch(source: JobSource, *, allow_shrink: bool = False) -> None:
    row = JobSource.objects.with_address().filter(pk=source.pk)
    row.update(due_at=timezone.now(), allow_shrink=allow_shrink)
    wake_worker()


def wake_worker() -> None:
    enqueue(TASK, expires=SWEEP_SECONDS)


def sweep() -> None:
    """Fetches run in threads of their own, so the worker is free for a build however long a server takes."""
    for source in JobSource.objects.filter(runs__status=Run.Status.RUNNING):
        with suppress(leases.Busy), runs.lease(source):
            pass  # which fails a run that has lost its process
    for _ in JobSource.objects.due()[:MAX_THREADS]:
        if _free_threads.acquire(blocking=False):
            threading.Thread(target=_work, name="fetch", daemon=True).start()
    _close_orphans()


def _work() -> None:
    try:
        with closing(connection):
            while fetch_next():
                pass
    except DatabaseError as error:
        logger.warning("Sources wait for the next sweep, since the database failed (%s).", type(error).__name__)
    finally:
        _free_threads.release()


def fetch_next() -> bool:
    """Fetches the source that has been due longest and is not being fetched. False if there is none."""
    due = JobSource.objects.due()
    for candidate in due.order_by("due_at"):
        with suppress(leases.Busy), runs.lease(candidate):
            if source := due.filter(pk=candidate.pk).first():  # another may have just fetched it
                run = sync(source)
                if run.status == Run.Status.FAILED:
                    logger.warning("The source %s failed. %s", source, " ".join(run.message.split()))
                return True
    return False


def _close_orphans() -> None:
    """The jobs of a source that was deleted, which nothing else would ever close."""
    named = Job.objects.not_ended().exclude(source="")
    orphans = named.exclude(source__in=JobSource.objects.values("name"))
    for name in list(orphans.values_list("source", flat=True).distinct()):
        feed = JobFeed(name).feed
        for refs in sql.chunks(sorted(feed.listed()), IMPORTERS["jobs"].batch_size):
            with throttled_transaction():
                if not JobSource.objects.filter(name=name).exists():  # or it has been added again
                    feed.withdraw(refs)
