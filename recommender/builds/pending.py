"""Pending rebuilds. The database records them, since a queue can lose a task."""

from django.utils import timezone

from core.queue import enqueue
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Recommender

REBUILD_TASK = "recommender.tasks.rebuild_if_pending"


def request_rebuild(name: str) -> None:
    if name in enabled_recommenders() and Recommender.named(name).pending_since is None:
        Recommender.objects.filter(name=name).update(pending_since=timezone.now())
        enqueue(REBUILD_TASK, name)
