from django.core.management import CommandError

from recommender.builds.kinds import switched_on


def require_switched_on(name: str) -> None:
    if name not in switched_on():
        raise CommandError(f"The {name} recommender is switched off by KINDRED_FEATURES.")
