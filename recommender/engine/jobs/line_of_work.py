"""What the jobs of a user's line of work have in common."""

import re
from collections import Counter

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.jobs.index.jobs import JobIndex
from recommender.engine.jobs.retrieval.retriever import Evidence
from recommender.engine.ragged import distinct, sum_by_group

_TITLES = 5
_TITLE_WORDS = 4
_BRACKET = re.compile(r"[(\[|]")
_WORD = re.compile(r"\w[\w&.+#/-]*|&")
_KEY_SKILLS = 40
_MIN_LOG_LIFT = 0.3  # on a site of one line of work, no skill stands out
_MIN_SCORE = 0.2  # of the most telling skill's
_MIN_SHARE = 0.15  # of the line's jobs that ask for a key skill


def key_skills(evidence: Evidence) -> list[int]:
    """The ids of the skills that many of those jobs ask for, and more than others do, the most telling first."""
    return key_skills_of(evidence.query.index, *_jobs(evidence))


def key_skills_of(index: JobIndex, rows: Ints, weights: Floats) -> list[int]:
    if not len(rows):
        return []
    asked = index.skills.of(rows)
    skills, groups = distinct(asked.columns)
    shares = sum_by_group(groups, weights.take(asked.owners)) / weights.sum()
    common = (shares >= _MIN_SHARE).nonzero()[0]
    skills, shares = skills[common], shares[common]
    # Each skill's part of the KL divergence from the whole site. IDF is 1 more than the log of its rarity.
    log_lifts = np.log(shares) + index.skill_idf(skills) - 1
    scores = shares * np.maximum(log_lifts, _MIN_LOG_LIFT)
    best = top(scores, _KEY_SKILLS)
    return skills[best[scores[best] >= _MIN_SCORE * scores.max(initial=0)]].tolist()


def usual_titles(evidence: Evidence) -> list[int]:
    """A row for each of the few `plain_title`s that those jobs have most."""
    rows, weights = _jobs(evidence)
    titles = map(plain_title, evidence.query.index.columns.titles.at(rows))
    votes, first_rows = Counter[str](), dict[str, int]()
    for row, title, weight in zip(rows.tolist(), titles, weights.tolist(), strict=True):
        if title:
            votes[title] += weight
            first_rows.setdefault(title, row)
    return [first_rows[title] for title, _ in votes.most_common(_TITLES)]


def plain_title(title: str) -> str:
    """Without what follows a bracket, such as the place and the hours. Nothing if that is no short name."""
    words = _BRACKET.split(title)[0].split()
    is_plain = len(words) <= _TITLE_WORDS and all(map(_WORD.fullmatch, words))
    return " ".join(words) if is_plain else ""


def _jobs(evidence: Evidence) -> tuple[Ints, Floats]:
    """A company's jobs share one vote."""
    rows, weights = evidence.line_of_work
    companies = evidence.query.index.columns.companies.take(rows)
    posts = np.where(companies == 0, 1, (companies[:, None] == companies).sum(axis=1))
    return rows, np.sqrt(weights) / posts
