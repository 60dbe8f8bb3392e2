"""Chooses between learned and fixed weights, by trying both on lists that neither has seen."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, top
from recommender.engine.jobs.past import PAGE
from recommender.engine.jobs.ranker.learning import FIXED, Example, LearningConfig, Scorer
from recommender.engine.metrics import clearly_worse, score_list

FEWEST_LISTS = 50


class Lesson(NamedTuple):
    """One replayed list."""

    example: Example
    moment: float
    wanted_at: Floats  # for each of the example's candidates


class Trial(NamedTuple):
    """A list with all its candidates."""

    table: Floats
    wanted: set[int]
    moment: float


def choose(lessons: Sequence[Lesson], trials: Sequence[Trial], config: LearningConfig) -> tuple[Scorer, dict[str, Any]]:
    """The scorer to serve, and the grounds for it. The trials are the first of the lessons, which are the latest."""
    if len(lessons) < FEWEST_LISTS:
        return FIXED, _verdict(
            "fixed", f"The log gives {len(lessons)} lists to learn from, and {FEWEST_LISTS} are needed."
        )
    cut = min((trial.moment for trial in trials), default=np.inf)
    earlier = [lesson.example._replace(wanted=lesson.wanted_at < cut) for lesson in lessons[len(trials) :]]
    earlier = [example for example in earlier if example.wanted.any()]
    figures = {}
    if earlier and trials:
        learned, fixed = (_tried(scorer, trials) for scorer in (Scorer.fit(earlier, config), FIXED))
        figures = {"tried_lists": len(trials), "learned_ndcg": _mean(learned), "fixed_ndcg": _mean(fixed)}
        if clearly_worse(learned, fixed):
            return FIXED, _verdict("fixed", "The learned weights did clearly worse on the latest lists.") | figures
    why = (
        "They did no worse than the fixed weights on the latest lists."
        if figures
        else "No later lists could test them."
    )
    return Scorer.fit([lesson.example for lesson in lessons], config), _verdict("learned", why) | figures


def _tried(scorer: Scorer, trials: Sequence[Trial]) -> list[float]:
    return [score_list(top(scorer.scores(trial.table), PAGE).tolist(), trial.wanted, PAGE).ndcg for trial in trials]


def _mean(scores: Sequence[float]) -> float:
    return round(float(np.mean(scores)), 4)


def _verdict(weights: str, why: str) -> dict[str, Any]:
    return {"weights": weights, "why": why}
