"""`guided`: the probability that a user has each skill, given their picks and skips.

It retrieves by nearest neighbours, ranks, adds content matches and reranks for variety.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import vstack

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.skills.cold_start import ColdStartConfig, cold_start_order
from recommender.engine.skills.content import ContentConfig, ContentMatch, ContentMatcher
from recommender.engine.skills.data import ScoredSkill, SkillData, SkillModel, SkillQuery, SkillReason
from recommender.engine.skills.holdout import distinct_rows, sample
from recommender.engine.skills.neighbours import NeighboursConfig
from recommender.engine.skills.ranker import Mlp, SkillRankerConfig, train_ranker
from recommender.engine.skills.retriever import RetrieverConfig, SkillCandidates, SkillRetriever
from recommender.engine.skills.titles import TitleMatcher

# Skills without evidence are ordered by scores too small to outrank any with it.
_FILLER = 1e-4


@dataclass(frozen=True)
class GuidedConfig:
    variety: float = setting(0.3, "How far a skill gives way to a like one above it.", low=0, high=1, refit=False)
    often: int = setting(5, 'The baskets needed to say "often" or "popular".', low=2, high=1000, refit=False)


@dataclass(frozen=True)
class Guided(SkillModel):
    configs = {
        "guided": GuidedConfig,
        "neighbours": NeighboursConfig,
        "retriever": RetrieverConfig,
        "ranker": SkillRankerConfig,
        "content": ContentConfig,
        "cold_start": ColdStartConfig,
    }

    retriever: SkillRetriever
    ranker: Mlp | None  # None where the fixed weights serve
    validation: dict[str, Any]
    content: ContentMatcher
    titles: TitleMatcher
    cold_start: Ints

    @classmethod
    def fit(cls, data: SkillData, settings: Any) -> "Guided":
        postings = data.postings[distinct_rows(data.postings)]
        baskets = vstack([data.profiles, postings], format="csr")
        rows = sample(baskets, settings.neighbours.max_baskets)
        baskets, is_profile = baskets[rows], rows < data.profiles.shape[0]
        retriever = SkillRetriever.fit(baskets, is_profile, settings)
        content = ContentMatcher.fit(data)
        titles = TitleMatcher.fit(data, content.categories, settings.neighbours.max_baskets)
        cold_start = cold_start_order(retriever, data.names, content.categories, settings.cold_start)
        ranker, validation = train_ranker(baskets, is_profile, settings)
        return cls(retriever, ranker, validation, content, titles, cold_start)

    def suggest(self, query: SkillQuery, settings: Any) -> list[ScoredSkill]:
        """`query.limit` skills whenever that many are eligible."""
        retriever, network = self.retriever, self.ranker
        picked, skipped = retriever.usable(query.picked), retriever.usable(query.skipped)
        candidates = retriever.retrieve(picked, skipped, query.eligible)
        scores = _FILLER * retriever.popularity
        opening = _FILLER * np.linspace(2, 1, len(self.cold_start))
        if candidates is None:
            scores[self.cold_start] = opening
        else:
            scores[self.cold_start] += _FILLER * opening  # It only breaks ties.
            predicted = network.predict(candidates.features) if network else candidates.estimate
            scores[candidates.skills] += (1 - _FILLER) * predicted

        # Content matches join by noisy-OR. The strongest evidence gives the reason.
        matches = list(self._content_matches(query, settings.content))
        strongest, match_of = scores.copy(), np.full(len(scores), -1, np.int8)
        for place, (matched, probabilities, _, _) in enumerate(matches):
            scores[matched] += (1 - scores[matched]) * probabilities
            stronger = probabilities > strongest[matched]
            strongest[matched[stronger]] = probabilities[stronger]
            match_of[matched[stronger]] = place

        pool = np.flatnonzero(query.eligible)
        pool = pool[top(scores[pool], 3 * query.limit)]
        variety = settings.guided.variety / max(1, len(picked))
        skills, ranked = _diversify(pool, scores[pool], candidates, query.limit, variety)
        reasons = self._reasons(skills, picked, query.visible, settings.guided.often)
        return [
            ScoredSkill(skill, score, *(reason if match_of[skill] < 0 else matches[match_of[skill]][2:]))
            for skill, score, reason in zip(skills.tolist(), ranked, reasons, strict=True)
        ]

    def _content_matches(self, query: SkillQuery, config: ContentConfig) -> Iterator[ContentMatch]:
        """The more picks are common, the less these count."""
        counts = self.retriever.pairs.frequency[query.picked]
        weight = 1 / (1 + np.count_nonzero(counts >= config.min_baskets))
        if query.title:
            yield from self.titles.matches(query, weight, config)
        yield from self.content.matches(query, counts, weight, config)

    def _reasons(self, skills: Ints, picked: Ints, visible: Mask, often: int) -> Iterator[tuple[SkillReason, Any]]:
        """For each skill, the pick that raises its probability the most, if one does."""
        retriever, frequency = self.retriever, self.retriever.pairs.frequency
        counts = retriever.pairs.between(picked, skills)
        expected = np.outer(frequency[picked], retriever.popularity[skills])
        gain = (counts - expected) / (frequency[picked, None] + retriever.config.smoothing)
        visible_gain = gain * visible[picked, None]
        for column, skill in enumerate(skills.tolist()):
            best = visible_gain[:, column].argmax() if len(picked) else None
            if best is not None and visible_gain[best, column] > 0:
                is_often = counts[best, column] >= often
                yield SkillReason.OFTEN_TOGETHER if is_often else SkillReason.TOGETHER, picked.item(best)
            elif (gain[:, column] > 0).any():
                yield SkillReason.SIMILAR_BASKETS, None
            else:
                yield SkillReason.POPULAR if frequency[skill] >= often else SkillReason.OTHER, None


def _diversify(
    pool: Ints, scores: Floats, candidates: SkillCandidates | None, limit: int, variety: float
) -> tuple[Ints, list[float]]:
    """Greedy reranking, as in MMR: each skill taken lowers those that covary with it."""
    if candidates is None:
        return pool[:limit], scores[:limit].tolist()
    incidence = (pool[:, None] == candidates.skills).astype(np.float32) @ candidates.incidence
    means = incidence @ candidates.weights
    covariance = (incidence * candidates.weights) @ incidence.T - np.outer(means, means)
    # The share of a skill's probability that goes if the skill of that row is skipped.
    lost = (covariance / np.maximum(np.outer(1 - means, means), 0.01)).clip(0, 1)
    kept = 1 - variety * lost
    order, ranked = [], []
    for _ in range(min(limit, len(pool))):
        best = scores.argmax()
        order.append(best)
        ranked.append(scores.item(best))
        scores *= kept[best]
        scores[order] = -1
    return pool[order], ranked
