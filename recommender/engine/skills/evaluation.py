"""Scores every skill model on lists that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from recommender.engine.metrics import estimate, score_list, summarise
from recommender.engine.skills.build import SkillBuild, SkillSettings
from recommender.engine.skills.data import SkillData, SkillRequest
from recommender.engine.skills.neighbours import distinct_rows
from recommender.engine.skills.sessions import found_share, hold_out

K = 10
ROUNDS = 3
MOST_TESTED = 1000


def evaluate(data: SkillData, settings: SkillSettings, models: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each model's measures by name, or nothing if there are too few lists to hold one out.

    A model is given half of a held-out list, and its top ten are scored against the other half.
    `found_share` starts from one skill instead, and plays three rounds of picking and passing over.
    """
    known, people = _split(data)
    if not people:
        return {}
    build = SkillBuild.fit(known, settings)
    return {model: _measures(build, model, people, settings) for model in models}


def _split(data: SkillData) -> tuple[SkillData, list[list[int]]]:
    """Holds out profiles or, on a site without enough of them, postings."""
    rows, people = hold_out(data.profiles, MOST_TESTED)
    if people:
        known = replace(data, profiles=data.profiles[rows])
    else:
        # An advert that was posted twice must not be on both sides.
        distinct = distinct_rows(data.postings)
        rows, people = hold_out(data.postings[distinct], MOST_TESTED)
        known = replace(
            data, postings=data.postings[distinct[rows]], titles=[data.titles[row] for row in distinct[rows]]
        )
    return known, [data.ids[skills].tolist() for skills in people]


def _measures(build: SkillBuild, model: str, people: list[list[int]], settings: SkillSettings) -> dict[str, Any]:
    suggest = partial(_suggested, build, model, settings)
    lists = [suggest(skills[: len(skills) // 2], []) for skills in people]
    scores = [
        score_list(shown, set(skills[len(skills) // 2 :]), K) for shown, skills in zip(lists, people, strict=True)
    ]
    estimates = summarise(scores) | {"found_share": estimate([found_share(suggest, one, ROUNDS) for one in people])}
    return {name: value._asdict() for name, value in estimates.items()} | {
        "users_covered": float(np.mean([bool(shown) for shown in lists])),
        "skills_covered": len(set().union(*lists)) / len(build.ids),
        "users": len(people),
    }


def _suggested(
    build: SkillBuild, model: str, settings: SkillSettings, picked: list[int], skipped: list[int]
) -> list[int]:
    return [pick.skill for pick in build.suggest(model, SkillRequest(picked, skipped, limit=K), settings)]
