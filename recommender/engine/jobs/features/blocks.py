"""The ranker's features, block by block. Training and serving both use `Features`."""

import numpy as np

from recommender.engine.arrays import Floats, Ints, sorted_unique
from recommender.engine.jobs.data import DAY, EventKind, Filters
from recommender.engine.jobs.features import distance
from recommender.engine.jobs.features.matrix import FeatureMatrix, block, by_field, formatted, stack
from recommender.engine.jobs.index.terms import Field
from recommender.engine.jobs.index.vectors import CandidateVectors, QueryVector
from recommender.engine.jobs.retrieval.history import JOB_FIELDS
from recommender.engine.jobs.retrieval.retriever import Evidence
from recommender.engine.jobs.retrieval.searches import SEARCH_FIELDS
from recommender.engine.jobs.retrieval.skills import OCCUPATION_FIELDS, SKILL_FIELDS
from recommender.engine.ragged import share_of_max

_WEEK = 7.0
_FAIR_MATCH = 0.1  # where no job fits a search even this well, the best gains little
_WALK_SCALE = 10  # brings a walk's usual scores to where their logarithm bends


class Features:
    """`matrix` describes the candidates at `rows`. Reasons read the rest."""

    def __init__(self, evidence: Evidence, rows: Ints) -> None:
        self.evidence, self.rows = evidence, rows
        self._query, self._history, graph = evidence.query, evidence.history, evidence.graph
        self._compare()
        self.walk = evidence.walks.from_history.at(rows)
        self.peers = evidence.walks.from_skills.at(rows)
        self._seconds_old = self._query.now - self._query.index.columns.posted_at[rows]
        self._ages = np.maximum(0, self._seconds_old) / DAY
        self._counts = graph.popularity.of(rows)

        als = block("als.{}", score=graph.als.scores(evidence.history.rows, rows))
        cosines = stack(self._cosines(), als)
        walks = stack(
            block("walk.{}", **self.walk._asdict()),
            block("second_walk.{}", **evidence.walks.expanded.at(rows)._asdict()),
            block("peers.{}", **self.peers._asdict()),
        )
        self.matrix = stack(
            cosines,
            FeatureMatrix(walks.names, np.log1p(_WALK_SCALE * walks.values)),
            # "/best" is a feature as a share of the best candidate's.
            FeatureMatrix(formatted("{}/best", cosines.names), share_of_max(cosines.values)),
            FeatureMatrix(formatted("{}/best", walks.names), np.sqrt(share_of_max(walks.values))),
            self._explicit_signals(),
            self._preferences(),
            self._distances(),
            self._popularity(),
            self._job(),
            by_field("term_popularity.{}", self.vectors.field_means(graph.popularity.by_term)),
            *self._user_features(),
        )

    def _compare(self) -> None:
        """Finds the TF-IDF cosines with each kind of evidence, field by field."""
        evidence, history = self.evidence, self._history
        vectors = {
            "all": QueryVector.centroid(history.vectors, np.ones(len(history.rows))),
            "recent": history.recent,
            "walk": evidence.walks.centroid,
            "skills": evidence.skills.vector,
            "occupation": evidence.skills.occupation,
            "search": evidence.searches.vector,
            "dismissed": history.dismissed,
        }
        self.vectors = CandidateVectors(self._query.index.terms, self.rows)
        cosines = self.vectors.cosines(list(vectors.values()), history.vectors, len(history.rows))
        self.cosines_with = dict(zip(vectors, cosines, strict=False))  # (fields, candidates)
        self.to_job_fields = cosines[len(vectors) :]  # (history, fields, candidates)
        self.to_jobs = JOB_FIELDS @ self.to_job_fields  # (history, candidates)
        self.to_occupation = OCCUPATION_FIELDS @ self.cosines_with["occupation"]
        self._to_skills = SKILL_FIELDS @ self.cosines_with["skills"]

    def _cosines(self) -> FeatureMatrix:
        weights, jobs = self._history.weights.astype(np.float32), self.to_jobs
        weighted_fields = self.to_job_fields * weights[:, None, None]
        weeks_ago = self._history.days_ago[:, None] / _WEEK
        history = block(
            "history.{}",
            max=jobs.max(axis=0, initial=0),
            closest=(jobs * weights[:, None]).max(axis=0, initial=0),
            last=jobs[:1].sum(axis=0),
            rms=np.sqrt(weights @ jobs**2 / max(1, weights.sum())),
            this_week=(jobs / (1 + weeks_ago)).max(axis=0, initial=0),
        )
        shared = self.cosines_with["skills"][Field.SKILLS]
        return stack(
            by_field("history.all_{}", self.cosines_with["all"]),
            by_field("history.recent_{}", self.cosines_with["recent"]),
            by_field("history.closest_{}", weighted_fields.max(axis=0, initial=0)),
            history,
            by_field("walk.centroid_{}", self.cosines_with["walk"]),
            block("skills.{}", shared=shared, named=self._to_skills, occupation=self.to_occupation),
        )

    def _explicit_signals(self) -> FeatureMatrix:
        """Similarity to what the user has said. Skills count most in a cold start."""
        skills = share_of_max(self._to_skills) + share_of_max(self.to_occupation)
        search = SEARCH_FIELDS @ self.cosines_with["search"]
        searched_at = self._query.user.searches.at.max(initial=0)
        weeks_ago = max(0, self._query.now - searched_at) / DAY / _WEEK
        features = {
            "skills.cold_start": skills / (1 + len(self._history.rows)),
            "search.match": search / search.max(initial=_FAIR_MATCH) / (1 + weeks_ago),
            "dismissed.similarity": JOB_FIELDS @ self.cosines_with["dismissed"],
        }
        return block("{}", **features)

    def _preferences(self) -> FeatureMatrix:
        index, preferred = self._query.index, self._query.user.preferences
        parts = {"place": Filters(near=preferred.near), "kind": preferred._replace(near=None)}
        met = {name: index.passes(self.rows, part) * float(any(part)) for name, part in parts.items()}
        return block("preferences.{}", **met)

    def _popularity(self) -> FeatureMatrix:
        ever = self._counts["users_ever"]
        return block(
            "popularity.{}",
            **self._counts,
            rate=np.log1p(np.expm1(ever) / (self._ages + 0.5)),
            none=1 - np.sign(ever),
            decline=ever - self._counts["users_day"],
            trending=share_of_max(self._counts["decayed"]),
        )

    def _distances(self) -> FeatureMatrix:
        columns, history = self._query.index.columns, self._history
        return stack(
            distance.to_history(columns, self.rows, history.rows, history.weights),
            distance.to_places(columns, self.rows, self._query.user.preferences.near),
        )

    def _job(self) -> FeatureMatrix:
        return block(
            "job.{}",
            freshness=np.log(self.evidence.graph.popularity.freshness(self._seconds_old)),
            age=np.log1p(self._ages),
            today=np.exp(-self._ages),
            this_week=np.exp(-self._ages / _WEEK),
            age_rank=np.log1p(np.sort(self._ages).searchsorted(self._ages)),
            skills=np.log1p(self._query.index.columns.skill_counts[self.rows]),
        )

    def _user_features(self) -> tuple[FeatureMatrix, FeatureMatrix]:
        """How far each candidate is from the user's usual job, and the user's own figures."""
        query, history, ages = self._query, self._history, self._ages
        columns, own, days_ago = query.index.columns, history.rows, history.days_ago
        own_ages = (query.now - columns.posted_at[own]) / DAY
        own_popularity = self.evidence.graph.popularity.of(own)["users_ever"]
        usual_popularity = own_popularity.sum() / max(1, len(own))
        usual_age = np.log1p(np.maximum(0, own_ages - days_ago)).sum() / max(1, len(own))
        gaps = block(
            "gap.{}",
            popularity=np.abs(self._counts["users_ever"] - usual_popularity),
            age=np.abs(np.log1p(ages) - usual_age),
            salary=_salary_gaps(columns.salaries[own], columns.salaries[self.rows]),
            posted=np.log1p(np.abs(ages - own_ages[:, None]).min(axis=0, initial=np.inf)),
            # On how many days the user was here while the job was up, and passed it by.
            skipped=np.log1p(sorted_unique(days_ago.astype(int)).searchsorted(ages)),
        )
        if not len(own):
            gaps.values[:] = 0
        applied = np.count_nonzero(query.history_kinds == EventKind.APPLY)
        user = block(
            "user.{}",
            skills=np.log1p(len(query.skills)),
            jobs=np.log1p(len(query.history_rows)),
            days_idle=np.log1p(days_ago[0] if len(own) else 0),
            recent_jobs=np.log1p(np.count_nonzero(days_ago < 2 * _WEEK)),
            applied=applied / max(1, len(query.history_rows)),
            usual_popularity=usual_popularity,
            usual_age=usual_age,
        )
        return gaps, FeatureMatrix(user.names, user.values[:, None].repeat(len(ages), axis=1))


def _salary_gaps(own: Floats, offered: Floats) -> Floats:
    stated = own[own > 0]
    if not len(stated):
        return np.zeros(len(offered))
    gaps = np.abs(np.log1p(offered) - np.log1p(stated).mean())
    return np.minimum(1, gaps) * (offered > 0)
