"""What a user's own statements add to a score. The weights are fixed, so that no log can undo them."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.data import Level
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.index.terms import field_weights
from recommender.engine.jobs.retrieval.retriever import Evidence
from recommender.engine.search.segment import Titles

# Beside 1 for a title's own similarity. All but the first compare a job with the best matches (feedback).
_WORDS, _CONTENT, _MEANING, _LEVEL = 1.0, 1.2, 0.7, 0.3
_CONTENT_FIELDS = field_weights(skills=0.7, text=0.5)
# A job that starts far above the lowest pay that a user would take is likely to be beyond them.
_FAIR_RAISE, _MAX_EXCESS = 1.25, 2.0
_OVERPAID, _UNSTATED_PAY = 1.4, 0.4
_PAY_WEIGHT_WITHOUT_TITLES, _COLD_START_WEIGHT, _MANAGER_WEIGHT = 3.0, 6.0, 2.0


def stated_scores(features: Features, built: Titles) -> Floats:
    """In log odds, for each candidate. `built` has the titles of the build's jobs."""
    titles = features.evidence.titles
    if not len(titles.hits[0]):
        by_skills = _COLD_START_WEIGHT * _by_skills(features, built) + _MANAGER_WEIGHT * _manages(features)
        return _PAY_WEIGHT_WITHOUT_TITLES * _by_pay(features) + by_skills
    return titles.weight * (_by_title(features) + _by_pay(features))


def _by_title(features: Features) -> Floats:
    evidence, rows = features.evidence, features.rows
    titles, index, (best, weights) = evidence.titles, evidence.query.index, evidence.line_of_work
    words = np.max([title.lexical_scores(rows) for title in titles.wanted], axis=0)
    content = _CONTENT_FIELDS @ features.vectors.cosines([index.terms.centroid(best, weights)])[0]
    levels = index.columns.levels
    levels_apart = np.abs(levels.take(rows)[:, None] - levels.take(best)) @ weights / weights.sum()
    feedback = _CONTENT * content + _MEANING * _by_meaning(evidence, rows) - _LEVEL * levels_apart
    return titles.scores.take(rows) + _WORDS * words + feedback


def _by_meaning(evidence: Evidence, rows: Ints) -> Floats:
    """Encoder cosines with the best matches' titles, and with those of the user's skills as far as the two agree."""
    index = evidence.titles.wanted[0].index
    if not index.encoder:
        return np.zeros(len(rows))

    def centroid(rows: Ints, weights: Floats) -> Floats:
        return _unit(weights.astype(np.float32) @ index.title_vectors(rows))

    wanted, skilled = centroid(*evidence.line_of_work), centroid(*evidence.skills.best)
    return index.title_vectors(rows) @ (wanted + max(0.0, float(wanted @ skilled)) * skilled)


def _by_skills(features: Features, built: Titles) -> Floats:
    """For a user with no history: encoder cosines with the titles of the jobs that best match their skills."""
    evidence, rows, (best, weights) = features.evidence, features.rows, features.evidence.skills.best
    is_built, cosines = rows < len(built.codes), np.zeros(len(rows))
    if len(evidence.history.rows) or not (len(best) and built.vectors.size and is_built.any()):
        return cosines
    # A job that was not open at the build has no vector.
    has_vector = (best < len(built.codes)) & (evidence.query.index.columns.ends_at.take(best) > evidence.query.now)
    centroid = _unit(weights[has_vector].astype(np.float32) @ built.vectors[built.codes[best[has_vector]]])
    cosines[is_built] = built.vectors[built.codes[rows[is_built]]] @ centroid
    # A list does not wait for a new job's title to be encoded. It gets the cosine of its rank by words.
    by_words = features.to_occupation
    cosines[~is_built] = np.interp(by_words[~is_built], np.sort(by_words[is_built]), np.sort(cosines[is_built]))
    return cosines


def _manages(features: Features) -> Floats:
    """1 for a manager's post, if the user has a manager's skills and has shown no other level."""
    evidence, query = features.evidence, features.evidence.query
    applies = evidence.skills.is_manager and not (len(query.history_rows) or query.user.preferences.levels)
    return float(applies) * (query.index.columns.levels.take(features.rows) >= Level.MANAGER.value)


def _unit(vector: Floats) -> Floats:
    return vector / max(1e-9, float(np.linalg.norm(vector)))


def _by_pay(features: Features) -> Floats:
    query, rows = features.evidence.query, features.rows
    if not (floor := query.user.preferences.salary):
        return np.zeros(len(rows))
    columns = query.index.columns
    excess = np.clip(columns.lowest_salaries.take(rows) / (_FAIR_RAISE * floor), 1, _MAX_EXCESS)
    return -_OVERPAID * np.log(excess) - _UNSTATED_PAY * (columns.salaries.take(rows) == 0)
