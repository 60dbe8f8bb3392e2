"""Trains the `ranker` model on a replay of the log, and validates what it learned."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, top
from recommender.engine.config import setting
from recommender.engine.jobs.data import JobData
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.features.matrix import FeatureMatrix
from recommender.engine.jobs.index.als import ALSConfig
from recommender.engine.jobs.index.graph import Graph
from recommender.engine.jobs.index.interactions import InteractionLog
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.jobs.ranking.learning import LearningConfig, TrainingGroup, fit_scorer
from recommender.engine.jobs.ranking.replay import PAGE, Replay, ReplayConfig
from recommender.engine.jobs.ranking.scorer import FIXED, Scorer
from recommender.engine.jobs.retrieval.retriever import Evidence, EvidenceConfig, Retriever, retrieve
from recommender.engine.jobs.retrieval.skills import Occupations, OccupationsConfig
from recommender.engine.jobs.retrieval.walks import WalksConfig
from recommender.engine.metrics import clearly_worse, score_list
from recommender.engine.ragged import lengths_of

_VALIDATION_SHARE = 0.2
_MIN_GROUPS = 50
_MAX_GATE_GROUPS = 1000  # more would cost time and seldom change the verdict


@dataclass(frozen=True)
class HistoryConfig:
    days: int = setting(730, "How far back a build reads events. More slows a build.", low=1, high=3650)
    latest: int = setting(100, "How many of a user's latest events, and searches, shape their list.", low=1, high=1000)


@dataclass(frozen=True)
class RankerConfig:
    candidates: int = setting(250, "How many jobs are ranked. More slows a list.", low=10, high=5000)
    negatives: int = setting(40, "How many negatives of a list it learns from. More slows a build.", low=1, high=5000)


@dataclass(frozen=True)
class RankerSettings:
    ranker: RankerConfig = field(default_factory=RankerConfig)
    history: HistoryConfig = field(default_factory=HistoryConfig)
    evidence: EvidenceConfig = field(default_factory=EvidenceConfig)
    walks: WalksConfig = field(default_factory=WalksConfig)
    low_rank: ALSConfig = field(default_factory=ALSConfig)
    occupations: OccupationsConfig = field(default_factory=OccupationsConfig)
    replay: ReplayConfig = field(default_factory=ReplayConfig)
    learning: LearningConfig = field(default_factory=LearningConfig)


class ValidationGroup(NamedTuple):
    features: FeatureMatrix  # of all of a list's candidates
    positives: set[int]
    moment: float


@dataclass(frozen=True)
class Ranker:
    graph: Graph
    retriever: Retriever
    scorer: Scorer
    report: dict[str, Any]

    @classmethod
    def fit(cls, data: JobData, segment: Segment, log: InteractionLog, settings: RankerSettings) -> "Ranker":
        occupations = Occupations.fit(data.jobs, segment, settings.occupations)
        retriever = Retriever(occupations, settings.evidence, settings.walks, settings.ranker.candidates)
        als = settings.low_rank
        # Settled once, so that the replay does not lean on factors that serving lacks.
        if len(log.interactions.on_open_jobs(data.jobs.ends_at, data.now).at) > als.touches:
            als = replace(als, touches=0)
        replay = Replay(data, segment, log, als, settings.history.latest, settings.replay)
        training, validation = _groups(replay, retriever, settings.ranker.negatives)
        scorer, report = choose_scorer(training, validation, settings.learning)
        report["training_lists"] = len(training)
        report["training"] = "replay" if replay.is_timed else "hold-out"
        return cls(Graph.of(log, segment, data.now, data.user_skills, als), retriever, scorer, report)


def _groups(replay: Replay, retriever: Retriever, negatives: int) -> tuple[list[TrainingGroup], list[ValidationGroup]]:
    """The latest first. The first of the training groups are the validation groups too."""
    rng = np.random.default_rng(0)
    training, validation = [], []
    for number, (query, graph, positives) in enumerate(replay):
        evidence = Evidence(query, graph, retriever)
        rows = retrieve(evidence)
        if not replay.is_timed:
            # A job without interactions is never held out, which says nothing of new jobs.
            rows = rows[lengths_of(graph.by_job, rows) > 0]
        matches = rows[:, None] == positives.rows
        label_times = np.where(matches, positives.at, np.inf).min(axis=1)
        labels = np.isfinite(label_times)
        if not labels.any():
            continue
        features = Features(evidence, rows).matrix
        chances = np.where(labels, 1, _negative_sampling(len(rows), negatives))
        kept = rng.random(len(rows)) < chances
        training.append(TrainingGroup(features.values.T[kept], label_times[kept], 1 / chances[kept]))
        if number < _VALIDATION_SHARE * replay.count:
            validation.append(ValidationGroup(features, set(labels.nonzero()[0].tolist()), query.now))
    return training, validation


def _negative_sampling(count: int, negatives: int) -> Floats:
    """Each candidate's chance. The sources' first choices are the hard negatives."""
    if count <= negatives:
        return np.ones(count)
    chances = 1 / np.sqrt(1 + np.arange(count))
    return np.minimum(1, chances * negatives / chances.sum())


def choose_scorer(
    training: Sequence[TrainingGroup], validation: Sequence[ValidationGroup], config: LearningConfig
) -> tuple[Scorer, dict[str, Any]]:
    """The gate: learned weights serve unless their validation nDCG is clearly worse."""
    if len(training) < _MIN_GROUPS or not 0 < len(validation) < len(training):
        why = f"The log gives {len(training)} lists to learn from, and {_MIN_GROUPS} are needed."
        return FIXED, {"weights": "fixed", "why": why}
    names, cut = validation[0].features.names, min(group.moment for group in validation)
    earlier = _labelled_before(cut, training[len(validation) :])[:_MAX_GATE_GROUPS]
    learned = _ndcgs(fit_scorer(earlier, names, config), validation)
    fixed = _ndcgs(FIXED, validation)
    figures = {
        "tried_lists": len(validation),
        "learned_ndcg": round(float(np.mean(learned)), 4),
        "fixed_ndcg": round(float(np.mean(fixed)), 4),
    }
    if clearly_worse(learned, fixed):
        why = "The learned weights did clearly worse on the latest lists."
        return FIXED, {"weights": "fixed", "why": why, **figures}
    why = "The learned weights were not clearly worse than the fixed ones on the latest lists."
    return fit_scorer(training, names, config), {"weights": "learned", "why": why, **figures}


def _labelled_before(cut: float, groups: Sequence[TrainingGroup]) -> Sequence[TrainingGroup]:
    """Without the later labels. A site too young to spare them keeps them all."""
    censored = [
        group._replace(label_times=np.where(early, group.label_times, np.inf))
        for group in groups
        if (early := group.label_times < cut).any()
    ]
    return censored if len(censored) >= _MIN_GROUPS else groups


def _ndcgs(scorer: Scorer, groups: Sequence[ValidationGroup]) -> list[float]:
    return [
        score_list(top(scorer.scores(features), PAGE).tolist(), positives, PAGE).ndcg
        for features, positives, _ in groups
    ]
