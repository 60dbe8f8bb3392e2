"""Jobs like a given one."""

from collections.abc import Iterator

from recommender.engine.jobs.data import Why
from recommender.engine.jobs.query import Choice, Query
from recommender.engine.jobs.ragged import Entries
from recommender.engine.jobs.terms import Field


def similar(terms: Entries, query: Query) -> Iterator[Choice]:
    rows, scores = query.catalogue.terms.products(terms.columns, terms.values / len(Field))
    for batch in query.best_among(rows, scores):
        for place in batch.tolist():
            yield Choice(rows.item(place), scores.item(place), Why.SIMILAR_CONTENT, "similar")
