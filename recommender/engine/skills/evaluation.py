"""Scores every skill model on held-out baskets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from recommender.engine.metrics import estimate, score_list, summarise
from recommender.engine.skills.build import SkillBuild
from recommender.engine.skills.data import SkillData
from recommender.engine.skills.holdout import distinct_rows, hold_out, simulate_onboarding

K = 10
ROUNDS = 3
MAX_HOLD_OUT = 1000


def evaluate(data: SkillData, settings: Any, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each model's metrics by name, or nothing if no basket can be held out.

    A model is given half of a basket, and its top ten are scored against the other half.
    `found_share` is the recall of three rounds of simulated onboarding.
    """
    training, held_out = _split(data)
    if not held_out:
        return {}
    build = SkillBuild.fit(training, settings)
    baskets = [data.ids[columns].tolist() for columns in held_out]
    return {model: _metrics(build, model, baskets, settings) for model in models}


def _split(data: SkillData) -> tuple[SkillData, list[list[int]]]:
    """Holds out profiles or, on a site without enough of them, postings."""
    rows, held_out = hold_out(data.profiles, MAX_HOLD_OUT)
    if held_out:
        return replace(data, profiles=data.profiles[rows]), held_out
    distinct = distinct_rows(data.postings)  # a repost must not be on both sides
    rows, held_out = hold_out(data.postings[distinct], MAX_HOLD_OUT)
    titles = [data.titles[row] for row in distinct[rows]]
    return replace(data, postings=data.postings[distinct[rows]], titles=titles, mentions=None), held_out


def _metrics(build: SkillBuild, model: str, baskets: list[list[int]], settings: Any) -> dict[str, Any]:
    def suggest(picked: list[int], skipped: list[int]) -> list[int]:
        return [one.skill for one in build.suggest(model, settings, picked, skipped, limit=K)]

    lists, scores = [], []
    for basket in baskets:
        half = len(basket) // 2
        lists.append(suggest(basket[:half], []))
        scores.append(score_list(lists[-1], set(basket[half:]), K))
    recalls = [simulate_onboarding(suggest, basket, ROUNDS) for basket in baskets]
    estimates = summarise(scores) | {"found_share": estimate(recalls)}
    return {name: value._asdict() for name, value in estimates.items()} | {
        "users_covered": float(np.mean([bool(skills) for skills in lists])),
        "skills_covered": len(set().union(*lists)) / len(build.ids),
        "users": len(baskets),
    }
