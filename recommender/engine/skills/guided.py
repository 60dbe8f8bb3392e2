"""`guided`: the chance that a person has each skill, given what they picked and what they passed over."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.config import setting
from recommender.engine.skills.blend import Blend, BlendConfig
from recommender.engine.skills.data import Pick, Question, SkillData, Why
from recommender.engine.skills.evidence import Candidates, Evidence, EvidenceConfig
from recommender.engine.skills.hints import Hint, Hints, HintsConfig
from recommender.engine.skills.neighbours import NeighboursConfig, distinct_rows, sample
from recommender.engine.skills.openers import OpenersConfig, choose_openers
from recommender.engine.skills.sessions import hold_out

# Skills without evidence are put in order by scores that are too small to outrank any with it.
_FILLER = 1e-4


@dataclass(frozen=True)
class GuidedConfig:
    variety: float = setting(
        0.3,
        "How far a skill gives way once a like one is on the list. 0 ranks by chance alone.",
        low=0,
        high=1,
        refit=False,
    )
    often: int = setting(
        5, 'How many lists it takes for a reason to say "often" or "popular".', low=2, high=1000, refit=False
    )


@dataclass(frozen=True)
class GuidedSettings:
    guided: GuidedConfig = field(default_factory=GuidedConfig)
    neighbours: NeighboursConfig = field(default_factory=NeighboursConfig)
    evidence: EvidenceConfig = field(default_factory=EvidenceConfig)
    blend: BlendConfig = field(default_factory=BlendConfig)
    hints: HintsConfig = field(default_factory=HintsConfig)
    openers: OpenersConfig = field(default_factory=OpenersConfig)


@dataclass(frozen=True)
class Guided:
    evidence: Evidence
    blend: Blend
    hints: Hints
    openers: Ints

    @classmethod
    def fit(cls, data: SkillData, settings: GuidedSettings) -> "Guided":
        lists = vstack([data.profiles, data.postings[distinct_rows(data.postings)]], format="csr")
        rows = sample(lists, settings.neighbours.max_lists)
        lists, personal = lists[rows], rows < data.profiles.shape[0]
        evidence = Evidence.fit(lists, personal, settings.neighbours, settings.evidence)
        blend = _learned_blend(lists, personal, settings)
        hints = Hints.fit(data, settings.neighbours.max_lists)
        return cls(evidence, blend, hints, choose_openers(evidence, hints.categories, settings.openers))

    def suggest(self, question: Question, settings: GuidedSettings) -> list[Pick]:
        """`question.limit` skills whenever that many are eligible."""
        eligible = question.eligible()
        answers = self.evidence.answers(question.picked, question.skipped)
        found = self.evidence.candidates(answers, eligible)
        chances = _FILLER * self.evidence.popularity
        if found is None:
            chances[self.openers] = _FILLER * np.linspace(2, 1, len(self.openers))
        else:
            chances[found.skills] += (1 - _FILLER) * self.blend.chances(found)
        strongest, hinted = chances.copy(), np.full(len(chances), -1, np.int8)
        hints = list(self.hints.about(question, self.evidence.pairs.totals, settings.hints))
        for place, hint in enumerate(hints):
            chances[hint.skills] += (1 - chances[hint.skills]) * hint.chances
            stronger = hint.chances > strongest[hint.skills]
            strongest[hint.skills[stronger]], hinted[hint.skills[stronger]] = hint.chances[stronger], place

        pool = np.flatnonzero(eligible)
        pool = pool[top(chances[pool], 3 * question.limit)]
        skills, scores = _varied(
            pool, chances[pool], found, question.limit, settings.guided.variety / max(1, answers.picks)
        )
        reasons = self._reasons(skills, answers.picked, question, settings.guided)
        return [
            Pick(skill, score, *(reason if hinted[skill] < 0 else _told(hints[hinted[skill]])))
            for skill, score, reason in zip(skills.tolist(), scores, reasons, strict=True)
        ]

    def _reasons(
        self, skills: Ints, picked: Ints, question: Question, config: GuidedConfig
    ) -> list[tuple[Why, int | None]]:
        """For each skill, the pick that raises its chance the most, where one does."""
        totals = self.evidence.pairs.totals
        together = self.evidence.pairs.between(picked, skills)
        gain = (together - np.outer(totals[picked], self.evidence.popularity[skills])) / (
            totals[picked, None] + self.evidence.config.smoothing
        )
        nameable = gain * question.shown[picked, None]
        reasons: list[tuple[Why, int | None]] = []
        for column, skill in enumerate(skills.tolist()):
            best = nameable[:, column].argmax() if len(picked) else None
            if best is not None and nameable[best, column] > 0:
                often = together[best, column] >= config.often
                reasons.append((Why.OFTEN_TOGETHER if often else Why.TOGETHER, picked.item(best)))
            elif (gain[:, column] > 0).any():
                reasons.append((Why.SIMILAR_LISTS, None))
            else:
                reasons.append((Why.POPULAR if totals[skill] >= config.often else Why.OTHER, None))
        return reasons


def _learned_blend(lists: csr_array, personal: Mask, settings: GuidedSettings) -> Blend:
    """Learns from profiles where there are enough, since it is people who will be served."""
    for among in personal, True:
        known, people = hold_out(lists, settings.blend.held_out, among)
        if len(people) >= settings.blend.min_held_out:
            evidence = Evidence.fit(lists[known], personal[known], settings.neighbours, settings.evidence)
            return Blend.fit(evidence, people, settings.blend)
    return Blend()


def _told(hint: Hint) -> tuple[Why, int | None]:
    return hint.why, hint.like


def _varied(
    pool: Ints, chances: Floats, found: Candidates | None, limit: int, variety: float
) -> tuple[Ints, list[float]]:
    """Takes the best skill in turn, and lowers those that go with it: its answer will tell about them too."""
    if found is None:
        return pool[:limit], chances[:limit].tolist()
    holding = (pool[:, None] == found.skills).astype(np.float32) @ found.holding
    shares = holding @ found.weights
    covariance = (holding * found.weights) @ holding.T - np.outer(shares, shares)
    # The part of a skill's chance that would go if the skill of that row were passed over.
    lost = (covariance / np.maximum(np.outer(1 - shares, shares), 0.01)).clip(0, 1)
    kept = 1 - variety * lost
    chances, order, scores = chances.copy(), [], []
    for _ in range(min(limit, len(pool))):
        best = chances.argmax()
        order.append(best)
        scores.append(chances.item(best))
        chances *= kept[best]
        chances[order] = -1
    return pool[order], scores
