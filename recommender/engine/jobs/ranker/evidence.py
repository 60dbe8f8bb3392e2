"""All that is known of one person, worked out once for finding, describing and explaining candidates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Floats, Ints, top
from recommender.engine.config import setting
from recommender.engine.jobs.data import DAY, Kind
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.ranker.freshness import freshness
from recommender.engine.jobs.ranker.graph import Graph
from recommender.engine.jobs.ranker.probes import AS_SKILLS, NOTHING, Probe, look_up, typed_probe, typed_terms
from recommender.engine.jobs.ranker.walks import Walker, WalksConfig
from recommender.engine.jobs.ranker.work import LinesOfWork
from recommender.engine.jobs.terms import skill_terms
from recommender.engine.ragged import places_of, relative, totals

_OPEN_MATCH_SHARE = 0.3  # what a direct match counts, beside a sampled posting, in showing a line of work
_SHARPNESS = 4  # how much the best of those outweigh the rest


@dataclass(frozen=True)
class EvidenceConfig:
    jobs: int = setting(50, "How many of a person's latest jobs are compared with candidates.", low=1, high=1000)
    half_life: float = setting(60.0, "After so many days a person's event counts half.", low=0.01, high=3650)
    strong: float = setting(2.0, "What a save or an application counts beside a view.", low=1, high=100)
    searches: int = setting(5, "How many of a person's latest searches count.", low=1, high=100)
    examples: int = setting(30, "How many jobs stand for a line of work, or for like people's taste.", low=1, high=1000)
    onward: int = setting(100, "From how many of the first walk's jobs the second starts.", low=1, high=1000)
    postings: int = setting(10_000, "The most index entries that one look-up reads.", low=100, high=10**7)


class Evidence:
    def __init__(
        self, query: Query, graph: Graph, work: LinesOfWork, config: EvidenceConfig, walks: WalksConfig
    ) -> None:
        self.query, self.graph, self._work, self._config = query, graph, work, config
        self._walker = Walker(graph, query.person.id, walks)
        self.rows = query.history.rows[: config.jobs]
        self.days_ago = np.maximum(0, query.now - query.history.at[: config.jobs]) / DAY
        self.weights = self._weights()
        self.vectors = query.catalogue.terms.of(self.rows)
        self.queries = list(dict.fromkeys(reversed(query.person.searches.queries)))[: config.searches]

        self.near = self._walker.from_jobs(self.rows, np.sqrt(self.weights))
        new = (places_of(query.history.rows, self.near.rows) < 0).nonzero()[0]
        best = new[top(self.near.walk[new], config.onward)]
        reached, pull = self.near.rows[best], relative(self.near.walk[best])
        self.far = self._walker.from_jobs(np.concatenate([self.rows, reached]), np.concatenate([self.weights, pull]))
        self.peers = self._walker.from_skills(query.skills)

        self.recent = Probe.of_jobs(self.vectors, self.weights)
        self.echo = self._probe(reached[: config.examples], pull)
        self.dismissed = self._probe(query.history.dismissed[: config.jobs], np.ones(config.jobs))
        self.search = self._typed([typed_terms(text) for text in self.queries], 1 / np.arange(1, len(self.queries) + 1))
        names = [typed_terms(name) for name in query.person.skills.values()]
        self.skills = self._typed([skill_terms(query.skills), *names], np.ones(len(names) + 1))

    def look_up(self, probe: Probe, by_field: Floats) -> tuple[Ints, Floats]:
        return look_up(self.query.catalogue, probe.scaled(by_field), self._config.postings)

    def freshness(self, rows: Ints) -> Floats:
        return freshness(self.graph.fading, self.query.now - self.query.catalogue.columns.posted_at[rows])

    @cached_property
    def matches(self) -> tuple[Ints, Floats]:
        """The open jobs that name the person's skills."""
        return self.look_up(self.skills, AS_SKILLS)

    @cached_property
    def work(self) -> Probe:
        """The jobs that the person's skills point to, as one vector."""
        if not len(self.query.skills):
            return NOTHING
        (sampled, explained), (matched, fit) = self._work.pointed_to(self.query.skills), self.matches
        rows, scores = totals(
            np.concatenate([sampled, matched]),
            np.concatenate([relative(explained), _OPEN_MATCH_SHARE * relative(fit)]),
        )
        best = top(scores, self._config.examples)
        return self._probe(rows[best], relative(scores[best]) ** _SHARPNESS)

    def _weights(self) -> Floats:
        history, count = self.query.history, len(self.rows)
        days = self.days_ago - self.days_ago[:1]
        strength = np.where(history.kinds[:count] == Kind.VIEW, 1, self._config.strong)
        return relative(strength / (1 + np.abs(days) / self._config.half_life) / np.sqrt(1 + np.arange(count)))

    def _probe(self, rows: Ints, weights: Floats) -> Probe:
        return Probe.of_jobs(self.query.catalogue.terms.of(rows), weights) if len(rows) else NOTHING

    def _typed(self, phrases: list[Ints], weights: Floats) -> Probe:
        return typed_probe(self.query.catalogue, phrases, weights)
