"""Jobs that match what the user has searched for, by TF-IDF cosine."""

import numpy as np

from recommender.engine.jobs.index.terms import field_weights, phrase_terms
from recommender.engine.jobs.query import Query

SEARCH_FIELDS = field_weights(title=1, ngrams=0.7, text=0.7, company=0.7, place=0.7)


class SearchSource:
    """The `count` latest distinct searches, weighted by reciprocal rank."""

    def __init__(self, query: Query, count: int) -> None:
        self.texts = list(dict.fromkeys(reversed(query.user.searches.texts)))[:count]
        self.phrases = [phrase_terms(text) for text in self.texts]
        weights = 1 / np.arange(1, len(self.texts) + 1)
        self.vector = query.index.text_vector(self.phrases, weights)
