"""The three recommenders, and where each one's models are."""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from django.conf import settings

from core import revisions

# By recommender: the feature that switches it on, the revision of its records, and its classes' prefix.
_KINDS = {
    "skills": ("jobs", revisions.VOCABULARY, "Skill"),
    "jobs": ("jobs", revisions.JOBS, "Job"),
    "projects": ("projects", revisions.PROJECTS, "Project"),
}


class Engine(NamedTuple):
    build: type[Any]
    defaults: Any
    models: tuple[str, ...]
    default_model: str
    counter: str


def enabled_recommenders() -> list[str]:
    return [name for name, (feature, *_) in _KINDS.items() if feature in settings.KINDRED_FEATURES]


@cache
def engine_of(name: str) -> Engine:
    """Imported on first use: most commands need none of the models."""
    _, counter, prefix = _KINDS[name]
    module = import_module(f"recommender.engine.{name}.build")
    defaults = getattr(module, f"{prefix}Settings")()
    return Engine(getattr(module, f"{prefix}Build"), defaults, tuple(module.MODELS), module.DEFAULT_MODEL, counter)
