"""The `ranker` model: candidates from every source, ordered by what the site's own log shows to work."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.config import setting
from recommender.engine.jobs.catalogue import Stock
from recommender.engine.jobs.data import JobData
from recommender.engine.jobs.history import HistoryConfig
from recommender.engine.jobs.log import Log
from recommender.engine.jobs.query import Choice, Query
from recommender.engine.jobs.ranker import gate
from recommender.engine.jobs.ranker.candidates import candidates
from recommender.engine.jobs.ranker.evidence import Evidence, EvidenceConfig
from recommender.engine.jobs.ranker.features import Description
from recommender.engine.jobs.ranker.graph import Graph
from recommender.engine.jobs.ranker.learning import Example, LearningConfig, Scorer
from recommender.engine.jobs.ranker.low_rank import LowRankConfig
from recommender.engine.jobs.ranker.reasons import Reasons, Witnesses
from recommender.engine.jobs.ranker.replay import Replay, ReplayConfig
from recommender.engine.jobs.ranker.walks import WalksConfig
from recommender.engine.jobs.ranker.weights import HISTORY_WEIGHTS
from recommender.engine.jobs.ranker.work import LinesOfWork, WorkConfig
from recommender.engine.ragged import lengths_of

_CANDIDATES_A_PLACE = 4
_TRIED_SHARE = 0.2


@dataclass(frozen=True)
class RankerConfig:
    candidates: int = setting(250, "How many jobs get a close look. More slows a list.", low=10, high=5000)
    sampled: int = setting(40, "From how many of a list's other jobs it learns. More slows a build.", low=1, high=5000)


@dataclass(frozen=True)
class RankerSettings:
    """The groups of settings that the ranker reads."""

    ranker: RankerConfig = field(default_factory=RankerConfig)
    history: HistoryConfig = field(default_factory=HistoryConfig)
    evidence: EvidenceConfig = field(default_factory=EvidenceConfig)
    walks: WalksConfig = field(default_factory=WalksConfig)
    low_rank: LowRankConfig = field(default_factory=LowRankConfig)
    work: WorkConfig = field(default_factory=WorkConfig)
    replay: ReplayConfig = field(default_factory=ReplayConfig)
    learning: LearningConfig = field(default_factory=LearningConfig)


@dataclass(frozen=True)
class Lens:
    """How a query is looked at. It is stored, so that serving sees exactly as training saw."""

    work: LinesOfWork
    evidence: EvidenceConfig
    walks: WalksConfig
    candidates: int

    def gather(self, query: Query, graph: Graph) -> tuple[Evidence, Ints]:
        evidence = Evidence(query, graph, self.work, self.evidence, self.walks)
        return evidence, candidates(evidence, max(self.candidates, _CANDIDATES_A_PLACE * query.request.limit))


@dataclass(frozen=True)
class RankerModel:
    graph: Graph
    lens: Lens
    scorer: Scorer
    report: dict[str, Any]

    @classmethod
    def fit(cls, data: JobData, stock: Stock, log: Log, settings: RankerSettings) -> "RankerModel":
        work = LinesOfWork.fit(data.jobs, stock, settings.work)
        lens = Lens(work, settings.evidence, settings.walks, settings.ranker.candidates)
        low_rank = settings.low_rank.for_site(len(log.interest.with_open_jobs(stock.columns.closes_at, data.now).at))
        graph_of = partial(Graph.of, holdings=data.holdings, config=low_rank)
        replay = Replay(data, stock, log, graph_of, settings.history.latest, settings.replay)
        lessons, trials = _lessons(replay, lens, settings.ranker)
        scorer, verdict = gate.choose(lessons, trials, settings.learning)
        report = {**verdict, "training_lists": len(lessons), "training": "replay" if replay.is_timed else "hold-out"}
        return cls(graph_of(log, stock, data.now), lens, scorer, report)

    def rank(self, query: Query, witnesses: Witnesses) -> Iterator[Choice]:
        return self._ordered(query, witnesses, self.scorer, "ranker")

    def like_history(self, query: Query, witnesses: Witnesses) -> Iterator[Choice]:
        """The jobs that read like the person's own, with nothing learned and no other evidence. They fill `hybrid`."""
        if len(query.history.rows):
            choices = self._ordered(query, witnesses, Scorer(HISTORY_WEIGHTS), "history")
            yield from (choice for choice in choices if choice.like is not None)

    def _ordered(self, query: Query, witnesses: Witnesses, scorer: Scorer, source: str) -> Iterator[Choice]:
        evidence, rows = self.lens.gather(query, self.graph)
        if not len(rows):
            return
        description = Description(evidence, rows)
        scores = scorer.scores(description.table)
        odds = np.exp(scores - scores.max())
        chances, reasons = odds / odds.sum(), Reasons(description, scorer.weights, witnesses)
        for place in np.argsort(-scores, kind="stable").tolist():
            why, like, text = reasons.of(place)
            yield Choice(rows.item(place), chances.item(place), why, source, like, text)


def _lessons(replay: Replay, lens: Lens, config: RankerConfig) -> tuple[list[gate.Lesson], list[gate.Trial]]:
    rng = np.random.default_rng(0)
    lessons, trials = [], []
    for number, case in enumerate(replay):
        evidence, rows = lens.gather(case.query, case.graph)
        if not replay.is_timed:
            # No untouched job is ever held out, which must not be taken for a lesson about new jobs.
            rows = rows[lengths_of(case.graph.by_job, rows) > 0]
        wanted_at = np.where(rows[:, None] == case.wanted, case.wanted_at, np.inf).min(axis=1)
        wanted = np.isfinite(wanted_at)
        if not wanted.any():
            continue
        table = Description(evidence, rows).table
        chances = np.where(wanted, 1, _sampling(len(rows), config.sampled))
        kept = rng.random(len(rows)) < chances
        lessons.append(
            gate.Lesson(Example(table.T[kept], wanted[kept], 1 / chances[kept]), case.query.now, wanted_at[kept])
        )
        if number < _TRIED_SHARE * replay.count:
            trials.append(gate.Trial(table, set(wanted.nonzero()[0].tolist()), case.query.now))
    return lessons, trials


def _sampling(count: int, wanted: int) -> Floats:
    """Each candidate's chance of being learned from. The sources' first choices are the ones worth telling apart."""
    chances = 1 / np.sqrt(1 + np.arange(count))
    return np.minimum(1, chances * wanted / chances.sum()) if count > wanted else np.ones(count)
