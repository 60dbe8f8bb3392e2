"""Reading an experiment: all applications per assigned user, whether or not a list led to them."""

from collections import defaultdict
from datetime import datetime, timedelta

import numpy as np
from django.utils import timezone

from accounts.records import sql
from jobs.events import FUTURE_ALLOWANCE
from recommender.experiments.models import Arm, Experiment, Reading
from recommender.experiments.statistics import Lift, Sample, compare

# Applications from this long before the start show how keen each user already was.
LOOK_BACK = timedelta(days=28)

_APPLICANTS = """
    SELECT n.arm_id,
        SUM(CASE WHEN e.at >= n.at THEN 1 ELSE 0 END),
        SUM(CASE WHEN {at} < {joined} - %s THEN 1 ELSE 0 END)
    FROM experiments_enrolment AS n JOIN jobs_event AS e ON e.user_id = n.user_id
    WHERE e.kind = 'apply' AND e.at >= %s AND e.at <= %s AND n.at <= %s AND n.arm_id IN ({{}})
    GROUP BY n.arm_id, n.user_id
"""


def samples(arms: list[Arm], since: datetime, until: datetime) -> list[Sample]:
    query = _APPLICANTS.format(at=sql.epoch("e.at"), joined=sql.epoch("n.at"))
    # The day before a user joined is in neither count: an event dated by day, or by a slow clock, may be from after.
    limits = [FUTURE_ALLOWANCE.total_seconds(), sql.moment(since - LOOK_BACK), sql.moment(until), sql.moment(until)]
    counts = defaultdict(list)
    for arm_id, *pair in sql.rows_in(query, [arm.pk for arm in arms], limits):
        counts[arm_id].append(pair)
    return [
        Sample.of(arm.enrolments.filter(at__lte=until).count(), *np.array(counts[arm.pk], np.int64).reshape(-1, 2).T)
        for arm in arms
    ]


def read(experiment: Experiment, now: datetime) -> list[Reading]:
    """Unsaved readings of the arms that are still serving, the control's first."""
    arms = list(experiment.arms.all())
    comparisons = sum(arm.weight > 0 for arm in arms[1:])
    serving = [arm for arm in arms if not arm.stopped_at]
    control, *others = found = samples(serving, experiment.started_at or now, now)
    lifts = [Lift(), *(compare(control, other, comparisons) for other in others)]
    day = timezone.localdate(now)
    return [
        Reading(arm=arm, day=day, users=sample.users, applications=sample.after, lift=list(lift))
        for arm, sample, lift in zip(serving, found, lifts, strict=True)
    ]
