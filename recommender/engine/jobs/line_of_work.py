"""What the jobs of a user's line of work have in common."""

import re

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.jobs.data import Level
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.retrieval.retriever import Evidence
from recommender.engine.ragged import distinct, first_of_each, sum_by_group

_TITLES = 5
_PLAIN_TITLE = re.compile(r"[\w&.+#-]+(?: [\w&.+#-]+){0,3}")
_CLEAR_LIFT = 1.0
_KEY_SKILLS = 40
_MIN_SHARE = 0.15  # of the line's jobs that ask for a key skill


def key_skills(evidence: Evidence) -> list[int]:
    """The ids of the skills that many of those jobs ask for, the most telling first."""
    rows, weights = _jobs(evidence)
    if not len(rows):
        return []
    asked = evidence.query.index.skills.of(rows)
    skills, groups = distinct(asked.columns)
    shares = sum_by_group(groups, weights.take(asked.owners)) / weights.sum()
    common = (shares >= _MIN_SHARE).nonzero()[0]
    scores = shares[common] * evidence.query.index.skill_idf(skills[common])
    return skills[common[top(scores, _KEY_SKILLS)]].tolist()


def usual_titles(evidence: Evidence) -> Ints:
    """A row for each of a few plain titles of those jobs: the short ones that the site uses most."""
    rows, weights = _jobs(evidence)
    index = evidence.query.index
    titles = index.columns.titles
    uses = np.bincount(titles.codes)[titles.codes[rows]]
    is_plain = np.array([bool(_PLAIN_TITLE.fullmatch(title)) for title in titles.at(rows)], bool)
    order = top(is_plain * weights * np.log1p(uses), len(rows))
    rows = rows[order[is_plain[order]]]
    return rows[first_of_each(titles.codes[rows])[:_TITLES]]


def likely_level(query: Query) -> Level | None:
    """A level that the user's skills clearly point to."""
    lifts = level_lifts(query)
    best = Level(lifts.argmax())
    return best if best != Level.MID and lifts[best] - np.sort(lifts)[-2] >= _CLEAR_LIFT else None


def _jobs(evidence: Evidence) -> tuple[Ints, Floats]:
    """The best matches of their titles or skills, or else their own jobs. A company's jobs share one vote."""
    rows, weights = evidence.skills.line_of_work
    if not len(rows):
        rows, weights = evidence.history.rows, evidence.history.weights
    companies = evidence.query.index.columns.companies.take(rows)
    posts = np.where(companies == 0, 1, (companies[:, None] == companies).sum(axis=1))
    return rows, np.sqrt(weights) / posts


def level_lifts(query: Query) -> Floats:
    """For each level, the log of how much likelier the user's skills make it (naive Bayes)."""
    levels = query.index.columns.levels
    prior = np.bincount(levels[query.index.newest[:5000]] + 1, minlength=len(Level) + 1)[1:] + 1.0
    prior /= prior.sum()
    lifts = np.zeros(len(Level))
    for skill in query.skills:
        counts = np.bincount(levels[query.index.skills.postings(np.array([skill]))] + 1, minlength=len(Level) + 1)[1:]
        lifts += np.log((counts + 20 * prior) / (counts.sum() + 20) / prior)
    return lifts
