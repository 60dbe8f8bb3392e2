"""What the jobs of a user's line of work have in common."""

import re
from collections import Counter

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.jobs.retrieval.retriever import Evidence
from recommender.engine.ragged import distinct, sum_by_group

_TITLES = 5
_TITLE_WORDS = 4
_AFTER_THE_NAME = re.compile(r"[(\[|,]|\s[-–/]|[-–/]\s")
_WORD = re.compile(r"[\w&.+#/-]+")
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
    """Without what follows a bracket or a dash, such as the place and the hours. Nothing if that is no short name."""
    words = _AFTER_THE_NAME.split(title)[0].split()
    is_plain = len(words) <= _TITLE_WORDS and all(map(_WORD.fullmatch, words))
    return " ".join(words) if is_plain else ""


def _jobs(evidence: Evidence) -> tuple[Ints, Floats]:
    """A company's jobs share one vote."""
    rows, weights = evidence.line_of_work
    companies = evidence.query.index.columns.companies.take(rows)
    posts = np.where(companies == 0, 1, (companies[:, None] == companies).sum(axis=1))
    return rows, np.sqrt(weights) / posts
