"""The fixed weights: they serve a site with too little history, and are where learning starts from.

A weight is in log odds of being taken up next. Learning leaves it alone where the log says nothing about
its feature, so a site's first search or dismissal counts as it should.
"""

import numpy as np

from recommender.engine.jobs.ranker.features import NAMES

_FIXED = {
    "history.recent_title/best": 1.2,
    "history.recent_spelling/best": 1.0,
    "history.recent_skills/best": 1.0,
    "history.recent_text/best": 1.0,
    "history.recent_company/best": 0.4,
    "history.recent_place/best": 1.5,
    "history.recent_kind/best": 0.3,
    "history.closest_place": 1.0,
    "history.closest": 1.0,
    "history.this_week": 1.0,
    "echo.title/best": 0.3,
    "echo.skills/best": 0.2,
    "skills.named/best": 1.0,
    "skills.work/best": 1.0,
    "skills.alone": 3.0,
    "near.walk/best": 1.0,
    "near.share/best": 0.5,
    "far.walk/best": 1.5,
    "far.lately/best": 0.5,
    "factors.score/best": 1.0,
    "peers.walk/best": 0.5,
    "search.match": 4.0,
    "dismissed.likeness": -4.0,
    "wishes.place": 2.0,
    "wishes.kind": 1.0,
    "crowd.stir/best": 0.5,
    "job.freshness": 1.5,
    "job.today": 0.5,
}
FIXED_WEIGHTS = np.zeros(len(NAMES), np.float32)
FIXED_WEIGHTS[[NAMES.index(name) for name in _FIXED]] = list(_FIXED.values())
HISTORY_WEIGHTS = FIXED_WEIGHTS * np.array([name.startswith("history.") for name in NAMES])
