"""Every user's job list in one batch, by the code that serves a request."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from accounts.models import User
from core import revisions
from core.cache import ProcessCache
from recommender.serving.cores import cores_to_use, spread
from recommender.serving.job_cards import JobCard, cards_of
from recommender.serving.jobs import Lister, Order, jobs_named_by, result_record
from recommender.serving.users import contexts_of, requesters_where
from skills import vocabulary

USERS_AT_ONCE = 250
# Starting a process costs about as much as this many lists.
USERS_WORTH_A_PROCESS = 1_000


class _Cards(dict[int, JobCard]):
    """Reads each job once for as long as no job changes."""

    def __call__(self, job_ids: Collection[int]) -> "_Cards":
        self.update(cards_of([job for job in job_ids if job not in self]))
        return self


_cards: ProcessCache[_Cards] = ProcessCache()


def export_processes() -> int:
    return max(1, min(cores_to_use(), User.objects.count() // USERS_WORTH_A_PROCESS))


def export_lists(limit: int) -> Iterator[dict[str, object]]:
    """In order of joining. The lists are not recorded as shown, and enrol nobody in an experiment."""
    for lists in spread(partial(_lists_between, limit=limit), _id_ranges(), export_processes()):
        yield from lists


def _id_ranges() -> Iterator[tuple[int, int]]:
    ids, last = User.objects.order_by("pk").values_list("pk", flat=True), 0
    while block := list(ids.filter(pk__gt=last)[:USERS_AT_ONCE]):
        last = block[-1]
        yield block[0], last


def _lists_between(ids: tuple[int, int], limit: int) -> list[dict[str, object]]:
    requesters, revs = requesters_where("id BETWEEN %s AND %s AND is_active ORDER BY id", ids), revisions.current()
    cards = _cards.get(revs[revisions.JOBS], lambda _: _Cards())
    listers = [replace(Lister.of(requester, revs=revs), cards=cards) for requester in requesters]
    latest = [lister.live.settings.history.latest for lister in listers]
    everyone = contexts_of(requesters, latest, vocabulary.current(revs[revisions.VOCABULARY]))
    order = Order(limit)
    offers = [lister.picks(user, order) for lister, user in zip(listers, everyone, strict=True)]
    cards(jobs_named_by(chain.from_iterable(offers)))  # in one query, rather than one for each user
    return [
        {
            "user": requester.ref,
            "model": lister.model,
            "results": [*map(result_record, lister.listed(user, order, picks))],
        }
        for requester, lister, user, picks in zip(requesters, listers, everyone, offers, strict=True)
    ]
