"""What follows from the reason that a user gives for dismissing a job.

Most reasons are read from the events by each list. An employer is hidden in the profile
instead, where it outlasts the job and can be shown again by name.
"""

from collections.abc import Sequence
from typing import NamedTuple

from accounts.locks import Lock, lock_ids
from jobs.models import Event, Job
from skills.profiles import change_hidden_companies

KINDS = Event.Kind.DISMISS, Event.Kind.UNDISMISS


class Dismissal(NamedTuple):
    """An event of one of `KINDS`, before it is stored."""

    user: int
    job: int
    reason: str | None
    is_undone: bool
    key: str


def hide_employers(dismissals: Sequence[Dismissal]) -> None:
    """Hides or shows the employers of the dismissals that are new. Call it before they are stored."""
    if not dismissals:
        return
    users = {dismissal.user for dismissal in dismissals}
    jobs = {dismissal.job for dismissal in dismissals}
    lock_ids(users, Lock.CHANGE)
    stored = Event.objects.filter(user__in=users, job__in=jobs, kind__in=KINDS).order_by("at", "pk")
    keys, hiding = set(), {}
    for user, job, kind, reason, stored_key in stored.values_list("user", "job", "kind", "reason", "key"):
        keys.add(stored_key.hex)
        if reason or kind == Event.Kind.UNDISMISS:
            hiding[user, job] = reason == Event.Reason.EMPLOYER
    changes = []
    for user, job, reason, is_undone, key in dismissals:
        hides = reason == Event.Reason.EMPLOYER
        if key not in keys and (reason or is_undone) and (hides or hiding.get((user, job))):
            hiding[user, job] = hides
            changes.append((user, job, hides))
    companies = dict(Job.objects.filter(pk__in={job for _, job, _ in changes}).values_list("pk", "company"))
    change_hidden_companies([(user, companies[job], hides) for user, job, hides in changes if companies[job]])
