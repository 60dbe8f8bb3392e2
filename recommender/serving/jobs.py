"""Job lists: ranked afresh, checked against the database, explained and recorded."""

import time
from collections.abc import Iterable, Sequence
from string import capwords
from typing import NamedTuple
from uuid import UUID, uuid4

import orjson
from django.utils.functional import cached_property

from core import revisions
from jobs.filters import JobFilters
from jobs.models import Job, open_at, satisfies
from jobs.pay.comparison import currency_of, has_pay
from jobs.places.geometry import Point, nearest_km
from jobs.rows import JobSummary, job_summaries, user_events
from recommender.builds.live import arm_live, live
from recommender.datasets.jobs import engine_filters, job_table, wanted_filters
from recommender.engine.jobs.data import INFERRED, ExclusionReason, ListRequest, Miss, Recommendation
from recommender.engine.jobs.line_of_work import plain_title
from recommender.engine.jobs.pipeline import JobRecommender, Placement
from recommender.engine.jobs.user import JobState, UserContext
from recommender.experiments.assignment import arm_for
from recommender.experiments.impressions import record_impression
from recommender.experiments.mix import measured_shares
from recommender.serving.cursors import MAX_SHOWN, pack_cursor
from recommender.serving.job_overlay import current_overlay
from recommender.serving.job_reasons import MISS_NAMES, reason_for, what_fits
from recommender.serving.synonyms import job_synonyms
from recommender.serving.users import Requester, pending_skills
from skills import vocabulary
from skills.preferences import StatedPreferences
from text.normalise import fold

SIMILAR = "similar"  # the model's name in a list of similar jobs
NO_FILTERS = JobFilters()
MAX_MISSING_SKILLS = 3


class JobResult(NamedTuple):
    job: JobSummary
    score: float
    reason: str
    matched_skills: list[str]
    missing_skills: list[str]
    source: str
    misses: Miss
    is_relevant: bool
    distance_km: float | None = None  # from the places that were asked for

    def as_record(self) -> dict[str, object]:
        """As the API and `export` give it. As on a card, pay that cannot be believed is left out."""
        is_paid = has_pay(self.job)
        return {
            "id": self.job.ref,
            "title": self.job.title,
            "company": self.job.company,
            "location": self.job.location,
            "distance_km": self.distance_km,
            "workplace": self.job.workplace or None,
            "level": self.job.level or None,
            "employment_type": self.job.employment_types,
            "salary_min": self.job.salary_min if is_paid else None,
            "salary_max": self.job.salary_max if is_paid else None,
            "salary_period": self.job.salary_period,
            "currency": currency_of(self.job),
            "url": self.job.url,
            "posted_at": self.job.posted_at,
            "attributes": orjson.loads(self.job.attributes),
            "score": self.score,
            "reason": self.reason,
            "matched_skills": self.matched_skills,
            "missing_skills": self.missing_skills,
            "fits": not self.misses & ~INFERRED,
            "misses": [name for miss, name in MISS_NAMES.items() if miss in self.misses] if self.misses else [],
        }


class JobList(NamedTuple):
    id: UUID
    results: list[JobResult]
    cursor: str  # for the next page, if there is one
    state: JobState


class SkillGap(NamedTuple):
    name: str
    jobs: int  # how many more would be a good match


class JobService:
    """Answers one request, with the model, settings and jobs that serve its requester now."""

    def __init__(
        self,
        requester: Requester,
        model: str | None = None,
        *,
        seed_job: int | None = None,
        filters: JobFilters = NO_FILTERS,
        shown: Sequence[int] = (),
        log: bool = False,
        revs: dict[str, int] | None = None,
    ) -> None:
        """A user in an experiment gets their arm, unless a model is named.

        `seed_job` asks for the jobs that are similar to that one. `shown` are the earlier
        pages' jobs. `log` records the impression, and enrols the user in their arm.
        """
        self.requester, self.seed_job, self.filters = requester, seed_job, filters
        self.shown, self.log = shown, log
        self.jobs: dict[int, JobSummary] = {}  # those read so far
        model = SIMILAR if seed_job else model
        self._revs = revs = revs or revisions.current()
        self.arm = None
        if requester.id and requester.personalise and not model:
            self.arm = arm_for(requester.id, requester.ref, revs, enrol=log)
        if arm := self.arm:
            self.live = arm_live("jobs", revs, arm=arm.id, build_id=arm.build_id, overrides=arm.overrides)
        else:
            self.live = live("jobs", revs)
        self.model = arm.model if arm else model or self.live.default_model
        self.settings = self.live.settings
        own_build = arm.id if arm and arm.build_id else None
        self.overlay = current_overlay(self.live, revs[revisions.JOBS], own_build)
        self.vocab = vocabulary.current(revs[revisions.VOCABULARY])
        self.wanted = wanted_filters(requester.in_force, revs[revisions.PLACES])

    @cached_property
    def user(self) -> UserContext:
        requester, latest = self.requester, self.settings.history.latest
        rows = user_events(requester.id, latest) if requester.id else []
        pending = pending_skills([requester], self.vocab)
        return requester.context(latest, self.vocab, rows, pending, self.wanted)

    @cached_property
    def recommender(self) -> JobRecommender:
        return self.overlay.recommender_for(self.user, self.filters, self.shown, self.seed_job, self.wanted)

    @cached_property
    def _origins(self) -> Sequence[Point]:
        """What distances are measured from."""
        near = self.filters.near or self.user.preferences.near
        return near.points if near else ()

    @property
    def has_preferences(self) -> bool:
        return bool(self.user.titles) or any(self.wanted)

    def page(self, limit: int = 10, params: object = None) -> JobList:
        """The next jobs. The cursor carries `params` to the page after them."""
        # One more than the page holds shows whether there is another page.
        found = self.results(self.recommend(limit + 1), limit + 1)
        results, list_id = found[:limit], uuid4()
        job_ids = [result.job.pk for result in results]
        if self.log:
            record_impression(
                list_id=list_id,
                user_id=self.requester.id if self.requester.personalise else None,
                kind="similar" if self.seed_job else "personal",
                model=self.model,
                build_id=self.live.build_id,
                arm_id=self.arm.id if self.arm else None,
                first_position=len(self.shown) + 1,
                jobs=job_ids,
                sources=[result.source for result in results],
            )
        has_more = len(found) > limit and len(self.shown) + limit < MAX_SHOWN
        cursor = pack_cursor([*self.shown, *job_ids], params) if has_more else ""
        return JobList(list_id, results, cursor, self.user.state)

    def recommend(self, limit: int, closed: Sequence[int] = ()) -> list[Recommendation]:
        """What the model offers, not yet checked against the database."""
        request, recommender = self._request(limit, closed), self.recommender
        if seed := self.seed_job:
            job = seed if recommender.has_job(seed) else job_table([seed])
            return recommender.similar(job, self.user, request, self.settings)
        return recommender.recommend(self.model, self.user, request, self.settings)

    def read_jobs(self, offered: Iterable[Recommendation]) -> None:
        named = {job for item in offered for job in (item.job, item.reason_job) if job}
        self.jobs.update(job_summaries([pk for pk in named if pk not in self.jobs]))

    def results(self, offered: list[Recommendation], limit: int) -> list[JobResult]:
        """Checks and explains what was offered. If jobs have closed, it asks for more."""
        closed: list[int] = []
        asked = limit
        while True:
            self.read_jobs(offered)
            ineligible = self._ineligible({item.job for item in offered})
            kept = [item for item in offered if item.job not in ineligible]
            if len(kept) >= limit or not ineligible:
                return [self._explain(item) for item in kept[:limit]]
            closed += ineligible
            asked *= 2
            offered = self.recommend(asked, closed)

    def skill_gaps(self, limit: int = 5) -> list[SkillGap]:
        """The missing skills that would make the most open jobs a good match."""
        request = self._request(2 * limit + 5)  # some may have been hidden since the build
        counts = self.recommender.skill_gaps(self.user, request, self.settings)
        skills, jobs = self.vocab.entries, dict(counts)
        return [SkillGap(skills[pk].name, jobs[pk]) for pk in self._lacking(jobs)[:limit]]

    def matching_count(self) -> int:
        """How many open jobs are a good match for the requester's skills."""
        return self.recommender.matching_count(self.user, self._request(1), self.settings)

    def suggested_preferences(self) -> StatedPreferences:
        """The titles and the level that the requester's line of work suggests."""
        job_ids, level = self.recommender.suggestions(self.user, self._request(1), self.settings)
        jobs = job_summaries(job_ids)
        wanted = set(map(fold, self.requester.in_force.titles))
        titles = (plain_title(jobs[pk].title) for pk in job_ids if pk in jobs)
        others = (title for title in titles if title and fold(title) not in wanted)
        names = tuple(capwords(title) if title.isupper() else title for title in others)
        return StatedPreferences(titles=names, level="" if level is None else level.name.lower())

    def key_skills(self) -> list[int]:
        """Of the requester's line of work, for `missing_skills`."""
        return self.recommender.key_skills(self.user, self._request(1), self.settings)

    def missing_skills(self, job: JobSummary, key_skills: Sequence[int]) -> list[str]:
        """The few of the job's skills that the requester lacks, and that matter in their line of work."""
        asked = set(job.skills)
        lacking = self._lacking(pk for pk in key_skills if pk in asked)
        return [self.vocab.entries[pk].name for pk in lacking[:MAX_MISSING_SKILLS]]

    def _lacking(self, skill_ids: Iterable[int]) -> list[int]:
        """Each skill once, under whichever of its names comes first."""
        canonical, lacking = self.vocab.canonical, dict[int, int]()
        for pk in skill_ids:
            if pk in self.vocab.entries and canonical(pk) not in self._own_skills:
                lacking.setdefault(canonical(pk), pk)
        return list(lacking.values())

    @cached_property
    def _own_skills(self) -> set[int]:
        return set(map(self.vocab.canonical, self.user.skills))

    def placement_of(self, job: int) -> Placement | ExclusionReason:
        """The job's place in the requester's list, or why it has none."""
        recommender = self.overlay.recommender_for(self.user, self.filters, (), job, self.wanted)
        return recommender.placement_of(self.model, self.user, job, self._request(1), self.settings)

    def _request(self, limit: int, closed: Sequence[int] = ()) -> ListRequest:
        learns_mix = self.model == "hybrid" and not (self.arm and self.arm.sets_the_mix)
        shares = measured_shares() if learns_mix else {}
        closed = [*self.overlay.closed, *closed]
        filters = engine_filters(self.filters)
        synonyms = job_synonyms(self._revs) if self.user.titles else None
        return ListRequest(time.time(), limit, filters, self.shown, closed, shares, synonyms)

    def _ineligible(self, job_ids: set[int]) -> set[int]:
        """The database has the last word, since the overlay may be a moment old."""
        if self.filters == NO_FILTERS:
            jobs, is_open = self.jobs, open_at()
            return {pk for pk in job_ids if pk not in jobs or not satisfies(jobs[pk], is_open)}
        eligible = Job.objects.open().filter(self.filters.condition(), pk__in=job_ids)
        return job_ids.difference(eligible.ids())

    def _explain(self, item: Recommendation) -> JobResult:
        job, other = self.jobs[item.job], self.jobs.get(item.reason_job or 0)
        matched, _ = job.split_skills(self.user.skills, self.vocab)
        telling = sorted(matched, key=self._skill_ranks.__getitem__) if len(matched) > 1 else matched
        fitting = what_fits(job, item.misses, self.wanted) if any(self.wanted) else []
        reason = reason_for(item, telling, fitting, other.title if other else "")
        missing = self.missing_skills(job, item.key_skills)
        fit = item.misses, item.is_relevant, nearest_km(job.point, self._origins)
        return JobResult(job, item.score, reason, matched, missing, item.source, *fit)

    @cached_property
    def _skill_ranks(self) -> dict[str, int]:
        """The requester's skills by name, the rarest among the jobs first."""
        known = [pk for pk in self.user.skills if pk in self.vocab.entries]
        jobs = self.overlay.build.segment.skill_frequencies
        rarest = sorted(known, key=lambda pk: jobs[pk] if pk < len(jobs) else 0)
        return {self.vocab.entries[pk].name: rank for rank, pk in enumerate(rarest)}
