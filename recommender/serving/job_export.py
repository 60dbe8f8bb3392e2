"""Every user's job list in one batch, by the code that serves a request."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from accounts.models import User
from core import revisions
from core.cache import ProcessCache
from jobs.rows import JobSummary, events_by_user
from recommender.serving.jobs import JobService
from recommender.serving.parallel import parallel_map, usable_cores
from recommender.serving.users import pending_skills, requesters_between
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
    """Reads the users' events, their pending skills and the jobs offered in one query each."""
    requesters, revs = requesters_between(*id_range), revisions.current()
    events = events_by_user([user.id for user in requesters if user.id])
    pending = pending_skills(requesters, vocabulary.current(revs[revisions.VOCABULARY]))
    services = [JobService(requester, revs=revs) for requester in requesters]
    offers = []
    for requester, service in zip(requesters, services, strict=True):
        latest, rows = service.settings.history.latest, events[requester.id]
        service.user = requester.context(latest, service.vocab, rows, pending, service.wanted)
        service.jobs = _summaries.get(revs[revisions.JOBS], lambda _: {})
        offers.append(service.recommend(limit))
        del service.recommender  # past the overlay's cap each has a large one of its own
    if services:
        services[0].read_jobs(chain.from_iterable(offers))
    lists: list[dict[str, object]] = []
    for service, offered in zip(services, offers, strict=True):
        results = [item.as_record() for item in service.results(offered, limit)]
        lists.append({"user": service.requester.ref, "model": service.model, "results": results})
    return lists
