"""Jobs that match where and how the user wants to work, by TF-IDF cosine."""

from functools import lru_cache

import numpy as np

from recommender.engine.jobs.data import Filters, Nearby
from recommender.engine.jobs.index.terms import Field, terms_of
from recommender.engine.jobs.index.vectors import QueryVector


@lru_cache(maxsize=1_000)
def preference_vector(preferences: Filters) -> QueryVector:
    near = preferences.near or Nearby()
    places = terms_of(Field.PLACE, " ".join(near.words + near.unknown))
    kinds = terms_of(Field.KIND, "".join(preferences.categories + preferences.types))
    terms = np.concatenate([places, kinds])
    return QueryVector.of(terms, np.ones(len(terms)))
