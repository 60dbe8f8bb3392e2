"""An intention-to-treat analysis: all applications per assigned user, credited or not."""

from collections import Counter
from datetime import datetime, timedelta

import numpy as np
from django.utils import timezone

from core.db import sql
from jobs.events import FUTURE_ALLOWANCE
from recommender.experiments.dated_events import latest_time
from recommender.experiments.models import Arm, Experiment, Reading
from recommender.experiments.statistics import Lift, Sample, compare

# CUPED's covariate is a user's applications from this long before the start.
PRE_PERIOD = timedelta(days=28)

# One that a list of the arm led to came after its user joined, whatever the sender's clock said.
_APPLICATIONS = """
    SELECT n.user_id, {at}, {joined}, e.at >= n.at OR EXISTS (
        SELECT 1 FROM experiments_credit AS c JOIN experiments_dailyfigure AS f ON f.id = c.figure_id
        WHERE c.user_id = e.user_id AND c.job_id = e.job_id AND c.kind = 'apply' AND f.arm_id = n.arm_id
    )
    FROM experiments_enrolment AS n JOIN jobs_event AS e ON e.user_id = n.user_id
    WHERE e.kind = 'apply' AND e.at >= %s AND e.at <= %s AND n.at <= %s AND n.arm_id = %s
"""


def sample_of(arm: Arm, since: datetime, until: datetime) -> Sample:
    query = _APPLICATIONS.format(at=sql.epoch("e.at"), joined=sql.epoch("n.at"))
    limits = [sql.moment(since - PRE_PERIOD), sql.moment(until), sql.moment(until), arm.pk]
    after: Counter[int] = Counter()
    before: Counter[int] = Counter()
    for user, at, joined, is_after in sql.rows(query, limits):
        if is_after or latest_time(at) > joined:
            after[user] += 1
        # The day before they joined is in neither count: by a slow clock, it may be from after.
        elif at < joined - FUTURE_ALLOWANCE.total_seconds():
            before[user] += 1
    counts = np.array([(after[user], before[user]) for user in after | before], np.int64)
    users = arm.enrolments.filter(at__lte=until).count()
    return Sample.of(users, *counts.reshape(-1, 2).T)


def read(experiment: Experiment, now: datetime) -> list[Reading]:
    """Unsaved readings of the arms that are still serving, the control's first."""
    arms = list(experiment.arms.all())
    comparisons = sum(arm.weight > 0 for arm in arms[1:])
    serving = [arm for arm in arms if not arm.stopped_at]
    samples = [sample_of(arm, experiment.started_at or now, now) for arm in serving]
    control, *others = samples
    lifts = [Lift(), *(compare(control, other, comparisons) for other in others)]
    day = timezone.localdate(now)
    return [
        Reading(arm=arm, day=day, users=sample.users, applications=sample.after, lift=list(lift))
        for arm, sample, lift in zip(serving, samples, lifts, strict=True)
    ]
