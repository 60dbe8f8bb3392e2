"""Every user's job list in one batch, by the code that serves a request."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from accounts.records import revisions
from recommender.serving.job_cards import JobCard, cards_of
from recommender.serving.jobs import Lister, result_record
from recommender.serving.seekers import Seeker, accounts_where, known_together

USERS_AT_ONCE = 500


class _Cards(dict[int, JobCard]):
    """Reads each job once for as long as no job changes."""

    def __call__(self, job_ids: Collection[int]) -> "_Cards":
        self.update(cards_of([job for job in job_ids if job not in self]))
        return self


def export_lists(limit: int) -> Iterator[dict[str, object]]:
    """The lists are not recorded as shown, and enrol nobody in an experiment."""
    after, cards, read_at = 0, _Cards(), 0
    while accounts := accounts_where("id > %s AND is_active ORDER BY id LIMIT %s", [after, USERS_AT_ONCE]):
        after, revs = accounts[-1].id, revisions.current()
        if read_at != revs[revisions.JOBS]:
            cards, read_at = _Cards(), revs[revisions.JOBS]
        listers = [replace(Lister.of(Seeker(account), revs=revs), cards=cards) for account in accounts]
        latest = [lister.live.settings.history.latest for lister in listers]
        for account, lister, known in zip(accounts, listers, known_together(accounts, latest), strict=True):
            results = [result_record(listed) for listed in lister.listed(known, limit)]
            yield {"user": account.ref, "model": lister.model, "results": results}
