"""Which arm of the running experiment a user is in."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from django.utils import timezone

from accounts.locks import insert_for_user
from core import revisions
from core.cache import ProcessCache
from core.db import sql
from recommender.experiments.models import Arm, Enrolment, Experiment

_running: ProcessCache[list[Arm]] = ProcessCache()


def bucket(salt: str, user_ref: str, weights: Sequence[int]) -> int:
    """The user's arm by hash bucketing: the same on any host, and new for each salt."""
    digest = hashlib.blake2b(user_ref.encode(), key=salt.encode(), digest_size=8).digest()
    bounds = list(accumulate(weights))
    return bisect_right(bounds, int.from_bytes(digest) % bounds[-1])


def _running_arms(_previous: list[Arm] | None) -> list[Arm]:
    arms = Arm.objects.filter(experiment__status=Experiment.Status.RUNNING)
    return list(arms.select_related("experiment"))


def arm_for(user_id: int, user_ref: str, revs: dict[str, int], *, enrol: bool) -> Arm | None:
    """None if no experiment runs or the user's arm was stopped.

    `enrol` logs the user's exposure, for a list that will be shown.
    """
    arms = _running.get(revs[revisions.BUILDS], _running_arms)
    if not arms:
        return None
    weights = [arm.weight for arm in arms]
    arm = arms[bucket(arms[0].experiment.salt, user_ref, weights)]
    if arm.stopped_at:
        return None
    if enrol:
        row = {"arm_id": arm.pk, "at": sql.moment(timezone.now())}
        insert_for_user(user_id, Enrolment._meta.db_table, row)
    return arm
