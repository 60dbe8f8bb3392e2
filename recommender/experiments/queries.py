"""The commonest search queries and those that find nothing, with what they led to.

A summary names each query by one of its impressions, and holds none of its text. So a query
leaves the reports as soon as that impression is pruned, or erased with its user.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from heapq import nlargest
from operator import attrgetter
from typing import Any

from django.utils import timezone

from core.db import sql
from recommender.experiments.models import Impression
from text.normalise import fold

PERIOD = timedelta(days=30)
# A user who sends a query again this soon is still on the same search.
SESSION_GAP = timedelta(minutes=30)
MAX_QUERIES = 100

_RECENT = "i.counted = %s AND i.at >= %s AND i.kind = 'search'"
_SEARCHES = f"""
    SELECT i.id, i.user_id, i.query, i.total, {{at}} FROM experiments_shownlist AS i
    WHERE {_RECENT} AND i.starts_search ORDER BY i.at
"""
_CREDITS = f"""
    SELECT i.query, c.kind, count(*) FROM experiments_shownlist AS i
    JOIN experiments_credit AS c ON c.list_id = i.list_id
    WHERE {_RECENT} GROUP BY i.query, c.kind
"""


@dataclass(slots=True)
class QueryFigures:
    impression: int = 0  # its latest search's
    total: int = 0  # the exact matches of its latest search
    searches: int = 0
    empty_run: int = 0  # its searches since it last had an exact match
    views: int = 0
    applications: int = 0


def measure_queries() -> dict[str, Any]:
    since = timezone.now() - PERIOD
    queries, empty = _count_searches(since)
    for query, kind, count in sql.rows(_CREDITS, [True, sql.moment(since)]):
        if figures := queries.get(fold(query)):
            figures.views += count * (kind == "view")
            figures.applications += count * (kind == "apply")
    found = queries.values()
    return {
        "searches": sum(each.searches for each in found),
        "empty": empty,
        "applications": sum(each.applications for each in found),
        "commonest": _leading(found, attrgetter("searches")),
        "unanswered": _leading(found, attrgetter("empty_run")),
    }


def _count_searches(since: datetime) -> tuple[dict[str, QueryFigures], int]:
    """By folded query, and how many searches in all had no exact match."""
    queries: dict[str, QueryFigures] = defaultdict(QueryFigures)
    latest: dict[int, tuple[str, float]] = {}  # by user: a query, and until when it is a repeat
    empty = 0
    for block in sql.stream(_SEARCHES.format(at=sql.epoch("i.at")), [True, sql.moment(since)]):
        for impression, user, query, total, at in block:
            key = fold(query)
            last_key, until = latest.get(user, ("", 0.0))
            if user:
                latest[user] = key, at + SESSION_GAP.total_seconds()
            is_new = key != last_key or at > until
            figures = queries[key]
            figures.impression, figures.total = impression, total
            figures.searches += is_new
            figures.empty_run = 0 if total else figures.empty_run + is_new
            empty += is_new and not total
    return queries, empty


def _leading(queries: Iterable[QueryFigures], count: Callable[[QueryFigures], int]) -> list[dict[str, int]]:
    leading = nlargest(MAX_QUERIES, filter(count, queries), key=lambda each: (count(each), each.impression))
    return list(map(asdict, leading))


def with_texts(rows: Iterable[dict[str, int]]) -> list[tuple[str, QueryFigures]]:
    """Those of a summary's rows whose impression is still there."""
    queries = [QueryFigures(**row) for row in rows]
    stored = Impression.objects.filter(pk__in=[each.impression for each in queries])
    texts = dict(stored.values_list("pk", "query"))
    return [(texts[each.impression], each) for each in queries if each.impression in texts]
