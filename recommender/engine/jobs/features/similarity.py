"""Content features: the candidates' TF-IDF cosines with each kind of evidence."""

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.jobs.data import DAY
from recommender.engine.jobs.features.matrix import FeatureMatrix, block, by_field, stack
from recommender.engine.jobs.index.terms import Field
from recommender.engine.jobs.index.vectors import CandidateVectors, QueryVector
from recommender.engine.jobs.retrieval.history import JOB_FIELDS
from recommender.engine.jobs.retrieval.retriever import Evidence
from recommender.engine.jobs.retrieval.searches import SEARCH_FIELDS
from recommender.engine.jobs.retrieval.skills import OCCUPATION_FIELDS, SKILL_FIELDS
from recommender.engine.ragged import relative

WEEK = 7.0
_FAIR_MATCH = 0.1  # where no job fits a search even this well, the best gains little


class Similarity:
    def __init__(self, evidence: Evidence, rows: Ints) -> None:
        self._query, self._history = evidence.query, evidence.history
        history = evidence.history
        vectors = {
            "all": QueryVector.centroid(history.vectors, np.ones(len(history.rows))),
            "recent": history.recent,
            "walk": evidence.walks.centroid,
            "skills": evidence.skills.vector,
            "occupation": evidence.skills.occupation,
            "search": evidence.searches.vector,
            "dismissed": history.dismissed,
        }
        self.vectors = CandidateVectors(evidence.query.index.terms, rows)
        cosines = self.vectors.cosines(list(vectors.values()), history.vectors, len(history.rows))
        self._to = dict(zip(vectors, cosines, strict=False))  # (fields, candidates)
        self.to_job_fields = cosines[len(vectors) :]  # (history, fields, candidates)
        self.to_jobs = JOB_FIELDS @ self.to_job_fields  # (history, candidates)
        self.to_occupation = OCCUPATION_FIELDS @ self._to["occupation"]
        self._to_skills = SKILL_FIELDS @ self._to["skills"]

    def cosines(self) -> FeatureMatrix:
        weights, jobs = self._history.weights.astype(np.float32), self.to_jobs
        weighted_fields = self.to_job_fields * weights[:, None, None]
        weeks_ago = self._history.days_ago[:, None] / WEEK
        history = block(
            "history.{}",
            max=jobs.max(axis=0, initial=0),
            closest=(jobs * weights[:, None]).max(axis=0, initial=0),
            last=jobs[:1].sum(axis=0),
            rms=np.sqrt(weights @ jobs**2 / max(1, weights.sum())),
            this_week=(jobs / (1 + weeks_ago)).max(axis=0, initial=0),
        )
        shared = self._to["skills"][Field.SKILLS]
        return stack(
            by_field("history.all_{}", self._to["all"]),
            by_field("history.recent_{}", self._to["recent"]),
            by_field("history.closest_{}", weighted_fields.max(axis=0, initial=0)),
            history,
            by_field("walk.centroid_{}", self._to["walk"]),
            block("skills.{}", shared=shared, named=self._to_skills, occupation=self.to_occupation),
        )

    def stated(self) -> FeatureMatrix:
        """To what the user has said. Skills count most while there is little history."""
        skills = relative(self._to_skills) + relative(self.to_occupation)
        search = SEARCH_FIELDS @ self._to["search"]
        searched_at = self._query.user.searches.at.max(initial=0)
        weeks_ago = max(0, self._query.now - searched_at) / DAY / WEEK
        features = {
            "skills.cold_start": skills / (1 + len(self._history.rows)),
            "search.match": search / search.max(initial=_FAIR_MATCH) / (1 + weeks_ago),
            "dismissed.similarity": JOB_FIELDS @ self._to["dismissed"],
        }
        return block("{}", **features)
