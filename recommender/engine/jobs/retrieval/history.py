"""Jobs that read like the user's own, by TF-IDF cosine."""

import numpy as np

from recommender.engine.jobs.data import DAY, EventKind
from recommender.engine.jobs.index.terms import field_weights
from recommender.engine.jobs.index.vectors import QueryVector
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import share_of_max

JOB_FIELDS = field_weights(title=1, ngrams=0.5, skills=1, text=1, company=0.4, place=1, kind=0.2)


class HistorySource:
    """Rocchio's method on the `count` latest jobs. Recent, saved and applied ones weigh most."""

    def __init__(self, query: Query, count: int, half_life: float, strong_weight: float) -> None:
        self.rows = query.history_rows[:count]
        self.days_ago = np.maximum(0, query.now - query.history_at[:count]) / DAY
        strength = np.where(query.history_kinds[:count] == EventKind.VIEW, 1, strong_weight)
        by_time = 1 + np.abs(self.days_ago - self.days_ago[:1]) / half_life
        by_order = np.sqrt(1 + np.arange(len(self.rows)))
        self.weights = share_of_max(strength / by_time / by_order)
        self.vectors = query.index.terms.of(self.rows)
        self.recent = QueryVector.centroid(self.vectors, self.weights)
        self.dismissed = query.index.terms.centroid(query.dismissed[:count], np.ones(count))
