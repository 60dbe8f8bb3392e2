"""Last-touch attribution: crediting views, applications and hires to job lists.

A new event has all of its user's events for that job read again, against the credits
already given. So events may arrive in any order, and reading one twice does no harm.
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
from jobs.touchpoints import Touchpoint, touchpoints_around
from recommender.experiments import figures
from recommender.experiments.dated_events import latest_time
from recommender.experiments.figures import FigureKey, Funnel, ImpressionRow
from recommender.experiments.models import Credit, DailyFigure, Impression

# The attribution window for views and applications. A hire has none.
WINDOW = timedelta(days=7)

_BATCH_SIZE = 5000
_COLUMN = {"view": "views", "apply": "applications"}

Paths = dict[tuple[int, int], list[Touchpoint]]  # conversion paths, by user and job
Pages = dict[UUID, list[ImpressionRow]]  # by list


class _Conversion(NamedTuple):
    user: int
    job: int
    kind: str
    list_id: UUID
    figure: FigureKey


def credit_events(after: int, through: int) -> None:
    """Attributes the events in that range of ids. Hold `RollupState`'s lock."""
    paths = touchpoints_around(after, through)
    users = lock_ids({user for user, _job in paths}, Lock.ADD)
    paths = {pair: path for pair, path in paths.items() if pair[0] in users}
    pages, credited = _lists_named_in(paths)
    applied = _credited(paths, "apply")
    conversions = {
        (conversion.list_id, conversion.job, conversion.kind): conversion
        for pair, path in paths.items()
        for conversion in _conversions(*pair, path, pages)
        if conversion.kind != "apply" or pair not in applied
    }
    _credit([each for key, each in conversions.items() if key not in credited])
    _credit_hires(paths)


def _having(paths: Paths, kind: str) -> set[tuple[int, int]]:
    return {pair for pair, path in paths.items() if any(e.kind == kind for e in path)}


def _credited(paths: Paths, kind: str) -> set[tuple[int, int]]:
    """Found by user, since the list and its events may have been pruned."""
    users = {user for user, _job in _having(paths, kind)}
    given = Credit.objects.filter(kind=kind, user__in=users)
    return set(given.values_list("user_id", "job_id"))


def _lists_named_in(paths: Paths) -> tuple[Pages, set[tuple[UUID, int, str]]]:
    """Their pages, and the list, job and kind of each credit that they have."""
    pages: Pages = defaultdict(list)
    credited: set[tuple[UUID, int, str]] = set()
    lists = {e.list_id for path in paths.values() for e in path if e.list_id}
    for chunk in sql.chunks(lists, _BATCH_SIZE):
        shown = Impression.objects.filter(list_id__in=chunk).order_by("first_position")
        for page in shown.values_list(named=True):
            pages[page.list_id].append(page)
        given = Credit.objects.filter(list_id__in=chunk)
        credited.update(given.values_list("list_id", "job_id", "kind"))
    return pages, credited


def _conversions(user: int, job: int, path: Sequence[Touchpoint], pages: Pages) -> Iterator[_Conversion]:
    opened_from: list[UUID] = []  # the latest first
    for event in sorted(path, key=_sort_time):
        named = [event.list_id] if event.list_id else []
        if event.kind in ("view", "save"):
            opened_from = named + opened_from
        if event.kind not in _COLUMN:
            continue
        # People open a job from a list, and come back later to apply.
        lists = opened_from if event.kind == "apply" and not named else named
        for page in (page for list_id in lists for page in pages.get(list_id, ())):
            jobs = page.jobs.split()
            if str(job) in jobs and _led_to(page, user, event.at):
                figure = next(figures.keys_of(page, jobs.index(str(job))))
                yield _Conversion(user, job, event.kind, page.list_id, figure)
                break


def _sort_time(event: Touchpoint) -> float:
    """An application that is dated by day follows that day's views."""
    return latest_time(event.at) if event.kind == "apply" else event.at


def _led_to(page: ImpressionRow, user: int, at: float) -> bool:
    # An event cannot name a list before it exists, so an earlier time is clock skew.
    latest = max(latest_time(at), at + FUTURE_ALLOWANCE.total_seconds())
    in_window = at - WINDOW.total_seconds() <= page.at.timestamp() <= latest
    # A visitor's list belongs to whoever that visitor turns out to be.
    return in_window and page.user_id in (user, None)


def _credit(conversions: Collection[_Conversion]) -> None:
    counts = Counter((each.figure, each.kind) for each in conversions)
    ids = {}
    for (figure, kind), count in counts.items():
        ids[figure] = figures.add(figure, Funnel(**{_COLUMN[kind]: count}))
    columns = "user_id", "job_id", "kind", "list_id", "figure_id"
    rows = [(c.user, c.job, c.kind, c.list_id.hex, ids[c.figure]) for c in conversions]
    sql.insert_new(Credit._meta.db_table, columns, rows)


def _credit_hires(paths: Paths) -> None:
    """A hire takes its application's credit, which outlasts the impression."""
    for user, job in _having(paths, "hire") - _credited(paths, "hire"):
        for credit in Credit.objects.filter(user=user, job=job, kind="apply"):
            credit.pk, credit.kind = None, "hire"
            credit.save()
            DailyFigure.objects.filter(pk=credit.figure_id).update(hires=F("hires") + 1)
