"""Gives stored model settings their present names, wherever settings are stored."""

from typing import Any

from django.db import migrations

RENAMED: dict[str, dict[str, str]] = {
    "jobs": {
        # Old name: new name
        "evidence.strong": "evidence.strong_weight",
        "evidence.examples": "evidence.feedback_jobs",
        "evidence.onward": "evidence.walk_seeds",
        "learning.caution": "learning.l2_penalty",
        "ranker.sampled": "ranker.negatives",
        "similar.doubt": "similar.shrinkage",
        "terms.read_letters": "terms.max_characters",
        "terms.kept_terms": "terms.max_terms",
        "walks.links": "walks.edges",
        "walks.people": "walks.neighbours",
        "walks.modesty": "walks.popularity_penalty",
        "work.postings": "occupations.jobs",
        "work.neighbours": "occupations.neighbours",
    },
    # The skill models
    "skills": {
        "neighbours.max_lists": "neighbours.max_baskets",
        "neighbours.voters": "neighbours.count",
        "evidence.candidates": "retriever.candidates",
        "evidence.leaders": "retriever.pseudo_picks",
        "evidence.max_answers": "retriever.max_feedback",
        "evidence.ridge": "retriever.ridge",
        "evidence.smoothing": "retriever.smoothing",
        "evidence.site_share": "retriever.global_weight",
        "blend.held_out": "ranker.max_hold_out",
        "blend.min_held_out": "ranker.min_hold_out",
        "blend.rounds": "ranker.rounds",
        "blend.round_size": "ranker.round_size",
        "blend.units": "ranker.hidden_units",
        "blend.passes": "ranker.epochs",
        "blend.penalty": "ranker.l2_penalty",
        "hints.least_likeness": "content.min_similarity",
        "hints.matches": "content.matches",
        "hints.title_sharpness": "content.title_sharpness",
        "hints.name_weight": "content.name_weight",
        "hints.category_weight": "content.category_weight",
        "hints.few_lists": "content.min_baskets",
        "openers.count": "cold_start.count",
        "openers.repeat_weight": "cold_start.discount",
    },
    # The project models
    "projects": {
        "content.related": "content.author_threshold",
        "content.popular_at": "content.popularity_midpoint",
        "content.star_views": "content.views_per_star",
        "content.rarity": "content.idf_power",
        "content.score_all_up_to": "content.exact_up_to",
        "content.reach": "content.max_scanned",
        "topics.star_views": "topics.views_per_star",
    },
}


def rename_settings(apps: Any, schema_editor: Any) -> None:
    for recommender, names in RENAMED.items():
        tables = [apps.get_model("builds", "Recommender").objects.filter(name=recommender)]
        history = (apps.get_model("builds", name) for name in ("Build", "Evaluation", "SettingsChange"))
        tables += [model.objects.filter(recommender=recommender) for model in history]
        if recommender == "jobs":
            tables.append(apps.get_model("experiments", "Arm").objects.all())
        for rows in tables:
            for pk, overrides in list(rows.values_list("pk", "overrides")):
                renamed = {names.get(name, name): value for name, value in overrides.items()}
                rows.filter(pk=pk).update(overrides=renamed)


class Migration(migrations.Migration):
    dependencies = [("experiments", "0001_initial"), ("builds", "0001_initial")]
    operations = [migrations.RunPython(rename_settings, migrations.RunPython.noop)]
