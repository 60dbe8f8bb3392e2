"""Chooses between learned and fixed weights, by trying both on lists that neither has seen."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, top
from recommender.engine.jobs.past import PAGE
from recommender.engine.jobs.ranker.learning import FIXED, Example, LearningConfig, Scorer
from recommender.engine.metrics import clearly_worse, score_list

FEWEST_LISTS = 50
_MOST_LISTS = 1000  # for the fit that is only tried: more would cost time and seldom change the verdict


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
    if len(lessons) < FEWEST_LISTS or not 0 < len(trials) < len(lessons):
        why = f"The log gives {len(lessons)} lists to learn from, and {FEWEST_LISTS} are needed."
        return FIXED, {"weights": "fixed", "why": why}
    cut = min(trial.moment for trial in trials)
    learned = _tried(Scorer.fit(_known_at(cut, lessons[len(trials) :])[:_MOST_LISTS], config), trials)
    fixed = _tried(FIXED, trials)
    figures = {"tried_lists": len(trials), "learned_ndcg": _mean(learned), "fixed_ndcg": _mean(fixed)}
    if clearly_worse(learned, fixed):
        why = "The learned weights did clearly worse on the latest lists."
        return FIXED, {"weights": "fixed", "why": why, **figures}
    why = "The learned weights were not clearly worse than the fixed ones on the latest lists."
    return Scorer.fit([lesson.example for lesson in lessons], config), {"weights": "learned", "why": why, **figures}


def _known_at(cut: float, lessons: Sequence[Lesson]) -> list[Example]:
    """The examples with only the labels from before the cut. A site too young to have enough keeps them all."""
    examples = [lesson.example._replace(wanted=lesson.wanted_at < cut) for lesson in lessons]
    examples = [example for example in examples if example.wanted.any()]
    return examples if len(examples) >= FEWEST_LISTS else [lesson.example for lesson in lessons]


def _tried(scorer: Scorer, trials: Sequence[Trial]) -> list[float]:
    return [score_list(top(scorer.scores(trial.table), PAGE).tolist(), trial.wanted, PAGE).ndcg for trial in trials]


def _mean(scores: Sequence[float]) -> float:
    return round(float(np.mean(scores)), 4)
