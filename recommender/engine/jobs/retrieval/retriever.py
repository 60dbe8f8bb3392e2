"""Candidate generation: gathers a few hundred jobs from every source."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.config import setting
from recommender.engine.jobs.index.graph import Graph
from recommender.engine.jobs.index.vectors import Hits
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.retrieval import history, preferences, searches, skills, titles, trending, walks
from recommender.engine.ragged import first_of_each

_CANDIDATES_PER_PLACE = 4
_SMALL_BOARD = 2  # with up to so many times the candidates, taking all is no dearer
_PREFERRED_BOOST = 2
_HITS_PER_CANDIDATE = 3
_CROWDED = 0.4  # of the candidates


@dataclass(frozen=True)
class EvidenceConfig:
    jobs: int = setting(50, "How many of a user's latest jobs are compared with candidates.", low=1, high=1000)
    half_life: float = setting(60.0, "After so many days a user's event counts half.", low=0.01, high=3650)
    strong_weight: float = setting(2.0, "What a save or an application counts beside a view.", low=1, high=100)
    searches: int = setting(5, "How many of a user's latest searches count.", low=1, high=100)
    feedback_jobs: int = setting(30, "How many jobs stand for an occupation, or for a walk.", low=1, high=1000)
    walk_seeds: int = setting(100, "From how many of the first walk's jobs the second starts.", low=1, high=1000)
    postings: int = setting(10_000, "The most index entries that one look-up reads.", low=100, high=10**7)


@dataclass(frozen=True)
class Retriever:
    """It is stored with its settings, so that serving retrieves as training did."""

    occupations: skills.Occupations
    evidence: EvidenceConfig
    walks: walks.WalksConfig
    candidates: int


class Evidence:
    """What each source makes of a query, for retrieval, features and reasons alike.

    A new kind of evidence is a source here, a line in `personal_hits`, and its features.
    """

    def __init__(
        self, query: Query, graph: Graph, retriever: Retriever, wanted: titles.TitleSource | None = None
    ) -> None:
        """Training has no `wanted` titles, since it is not known when a user came to want them."""
        self.query, self.graph, self.retriever = query, graph, retriever
        self.titles = wanted or titles.TitleSource(query)
        self._config = retriever.evidence

    @cached_property
    def history(self) -> history.HistorySource:
        config = self._config
        return history.HistorySource(self.query, config.jobs, config.half_life, config.strong_weight)

    @cached_property
    def walks(self) -> walks.WalkSource:
        walker = walks.Walker(self.graph, self.query.user.id, self.retriever.walks)
        return walks.WalkSource(self.query, self.history, walker, self._config.walk_seeds, self._config.feedback_jobs)

    @cached_property
    def skills(self) -> skills.SkillSource:
        config = self._config
        return skills.SkillSource(self.query, self.retriever.occupations, config.postings, config.feedback_jobs)

    @cached_property
    def line_of_work(self) -> Hits:
        """The jobs that stand for it, with weights. Where some have a wanted title, skills only choose among those."""
        if len(self.titles.hits[0]):
            return skills.best_of(*self.titles.helped_by(self.skills.hits), self._config.feedback_jobs)
        if len(self.skills.best[0]):
            return self.skills.best
        return self.history.rows, self.history.weights

    @cached_property
    def searches(self) -> searches.SearchSource:
        return searches.SearchSource(self.query, self._config.searches)

    @cached_property
    def personal_hits(self) -> list[tuple[float, Hits]]:
        """Each source's share of the candidates, and what it finds."""
        search, budget = self.query.index.terms.search, self.retriever.evidence.postings
        preferred = preferences.preference_vector(self.query.user.preferences)
        return [
            (12, self.titles.hits),
            (4, search(self.history.recent, history.JOB_FIELDS, budget)),
            (3, self.walks.from_history.hits),
            (3, self.walks.expanded.hits),
            (1, self.walks.from_skills.hits),
            (2, self.skills.hits),
            (3, search(self.skills.occupation, skills.OCCUPATION_FIELDS, budget)),
            (3, search(self.searches.vector, searches.SEARCH_FIELDS, budget)),
            (1, search(preferred, history.JOB_FIELDS, budget)),
        ]


def retrieve(evidence: Evidence, among: Query | None = None) -> Ints:
    """The rows of eligible jobs that the user has not seen, each of another advert.

    `among` is a stricter form of the evidence's query.
    """
    query = (among or evidence.query).excluding(evidence.query.history_adverts)
    count = max(evidence.retriever.candidates, _CANDIDATES_PER_PLACE * query.request.limit)
    rows = query.first_allowed(query.index.newest, _SMALL_BOARD * count + 1)
    if len(rows) <= _SMALL_BOARD * count:
        count = len(rows)
    else:
        impersonal = trending.sources(query, evidence.graph.popularity, rows[:count])
        rows = _round_robin([*_personal(evidence, query, count), *impersonal])
    return rows.take(first_of_each(query.index.columns.adverts.take(rows))[:count])


def with_other_companies(evidence: Evidence, among: Query, rows: Ints) -> Ints:
    """Where a company crowds the candidates, adds as many of other companies, so that a list can vary."""
    companies = among.index.columns.companies
    found, counts = np.unique(companies.take(rows), return_counts=True)
    crowding = set(found[counts > _CROWDED * evidence.retriever.candidates].tolist())
    if not (crowding := crowding - among.companies_of_interest - {0}):
        return rows
    others = retrieve(evidence, among.without(lambda rows: np.isin(companies.take(rows), list(crowding))))
    rows = np.concatenate([rows, others])
    return rows.take(first_of_each(among.index.columns.adverts.take(rows)))


def _round_robin(sources: list[tuple[float, Ints]]) -> Ints:
    """Weighted by the shares, so a source with little to offer leaves room for the rest."""
    turns = [np.arange(1, len(rows) + 1) / share for share, rows in sources]
    order = np.argsort(np.concatenate(turns), kind="stable")
    return np.concatenate([rows for _, rows in sources])[order]


def _personal(evidence: Evidence, query: Query, count: int) -> list[tuple[float, Ints]]:
    """Each source's share and best rows, once freshness and preferences have their say."""
    sources = [(share, hits) for share, hits in evidence.personal_hits if len(hits[0])]
    if not sources:
        return []
    shortlists = [_top_eligible(query, hits, count) for _, hits in sources]
    rows, scores = map(np.concatenate, zip(*shortlists, strict=True))  # to boost in one go
    ages = query.now - query.index.columns.posted_at[rows]
    scores *= np.sqrt(evidence.graph.popularity.freshness(ages))
    if any(preferred := query.user.preferences):
        scores *= np.where(query.index.passes(rows, preferred), _PREFERRED_BOOST, 1)
    spans = pairwise([0, *accumulate(len(own) for own, _ in shortlists)])
    return [
        (share, rows[start:stop].take((-scores[start:stop]).argsort()[:count]))
        for (share, _), (start, stop) in zip(sources, spans, strict=True)
    ]


def _top_eligible(query: Query, hits: Hits, count: int) -> Hits:
    """The eligible hits. The best few will do, unless too few of them are eligible."""
    (rows, scores), most = hits, _HITS_PER_CANDIDATE * count
    if len(rows) > most:
        best = (-scores).argpartition(most - 1)[:most]
        best = best[query.allows(rows.take(best))]
        if len(best) >= count:
            return rows.take(best), scores.take(best)
    allowed = query.allows(rows).nonzero()[0]
    return rows.take(allowed), scores.take(allowed)
