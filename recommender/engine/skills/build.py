"""Every skill model, fitted on the same data and asked in the same way."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, make_dataclass
from typing import Any, get_type_hints

import numpy as np

from recommender.engine.arrays import Ints, Mask, sorted_positions
from recommender.engine.search.synonyms import Synonyms
from recommender.engine.skills import cooccurrence, cosine, guided
from recommender.engine.skills.data import ScoredSkill, SkillData, SkillModel, SkillQuery
from recommender.engine.skills.pairs import PairCounts
from recommender.engine.stored import BrokenBuild
from text.encoder import Encoder


@dataclass(frozen=True)
class SkillModels:
    """To add a model, add its line. Settings, builds, the API and evaluation follow."""

    guided: guided.Guided
    cooccurrence: cooccurrence.Cooccurrence
    cosine: cosine.Cosine


MODELS: dict[str, type[SkillModel]] = get_type_hints(SkillModels)
DEFAULT_MODEL = "guided"
_CONFIGS = [item for model in MODELS.values() for item in model.configs.items()]
SkillSettings = make_dataclass("SkillSettings", [(name, cls, cls()) for name, cls in _CONFIGS], frozen=True)


@dataclass(frozen=True)
class SkillBuild:
    ids: Ints  # (skills,) ascending
    profile_pairs: PairCounts  # postings are not counted, as published
    models: SkillModels
    counts: dict[str, int]

    @classmethod
    def fit(cls, data: SkillData, settings: Any) -> "SkillBuild":
        models: list[Any] = [model.fit(data, settings) for model in MODELS.values()]
        counts = {"skills": len(data.ids), "profiles": data.profiles.shape[0], "postings": len(data.titles)}
        return cls(data.ids, PairCounts.of(data.profiles), SkillModels(*models), counts)

    @property
    def encoder(self) -> Encoder | None:
        return self.models.guided.titles.encoder

    def suggest(
        self,
        model: str,
        settings: Any,
        picked: Collection[int] = (),
        skipped: Collection[int] = (),
        unknown: Sequence[str] = (),
        title: str = "",
        limit: int = 10,
        visible: Mask | None = None,
        synonyms: Synonyms | None = None,
    ) -> list[ScoredSkill]:
        """Takes and gives skill ids, and ignores those that the build lacks."""
        picks, skips = self._columns({*picked}), self._columns({*skipped} - {*picked})
        visible = np.ones(len(self.ids), bool) if visible is None else visible
        eligible = visible.copy()
        eligible[picks] = eligible[skips] = False
        query = SkillQuery(picks, skips, unknown, title, limit, visible, eligible, self.profile_pairs, synonyms)
        ranked = getattr(self.models, model).suggest(query, settings)
        id_of = self.ids.item
        return [
            ScoredSkill(id_of(skill), score, reason, None if cause is None else id_of(cause))
            for skill, score, reason, cause in ranked
        ]

    def check(self) -> None:
        """Raises BrokenBuild unless all scores for the commonest skill are finite."""
        commonest = self.ids[np.argsort(self.profile_pairs.frequency)[-1:]].tolist()
        for model in MODELS:
            ranked = self.suggest(model, SkillSettings(), commonest)
            if not np.isfinite([scored.score for scored in ranked]).all():
                raise BrokenBuild(f"The {model} model gives scores that are not finite.")

    def summary(self) -> dict[str, Any]:
        """A few facts about the build, for the admin."""
        model = self.models.guided
        weights = "learned" if model.ranker else "fixed"
        return {**self.counts, "weights": weights, **model.validation}

    def _columns(self, skill_ids: set[int]) -> Ints:
        columns = sorted_positions(self.ids, sorted(skill_ids))
        return columns[columns >= 0]
