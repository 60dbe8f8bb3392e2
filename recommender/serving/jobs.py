"""Job lists: scored afresh, checked against the database, explained and recorded."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from uuid import UUID, uuid4

from core import revisions
from jobs.filters import JobFilters
from jobs.models import Job
from recommender.builds.live import Live, arm_live, live
from recommender.datasets.jobs import engine_filters, job_table
from recommender.engine.jobs.data import Absence, ListRequest, Recommendation
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.user import JobState, UserContext
from recommender.experiments.assignment import arm_for
from recommender.experiments.impressions import record_impression
from recommender.experiments.mix import measured_shares
from recommender.serving.cursors import MOST_SHOWN
from recommender.serving.job_cards import JobCard, cards_of
from recommender.serving.job_reasons import reason_for
from recommender.serving.job_stock import Stock, stock_of
from recommender.serving.users import Requester
from skills import vocabulary

SIMILAR = "similar"
NO_FILTERS = JobFilters()


class Order(NamedTuple):
    """The list that is asked for: the person's jobs, or with `like` the jobs that are like that one."""

    limit: int
    filters: JobFilters = NO_FILTERS
    shown: Sequence[int] = ()
    like: int | None = None


class Listed(NamedTuple):
    job: JobCard
    score: float
    reason: str
    matched_skills: list[str]
    missing_skills: list[str]
    source: str


class JobList(NamedTuple):
    id: UUID
    model: str
    results: list[Listed]
    shown: list[int]  # the jobs of this page and the earlier ones
    more: bool
    state: JobState


class Door(NamedTuple):
    id: int
    name: str
    jobs: int


@dataclass(frozen=True)
class Lister:
    """What serves one person at this moment: a model, its settings and its jobs."""

    model: str
    live: Live
    stock: Stock
    words: vocabulary.Vocabulary
    arm: int | None = None
    learns_mix: bool = True
    cards: Callable[[Collection[int]], Mapping[int, JobCard]] = field(default=cards_of)

    @classmethod
    def of(
        cls, requester: Requester, model: str | None = None, *, enrol: bool = False, revs: dict[str, int] | None = None
    ) -> "Lister":
        """A user in an experiment gets their arm, unless a model is named."""
        revs = revs or revisions.current()
        arm = None
        if requester.id and requester.personalise and not model:
            arm = arm_for(requester.id, requester.ref, revs, enrol=enrol)
        serving = (
            arm_live("jobs", revs, arm=arm.id, build_id=arm.build_id, overrides=arm.overrides)
            if arm
            else live("jobs", revs)
        )
        stock = stock_of(serving, revs[revisions.JOBS], arm=arm.id if arm and arm.build_id else 0)
        words = vocabulary.current(revs[revisions.VOCABULARY])
        if arm:
            return cls(arm.model, serving, stock, words, arm.id, learns_mix=not arm.sets_the_mix)
        return cls(model or serving.default_model, serving, stock, words)

    def read(self, requester: Requester) -> UserContext:
        return requester.context(self.live.settings.history.latest, self.words)

    def prepare(
        self,
        user: UserContext,
        limit: int,
        filters: JobFilters = NO_FILTERS,
        shown: Sequence[int] = (),
        like: Sequence[int] = (),
    ) -> tuple[JobRecommender, ListRequest]:
        shares = measured_shares() if self.model == "hybrid" and self.learns_mix else {}
        request = ListRequest(time.time(), limit, engine_filters(filters), shown, self.stock.closed, shares)
        return self.stock.recommender(user, filters, barred=[*user.state.excluded, *shown], like=like), request

    def picks(self, user: UserContext, order: Order, gone: Sequence[int] = ()) -> list[Recommendation]:
        """What the model offers, before the database has had its say."""
        like = order.like
        recommender, request = self.prepare(user, order.limit, order.filters, order.shown, [like] if like else [])
        request = replace(request, closed=[*request.closed, *gone]) if gone else request
        if like is None:
            return recommender.recommend(self.model, user, request, self.live.settings)
        subject = like if recommender.has_job(like) else job_table([like])
        return recommender.similar(subject, user, request, self.live.settings)

    def listed(self, user: UserContext, order: Order, picks: list[Recommendation]) -> list[Listed]:
        """The picks, checked and explained. If jobs have gone, the model is asked for more."""
        wider, all_gone = order, list[int]()
        while True:
            cards = self.cards(jobs_named_by(picks))
            gone = _no_longer_eligible([pick.job for pick in picks], cards, order.filters)
            kept = [pick for pick in picks if pick.job not in gone]
            if len(kept) >= order.limit or not gone:
                return [self._explained(pick, user, cards) for pick in kept[: order.limit]]
            wider, all_gone = wider._replace(limit=2 * wider.limit), [*all_gone, *gone]
            picks = self.picks(user, wider, all_gone)

    def _explained(self, pick: Recommendation, user: UserContext, cards: Mapping[int, JobCard]) -> Listed:
        card = cards[pick.job]
        matched, missing = card.skills_beside(user.skills, self.words)
        like = cards.get(pick.like or 0)
        reason = reason_for(pick, matched, missing, like.title if like else "")
        return Listed(card, pick.score, reason, matched, missing, pick.source)


def jobs_named_by(picks: Iterable[Recommendation]) -> set[int]:
    return {job for pick in picks for job in (pick.job, pick.like) if job}


def _no_longer_eligible(jobs: list[int], cards: Mapping[int, JobCard], filters: JobFilters) -> set[int]:
    """The database has the last word: what a web worker holds may be a moment old."""
    if filters != NO_FILTERS:
        return set(jobs).difference(
            Job.objects.open().filter(filters.condition(), pk__in=jobs).values_list("pk", flat=True)
        )
    return {job for job in jobs if job not in cards or not cards[job].is_open}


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
    """One page of the requester's jobs, or of the jobs that are `like` one. `shown` are the earlier pages' jobs."""
    lister = Lister.of(requester, SIMILAR if like else model, enrol=log)
    user, order = lister.read(requester), Order(limit + 1, filters, shown, like)
    found = lister.listed(user, order, lister.picks(user, order))
    results, list_id = found[:limit], uuid4()
    jobs = [listed.job.pk for listed in results]
    if log:
        record_impression(
            list_id=list_id,
            user_id=requester.id if requester.personalise else None,
            kind="similar" if like else "personal",
            model=lister.model,
            build_id=lister.live.build_id,
            arm_id=lister.arm,
            first_position=len(shown) + 1,
            jobs=jobs,
            sources=[listed.source for listed in results],
        )
    more = len(found) > limit and len(shown) + limit < MOST_SHOWN
    return JobList(list_id, lister.model, results, [*shown, *jobs], more, user.state)


def doors(requester: Requester, limit: int = 5, filters: JobFilters = NO_FILTERS) -> list[Door]:
    """The missing skills that would make the most open jobs a good match."""
    lister = Lister.of(requester)
    user = lister.read(requester)
    # Some may have been hidden since the build.
    recommender, request = lister.prepare(user, 2 * limit + 5, filters)
    counts = recommender.skill_gaps(user, request, lister.live.settings)
    entries = lister.words.entries
    return [Door(skill, entries[skill].name, jobs) for skill, jobs in counts if skill in entries][:limit]


def matching_count(requester: Requester) -> int:
    """How many open jobs are a good match for the requester's skills."""
    lister = Lister.of(requester)
    user = lister.read(requester)
    recommender, request = lister.prepare(user, 1)
    return recommender.matching_count(user, request, lister.live.settings)


def place_of(job: int, requester: Requester, model: str, filters: JobFilters = NO_FILTERS) -> int | Absence:
    """The job's rank in the requester's list, from 1, or why it has none."""
    lister = Lister.of(requester, model)
    user = lister.read(requester)
    recommender, request = lister.prepare(user, 1, filters, like=[job])
    return recommender.rank_of(model, user, job, request, lister.live.settings)


def result_record(listed: Listed) -> dict[str, object]:
    """A result as the API and `export` give it."""
    return {
        "id": listed.job.ref,
        "title": listed.job.title,
        "company": listed.job.company,
        "location": listed.job.location,
        "score": listed.score,
        "reason": listed.reason,
        "matched_skills": listed.matched_skills,
        "missing_skills": listed.missing_skills,
    }
