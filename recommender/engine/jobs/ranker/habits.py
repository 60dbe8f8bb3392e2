"""Features of a person's habits, and of how far each candidate is from the kind of job that they go for."""

import numpy as np

from recommender.engine.arrays import Floats, Ints, ascending
from recommender.engine.jobs.data import DAY, Kind
from recommender.engine.jobs.ranker.evidence import Evidence
from recommender.engine.jobs.ranker.pulse import EVER

_FORTNIGHT = 14
_GAPS = ("fame_gap", "age_gap", "salary_gap", "posted_gap", "passed_by")
_FACTS = ("skills", "jobs", "idle", "lately", "applied", "fame", "age")
HABITS = (*(f"habit.{name}" for name in _GAPS), *(f"person.{name}" for name in _FACTS))


def habits(evidence: Evidence, rows: Ints, ages: Floats, fames: Floats) -> Floats:
    """As (HABITS, rows), given the candidates' ages in days and their counts of people in logarithms."""
    query, own, days = evidence.query, evidence.rows, evidence.days_ago
    table = np.zeros((len(HABITS), len(rows)), np.float32)
    table[len(_GAPS)] = np.log1p(len(query.skills))
    if not len(own):
        return table
    columns = query.catalogue.columns
    own_ages = (query.now - columns.posted_at[own]) / DAY
    usual_fame = evidence.graph.pulse_of(own)[EVER].sum() / len(own)
    usual_age = np.log1p(np.maximum(0, own_ages - days)).sum() / len(own)
    table[: len(_GAPS)] = [
        np.abs(fames - usual_fame),
        np.abs(np.log1p(ages) - usual_age),
        _salary_gaps(columns.salaries[own], columns.salaries[rows]),
        np.log1p(np.abs(ages - own_ages[:, None]).min(axis=0)),
        # On how many days the person was here while the job was up, and did not open it.
        np.log1p(ascending(days.astype(int)).searchsorted(ages)),
    ]
    counts = np.log1p(np.array([len(query.history.rows), days[0], np.count_nonzero(days < _FORTNIGHT)]))
    applied = np.count_nonzero(query.history.kinds == Kind.APPLY) / len(query.history.rows)
    table[len(_GAPS) + 1 :] = np.array([*counts, applied, usual_fame, usual_age])[:, None]
    return table


def _salary_gaps(own: Floats, offered: Floats) -> Floats:
    stated = own[own > 0]
    if not len(stated):
        return np.zeros(len(offered))
    return np.minimum(1, np.abs(np.log1p(offered) - np.log1p(stated).mean())) * (offered > 0)
