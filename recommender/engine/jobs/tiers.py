"""One request's list, in tiers: the jobs that meet the user's preferences, and then the rest."""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from operator import attrgetter
from typing import TYPE_CHECKING

from recommender.engine.jobs.baselines import hybrid
from recommender.engine.jobs.data import TOO_LITTLE_PAY, UNWANTED, Miss, Recommendation, Tier
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.fit import Fit
from recommender.engine.jobs.line_of_work import key_skills
from recommender.engine.jobs.query import Query, ScoredRow
from recommender.engine.jobs.ranking.rank import rank
from recommender.engine.jobs.ranking.scorer import HISTORY_ONLY, Scorer
from recommender.engine.jobs.ranking.stated import stated_scores
from recommender.engine.jobs.rerank import first_page, rerank
from recommender.engine.jobs.retrieval.retriever import Evidence, retrieve, with_other_companies
from recommender.engine.jobs.retrieval.titles import TitleSource

if TYPE_CHECKING:
    from recommender.engine.jobs.build import JobBuild, JobSettings

_FILLED = "ranker", "hybrid"  # the others list only what their method supports


class TieredRanking:
    """A model ranks each tier's jobs on their own, so no score can keep a fitting job from its place.

    A tier is worked out only if the list is read as far as it.
    """

    def __init__(self, build: "JobBuild", query: Query, titles: TitleSource, settings: "JobSettings") -> None:
        self._build, self._query, self._settings = build, query, settings
        self.evidence = Evidence(query, build.ranker.graph, build.ranker.retriever, titles)
        self._fit = Fit(query, titles, settings.dismissals)

    def of(self, model: str) -> Iterator[ScoredRow]:
        """Best first. All models share the last step."""
        return rerank(self._tiers(model), self._query, self._settings.lists)

    def page(self, ranked: Iterable[ScoredRow]) -> list[Recommendation]:
        page = first_page(ranked, self._query)
        misses = self._fit.misses(self._query.index.rows_of([item.job for item in page]))
        skills = key_skills(self.evidence)
        flags = map(Miss, misses.tolist())
        return [item._replace(misses=miss, key_skills=skills) for item, miss in zip(page, flags, strict=True)]

    def _tiers(self, model: str) -> Iterator[ScoredRow]:
        fit = self._fit
        preferences = fit.asked & ~UNWANTED
        if preferences:
            yield from _in_tier(Tier.FITS, self._relevant(model, fit.without(fit.asked)))
        if Miss.TITLE in preferences:
            related = fit.without(TOO_LITTLE_PAY | UNWANTED).without(self.evidence.titles.is_unrelated)
            yield from _in_tier(Tier.RELATED_TITLE, self._relevant(model, related))
            if preferences & TOO_LITTLE_PAY:
                yield from _in_tier(Tier.UNDERPAID, self._relevant(model, fit.without(Miss.TITLE | UNWANTED)))
        wanted = fit.without(UNWANTED)
        yield from self._by_model(model, wanted)
        if model in _FILLED:
            if preferences & ~Miss.TITLE:
                yield from self.fallback(fit.without(fit.asked & ~Miss.TITLE))
            yield from self.fallback(wanted)
        if fit.asked & UNWANTED:
            rest = self.fallback(self._query) if model in _FILLED else ()
            yield from _in_tier(Tier.UNWANTED, chain(self._by_model(model, self._query), rest))

    def _relevant(self, model: str, among: Query) -> Iterator[ScoredRow]:
        yield from takewhile(attrgetter("is_relevant"), self._by_model(model, among))
        if model not in _FILLED:
            return
        popular, config = self._build.baselines.popular, self._settings.popular
        if among.user.titles or not among.has_evidence:
            yield from popular.fallback(among, config)
        else:
            # No source offers what the user has opened.
            for row in among.history_rows[among.allows(among.history_rows)].tolist():
                yield ScoredRow(row, 0.0, popular.reason(row, among, config), "popular")

    def fallback(self, among: Query) -> Iterator[ScoredRow]:
        jobs = self._build.baselines.popular.fallback(among, self._settings.popular)
        return (job._replace(is_relevant=False) for job in jobs) if among.has_evidence else jobs

    def _by_model(self, model: str, among: Query) -> Iterator[ScoredRow]:
        baselines, settings = self._build.baselines, self._settings
        if model == "ranker":
            return self._rank(self._build.ranker.scorer, among)
        if model == "hybrid":
            parts = {part: baselines.rank(part, among, settings) for part in hybrid.PARTS}
            return chain(hybrid.interleave(parts, among, settings.hybrid), self._like_history(among))
        return baselines.rank(model, among, settings)

    def _rank(self, scorer: Scorer, among: Query) -> Iterator[ScoredRow]:
        candidates = with_other_companies(self.evidence, among, retrieve(self.evidence, among))
        if not len(candidates):
            return iter(())
        features = Features(self.evidence, candidates)
        stated = stated_scores(features, self._build.search.text.titles)
        return rank(features, scorer, stated, self._fit, self._build.baselines, self._settings.popular)

    def _like_history(self, among: Query) -> Iterator[ScoredRow]:
        """The jobs that read like the user's own, with nothing learned."""
        ranked = self._rank(HISTORY_ONLY, among) if len(among.history_rows) else ()
        yield from (job._replace(source="history") for job in ranked if job.reason_job is not None)


def _in_tier(tier: Tier, ranked: Iterable[ScoredRow]) -> Iterator[ScoredRow]:
    return (job._replace(tier=tier) for job in ranked)
