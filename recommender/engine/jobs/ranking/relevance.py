"""The parts of a ranking that are not learned, so that no log can undo what a user has said."""

import numpy as np

from recommender.engine.arrays import Floats, Mask
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.index.terms import Field, field_weights

_WORK_FIELDS = field_weights(title=1, ngrams=1, skills=1, text=1)
# The least cosines of a relevant job. They are absolute, so that every page of a list agrees.
_MIN_OCCUPATION, _MIN_SKILLS, _MIN_HISTORY, _MIN_SEARCH = 0.15, 0.35, 0.2, 0.3
_FEEDBACK_WEIGHT = 0.7  # of the wanted jobs' descriptions, beside their titles
# A job that starts far above the lowest pay that a user would take is likely to be beyond them.
_FAIR_RAISE, _OVERPAY_WEIGHT, _TITLE_OVERPAY_SHARE = 1.25, 3.0, 0.6


def is_relevant(features: Features) -> Mask:
    """Whether each candidate is in the user's line of work. With nothing known of that, all are."""
    evidence, cosines = features.evidence, features.cosines_with
    if not evidence.query.has_evidence:
        return np.ones(len(features.rows), bool)
    relevant = features.to_occupation >= _MIN_OCCUPATION
    if evidence.titles.texts:
        relevant |= evidence.titles.matches.take(features.rows)
    if len(evidence.titles.hits[0]):
        return relevant
    relevant |= cosines["skills"][Field.SKILLS] >= _MIN_SKILLS
    relevant |= cosines["search"].max(axis=0) >= _MIN_SEARCH
    if len(evidence.history.rows):
        relevant |= (_WORK_FIELDS @ features.to_job_fields).max(axis=0) >= _MIN_HISTORY
    return relevant


def stated_scores(features: Features) -> Floats | float:
    """What wanted titles and the lowest pay add to each candidate's score, in log odds."""
    query, titles, rows = features.evidence.query, features.evidence.titles, features.rows
    scores: Floats | float = 0.0
    overpay_weight = _OVERPAY_WEIGHT
    if len(titles.hits[0]):
        feedback = features.cosines_with["occupation"][Field.TEXT]
        scores = titles.weight * (titles.scores.take(rows) + _FEEDBACK_WEIGHT * feedback)
        overpay_weight += _TITLE_OVERPAY_SHARE * titles.weight
    if floor := query.user.preferences.salary:
        ratios = query.index.columns.lowest_salaries.take(rows) / (_FAIR_RAISE * floor)
        scores = scores - overpay_weight * np.log(np.clip(ratios, 1, 2))
    return scores
