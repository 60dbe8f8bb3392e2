"""Offline evaluation of a recommender's models on a hold-out of the site's own history."""

from collections.abc import Mapping, Sequence
from typing import Any

from recommender.builds.kinds import engine_of
from recommender.builds.models import Evaluation, Recommender
from recommender.builds.settings import settings_with
from recommender.training.fitting import training_data

EVALUATED = ("skills", "jobs")


def run_evaluation(
    name: str, *, variant: str = "", overrides: Mapping[str, Any] | None = None, models: Sequence[str] = ()
) -> Evaluation:
    """Of every model, unless some are named, with `overrides` on top of the recommender's settings."""
    merged = {**Recommender.named(name).overrides, **(overrides or {})}
    if name == "skills":
        from recommender.engine.skills.evaluation import evaluate
    else:
        from recommender.engine.jobs.evaluation import evaluate  # type: ignore[assignment]
    settings = settings_with(name, merged)
    scores = evaluate(training_data(name, settings), settings, models or engine_of(name).models)
    return Evaluation.objects.create(recommender=name, variant=variant, overrides=merged, scores=scores)


def awaits_first_scores(name: str) -> bool:
    """True until the site has had enough history to be scored on."""
    latest = Recommender.named(name).latest_evaluation()
    return name in EVALUATED and not (latest and latest.has_scores)


def score_table(scores: Mapping[str, Any]) -> list[list[str]]:
    """A header, and a row for each model. The ranges are 95% intervals."""
    header = ["Model", "Precision@10", "Recall@10", "nDCG@10", "Users tested", "Users covered", "Catalogue covered"]
    rows = [
        [
            model,
            *("{mean:.3f} ({low:.3f}–{high:.3f})".format(**score[name]) for name in ("precision", "recall", "ndcg")),
            f"{score['users']:,}",
            f"{score['users_covered']:.0%}",
            f"{score.get('jobs_covered', score.get('skills_covered')):.0%}",
        ]
        for model, score in scores.items()
    ]
    return [header, *rows]
