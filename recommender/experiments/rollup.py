"""Bringing the daily figures up to date, and pruning the lists that they no longer need.

Figures are only ever added to, a short transaction at a time, so a run may be killed at any point.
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

# An event that arrives after its list has gone credits nothing.
LISTS_KEPT = timedelta(days=60)
# No transaction that stores events is open for this long.
LONGEST_COMMIT = timedelta(minutes=15)
_LISTS_AT_ONCE = 2000
_EVENTS_AT_ONCE = 5000
# Coverage reads a week of lists, and may take one part in this many of a worker's time.
_COVERAGE_REST = 200


def roll_up(seconds: float = float("inf")) -> bool:
    """Counts what is new for about that long, and says whether all of it is now counted."""
    deadline = time.monotonic() + seconds
    for step in (_count_lists, _read_events, _reread_events, _prune):
        while _locked(step):
            if time.monotonic() > deadline:
                return False
    RollupState.objects.update(counted_at=timezone.now(), shares=measure_shares())
    if (began := timezone.now()) >= RollupState.current().coverage_due:
        coverage = measure_coverage()
        RollupState.objects.update(coverage=coverage, coverage_due=began + (timezone.now() - began) * _COVERAGE_REST)
    return True


def _locked(step: Callable[[RollupState], bool]) -> bool:
    """Takes one step, which says whether it found anything to do."""
    return atomically(lambda: step(RollupState.locked()), throttled_transaction)


def _count_lists(_ledger: RollupState) -> bool:
    # Django writes `counted=False` as NOT counted, for which SQLite does not use the index.
    pages = figures.pages(Impression.objects.filter(counted__in=[False]).order_by("at")[:_LISTS_AT_ONCE])
    lock_ids({page.user_id for page in pages if page.user_id}, Lock.ADD)
    for slot, shown in Counter(slot for page in pages for slot in page.slots()).items():
        figures.add(slot, Funnel(shown=shown))
    Impression.objects.filter(pk__in=[page.id for page in pages]).update(counted=True)
    return bool(pages)


def _read_events(ledger: RollupState) -> bool:
    latest = Event.objects.aggregate(id=Max("id"))["id"] or 0
    if ledger.read_to >= latest:
        return False
    ledger.read_to = _credit_some(ledger.read_to, latest)
    ledger.save(update_fields=["read_to"])
    return True


def _reread_events(ledger: RollupState) -> bool:
    if timezone.now() < ledger.reread_at:
        return False
    if ledger.reread_to < ledger.reread_next:
        ledger.reread_to = _credit_some(ledger.reread_to, ledger.reread_next)
    else:
        ledger.reread_next, ledger.reread_at = ledger.read_to, timezone.now() + LONGEST_COMMIT
    ledger.save(update_fields=["reread_to", "reread_next", "reread_at"])
    return True


def _credit_some(after: int, latest: int) -> int:
    """Credits the next stretch of events, and gives the id at which it ended."""
    if not Impression.objects.exists() and not Credit.objects.exists():
        return latest  # a site's past was imported before it showed any list
    # Sending a file again uses up ids and stores nothing, so the gaps can be wide.
    first = Event.objects.filter(pk__gt=after).aggregate(id=Min("id"))["id"] or latest
    through = min(latest, first + _EVENTS_AT_ONCE)
    credit_events(after, through)
    return int(through)


def _prune(_ledger: RollupState) -> bool:
    old = Impression.objects.filter(counted__in=[True], at__lt=timezone.now() - LISTS_KEPT)
    rows = old.values_list("id", "list_id", "user_id")[:_LISTS_AT_ONCE]
    lock_ids({user for _pk, _list, user in rows if user}, Lock.ADD)
    doomed = {pk: list_id for pk, list_id, _user in rows}
    Impression.objects.filter(pk__in=doomed).delete()
    # A view's credit only stops it being counted twice, which cannot happen once all of its list's pages have gone.
    remaining = Impression.objects.filter(list_id=OuterRef("list_id"))
    Credit.objects.filter(~Exists(remaining), kind="view", list_id__in=doomed.values()).delete()
    return bool(doomed)
