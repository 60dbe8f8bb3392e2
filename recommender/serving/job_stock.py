"""The jobs that a request chooses from: a build, with the jobs that changed or were posted since laid over it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

from django.db.models import Count, Q
from django.utils import timezone

from core.cache import ProcessCache
from jobs.filters import JobFilters
from jobs.models import Job, JobQuerySet, JobSkill, posted_by
from jobs.search import search_jobs
from recommender.builds.live import Live
from recommender.builds.pending import request_rebuild
from recommender.datasets.jobs import job_table
from recommender.engine.jobs.build import JobBuild, JobSettings
from recommender.engine.jobs.data import JobData
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.user import UserContext

# How many changed jobs a web worker holds. A rebuild is owed well before that, so that it is seldom reached.
MOST_HELD = 2_000
REBUILD_AT = 500
# Past the cap, how many candidates each of the database's indexes gives.
FROM_AN_INDEX = 80
LATEST_JOBS_FOLLOWED = 3
# Reading many changed jobs is slow, so under a stream of edits it is done once in this long.
SLOW_READING_SECONDS = 0.3
REST_SECONDS = 2.5


@dataclass(frozen=True)
class Stock:
    build: JobBuild
    since: int  # the build's revision
    held: JobRecommender | None  # None past the cap
    closed: Sequence[int]  # past the cap, the jobs that closed or were put off since the build
    next_posting: datetime | None  # when the first of the scheduled jobs opens, which no revision marks
    rest_until: float

    @property
    def is_overdue(self) -> bool:
        return self.next_posting is not None and self.next_posting <= posted_by()

    def recommender(
        self, person: UserContext, filters: JobFilters, *, barred: Sequence[int], like: Sequence[int] = ()
    ) -> JobRecommender:
        if self.held:
            return self.held
        followed = [*like, *reversed(person.events.jobs.tolist())]
        changes = _changes(self.build, self.since, timezone.now())
        found = _candidates(changes, list(person.skills), followed[:LATEST_JOBS_FOLLOWED], filters, barred)
        touched = changes.filter(pk__in=[*followed, *barred]).values_list("pk", flat=True)
        return JobRecommender(self.build, job_table({*found, *touched}))


_held: dict[int, ProcessCache[tuple[int, Stock]]] = defaultdict(ProcessCache)


@cache
def _unbuilt() -> JobBuild:
    return JobBuild.fit(JobData(time.time(), job_table([])), JobSettings())


def stock_of(live: Live, revision: int, *, arm: int = 0) -> Stock:
    """`revision` is the jobs' revision now. An arm with a build of its own has a stock of its own."""
    build: JobBuild = live.model or _unbuilt()

    def renew(previous: tuple[int, Stock] | None) -> tuple[int, Stock]:
        if previous and previous[1].build is build and time.monotonic() < previous[1].rest_until:
            return previous
        return revision, _read_changes(build, live.revision)

    held = _held[arm]
    read_at, stock = held.get((id(build), revision), renew)
    if (read_at != revision or stock.is_overdue) and time.monotonic() >= stock.rest_until:
        held.forget()
        stock = held.get((id(build), revision), renew)[1]
    return stock


def _changes(build: JobBuild, since: int, now: datetime) -> JobQuerySet:
    """The jobs that were edited since the build, and the scheduled ones that have opened since."""
    built_at = datetime.fromtimestamp(build.built_at, UTC)
    opened = Q(posted_at__gt=posted_by(built_at), posted_at__lte=posted_by(now))
    return Job.objects.filter(Q(revision__gt=since) | opened)


def _read_changes(build: JobBuild, since: int) -> Stock:
    started = time.monotonic()
    now = timezone.now()
    next_posting = Job.objects.scheduled(now).order_by("posted_at").values_list("posted_at", flat=True).first()
    changes = _changes(build, since, now)
    changed = list(changes.values_list("pk", flat=True)[: MOST_HELD + 1])
    if len(changed) >= REBUILD_AT:
        request_rebuild("jobs")
    held = JobRecommender(build, job_table(changed, now) if changed else None) if len(changed) <= MOST_HELD else None
    gone = changes.filter(Q(closed_at__isnull=False) | Q(posted_at__gt=posted_by(now)))
    closed = list(gone.values_list("pk", flat=True)) if since and not held else []
    finished = time.monotonic()
    rest_until = finished + REST_SECONDS if finished - started > SLOW_READING_SECONDS else 0.0
    return Stock(build, since, held, closed, next_posting, rest_until)


def _candidates(
    changes: JobQuerySet, skills: list[int], followed: list[int], filters: JobFilters, barred: Sequence[int]
) -> set[int]:
    """Changed jobs that share skills or a title with what the person has and follows, and the newest ones."""
    eligible = changes.open().filter(filters.condition()).exclude(pk__in=barred)
    wanted = [*skills, *JobSkill.objects.filter(job__in=followed).values_list("skill", flat=True)]
    sharing = JobSkill.objects.filter(skill__in=wanted, job__in=eligible).values("job").annotate(shared=Count("pk"))
    found = set(sharing.order_by("-shared", "-job").values_list("job", flat=True)[:FROM_AN_INDEX])
    for title in Job.objects.filter(pk__in=followed).values_list("title", flat=True):
        found.update(search_jobs(title, eligible, FROM_AN_INDEX // len(followed)))
    return found | _newest_adverts(eligible, 2 * FROM_AN_INDEX)


def _newest_adverts(among: JobQuerySet, count: int) -> set[int]:
    """A job for each of so many different adverts, however often the newest were posted."""
    newest = among.order_by("-posted_at", "-id").values_list("pk", "advert")
    adverts: dict[int, int] = {}
    start, stop = 0, 3 * count
    while len(adverts) < count and (rows := list(newest[start:stop])):
        for pk, advert in rows:
            adverts.setdefault(advert, pk)
        start, stop = stop, 4 * stop
    return set(list(adverts.values())[:count])
