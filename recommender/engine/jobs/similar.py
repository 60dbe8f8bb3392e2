"""Jobs like a given one: by what they say, and by who else took them up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Ints, ascending, top
from recommender.engine.config import setting
from recommender.engine.jobs.data import Why
from recommender.engine.jobs.query import CROWD, Choice, Query
from recommender.engine.jobs.ranker.model import RankerModel
from recommender.engine.jobs.ranker.probes import Probe, Subjects, field_weights, look_up, stacked
from recommender.engine.jobs.ranker.walks import BACKERS, SHARE, Walker
from recommender.engine.ragged import Entries, relative

# The work itself matters more here than where it is or for whom.
_AS_SIMILAR = field_weights(title=1, spelling=0.7, skills=1, text=1, company=0.1, place=0.3, kind=0.2)
_ALIKE = 0.08


@dataclass(frozen=True)
class SimilarConfig:
    behaviour: float = setting(0.3, "What shared visitors count beside shared content.", low=0, high=10, refit=False)
    doubt: float = setting(5.0, "With so many shared visitors, behaviour counts half.", low=0, high=1000, refit=False)


def similar(terms: Entries, own: Ints, query: Query, ranker: RankerModel, config: SimilarConfig) -> Iterator[Choice]:
    """Ranks by likeness to a job's terms. `own` holds its row, or nothing if the catalogue lacks it."""
    lens, probe = ranker.lens, Probe(terms.columns, terms.values)
    reach = Walker(ranker.graph, query.person.id, lens.walks).from_jobs(own, np.ones(len(own)))
    sources = look_up(query.catalogue, probe.scaled(_AS_SIMILAR), lens.evidence.postings), (reach.rows, reach.walk)
    count = max(lens.candidates, query.request.limit)
    rows = ascending(np.concatenate([rows[top(scores * query.allows(rows), count)] for rows, scores in sources]))
    rows = rows[query.allows(rows)]
    if not len(rows):
        return
    content = _AS_SIMILAR @ Subjects(query.catalogue, rows).likeness(stacked([probe]), 1)[0]
    share, backers = reach.at(rows)[[SHARE, BACKERS]]
    behaviour = config.behaviour * np.sqrt(relative(share)) * backers / np.maximum(1, backers + config.doubt)
    scores = content + behaviour
    for place in top(scores, len(rows)).tolist():
        if backers[place] >= CROWD and (behaviour[place] > content[place] or content[place] < _ALIKE):
            why = Why.SIMILAR_VIEWERS
        else:
            why = Why.SIMILAR_CONTENT if content[place] >= _ALIKE else Why.OPEN
        yield Choice(rows.item(place), scores.item(place), why, "similar")
