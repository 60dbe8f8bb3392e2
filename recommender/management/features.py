from django.core.management import CommandError

from recommender.builds.kinds import enabled_recommenders


def require_enabled(name: str) -> None:
    if name not in enabled_recommenders():
        raise CommandError(f"The {name} recommender is switched off by KINDRED_FEATURES.")
