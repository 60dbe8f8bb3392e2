"""Crediting views, applications and hires to the lists that led to them.

Each user and job that a new event touches is judged afresh from all their events, against the credits
already given. So the order in which events arrive does not matter, and reading one twice changes nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import F

from accounts.locks import Lock, lock_ids
from core.db import sql
from jobs.events import FUTURE_ALLOWANCE
from recommender.experiments import figures
from recommender.experiments.figures import Funnel, Page, Slot
from recommender.experiments.models import Credit, DailyFigure, Impression
from recommender.experiments.whole_days import latest_time

# A view or application counts for a list only this long after it was shown. A hire has no limit.
WINDOW = timedelta(days=7)

_AT_ONCE = 5000
_COLUMN = {"view": "views", "apply": "applications", "hire": "hires"}
# "+ 0" keeps a search on the index by user: a popular job has far more events than a person.
_STORIES = """
    SELECT e.user_id, e.job_id, e.kind, {at}, CAST(e.list_id AS text) FROM (
        SELECT DISTINCT user_id, job_id FROM jobs_event
        WHERE id > %s AND id <= %s AND job_id IS NOT NULL AND (list_id IS NOT NULL OR kind IN ('apply', 'hire'))
    ) AS touched
    JOIN jobs_event AS e ON e.user_id = touched.user_id AND e.job_id + 0 = touched.job_id
    ORDER BY e.at, e.id
"""


class _Act(NamedTuple):
    kind: str
    at: float
    list_id: UUID | None


class _Claim(NamedTuple):
    user: int
    job: int
    kind: str
    list_id: UUID
    slot: Slot


Stories = dict[tuple[int, int], list[_Act]]  # by user and job, oldest first


def credit_events(after: int, through: int) -> None:
    """Gives the credits that the events with those ids call for. Hold the ledger's lock."""
    stories: Stories = defaultdict(list)
    for user, job, kind, at, list_id in sql.rows(_STORIES.format(at=sql.epoch("e.at")), [after, through]):
        stories[user, job].append(_Act(kind, at, UUID(list_id) if list_id else None))
    users = lock_ids({user for user, _job in stories}, Lock.ADD)
    stories = {pair: acts for pair, acts in stories.items() if pair[0] in users}
    pages, given = _lists_named_in(stories)
    applied = _credited(stories, "apply")
    claims = {
        (claim.list_id, claim.job, claim.kind): claim
        for pair, acts in stories.items()
        for claim in _claims(*pair, acts, pages)
        if claim.kind != "apply" or pair not in applied
    }
    _give([claim for key, claim in claims.items() if key not in given])
    _pass_on_to_hires(stories)


def _having(stories: Stories, kind: str) -> set[tuple[int, int]]:
    return {pair for pair, acts in stories.items() if any(act.kind == kind for act in acts)}


def _credited(stories: Stories, kind: str) -> set[tuple[int, int]]:
    """Found by user, since the list and the events that named it may have been pruned."""
    query = "SELECT user_id, job_id FROM experiments_credit WHERE kind = %s AND user_id IN ({})"
    return set(sql.rows_in(query, {user for user, _job in _having(stories, kind)}, [kind]))


def _lists_named_in(stories: Stories) -> tuple[dict[UUID, list[Page]], set[tuple[UUID, int, str]]]:
    """Their pages, and the list, job and kind of each credit that they have."""
    pages: dict[UUID, list[Page]] = defaultdict(list)
    given: set[tuple[UUID, int, str]] = set()
    for chunk in sql.chunks({act.list_id for acts in stories.values() for act in acts if act.list_id}, _AT_ONCE):
        for page in figures.pages(Impression.objects.filter(list_id__in=chunk).order_by("first_position")):
            pages[page.list_id].append(page)
        given.update(Credit.objects.filter(list_id__in=chunk).values_list("list_id", "job_id", "kind"))
    return pages, given


def _claims(user: int, job: int, acts: Sequence[_Act], pages: dict[UUID, list[Page]]) -> Iterator[_Claim]:
    opened: list[UUID] = []
    for act in sorted(acts, key=_order):
        named = [act.list_id] if act.list_id else []
        if act.kind in ("view", "save"):
            opened = named + opened
        if act.kind not in ("view", "apply"):
            continue
        # People open a job from a list, and come back later to apply.
        lists = opened if act.kind == "apply" and not named else named
        candidates = (page for list_id in lists for page in pages.get(list_id, ()))
        if page := next((page for page in candidates if _led_to(page, user, job, act.at)), None):
            yield _Claim(user, job, act.kind, page.list_id, next(page.slots(page.job_ids().index(job))))


def _order(act: _Act) -> float:
    """An application that is dated by day follows that day's views."""
    return latest_time(act.at) if act.kind == "apply" else act.at


def _led_to(page: Page, user: int, job: int, at: float) -> bool:
    # An event cannot name a list before it exists, so a slightly earlier time is the sender's clock.
    latest = max(latest_time(at), at + FUTURE_ALLOWANCE.total_seconds())
    in_time = at - WINDOW.total_seconds() <= page.at.timestamp() <= latest
    # A visitor's list is taken up by whoever that visitor turns out to be.
    return in_time and page.user_id in (user, None) and job in page.job_ids()


def _give(claims: Collection[_Claim]) -> None:
    counts = Counter((claim.slot, claim.kind) for claim in claims)
    rows = {slot: figures.add(slot, Funnel(**{_COLUMN[kind]: count})) for (slot, kind), count in counts.items()}
    values = [(claim.user, claim.job, claim.kind, claim.list_id.hex, rows[claim.slot]) for claim in claims]
    sql.insert_new("experiments_credit", ("user_id", "job_id", "kind", "list_id", "figure_id"), values)


def _pass_on_to_hires(stories: Stories) -> None:
    """A hire takes its application's credit, which is kept after the list has been pruned."""
    for user, job in _having(stories, "hire") - _credited(stories, "hire"):
        for credit in Credit.objects.filter(user=user, job=job, kind="apply"):
            credit.pk, credit.kind = None, "hire"
            credit.save()
            DailyFigure.objects.filter(pk=credit.figure_id).update(hires=F("hires") + 1)
