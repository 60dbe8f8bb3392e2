"""Job lists: ranked afresh, checked against the database, explained and recorded."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from django.utils.functional import cached_property

from core import revisions
from jobs.filters import JobFilters
from jobs.models import Job
from jobs.rows import JobSummary, job_summaries
from recommender.builds.live import arm_live, live
from recommender.datasets.jobs import engine_filters, job_table
from recommender.engine.jobs.data import Absence, ListRequest, Recommendation
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.user import JobState, UserContext
from recommender.experiments.assignment import arm_for
from recommender.experiments.impressions import record_impression
from recommender.experiments.mix import measured_shares
from recommender.serving.cursors import MAX_SHOWN
from recommender.serving.job_overlay import current_overlay
from recommender.serving.job_reasons import reason_for
from recommender.serving.users import Requester
from skills import vocabulary

SIMILAR = "similar"  # the model's name in a list of similar jobs
NO_FILTERS = JobFilters()
Summaries = Mapping[int, JobSummary]


class JobResult(NamedTuple):
    job: JobSummary
    score: float
    reason: str
    matched_skills: list[str]
    missing_skills: list[str]
    source: str

    def as_record(self) -> dict[str, object]:
        """As the API and `export` give it."""
        return {
            "id": self.job.ref,
            "title": self.job.title,
            "company": self.job.company,
            "location": self.job.location,
            "score": self.score,
            "reason": self.reason,
            "matched_skills": self.matched_skills,
            "missing_skills": self.missing_skills,
        }


class JobList(NamedTuple):
    id: UUID
    model: str
    results: list[JobResult]
    shown: list[int]  # the jobs of this page and the earlier ones
    more: bool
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
        filters: JobFilters = NO_FILTERS,
        shown: Sequence[int] = (),
        job: int | None = None,
        enrol: bool = False,
        revs: dict[str, int] | None = None,
    ) -> None:
        """A user in an experiment gets their arm, unless a model is named.

        `shown` are the earlier pages' jobs. `job` is the one that `SIMILAR` or `rank` asks about.
        """
        self.requester, self.filters, self.shown, self.job = requester, filters, shown, job
        revs = revs or revisions.current()
        self.arm = None
        if requester.id and requester.personalise and not model:
            self.arm = arm_for(requester.id, requester.ref, revs, enrol=enrol)
        if arm := self.arm:
            self.live = arm_live("jobs", revs, arm=arm.id, build_id=arm.build_id, overrides=arm.overrides)
        else:
            self.live = live("jobs", revs)
        self.model = arm.model if arm else model or self.live.default_model
        self.settings = self.live.settings
        own_build = arm.id if arm and arm.build_id else None
        self.overlay = current_overlay(self.live, revs[revisions.JOBS], own_build)
        self.vocab = vocabulary.current(revs[revisions.VOCABULARY])

    @cached_property
    def user(self) -> UserContext:
        return self.requester.context(self.settings.history.latest, self.vocab)

    @cached_property
    def recommender(self) -> JobRecommender:
        return self.overlay.recommender_for(self.user, self.filters, self.shown, self.job)

    def recommend(self, limit: int, closed: Sequence[int] = ()) -> list[Recommendation]:
        """What the model offers, not yet checked against the database."""
        request = self._request(limit, closed)
        if self.model == SIMILAR and self.job:
            is_indexed = self.recommender.has_job(self.job)
            job = self.job if is_indexed else job_table([self.job])
            return self.recommender.similar(job, self.user, request, self.settings)
        return self.recommender.recommend(self.model, self.user, request, self.settings)

    def results(
        self,
        offered: list[Recommendation],
        limit: int,
        read_jobs: Callable[[Collection[int]], Summaries] = job_summaries,
    ) -> list[JobResult]:
        """Checks and explains what was offered. If jobs have closed, the model is asked for more."""
        closed: list[int] = []
        asked = limit
        while True:
            jobs = read_jobs(jobs_named_by(offered))
            ineligible = self._ineligible({item.job for item in offered}, jobs)
            kept = [item for item in offered if item.job not in ineligible]
            if len(kept) >= limit or not ineligible:
                return [self._explain(item, jobs) for item in kept[:limit]]
            closed += ineligible
            asked *= 2
            offered = self.recommend(asked, closed)

    def skill_gaps(self, limit: int = 5) -> list[SkillGap]:
        """The missing skills that would make the most open jobs a good match."""
        request = self._request(2 * limit + 5)  # some may have been hidden since the build
        counts = self.recommender.skill_gaps(self.user, request, self.settings)
        skills = self.vocab.entries
        gaps = [SkillGap(skills[pk].name, jobs) for pk, jobs in counts if pk in skills]
        return gaps[:limit]

    def matching_count(self) -> int:
        """How many open jobs are a good match for the requester's skills."""
        return self.recommender.matching_count(self.user, self._request(1), self.settings)

    def rank(self) -> int | Absence:
        """The rank of `job` in the requester's list, from 1, or why it has none."""
        assert self.job
        request = self._request(1)
        return self.recommender.rank_of(self.model, self.user, self.job, request, self.settings)

    def _request(self, limit: int, closed: Sequence[int] = ()) -> ListRequest:
        learns_mix = self.model == "hybrid" and not (self.arm and self.arm.sets_the_mix)
        shares = measured_shares() if learns_mix else {}
        closed = [*self.overlay.closed, *closed]
        filters = engine_filters(self.filters)
        return ListRequest(time.time(), limit, filters, self.shown, closed, shares)

    def _ineligible(self, job_ids: set[int], jobs: Summaries) -> set[int]:
        """The database has the last word, since the overlay may be a moment old."""
        if self.filters == NO_FILTERS:
            return {pk for pk in job_ids if pk not in jobs or not jobs[pk].is_open}
        eligible = Job.objects.open().filter(self.filters.condition(), pk__in=job_ids)
        return job_ids.difference(eligible.ids())

    def _explain(self, item: Recommendation, jobs: Summaries) -> JobResult:
        job, like = jobs[item.job], jobs.get(item.like or 0)
        matched, missing = job.split_skills(self.user.skills, self.vocab)
        reason = reason_for(item, matched, missing, like.title if like else "")
        return JobResult(job, item.score, reason, matched, missing, item.source)


def jobs_named_by(items: Iterable[Recommendation]) -> set[int]:
    return {job for item in items for job in (item.job, item.like) if job}


def jobs_for(
    requester: Requester,
    *,
    like: int | None = None,
    filters: JobFilters = NO_FILTERS,
    limit: int = 10,
    model: str | None = None,
    log: bool = True,
    shown: Sequence[int] = (),
) -> JobList:
    """One page of the requester's jobs, or of the jobs that are `like` one. `log` records the impression."""
    model = SIMILAR if like else model
    service = JobService(requester, model, filters=filters, shown=shown, job=like, enrol=log)
    # One more than the page shows whether there is a next page.
    found = service.results(service.recommend(limit + 1), limit + 1)
    results, list_id = found[:limit], uuid4()
    job_ids = [result.job.pk for result in results]
    if log:
        record_impression(
            list_id=list_id,
            user_id=requester.id if requester.personalise else None,
            kind="similar" if like else "personal",
            model=service.model,
            build_id=service.live.build_id,
            arm_id=service.arm.id if service.arm else None,
            first_position=len(shown) + 1,
            jobs=job_ids,
            sources=[result.source for result in results],
        )
    more = len(found) > limit and len(shown) + limit < MAX_SHOWN
    shown = [*shown, *job_ids]
    return JobList(list_id, service.model, results, shown, more, service.user.state)
