"""Jobs like a given one: by TF-IDF cosine, and by the users whom they share."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints, sorted_unique, top
from recommender.engine.config import setting
from recommender.engine.jobs.data import Reason
from recommender.engine.jobs.index.terms import field_weights
from recommender.engine.jobs.index.vectors import CandidateVectors, QueryVector
from recommender.engine.jobs.query import MIN_SUPPORT, Query, ScoredRow
from recommender.engine.jobs.ranking.ranker import Ranker
from recommender.engine.jobs.retrieval.walks import Walker
from recommender.engine.ragged import share_of_max

# The work itself matters more here than where it is or for whom.
_FIELDS = field_weights(title=1, ngrams=0.7, skills=1, text=1, company=0.1, place=0.3, kind=0.2)
_MIN_SIMILARITY = 0.08


@dataclass(frozen=True)
class SimilarConfig:
    behaviour: float = setting(0.3, "What shared users count beside shared content.", low=0, high=10, refit=False)
    shrinkage: float = setting(5.0, "With so many shared users, behaviour counts half.", low=0, high=1000, refit=False)


def similar_jobs(
    vector: QueryVector, own: Ints, query: Query, ranker: Ranker, config: SimilarConfig
) -> Iterator[ScoredRow]:
    """`own` holds the job's row, or nothing if the index lacks it."""
    terms, retriever = query.index.terms, ranker.retriever
    walker = Walker(ranker.graph, query.user.id, retriever.walks)
    walk = walker.from_jobs(own, np.ones(len(own)))
    sources = terms.search(vector, _FIELDS, retriever.evidence.postings), walk.hits
    count = max(retriever.candidates, query.request.limit)
    best = [rows[top(scores * query.allows(rows), count)] for rows, scores in sources]
    rows = sorted_unique(np.concatenate(best))
    rows = rows[query.allows(rows)]
    if not len(rows):
        return
    content = _FIELDS @ CandidateVectors(terms, rows).cosines([vector])[0]
    shared = walk.at(rows)
    strength = config.behaviour * np.sqrt(share_of_max(shared.per_user))
    behaviour = strength * shared.support / np.maximum(1, shared.support + config.shrinkage)
    scores = content + behaviour
    for position in top(scores, len(rows)).tolist():
        is_alike = content[position] >= _MIN_SIMILARITY
        reason = Reason.SIMILAR_CONTENT if is_alike else Reason.OPEN
        content_leads = is_alike and content[position] >= behaviour[position]
        if shared.support[position] >= MIN_SUPPORT and not content_leads:
            reason = Reason.SIMILAR_VIEWERS
        yield ScoredRow(rows.item(position), scores.item(position), reason, "similar")
