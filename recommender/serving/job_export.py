"""Every user's job list in one batch, by the code that serves a request."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain

from accounts.models import User
from core import revisions
from core.cache import ProcessCache
from jobs.rows import JobSummary, job_summaries
from recommender.serving.jobs import JobService, jobs_named_by
from recommender.serving.parallel import parallel_map, usable_cores
from recommender.serving.users import contexts_of, requesters_between
from skills import vocabulary

BATCH_SIZE = 250
# Starting a process costs about as much as this many lists.
USERS_PER_PROCESS = 1_000

_summaries: ProcessCache[dict[int, JobSummary]] = ProcessCache()


def export_processes() -> int:
    return max(1, min(usable_cores(), User.objects.count() // USERS_PER_PROCESS))


def export_lists(limit: int) -> Iterator[dict[str, object]]:
    """In order of joining. It records no impressions, and enrols nobody in an experiment."""
    work = partial(_lists_between, limit=limit)
    for lists in parallel_map(work, _id_ranges(), export_processes()):
        yield from lists


def _id_ranges() -> Iterator[tuple[int, int]]:
    ids, last = User.objects.order_by("pk").values_list("pk", flat=True), 0
    while batch := list(ids.filter(pk__gt=last)[:BATCH_SIZE]):
        last = batch[-1]
        yield batch[0], last


def _lists_between(id_range: tuple[int, int], limit: int) -> list[dict[str, object]]:
    requesters, revs = requesters_between(*id_range), revisions.current()
    summaries = _summaries.get(revs[revisions.JOBS], lambda _: {})

    def read_jobs(job_ids: Collection[int]) -> dict[int, JobSummary]:
        summaries.update(job_summaries([pk for pk in job_ids if pk not in summaries]))
        return summaries

    services = [JobService(requester, revs=revs) for requester in requesters]
    latest = [service.settings.history.latest for service in services]
    users = contexts_of(requesters, latest, vocabulary.current(revs[revisions.VOCABULARY]))
    offers = []
    for service, user in zip(services, users, strict=True):
        service.user = user
        offers.append(service.recommend(limit))
        del service.recommender  # past the overlay's cap each has its own, and it is large
    read_jobs(jobs_named_by(chain.from_iterable(offers)))  # in one query for the batch
    lists: list[dict[str, object]] = []
    for service, offered in zip(services, offers, strict=True):
        results = [item.as_record() for item in service.results(offered, limit, read_jobs)]
        lists.append({"user": service.requester.ref, "model": service.model, "results": results})
    return lists
