"""Which jobs are in a user's line of work. It is not learned, so that no log can undo a preference."""

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.index.terms import Field, field_weights
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import positions_of, sum_by_group

_WORK_FIELDS = field_weights(title=1, ngrams=1, skills=1, text=1)
# The least cosines of a relevant job. They are absolute, so that every page of a list agrees.
_MIN_OCCUPATION, _MIN_SKILLS, _MIN_HISTORY, _MIN_SEARCH = 0.15, 0.35, 0.2, 0.3
_MIN_COVERAGE = 0.5


def is_relevant(features: Features) -> Mask:
    """Whether each candidate is in the user's line of work. With nothing known of that, all are."""
    evidence, cosines = features.evidence, features.cosines_with
    if not evidence.query.has_evidence:
        return np.ones(len(features.rows), bool)
    relevant = features.to_occupation >= _MIN_OCCUPATION
    if evidence.titles.texts:
        relevant |= ~evidence.titles.is_unrelated(features.rows)
    relevant |= cosines["skills"][Field.SKILLS] >= _MIN_SKILLS
    if len(evidence.query.skills):
        relevant |= _skill_coverage(evidence.query, features.rows) >= _MIN_COVERAGE
    relevant |= cosines["search"].max(axis=0) >= _MIN_SEARCH
    if len(evidence.history.rows):
        relevant |= (_WORK_FIELDS @ features.to_job_fields).max(axis=0) >= _MIN_HISTORY
    return relevant


def _skill_coverage(query: Query, rows: Ints) -> Floats:
    """The share of the user's skills that each job asks for, weighted by IDF."""
    weights = query.index.skill_idf(query.skills)
    asked = query.index.skills.of(rows)
    by_skill = np.append(weights / weights.sum(initial=1e-9), 0)
    return sum_by_group(asked.owners, by_skill[positions_of(query.skills, asked.columns)], len(rows))
