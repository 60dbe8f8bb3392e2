"""Scores candidates by a linear model plus gradient-boosted trees."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.jobs.features.matrix import FeatureMatrix
from recommender.engine.jobs.ranking.boosting import Forest
from recommender.engine.stored import BrokenBuild

# In log odds. They serve a site with too little history, and learning starts from them.
# It leaves a weight alone where the log says nothing, so a site's first search counts.
_FIXED_WEIGHTS = {
    "history.recent_title/best": 1.2,
    "history.recent_ngrams/best": 1.0,
    "history.recent_skills/best": 1.0,
    "history.recent_text/best": 1.0,
    "history.recent_company/best": 0.4,
    "history.recent_place/best": 1.5,
    "history.recent_kind/best": 0.3,
    "history.closest_place": 1.0,
    "history.nearest_region": 1.0,
    "history.closest": 1.0,
    "history.this_week": 1.0,
    "skills.named/best": 1.0,
    "skills.occupation/best": 1.0,
    "skills.cold_start": 3.0,
    "walk.centroid_title/best": 0.3,
    "walk.centroid_skills/best": 0.2,
    "walk.rp3beta/best": 1.0,
    "walk.per_user/best": 0.5,
    "second_walk.rp3beta/best": 1.5,
    "second_walk.recent/best": 0.5,
    "als.score/best": 1.0,
    "peers.rp3beta/best": 0.5,
    "search.match": 4.0,
    "dismissed.similarity": -4.0,
    "preferences.nearby": 1.0,
    "preferences.place": 2.0,
    "preferences.kind": 1.0,
    "popularity.trending": 0.5,
    "job.freshness": 1.5,
    "job.today": 0.5,
}


@dataclass(frozen=True)
class Scorer:
    weights: dict[str, float]  # by feature; with a forest, every feature, in its order
    forest: Forest | None = None

    def weights_for(self, names: tuple[str, ...]) -> Floats:
        return np.fromiter(map(self.weights.get, names, repeat(0.0)), np.float32)

    def scores(self, features: FeatureMatrix) -> Floats:
        linear = self.weights_for(features.names) @ features.values
        if self.forest is None:
            return linear
        if features.names != tuple(self.weights):
            raise BrokenBuild("The ranker was fitted to the features of another version.")
        return linear + self.forest.scores(features.values)


FIXED = Scorer(_FIXED_WEIGHTS)
HISTORY_ONLY = Scorer({name: weight for name, weight in _FIXED_WEIGHTS.items() if name.startswith("history.")})
