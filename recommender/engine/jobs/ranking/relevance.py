"""Which jobs are in a user's line of work. It is not learned, so that no log can undo a preference."""

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.index.terms import Field
from recommender.engine.jobs.query import Query
from recommender.engine.ragged import positions_of, sum_by_group

# The least cosines of a relevant job. They are absolute, so that every page of a list agrees.
_MIN_SKILLS, _MIN_SEARCH = 0.35, 0.5
# One word such as "assistant" makes two titles fairly alike, so the content must bear out all but a close title.
_CLOSE_TITLE, _FAIR_TITLE, _FAIR_CONTENT = 0.55, 0.2, 0.25
_MIN_COVERAGE = 0.5


def is_relevant(features: Features) -> Mask:
    """Whether each candidate is in the user's line of work. With nothing known of that, all are."""
    evidence, cosines = features.evidence, features.cosines_with
    query = evidence.query
    if not query.has_evidence:
        return np.ones(len(features.rows), bool)
    relevant = np.zeros(len(features.rows), bool)
    if evidence.titles.texts:
        relevant |= ~evidence.titles.is_unrelated(features.rows)
    if query.user.skills:
        relevant |= _is_same_work(cosines["occupation"]) | (cosines["skills"][Field.SKILLS] >= _MIN_SKILLS)
        relevant |= _skill_coverage(query, features.rows) >= _MIN_COVERAGE
    if evidence.searches.texts:
        relevant |= cosines["search"].max(axis=0) >= _MIN_SEARCH
    if len(evidence.history.rows):
        # Their centroid, so that one stray view among many makes no line of work.
        relevant |= _is_same_work(cosines["recent"])
    return relevant


def _is_same_work(cosines: Floats) -> Mask:
    """From (fields, candidates)."""
    titles = (cosines[Field.TITLE] + cosines[Field.NGRAMS]) / 2
    skills, content = cosines[Field.SKILLS], np.maximum(cosines[Field.SKILLS], cosines[Field.TEXT])
    is_borne_out = (titles >= _FAIR_TITLE) & (content >= _FAIR_CONTENT)
    return (titles >= _CLOSE_TITLE) | (skills >= _MIN_SKILLS) | is_borne_out


def _skill_coverage(query: Query, rows: Ints) -> Floats:
    """The share of the user's skills that each job asks for, weighted by IDF."""
    weights = query.index.skill_idf(query.skills)
    asked = query.index.skills.of(rows)
    by_skill = np.append(weights / weights.sum(initial=1e-9), 0)
    return sum_by_group(asked.owners, by_skill[positions_of(query.skills, asked.columns)], len(rows))
