"""Describes candidates to the ranker. Training and serving both go through `Description`."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.data import DAY, Filters
from recommender.engine.jobs.ranker.evidence import Evidence
from recommender.engine.jobs.ranker.habits import HABITS, habits
from recommender.engine.jobs.ranker.probes import AS_JOB, AS_SEARCH, AS_SKILLS, AS_WORK, Probe, Subjects, stacked
from recommender.engine.jobs.ranker.pulse import DAY_COUNT, EVER, PULSE, STIR
from recommender.engine.jobs.ranker.walks import BACKERS, WALK_SCORES
from recommender.engine.jobs.terms import Field
from recommender.engine.ragged import joined, relative

_FIELDS = [field.name.lower() for field in Field]
_WEEK = 7.0
_FAIR_MATCH = 0.1  # where no job fits a search even this well, the best of a bad lot gains little
_WALK_SCALE = 10  # brings a walk's usual scores to where their logarithm bends
# A feature's name begins with the evidence that it stands for, which is how a reason is traced to it.
_SIGNALS = (
    *(f"history.{way}_{field}" for way in ("all", "recent", "closest") for field in _FIELDS),
    *(f"history.{way}" for way in ("best", "closest", "last", "spread", "this_week")),
    *(f"echo.{field}" for field in _FIELDS),
    *("skills.held", "skills.named", "skills.work", "factors.score"),
    *(f"{walk}.{score}" for walk in ("near", "far", "peers") for score in WALK_SCORES),
)
NAMES = (
    *_SIGNALS,
    *(f"{name}/best" for name in _SIGNALS),
    *("skills.alone", "search.match", "dismissed.likeness", "wishes.place", "wishes.kind"),
    *(f"crowd.{name}" for name in (*PULSE, "rate", "untouched", "cooling", "stir/best")),
    *(f"job.{name}" for name in ("freshness", "age", "today", "this_week", "newer", "skills")),
    *(f"appeal.{field}" for field in _FIELDS),
    *HABITS,
)


class Description:
    """`table` holds the candidates' features, as (NAMES, rows). The rest is kept for giving reasons."""

    def __init__(self, evidence: Evidence, rows: Ints) -> None:
        query, graph = evidence.query, evidence.graph
        self.evidence, self.rows, self.subjects = evidence, rows, Subjects(query.catalogue, rows)
        (everything, recent, echo, skills, work, search, dismissed), self.to_history = self._likeness()
        self.to_jobs, self.to_work = AS_JOB @ self.to_history, AS_WORK @ work
        walks = [reach.at(rows) for reach in (evidence.near, evidence.far, evidence.peers)]
        self.near_backers, _, self.peer_backers = (walk[BACKERS] for walk in walks)
        fit = np.array([skills[Field.SKILLS], AS_SKILLS @ skills, self.to_work])
        cosines = _table(everything, recent, *self._history(), echo, fit, graph.low_rank.scores(evidence.rows, rows))
        pulls = _table(*walks)
        ages = np.maximum(0, query.now - query.catalogue.columns.posted_at[rows]) / DAY
        pulse = graph.pulse_of(rows)
        self.table = _table(
            *(cosines, np.log1p(_WALK_SCALE * pulls), relative(cosines), np.sqrt(relative(pulls))),
            relative(fit[1:]).sum(axis=0) / (1 + len(evidence.rows)),
            self._search(AS_SEARCH @ search),
            AS_JOB @ dismissed,
            *self._wishes(),
            *_crowd(pulse, ages),
            *self._job(ages),
            self.subjects.field_means(graph.appeal),
            habits(evidence, rows, ages, pulse[EVER]),
        )

    def _likeness(self) -> tuple[Floats, Floats]:
        """To each probe and to each job of the history, both as (vectors, FIELDS, rows)."""
        known = self.evidence
        everything = Probe.of_jobs(known.vectors, np.ones(len(known.rows)))
        probes = everything, known.recent, known.echo, known.skills, known.work, known.search, known.dismissed
        vectors = joined([stacked(probes), known.vectors._replace(owners=known.vectors.owners + len(probes))])
        cosines = self.subjects.likeness(vectors, len(probes) + len(known.rows))
        return cosines[: len(probes)], cosines[len(probes) :]

    def _history(self) -> list[Floats]:
        weights, whole = self.evidence.weights.astype(np.float32), self.to_jobs
        return [
            (self.to_history * weights[:, None, None]).max(axis=0, initial=0),
            whole.max(axis=0, initial=0),
            (whole * weights[:, None]).max(axis=0, initial=0),
            whole[:1].sum(axis=0),
            np.sqrt(weights @ whole**2 / max(1, weights.sum())),
            (whole / (1 + self.evidence.days_ago[:, None] / _WEEK)).max(axis=0, initial=0),
        ]

    def _search(self, likeness: Floats) -> Floats:
        query = self.evidence.query
        days = max(0, query.now - query.person.searches.at.max(initial=0)) / DAY
        return likeness / likeness.max(initial=_FAIR_MATCH) / (1 + days / _WEEK)

    def _wishes(self) -> list[Floats]:
        query = self.evidence.query
        wishes = query.person.wishes
        return [
            query.catalogue.passes(self.rows, wish) * float(wish != Filters())
            for wish in (Filters(wishes.places), Filters((), wishes.categories, wishes.types, wishes.salary))
        ]

    def _job(self, ages: Floats) -> list[Floats]:
        newer = np.sort(ages).searchsorted(ages)
        skills = self.evidence.query.catalogue.columns.skill_counts[self.rows]
        freshness = np.log(self.evidence.freshness(self.rows))
        return [freshness, np.log1p(ages), np.exp(-ages), np.exp(-ages / _WEEK), np.log1p(newer), np.log1p(skills)]


def _crowd(pulse: Floats, ages: Floats) -> list[Floats]:
    rate = np.log1p(np.expm1(pulse[EVER]) / (ages + 0.5))
    return [pulse, rate, 1 - np.sign(pulse[EVER]), pulse[EVER] - pulse[DAY_COUNT], relative(pulse[STIR])]


def _table(*parts: Floats) -> Floats:
    return np.concatenate([part[None] if part.ndim == 1 else part for part in parts], dtype=np.float32)
