"""Every skill model, fitted on the same data and asked in the same way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from recommender.engine.arrays import Ints, rows_of
from recommender.engine.skills import cooccurrence, cosine
from recommender.engine.skills.cooccurrence import CooccurrenceConfig
from recommender.engine.skills.cosine import CosineConfig
from recommender.engine.skills.data import Pick, Question, SkillData, SkillRequest
from recommender.engine.skills.guided import Guided, GuidedSettings
from recommender.engine.skills.pairs import Pairs
from recommender.engine.stored import BrokenBuild

DEFAULT_MODEL = "guided"


@dataclass(frozen=True)
class SkillSettings(GuidedSettings):
    cooccurrence: CooccurrenceConfig = field(default_factory=CooccurrenceConfig)
    cosine: CosineConfig = field(default_factory=CosineConfig)


@dataclass(frozen=True)
class SkillBuild:
    ids: Ints  # (skills,) ascending
    pairs: Pairs  # over profiles only, as published
    guided: Guided
    profiles: int
    postings: int

    @classmethod
    def fit(cls, data: SkillData, settings: SkillSettings) -> "SkillBuild":
        return cls(
            data.ids,
            Pairs.count(data.profiles),
            Guided.fit(data, settings),
            data.profiles.shape[0],
            data.postings.shape[0],
        )

    @property
    def names(self) -> list[str]:
        return self.guided.hints.names

    def suggest(self, model: str, request: SkillRequest, settings: SkillSettings) -> list[Pick]:
        """That model's picks, best first. Skills that the build does not know are ignored."""
        picked = self._columns(request.picked)
        skipped = self._columns(list(set(request.skipped).difference(request.picked)))
        shown = np.ones(len(self.ids), bool) if request.shown is None else request.shown
        question = Question(picked, skipped, request.new_names, request.title, request.limit, shown)
        picks = MODELS[model](self, question, settings)
        return [
            Pick(self.ids.item(skill), score, why, None if like is None else self.ids.item(like))
            for skill, score, why, like in picks
        ]

    def check(self) -> None:
        """Raises BrokenBuild unless every model gives finite scores for the commonest skill."""
        commonest = self.ids[np.argsort(self.pairs.totals)[-1:]].tolist()
        for model in MODELS:
            picks = self.suggest(model, SkillRequest(picked=commonest), SkillSettings())
            if not np.isfinite([pick.score for pick in picks]).all():
                raise BrokenBuild(f"The {model} model gives scores that are not finite.")

    def summary(self) -> dict[str, Any]:
        """A few facts about the build, for the admin."""
        blend = self.guided.blend
        return {
            "skills": len(self.ids),
            "profiles": self.profiles,
            "postings": self.postings,
            "blend": "fixed" if blend.network is None else "learned",
            "learned_ndcg": blend.learned_ndcg,
            "fixed_ndcg": blend.fixed_ndcg,
        }

    def _columns(self, skills: Sequence[int]) -> Ints:
        columns = rows_of(self.ids, sorted(set(skills)))
        return columns[columns >= 0]


MODELS: dict[str, Callable[[SkillBuild, Question, SkillSettings], list[Pick]]] = {
    "guided": lambda build, question, settings: build.guided.suggest(question, settings),
    "cooccurrence": lambda build, question, settings: cooccurrence.suggest(
        build.pairs, question, settings.cooccurrence
    ),
    "cosine": lambda build, question, settings: cosine.suggest(build.pairs, question, settings.cosine),
}
