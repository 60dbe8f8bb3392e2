"""The incremental roll-up of impressions and events into the daily figures.

It only adds, a short transaction at a time, so it may be killed at any point.
"""

import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Exists, Max, Min, OuterRef
from django.utils import timezone

from accounts.locks import Lock, lock_ids
from core.db.retries import atomically
from core.db.throttle import throttled_transaction
from jobs.models import Event
from recommender.experiments import figures
from recommender.experiments.attribution import credit_events
from recommender.experiments.coverage import measure_coverage
from recommender.experiments.figures import Funnel
from recommender.experiments.mix import measure_shares
from recommender.experiments.models import Credit, Impression, RollupState
from recommender.experiments.queries import measure_queries

# An event that arrives after its list has gone credits nothing.
IMPRESSION_RETENTION = timedelta(days=60)
# No transaction that stores events is open for this long.
LONGEST_TRANSACTION = timedelta(minutes=15)
_IMPRESSION_BATCH = 2000
_EVENT_BATCH = 5000
# A summary reads weeks of impressions, and may take one part in this many of a worker's time.
_SUMMARY_REST = 200
_SUMMARIES = {"coverage": measure_coverage, "queries": measure_queries}  # by `RollupState`'s field


def roll_up(seconds: float = float("inf")) -> bool:
    """Counts what is new for about that long, and says whether all of it is now counted."""
    deadline = time.monotonic() + seconds
    for step in (_count_impressions, _read_events, _reread_events, _prune):
        while _locked(step):
            if time.monotonic() > deadline:
                return False
    RollupState.objects.update(counted_at=timezone.now(), shares=measure_shares())
    state = RollupState.current()
    for name, measure in _SUMMARIES.items():
        if (began := timezone.now()) >= getattr(state, f"{name}_due"):
            summary = measure()
            rest = (timezone.now() - began) * _SUMMARY_REST
            RollupState.objects.update(**{name: summary, f"{name}_due": began + rest})
    return True


def _locked(step: Callable[[RollupState], bool]) -> bool:
    """Takes one step, which says whether it found anything to do."""
    return atomically(lambda: step(RollupState.locked()), throttled_transaction)


def _count_impressions(_state: RollupState) -> bool:
    # Django writes `counted=False` as NOT counted, for which SQLite does not use the index.
    uncounted = Impression.objects.filter(counted__in=[False]).order_by("at")
    pages = list(uncounted.values_list(named=True)[:_IMPRESSION_BATCH])
    lock_ids({page.user_id for page in pages if page.user_id}, Lock.ADD)
    counts = Counter(key for page in pages for key in figures.keys_of(page))
    for key, shown in counts.items():
        figures.add(key, Funnel(shown=shown))
    Impression.objects.filter(pk__in=[page.id for page in pages]).update(counted=True)
    return bool(pages)


def _read_events(state: RollupState) -> bool:
    latest = Event.objects.aggregate(id=Max("id"))["id"] or 0
    if state.read_to >= latest:
        return False
    state.read_to = _credit_batch(state.read_to, latest)
    state.save(update_fields=["read_to"])
    return True


def _reread_events(state: RollupState) -> bool:
    if timezone.now() < state.reread_at:
        return False
    if state.reread_to < state.reread_next:
        state.reread_to = _credit_batch(state.reread_to, state.reread_next)
    else:
        state.reread_next = state.read_to
        state.reread_at = timezone.now() + LONGEST_TRANSACTION
    state.save(update_fields=["reread_to", "reread_next", "reread_at"])
    return True


def _credit_batch(after: int, latest: int) -> int:
    """Credits the next batch of events, and gives the id at which it ended."""
    if not Impression.objects.exists() and not Credit.objects.exists():
        return latest  # a site's past was imported before it showed any list
    # Sending a file again uses up ids and stores nothing, so the gaps can be wide.
    first = Event.objects.filter(pk__gt=after).aggregate(id=Min("id"))["id"] or latest
    through = min(latest, first + _EVENT_BATCH)
    credit_events(after, through)
    return int(through)


def _prune(_state: RollupState) -> bool:
    old = Impression.objects.filter(counted__in=[True], at__lt=timezone.now() - IMPRESSION_RETENTION)
    rows = old.values_list("id", "list_id", "user_id")[:_IMPRESSION_BATCH]
    lock_ids({user for _pk, _list, user in rows if user}, Lock.ADD)
    expired = {pk: list_id for pk, list_id, _user in rows}
    Impression.objects.filter(pk__in=expired).delete()
    # A view's credit only stops double counting, so it goes with its list's last page.
    remaining = Impression.objects.filter(list_id=OuterRef("list_id"))
    Credit.objects.filter(~Exists(remaining), kind="view", list_id__in=expired.values()).delete()
    return bool(expired)
