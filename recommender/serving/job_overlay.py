"""The jobs that changed or opened since a build, which each web worker lays over it."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property
from itertools import product

from django.db.models import Count, Q
from django.utils import timezone

from core.cache import ProcessCache
from jobs.filters import JobFilters
from jobs.models import Job, JobQuerySet, JobSkill, posted_by
from recommender.builds.live import LoadedBuild
from recommender.builds.pending import request_rebuild
from recommender.datasets.jobs import job_table
from recommender.engine.jobs.build import JobBuild, JobSettings
from recommender.engine.jobs.data import JobData
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.user import UserContext
from recommender.engine.search.query import tokens_of, written
from recommender.engine.tfidf import NgramIndex
from skills import vocabulary
from text.normalise import fold_accents

# How many changed jobs a worker caches. A rebuild is asked for well before that.
MAX_CHANGED = 2_000
REBUILD_AT = 500
# Past that cap, how many candidates each of the database's indexes gives,
CANDIDATES_PER_INDEX = 80
SEED_JOBS = 3  # and how many of the user's latest jobs they are looked up by.
SEARCH_CANDIDATES = 200
_MIN_COSINE = 0.15  # of a like title
# After a slow read of the changes, a stream of edits waits this long for the next.
SLOW_READ_SECONDS = 0.3
COOLDOWN_SECONDS = 2.5


@dataclass(frozen=True)
class JobOverlay:
    build: JobBuild
    build_revision: int
    revision: int  # of the jobs, when the changes were read
    recommender: JobRecommender | None  # None past the cap
    closed: Sequence[int]  # past the cap, the jobs closed or postponed since the build
    next_posting: datetime | None  # a scheduled job opens with no new revision
    cooldown_until: float

    def is_usable(self, revision: int) -> bool:
        has_opened = self.next_posting is not None and self.next_posting <= posted_by()
        is_current = self.revision == revision and not has_opened
        return is_current or time.monotonic() < self.cooldown_until

    def recommender_for(
        self, user: UserContext, filters: JobFilters, shown: Sequence[int], job: int | None, wanted: JobFilters
    ) -> JobRecommender:
        """Past the cap, it has only the changed jobs that matter to this request."""
        if self.recommender:
            return self.recommender
        history = user.events.jobs.tolist()[::-1]
        seeds = [job, *history] if job else history
        excluded = [*user.state.excluded, *shown]
        changed = _changed_jobs(self.build, self.build_revision, timezone.now())
        eligible = changed.open().filter(filters.condition()).exclude(pk__in=excluded)
        job_ids = _candidates(eligible, list(user.skills), seeds[:SEED_JOBS])
        for title in Job.objects.filter(pk__in=seeds[:SEED_JOBS]).values_list("title", flat=True):
            job_ids |= self._titled_like(title, eligible, CANDIDATES_PER_INDEX // SEED_JOBS)
        fitting = eligible.filter(wanted.condition())
        if any(wanted):
            job_ids |= _candidates(fitting, list(user.skills), seeds[:SEED_JOBS])
        for title, among in product(user.titles, [eligible, fitting] if any(wanted) else [eligible]):
            job_ids |= self._titled_like(title, among, CANDIDATES_PER_INDEX // len(user.titles))
        job_ids.update(changed.filter(pk__in=[*seeds, *excluded]).ids())
        return _recommender(self.build, job_ids)

    def recommender_for_search(
        self, text: str, filters: JobFilters, posted_until: float | None = None
    ) -> JobRecommender:
        """Past the cap, it has only the changed jobs with a like title or with the words, or else the newest."""
        if self.recommender:
            return self.recommender
        changed = _changed_jobs(self.build, self.build_revision, timezone.now())
        eligible = changed.open().filter(filters.condition())
        if posted_until is not None:
            eligible = eligible.filter(posted_at__lte=datetime.fromtimestamp(posted_until + 0.001, UTC))
        job_ids = self._titled_like(text, eligible, SEARCH_CANDIDATES)
        if any(filters):  # for the facets' other values
            job_ids |= self._titled_like(text, changed.open(), SEARCH_CANDIDATES)
        if skill := vocabulary.current().find(text):
            job_ids.update(eligible.filter(job_skills__skill=skill.id).ids()[:SEARCH_CANDIDATES])
        if words := [written([token]).strip('"') for token in tokens_of(text)]:
            job_ids.update(eligible.containing(words).newest_first().ids()[:SEARCH_CANDIDATES])
        if len(job_ids) < SEARCH_CANDIDATES:
            job_ids |= _newest_adverts(eligible, SEARCH_CANDIDATES - len(job_ids))
        return _recommender(self.build, job_ids)

    @cached_property
    def _changed_titles(self) -> tuple[list[str], NgramIndex]:
        changed = _changed_jobs(self.build, self.build_revision, timezone.now())
        titles = list(changed.open().order_by().values_list("title", flat=True).distinct())
        return titles, NgramIndex.of(list(map(fold_accents, titles)))

    def _titled_like(self, text: str, among: JobQuerySet, count: int) -> set[int]:
        if not text:
            return set()
        titles, index = self._changed_titles
        ranks = {titles[at]: rank for rank, at in enumerate(index.search(fold_accents(text), _MIN_COSINE, count)[0])}
        found = among.filter(title__in=ranks).newest_first().values_list("title", "pk")
        return {pk for _, pk in sorted(found, key=lambda row: ranks[row[0]])[:count]}


def _recommender(build: JobBuild, job_ids: Collection[int], now: datetime | None = None) -> JobRecommender:
    if not job_ids:
        return JobRecommender(build)
    fresh, skills = job_table(job_ids, now), vocabulary.current().entries
    named = {*fresh.tags.indices.tolist(), *fresh.mentions.indices.tolist()}
    return JobRecommender(build, fresh, {pk: skills[pk].name for pk in named if pk in skills})


_caches: dict[int | None, ProcessCache[JobOverlay]] = defaultdict(ProcessCache)


def current_overlay(live: LoadedBuild, revision: int, arm_id: int | None) -> JobOverlay:
    """For the jobs' present `revision`. Name the arm if it has a build of its own."""
    build: JobBuild = live.fitted or _empty_build()
    return _caches[arm_id].get(
        id(build),
        lambda _: _read_overlay(build, live.revision, revision),
        lambda overlay: overlay.is_usable(revision),
    )


@cache
def _empty_build() -> JobBuild:
    return JobBuild.fit(JobData(time.time(), job_table([])), JobSettings())


def _changed_jobs(build: JobBuild, build_revision: int, now: datetime) -> JobQuerySet:
    built_at = datetime.fromtimestamp(build.built_at, UTC)
    opened = Q(posted_at__gt=posted_by(built_at), posted_at__lte=posted_by(now))
    return Job.objects.filter(Q(revision__gt=build_revision) | opened)


def _read_overlay(build: JobBuild, build_revision: int, revision: int) -> JobOverlay:
    started, now = time.monotonic(), timezone.now()
    scheduled = Job.objects.scheduled(now).order_by("posted_at")
    next_posting = scheduled.values_list("posted_at", flat=True).first()
    changed = _changed_jobs(build, build_revision, now)
    job_ids = list(changed.ids()[: MAX_CHANGED + 1])
    if len(job_ids) >= REBUILD_AT:
        request_rebuild("jobs")
    recommender, closed = None, []
    if len(job_ids) <= MAX_CHANGED:
        recommender = _recommender(build, job_ids, now)
    elif build_revision:
        postponed = Q(posted_at__gt=posted_by(now))
        closed = list(changed.filter(Q(closed_at__isnull=False) | postponed).ids())
    finished = time.monotonic()
    was_slow = finished - started > SLOW_READ_SECONDS
    cooldown_until = finished + COOLDOWN_SECONDS if was_slow else 0.0
    return JobOverlay(build, build_revision, revision, recommender, closed, next_posting, cooldown_until)


def _candidates(among: JobQuerySet, skill_ids: list[int], seeds: list[int]) -> set[int]:
    """Jobs that share skills with the user or the seed jobs, and the newest."""
    seed_skills = JobSkill.objects.filter(job__in=seeds).values_list("skill", flat=True)
    shared = JobSkill.objects.filter(skill__in=[*skill_ids, *seed_skills], job__in=among)
    best = shared.values("job").annotate(count=Count("pk")).order_by("-count", "-job")
    found = set(best.values_list("job", flat=True)[:CANDIDATES_PER_INDEX])
    return found | _newest_adverts(among, 2 * CANDIDATES_PER_INDEX)


def _newest_adverts(among: JobQuerySet, count: int) -> set[int]:
    """A job for each of so many different adverts, however often the newest were reposted."""
    newest = among.newest_first().values_list("pk", "advert")
    adverts: dict[int, int] = {}
    start, stop = 0, 3 * count
    while len(adverts) < count and (rows := list(newest[start:stop])):
        for pk, advert in rows:
            adverts.setdefault(advert, pk)
        start, stop = stop, 4 * stop
    return set(list(adverts.values())[:count])
